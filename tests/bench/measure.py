"""Timing and printing for the benchmark's sections."""

import statistics
import subprocess
import time

from marktidy.settings import DEFAULTS
from marktidy.tables.layout import draw_table


def timed(function):
    """(milliseconds, result) of one call."""
    start = time.perf_counter()
    result = function()
    return (time.perf_counter() - start) * 1000, result


def side_by_side(functions, runs=7):
    """The median milliseconds of each named function. They take turns, so noise hits all alike."""
    times = {name: [] for name in functions}
    for _ in range(runs):
        for name, function in functions.items():
            times[name].append(timed(function)[0])
    return {name: statistics.median(values) for name, values in times.items()}


def run_in(folder, *command):
    """Runs a command, which may have findings but no error."""
    result = subprocess.run(command, cwd=folder, capture_output=True)
    assert result.returncode in (0, 1), result.stderr


def percentile(values, share):
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def figure(value):
    """A number with two or three significant digits."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.{1 if value >= 10 else 2}f}"


def print_table(title, header, rows):
    """Prints a heading and a Markdown table. Numbers are rounded, and None is a dash."""
    cells = [
        ["–" if cell is None else cell if isinstance(cell, str) else figure(cell) for cell in row]
        for row in rows
    ]
    alignments = ["", *["right"] * (len(header) - 1)]
    lines = draw_table([header, *cells], alignments, DEFAULTS.table)
    print(f"### {title}", "", *lines, "", sep="\n", flush=True)
