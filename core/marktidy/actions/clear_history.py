"""The edit that clears the history of a chat file, once that is in its archive."""

from marktidy.document import Document, Edit, Position, Span
from marktidy.document.lines import BOM, is_blank
from marktidy.errors import MarktidyError
from marktidy.settings import Settings


def clearing_edit(document: Document, settings: Settings, selection: Span) -> Edit:
    """Puts the marker, on a line of its own, in place of the selection or the lines above it."""
    span = _above(document, selection.start.line) if selection.is_empty else selection
    start, end = span
    if start == (0, 0) and document.lines[0].startswith(BOM):
        start = Position(0, 1)
    if end.column == 0 and end.line > start.line:
        end = document.span_of_lines(start.line, end.line).end
    span = Span(start, max(start, end))
    if document.text_in(span).strip() in ("", settings.clear_marker.strip()):
        where = "above the cursor" if selection.is_empty else "in the selection"
        raise MarktidyError(f"there is no history to clear {where}")
    before = document.lines[start.line][: start.column].removeprefix(BOM)
    after = document.lines[end.line][end.column :]
    line_end = document.line_end
    return Edit(span, (before and line_end) + settings.clear_marker + (after and line_end))


def _above(document: Document, line: int) -> Span:
    """The blank lines at either end stay, and keep the marker a paragraph of its own."""
    head = document.blocks[0]
    first = head.end if head.nodes and head.nodes[0].kind == "front_matter" else 0
    while first < line and is_blank(document.lines[first]):
        first += 1
    while line > first and is_blank(document.lines[line - 1]):
        line -= 1
    return document.span_of_lines(first, line) if first < line else Span.caret(Position(line, 0))
