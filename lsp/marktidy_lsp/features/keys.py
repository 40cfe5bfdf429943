"""`marktidy/key`: what a key does in a list, a quote or a table."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import attrs
from lsprotocol import types

from marktidy.actions.keys import after_typing, on_indent, on_tab
from marktidy.actions.offer import Context, Outcome
from marktidy.document import Document, Span
from marktidy.document.limits import check_size
from marktidy.document.lines import common_ends, split_lines
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.features.outcomes import edits_and_places
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


@attrs.define
class _Request:
    text_document: types.TextDocumentIdentifier
    position: types.Position
    key: Literal["Enter", "Tab", "Shift+Tab", "Indent", "Outdent", " ", "|"]
    # The end of the selection that starts at `position`.
    end: types.Position | None = None
    # The selected text that Enter was typed over.
    replaced: str = ""
    # The text that the key belongs to, where the document has run ahead of it.
    text: str | None = None


def register(server: Server) -> None:
    @server.feature("marktidy/key")
    def key(params: _Request) -> Json | None:
        opened = server.document(params.text_document.uri)
        if params.text is not None:
            check_size(len(params.text), opened.settings)
        with _holding(opened.document, params.text):
            outcome = _outcome(opened, params)
            return edits_and_places(server, opened, outcome) if outcome else None


@contextmanager
def _holding(document: Document, text: str | None) -> Iterator[None]:
    """Gives the document another text for a while. Only the lines that differ are parsed."""
    if text is None:
        yield
        return
    lines = split_lines(text)[0]
    head, tail = common_ends(document.lines, lines)
    # Each side keeps at least one line.
    head = min(head, len(lines) - 1, len(document.lines) - 1)
    tail = min(tail, len(lines) - head - 1, len(document.lines) - head - 1)
    span = document.span_of_lines(head, len(document.lines) - tail)
    own, edited, cursor_line = document.text_in(span), document.edited[:], document.cursor_line
    document.replace(span, document.line_end.join(lines[head : len(lines) - tail]))
    try:
        yield
    finally:
        document.replace(document.span_of_lines(head, len(lines) - tail), own)
        document.edited[:], document.cursor_line = edited, cursor_line


def _outcome(opened: OpenDocument, params: _Request) -> Outcome | None:
    cursor = opened.positions.position(params.position)
    end = opened.positions.position(params.end) if params.end else cursor
    context = Context(opened.document, opened.settings, Span(cursor, end), by_name=True)
    if params.key in ("Tab", "Shift+Tab"):
        return on_tab(context, backward=params.key == "Shift+Tab")
    if params.key in ("Indent", "Outdent"):
        return on_indent(context, backward=params.key == "Outdent")
    if opened.excluded or opened.settings_error:
        return None
    return after_typing(context, "\n" if params.key == "Enter" else params.key, params.replaced)
