"""From a keystroke in a table to the save's answer, beside panache and rumdl."""

from tests.bench.keystrokes import HEADER, with_pauses
from tests.bench.measure import print_table


def run():
    print_table("Save after a key: median, ms", HEADER, with_pauses("save", keystrokes=31))
