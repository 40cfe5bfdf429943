"""From a keystroke in a very long table to the save's answer, beside panache and rumdl."""

import statistics

from tests.bench.keystrokes import HEADER, keystroke, row_with_lead
from tests.bench.measure import print_table
from tests.bench.pages import big_table
from tests.bench.servers import servers


def run():
    rows = []
    with servers(big_table(10_000)) as running:
        for label, typed in (("The row changes", "x"), ("The column grows", "x" * 30)):
            times = [
                statistics.median(keystroke(server, "save", 5000, typed) for _ in range(3))
                for server in running.values()
            ]
            rows.append(row_with_lead(label, times))
    print_table("Save after a key in a 10,000-row table: median, ms", HEADER, rows)
