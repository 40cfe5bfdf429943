"""Aligning a table while it is being typed."""

from marktidy.document import Document, Edit, Position
from marktidy.patterns import regex
from marktidy.settings import Settings
from marktidy.tables.aligning import alignment_edits
from marktidy.tables.cursor import table_node_at
from marktidy.tables.rows import PADDING, split_at_pipes, without_spans
from marktidy.tables.table import row_prefix

# An opener in the cell being typed that has no closer yet. A price is not math.
_OPEN_SPAN = regex(r"`|(?<![A-Za-z0-9])\$(?![\s\d|$])|\[\[|\{[{%]")


def edits_after_pipe(document: Document, settings: Settings, cursor: Position) -> list[Edit]:
    """The edits that align a table after a typed pipe, sparing the rest of the cursor's line."""
    typed = document.lines[cursor.line][: cursor.column]
    if not typed.endswith("|") or typed.endswith("\\|"):
        return []
    # A save has closed the row already. With padding around them, two pipes read as an operator.
    if document.lines[cursor.line].startswith("|", cursor.column):
        return []
    if _OPEN_SPAN.search(without_spans(typed[:-1].rpartition(" | ")[2])):
        return []
    edits = alignment_edits(
        document, settings, lines=range(cursor.line, cursor.line + 1), cursor_line=cursor.line
    )
    return [edit for edit in edits if edit.span.end < cursor or edit.span.start.line > cursor.line]


def sparing_open_head(document: Document, edits: list[Edit], cursors: list[Position]) -> list[Edit]:
    """The edits, less those in a header or delimiter row that is being typed and is not yet closed.

    Once a save had closed it, the writer's own last pipe would add a cell and undo the table.
    """
    spared = {cursor.line for cursor in cursors if _is_open_head(document, cursor.line)}
    return [edit for edit in edits if not spared >= {edit.span.start.line, edit.span.end.line}]


def _is_open_head(document: Document, line: int) -> bool:
    text = document.lines[line].removeprefix(row_prefix(document.lines[line]))
    if not (document.edited[line] and text.startswith("|")):
        return False
    found = table_node_at(document, line)
    if found is None or line > found[0].start + found[1].start + 1:
        return False
    return bool(split_at_pipes(text)[-1].strip(PADDING))
