"""`textDocument/documentSymbol`: the headings, as a tree or for older clients as a list."""

from lsprotocol import types

from marktidy.headings.outline import Section, sections
from marktidy_lsp.client import lookup
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

_TAKES_TREE = "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"
# What other Markdown servers call a heading, and so what editors have an icon for.
HEADING_KIND = types.SymbolKind.String.value


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def outline(params: types.DocumentSymbolParams) -> list[Json]:
        opened = server.document(params.text_document.uri)
        shape = _tree if lookup(server.client.capabilities, _TAKES_TREE) else _list
        return shape(opened, sections(opened.document))


def _tree(opened: OpenDocument, found: list[Section]) -> list[Json]:
    path: list[Json] = [{"children": []}]
    for section in found:
        symbol = {
            "name": section.name,
            "kind": HEADING_KIND,
            "range": _range(opened, section),
            "selectionRange": opened.positions.lsp_range(section.heading.text_span),
            "children": [],
        }
        path[section.depth + 1 :] = [symbol]
        path[section.depth]["children"].append(symbol)
    roots: list[Json] = path[0]["children"]
    return roots


def _list(opened: OpenDocument, found: list[Section]) -> list[Json]:
    symbols = []
    path: list[str] = []
    for section in found:
        path[section.depth :] = [section.name]
        location = {"uri": opened.uri, "range": _range(opened, section)}
        symbol = {"name": section.name, "kind": HEADING_KIND, "location": location}
        symbols.append(symbol | {"containerName": path[-2]} if section.depth else symbol)
    return symbols


def _range(opened: OpenDocument, section: Section) -> Json:
    span = opened.document.span_of_lines(section.first_line, section.last_line + 1)
    return opened.positions.lsp_range(span)
