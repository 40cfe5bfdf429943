"""The library and the server on pages of odd shapes."""

import contextlib
import re

import marktidy
from tests.bench.measure import print_table, timed
from tests.bench.pages import big_table, ragged_page
from tests.lsp.client import Client, Refused, at, between
from tests.support import node_docs

HEAD = "# Title\n\n[top](#title)\n\n"


def _repeated(unit):
    return lambda size: unit * (size // len(unit.encode()))


def _real_pages(size):
    text = "\n".join(path.read_text(encoding="utf-8") for path in node_docs())
    return (text * (size // len(text) + 1))[:size].rpartition("\n\n#")[0] + "\n"


SHAPES = {
    "Node.js docs": _real_pages,
    "Ragged page": lambda size: ragged_page(size * 2 // 3),
    "One table": lambda size: big_table(size // 72),
    "One list": _repeated("- a short item, with **some** words\n"),
    "Equal headings": _repeated("## The same heading\n"),
    "One line": _repeated("some words with `code` and *stress* "),
    "All CJK": _repeated(
        "## 緑茶\n\n" + "温度设置参数说明。" * 20 + "\n\n名前|杯\n-|-\nほうじ茶|一\n\n"
    ),
}
_LIBRARY = {
    "format": marktidy.format_markdown,
    "toc": marktidy.table_of_contents,
    "md2html": marktidy.markdown_to_html,
    "clean": lambda text: "".join(marktidy.clean_stream(re.findall(".{1,4096}", text, re.DOTALL))),
}
_REQUESTS = {
    "save": lambda client: client.ask("textDocument/willSaveWaitUntil", reason=1),
    "actions": lambda client: client.actions(between((2, 0))),
    "outline": lambda client: client.ask("textDocument/documentSymbol"),
    "folding": lambda client: client.ask("textDocument/foldingRange"),
    "rename": lambda client: client.ask("textDocument/rename", position=at(0, 3), newName="New"),
    "paste": lambda client: client.ask(
        "marktidy/paste", position=at(3), html="<ul><li>a<li>b</ul>"
    ),
    "sort": lambda client: client.command("sortAscending", position=at(4, 2), apply=False),
    "demote": lambda client: client.command("demoteSection", position=at(0), apply=False),
    "number": lambda client: client.command("numberHeadings", position=at(0), apply=False),
    "task": lambda client: client.command("toggleTask", position=at(4, 2), apply=False),
}


def run():
    pages = {name: HEAD + make(1_000_000) for name, make in SHAPES.items()}
    print_table(
        "The library on 1 MB, ms",
        ["Shape", *_LIBRARY],
        [[name, *_library(text)] for name, text in pages.items()],
    )
    print_table(
        "The server on 1 MB, from a keystroke, ms",
        ["Shape", *_REQUESTS],
        [[name, *_requests(text)] for name, text in pages.items()],
    )


def _library(text):
    """One run each, after a small one for the imports: a second could be answered from a cache."""
    for function in _LIBRARY.values():
        function(text[:5000])
        yield timed(lambda function=function: function(text))[0]


def _requests(text):
    with Client() as client:
        client.open(marktidy.format_markdown(text))
        client.diagnostics()
        for request in _REQUESTS.values():
            times = []
            # A command is refused on a shape that it does not apply to.
            with contextlib.suppress(Refused):
                for _ in range(3):
                    client.send_changes([{"range": between((2, 0)), "text": "x"}])
                    times.append(timed(lambda request=request: request(client))[0])
            yield sorted(times)[1] if times else None
