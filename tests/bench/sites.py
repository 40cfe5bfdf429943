"""`marktidy format --check` and `check` on whole sites, beside rumdl and a site's own build."""

import os
import subprocess
import tarfile
from functools import partial

from marktidy.workspace.walking import markdown_files
from tests.bench.measure import figure, print_table, run_in, side_by_side
from tests.bench.servers import workspace
from tests.bench.trees import write_chinese_tree
from tests.support import PYTHON_BIN, SHARED

_ON_REAL_TREES = {
    "`format --check`": (["format", "--check"], ["check", "--no-cache"]),
    "`check`": (["check"], ["check", "--no-cache", "--enable", "MD051,MD052,MD057"]),
}


def run():
    _real_trees()
    _beside_a_build()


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
                    name: partial(run_in, folder, PYTHON_BIN / name, *own, ".")
                    for name, own in zip(("marktidy", "rumdl"), arguments, strict=True)
                }
                ours, theirs = side_by_side(commands, runs=5 if copies == 1 else 1).values()
                rows.append([f"{label}, {tree}", ours, theirs, f"{figure(ours / theirs)}x"])
    print_table("Real sites: median, ms", ["Case", "marktidy", "rumdl", "÷ rumdl"], rows)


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
