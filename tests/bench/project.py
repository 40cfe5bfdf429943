"""Links across a project, beside marksman and rumdl."""

import os
import statistics
import subprocess
import time
from contextlib import ExitStack

import psutil

from tests.bench.measure import figure, print_table
from tests.bench.servers import Server, workspace
from tests.bench.trees import write_chinese_tree
from tests.lsp.client import at, between
from tests.support import TOOLS

_SERVERS = ("marktidy", "marksman", "rumdl")
_LINKING_PAGES = 9
_TEXT = "# Guide\n\n## Raised beds\n\nDig.\n"
_REQUESTS = {
    "References": (
        "textDocument/references",
        {"position": at(2, 5), "context": {"includeDeclaration": False}},
    ),
    "Rename": ("textDocument/rename", {"position": at(2, 5), "newName": "Low beds"}),
    "Symbols": ("workspace/symbol", {"query": "Raised beds"}),
}


def run():
    marksman = TOOLS / "marksman"
    os.environ.update(
        CONDA_PREFIX=str(marksman),
        DOTNET_ROOT=str(marksman / "lib/dotnet"),
        DOTNET_CLI_TELEMETRY_OPTOUT="1",
    )
    with workspace() as folder:
        size = _lay_out(folder, pages=1000)
        figures = _measure(folder, _SERVERS, spawns=3)
    with workspace() as folder:
        larger_size = _lay_out(folder, pages=4000)
        larger = _measure(folder, _SERVERS[:1], spawns=1)["marktidy"]
    rows = []
    for label, ours in figures["marktidy"].items():
        theirs = [figures[name][label] for name in _SERVERS[1:]]
        leads = (f"{figure(each / ours)}x" for each in theirs)
        rows.append([label, ours, *theirs, *leads, larger[label]])
    header = ["Measure", *_SERVERS, "Lead on marksman", "Lead on rumdl", f"marktidy, {larger_size}"]
    print_table(f"A project of {size}: median, ms", header, rows)


def _lay_out(folder, pages):
    """A Chinese tree, of whose pages a few link to ours."""
    for page in write_chinese_tree(folder, pages)[:_LINKING_PAGES]:
        with page.open("a", encoding="utf-8") as stream:
            stream.write("\nSee [beds](../page.md#raised-beds).\n")
    (folder / "page.md").write_text(_TEXT, encoding="utf-8")
    (folder / ".marksman.toml").touch()
    (folder / ".rumdl.toml").write_text('[global]\nenable = ["MD051", "MD052", "MD057"]\n')
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    sizes = [page.stat().st_size for page in folder.rglob("*.md")]
    return f"{len(sizes):,} pages, {sum(sizes) / 1e6:.0f} MB"


def _measure(folder, names, spawns):
    figures = {name: {} for name in names}
    for name in names:
        starts = []
        for _ in range(spawns):
            start = time.perf_counter()
            with Server(name, folder) as server:
                _wait_for_references(server)
                starts.append((time.perf_counter() - start) * 1000)
        figures[name]["From start to references"] = statistics.median(starts)
    with ExitStack() as stack:
        running = {name: stack.enter_context(Server(name, folder)) for name in names}
        for server in running.values():
            _wait_for_references(server)
            server.rest(1)
        for label, (method, params) in _REQUESTS.items():
            times = {name: [] for name in names}
            for _ in range(9):
                for name, server in running.items():
                    keystroke = server.change_frame(between((4, 0)), "x")
                    times[name].append(server.time_answer(keystroke, method, params)[0])
                    server.rest(0.05)
            for name in names:
                figures[name][f"Keystroke to {label.lower()}"] = statistics.median(times[name])
        for name, server in running.items():
            process = psutil.Process(server.process.pid)
            sizes = (each.memory_info().rss for each in (process, *process.children(True)))
            figures[name]["Memory, MB"] = sum(sizes) / 1e6
    return figures


def _wait_for_references(server):
    server.open(_TEXT, server.uri)
    method, params = _REQUESTS["References"]
    deadline = time.monotonic() + 120
    while len(server.ask(method, server.uri, **params) or ()) < _LINKING_PAGES:
        assert time.monotonic() < deadline, "the links from other pages were not found"
        server.listen(0.01)
