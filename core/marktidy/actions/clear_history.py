"""The edit that clears the history of a chat file, once that is in its archive."""

from marktidy.document import Document, Edit, Position, Span
from marktidy.document.lines import BOM
from marktidy.errors import MarktidyError
from marktidy.headings.outline import without_blank_lines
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
    """The text above the line. Blank lines at either end stay, and set the marker off."""
    first = min(document.next_filled_line(document.body_start), line)
    line = without_blank_lines(document.lines, first, line)
    return document.span_of_lines(first, line) if first < line else Span.caret(Position(line, 0))
