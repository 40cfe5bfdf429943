"""Tables of contents beside doctoc, and the heading features beside the other servers."""

import re
import statistics
import subprocess

from marktidy import format_markdown
from marktidy.document import Document, Position, Span
from marktidy.settings import DEFAULTS
from marktidy.toc.refresh import refresh_edits
from tests.bench.measure import print_table, side_by_side, timed
from tests.bench.pages import SIZES, aligned_page
from tests.bench.servers import COMMANDS, servers, workspace
from tests.lsp.client import at, between
from tests.support import NODE_BIN, PYTHON_BIN

_MARKERS = "\n\n<!-- START doctoc -->\n<!-- END doctoc -->\n\nSee [one](#part-1).\n\n"
# Each request, and the capability of a server that answers it.
_REQUESTS = {
    "outline": ("documentSymbol", "documentSymbolProvider"),
    "folding": ("foldingRange", "foldingRangeProvider"),
    "completion": ("completion", "completionProvider"),
    "definition": ("definition", "definitionProvider"),
    "references": ("references", "referencesProvider"),
    "rename": ("rename", "renameProvider"),
}


def run():
    pages = {
        label: aligned_page(size).replace("\n\n", _MARKERS, 1) for label, size in SIZES.items()
    }
    rows = [[label, *_commands(page)] for label, page in pages.items()]
    print_table("Writing a TOC from the command line: ms", ["Page", "marktidy", "doctoc"], rows)

    pages = {label: format_markdown(page) for label, page in pages.items()}
    rows = [[label, *_share_of_a_save(page)] for label, page in pages.items()]
    header = ["Page", "In prose", "On the blank line below a heading", "In a heading"]
    print_table("The TOC's share of a save after a keystroke: µs", header, rows)

    rows = [row for label in ("10 KB", "1 MB") for row in _requests(label, pages[label])]
    title = "Keystroke to heading features: median, ms (a dash: no answer, or an empty one)"
    print_table(title, ["Case", *COMMANDS], rows)


def _commands(page):
    with workspace() as folder:
        path = folder / "page.md"

        def write_toc(*command):
            path.write_text(page, encoding="utf-8")
            subprocess.run([*command, path], check=True, capture_output=True)
            entries = re.findall(r"(?m)^ *- \[Part \d+\]", path.read_text(encoding="utf-8"))
            assert len(entries) == page.count("# Part ")

        functions = {
            "marktidy": lambda: write_toc(PYTHON_BIN / "marktidy", "toc", "--insert"),
            "doctoc": lambda: write_toc(NODE_BIN / "doctoc"),
        }
        return side_by_side(functions, runs=3).values()


def _share_of_a_save(page):
    document = Document(page)
    heading = _line_of(page, "# Part 2")
    medians = []
    for line, typed in ((heading + 2, "x"), (heading + 1, " "), (heading, "x")):
        times = []
        for _ in range(21):
            document.replace(Span.caret(Position(line, len(document.lines[line]))), typed)
            assert document.blocks
            taken, edits = timed(lambda: refresh_edits(document, DEFAULTS))
            assert bool(edits) == (line == heading)
            times.append(1000 * taken)
        medians.append(statistics.median(times))
    return medians


def _requests(label, page):
    link, heading = _line_of(page, "See [one](#part-1)."), _line_of(page, "# Part 1")
    params = {
        "completion": {"position": at(link, 11)},
        "definition": {"position": at(link, 13)},
        "references": {"position": at(heading, 6), "context": {"includeDeclaration": False}},
        "rename": {"position": at(heading, 6), "newName": "First"},
    }
    with servers(page) as running:
        return [
            [f"{label}, {name}"]
            + [
                _median(server, f"textDocument/{method}", params.get(name, {}), heading + 2)
                if server.server.get(capability)
                else None
                for server in running.values()
            ]
            for name, (method, capability) in _REQUESTS.items()
        ]


def _median(server, method, params, typed_line, keystrokes=3):
    times = []
    for _ in range(keystrokes):
        change = server.change_frame(between((typed_line, 3)), "x")
        taken, result = server.time_answer(change, method, params)
        server.rest()
        if not (result["items"] if isinstance(result, dict) and "items" in result else result):
            assert server.process.args != COMMANDS["marktidy"]
            return None
        times.append(taken)
    return statistics.median(times)


def _line_of(page, ending):
    return page.count("\n", 0, page.index(ending + "\n"))
