"""From a keystroke in a table to its code actions, beside panache and rumdl."""

from tests.bench.keystrokes import HEADER, with_pauses
from tests.bench.measure import print_table


def run():
    print_table(
        "Code actions after a key: median, ms", HEADER, with_pauses("actions", keystrokes=31)
    )
