"""How the time of each command grows with the size of a page, in odd shapes."""

import subprocess

from tests.bench.measure import figure, print_table, timed
from tests.bench.shapes import HEAD, SHAPES
from tests.support import PYTHON_BIN

_COMMANDS = [["format", "-"], ["check", "-"], ["toc"], ["md2html"], ["clean"]]


def run():
    rows = [
        [name, *_commands(HEAD + make(200_000), HEAD + make(2_000_000))]
        for name, make in SHAPES.items()
    ]
    title = "The command line on 200 KB, ms, and how many times as long 2 MB takes"
    print_table(title, ["Shape", *(command[0] for command in _COMMANDS)], rows)


def _commands(small, large):
    def time(command, text):
        taken, result = timed(
            lambda: subprocess.run(
                [PYTHON_BIN / "marktidy", *command], input=text.encode(), capture_output=True
            )
        )
        return taken if result.returncode < 2 else None

    for command in _COMMANDS:
        first, second = time(command, small), time(command, large)
        yield f"{figure(first)} ({f'{second / first:.0f}x' if second else 'refused'})"
