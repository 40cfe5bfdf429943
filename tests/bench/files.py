"""`marktidy format` beside the other command-line tools, and the start of a command."""

import statistics
import subprocess
import sys
from functools import partial

from marktidy import format_markdown
from tests.bench.measure import figure, print_table, run_in, side_by_side, timed
from tests.bench.pages import ragged_page
from tests.bench.servers import workspace
from tests.support import NODE_BIN, PYTHON_BIN

_COMMANDS = {
    "marktidy": [PYTHON_BIN / "marktidy", "format"],
    "panache": [PYTHON_BIN / "panache", "format", "--no-cache"],
    "rumdl": [PYTHON_BIN / "rumdl", "fmt", "--no-cache"],
    "Prettier": [NODE_BIN / "prettier", "--write"],
}


def run():
    _ragged_files()
    _one_small_file()


def _ragged_files():
    cases = {
        "One 10 KB file": [ragged_page(10_000)],
        "One 1 MB file": [ragged_page(1_000_000)],
        "1,000 files of 3 KB": [ragged_page(2500, seed) for seed in range(1000)],
    }
    rows = []
    for label, pages in cases.items():
        times = {name: [] for name in _COMMANDS}
        for turn in range(5):
            for name, command in _COMMANDS.items():
                if name != "Prettier" or turn == 0:
                    times[name].append(_time(command, pages))
        ours, *rust, prettier = map(statistics.median, times.values())
        ratios = [f"{figure(ours / min(rust))}x", f"{figure(prettier / ours)}x"]
        rows.append([label, ours, *rust, prettier, *ratios])
    header = ["Case", *_COMMANDS, "÷ the fastest peer", "Lead on Prettier"]
    print_table("Format ragged files in place: median, ms", header, rows)


def _one_small_file():
    with workspace() as folder:
        (folder / "plain.md").write_text("# Tea\n\nSteep [it](ragged.md).\n", encoding="utf-8")
        (folder / "ragged.md").write_text(ragged_page(1000), encoding="utf-8")
        marktidy = partial(run_in, folder, PYTHON_BIN / "marktidy")
        commands = {
            "Bare Python": partial(run_in, folder, sys.executable, "-c", ""),
            "`format --check`, no table": partial(marktidy, "format", "--check", "plain.md"),
            "`format --check`, ragged tables": partial(marktidy, "format", "--check", "ragged.md"),
            "`check`": partial(marktidy, "check", "plain.md"),
        }
        times = side_by_side(commands, runs=21)
    rows = [[name, time, f"{figure(time / times['Bare Python'])}x"] for name, time in times.items()]
    print_table("One small file: median, ms", ["Case", "Time", "÷ bare Python"], rows)


def _time(command, pages):
    with workspace() as folder:
        (folder / "docs").mkdir()
        files = [folder / f"docs/{number}.md" for number in range(len(pages))]
        for file, page in zip(files, pages, strict=True):
            file.write_text(page, encoding="utf-8")
        taken, _ = timed(
            lambda: subprocess.run([*command, "docs"], cwd=folder, capture_output=True)
        )
        for file, page in zip(files[::50], pages[::50], strict=True):
            saved = file.read_text(encoding="utf-8")
            assert saved != page and format_markdown(saved) == saved, command
        return taken
