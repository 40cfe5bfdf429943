"""`marktidy format` and `check` beside the other command-line tools."""

import os
import statistics
import subprocess
import sys
import tarfile
from functools import partial

from marktidy import format_markdown
from marktidy.workspace.walking import markdown_files
from tests.bench.measure import figure, print_table, side_by_side, timed
from tests.bench.pages import ragged_page
from tests.bench.servers import workspace
from tests.bench.trees import write_chinese_tree
from tests.support import NODE_BIN, PYTHON_BIN, SHARED

_COMMANDS = {
    "marktidy": [PYTHON_BIN / "marktidy", "format"],
    "panache": [PYTHON_BIN / "panache", "format", "--no-cache"],
    "rumdl": [PYTHON_BIN / "rumdl", "fmt", "--no-cache"],
    "Prettier": [NODE_BIN / "prettier", "--write"],
}
_ON_REAL_TREES = {
    "`format --check`": (["format", "--check"], ["check", "--no-cache"]),
    "`check`": (["check"], ["check", "--no-cache", "--enable", "MD051,MD052,MD057"]),
}


def run():
    _ragged_files()
    _one_small_file()
    _real_trees()
    _beside_a_build()


def _ragged_files():
    cases = {
        "One 10 KB file": [ragged_page(10_000)],
        "One 1 MB file": [ragged_page(1_000_000)],
        "1,000 files of 3 KB": [ragged_page(2500, seed) for seed in range(1000)],
    }
    rows = []
    for label, pages in cases.items():
        times = {name: [] for name in _COMMANDS}
        for turn in range(7):
            for name, command in _COMMANDS.items():
                if name != "Prettier" or turn < 2:
                    times[name].append(_time(command, pages))
        ours, *rust, prettier = map(statistics.median, times.values())
        ratios = [f"{figure(ours / min(rust))}x", f"{figure(prettier / ours)}x"]
        rows.append([label, ours, *rust, prettier, *ratios])
    header = ["Case", *_COMMANDS, "Of the fastest peer", "Lead on Prettier"]
    print_table("Format ragged files in place: median, ms", header, rows)


def _one_small_file():
    with workspace() as folder:
        (folder / "plain.md").write_text("# Tea\n\nSteep it.\n", encoding="utf-8")
        (folder / "ragged.md").write_text(ragged_page(1000), encoding="utf-8")
        check = [PYTHON_BIN / "marktidy", "format", "--check"]
        commands = {
            "Bare Python": partial(_run, [sys.executable, "-c", ""], folder),
            "No table": partial(_run, [*check, "plain.md"], folder),
            "Ragged tables": partial(_run, [*check, "ragged.md"], folder),
        }
        times = side_by_side(commands, runs=21)
    rows = [[name, time, f"{figure(time / times['Bare Python'])}x"] for name, time in times.items()]
    print_table("`format --check` on one small file: median, ms", ["Case", "Time", "Of bare"], rows)


def _real_trees():
    sites = sorted(SHARED.glob("sites/*.tar.xz"))
    if not sites:
        print(f"No real trees are timed, as {SHARED / 'sites'} is absent.\n")
        return
    rows = []
    for copies in (1, 4):
        with workspace() as folder:
            _unpack(sites, copies, folder)
            sizes = list(map(os.path.getsize, markdown_files(str(folder))))
            tree = f"{len(sizes):,} pages, {sum(sizes) / 1e6:.0f} MB"
            for label, arguments in _ON_REAL_TREES.items():
                commands = {
                    name: partial(_run, [PYTHON_BIN / name, *own, "."], folder)
                    for name, own in zip(("marktidy", "rumdl"), arguments, strict=True)
                }
                ours, theirs = side_by_side(commands, runs=5).values()
                rows.append([f"{label}, {tree}", ours, theirs, f"{figure(ours / theirs)}x"])
    print_table("Real sites: median, ms", ["Case", "marktidy", "rumdl", "Of rumdl"], rows)


def _beside_a_build():
    """A strict build is how MkDocs itself finds dead links and anchors."""
    with workspace() as folder:
        pages = write_chinese_tree(folder / "docs", 200)
        (folder / "mkdocs.yml").write_text("site_name: Tea\nvalidation:\n  anchors: warn\n")
        with pages[0].open("a", encoding="utf-8") as stream:
            stream.write("\n[Dead](#nowhere)\n")
        commands = {
            "marktidy": partial(_find_dead_link, ["marktidy", "check", "docs"], folder),
            "mkdocs": partial(_find_dead_link, ["mkdocs", "build", "--strict"], folder),
        }
        ours, theirs = side_by_side(commands, runs=3).values()
    row = [f"{len(pages)} pages", ours, theirs, f"{figure(theirs / ours)}x"]
    header = ["Case", "`marktidy check`", "`mkdocs build --strict`", "Lead"]
    print_table("Find a dead link in an MkDocs site: median, ms", header, [row])


def _find_dead_link(command, folder):
    name, *arguments = command
    result = subprocess.run([PYTHON_BIN / name, *arguments], cwd=folder, capture_output=True)
    assert result.returncode == 1 and b"#nowhere" in result.stdout + result.stderr, result


def _unpack(sites, copies, folder):
    """Each copy of a site is a repository."""
    for copy in range(copies):
        for site in sites:
            with tarfile.open(site) as archive:
                archive.extractall(folder / str(copy), filter="tar")
    for root in folder.glob("*/*"):
        subprocess.run(["git", "init", "-q"], cwd=root, check=True)


def _run(command, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True)
    assert result.returncode in (0, 1), result.stderr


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
