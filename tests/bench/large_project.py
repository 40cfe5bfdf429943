"""The editor's requests that read a whole project, for the section `history`."""

import time
from functools import partial

from tests.bench.measure import timed
from tests.bench.servers import Server
from tests.lsp.client import at, between

_TEXT = "# Guide\n\n## Raised beds\n\n[A page]()\n"
_LINKING_PAGES = 9
_PATIENCE_SECONDS = 600


def times_in_editor(folder):
    """A row for each step of one sitting: its milliseconds, and those of the server's CPU."""
    for page in sorted(folder.glob("part0/*.md"))[:_LINKING_PAGES]:
        with page.open("a", encoding="utf-8") as stream:
            stream.write("\nSee [beds](../page.md#raised-beds).\n")
    (folder / "page.md").write_text(_TEXT, encoding="utf-8")
    (folder / "zoo.md").write_text("# Last words\n", encoding="utf-8")
    steps = {
        "Open a page, until all symbols are known": _open_and_find_symbol,
        "Workspace symbols": _find_symbol,
        "Complete a page by its name": _complete,
        "Retype a heading, until its warning": _retype_heading,
        "That warning's quick fix": _mend_links,
        "`marktidy.checkProject`, until its count": _check_project,
    }
    with Server("marktidy", folder) as server:
        for label, step in steps.items():
            before = _cpu_time(server)
            taken, _ = timed(partial(step, server))
            yield [label, taken, _cpu_time(server) - before]
            server.rest(1)


def _cpu_time(server):
    return sum(server.server_process.cpu_times()[:2]) * 1000


def _open_and_find_symbol(server):
    server.open(_TEXT, server.uri)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not _symbols(server):
        assert time.monotonic() < deadline, "the heading of the last page was not found"
        server.listen(0.1)


def _find_symbol(server):
    assert _symbols(server)


def _symbols(server):
    server.send({"id": "symbols", "method": "workspace/symbol", "params": {"query": "Last words"}})
    answer = server.wait_for(lambda message: message.get("id") == "symbols", _PATIENCE_SECONDS)
    return answer["result"]


def _complete(server):
    server.change(between((4, 9)), "page12", server.uri)
    found = server.ask("textDocument/completion", server.uri, position=at(4, 15))
    assert any("page12" in item["label"] for item in found["items"])


def _retype_heading(server):
    def has_warning(message):
        found = message.get("params", {}).get("diagnostics", ())
        return any(each["message"].startswith(f"{_LINKING_PAGES} links") for each in found)

    server.change(between((2, 3), (2, 9)), "Low", server.uri)
    server.wait_for(has_warning, _PATIENCE_SECONDS)


def _mend_links(server):
    action = server.actions(between((2, 4)), server.uri, only=["quickfix"])[0]
    edit = server.request("codeAction/resolve", action)["edit"]
    assert len(edit["documentChanges"]) == _LINKING_PAGES


def _check_project(server):
    def is_count(message):
        return message.get("method") == "marktidy/projectChecked"

    server.command("checkProject", server.uri)
    if not server.sent("marktidy/projectChecked"):
        server.wait_for(is_count, _PATIENCE_SECONDS)
    assert server.sent("marktidy/projectChecked")[0]["findings"] >= _LINKING_PAGES
