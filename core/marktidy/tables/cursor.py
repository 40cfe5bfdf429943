"""The table under the cursor, and the edits that put a changed one in its place."""

from typing import NamedTuple

from marktidy.document import Block, Document, Edit, Node, Position, Span
from marktidy.document.open_tags import is_in_code_of_site
from marktidy.errors import MarktidyError
from marktidy.tables.padding import exact_lines, one_edit, table_edits
from marktidy.tables.rows import PADDING, PIPE, closed
from marktidy.tables.table import Row, Table, first_prefix, read_table, row_prefix, rows_end


class TableCursor(NamedTuple):
    """A table, its first line, and the selected cells. The delimiter row counts as the header."""

    table: Table
    start: int
    rows: range
    columns: range
    is_on_delimiter: bool = False
    # The lines of the cursors outside the selection.
    other_lines: frozenset[int] = frozenset()

    @property
    def row(self) -> int:
        return self.rows.start

    @property
    def column(self) -> int:
        return self.columns.start

    def at_cell(self, row: int, column: int) -> "TableCursor":
        return self._replace(rows=range(row, row + 1), columns=range(column, column + 1))

    def with_rows(self, rows: list[Row]) -> "TableCursor":
        return self._replace(table=self.table._replace(rows=rows))

    def line_of(self, row: int) -> int:
        return self.start + row + (row > 0)

    def full_rows(self) -> list[list[str]]:
        """Every row with a cell for every column. Refuses where a row's cells are in doubt."""
        count = len(self.table.alignments)
        rows = []
        for number, row in enumerate(self.table.rows):
            if isinstance(row, str):
                raise MarktidyError(
                    f"line {self.line_of(number) + 1} has a stray pipe or too many cells, or is "
                    "no row at all; mend it first"
                )
            rows.append(row + [""] * (count - len(row)))
        return rows


def table_node_at(document: Document, line: int) -> tuple[Block, Node] | None:
    """The table that has a row on `line`. No cells are read, so a cursor move can ask."""
    block = document.block_at(line)
    offset = line - block.start
    for node in block.nodes:
        if node.kind == "table" and node.start <= offset < node.end:
            lines = range(block.start + node.start, block.start + rows_end(block, node))
            is_row = offset < node.start + 2 or ("|" in block.lines[offset] and line in lines)
            if is_row and not is_in_code_of_site(document, lines):
                return block, node
    return None


def table_cursor(document: Document, cursor: Position, end: Position | None = None) -> TableCursor:
    """The cells in the rectangle from `cursor` to a selection's `end`, as far as the table goes."""
    selection = Span(cursor, end or cursor)
    found = table_node_at(document, cursor.line)
    table = found and read_table(*found)
    if not (found and table):
        raise MarktidyError("the table's header must start its own line and have outer pipes")
    block, node = found
    start = block.start + node.start

    def column_at(position: Position, *, is_end: bool = False) -> int:
        text = document.lines[position.line]
        prefix = first_prefix(block, node) if position.line == start else row_prefix(text)
        cells = _cell_spans(text, len(prefix), position.line)
        column = sum(cell.end < position for cell in cells)
        # A selection that stops before a cell's text does not take that cell.
        if is_end and column < len(cells):
            content = _content_of(cells[column], text)
            if position < content.start or (position == content.start and not content.is_empty):
                column -= 1
        return min(max(column, 0), len(table.alignments) - 1)

    first, last = cursor.line, min(selection.lines[-1], start + table.line_count - 1)
    end = min(selection.end, document.end_of(last))
    left = column_at(cursor)
    right = left if selection.is_empty else column_at(end, is_end=True)
    if right < left:
        left, right = (left, left) if first == last else (right, left)
    is_on_delimiter = first == last == start + 1
    top = 0 if first == start or is_on_delimiter else max(first - start - 1, 1)
    rows = range(top, max(last - start, 1))
    return TableCursor(table, start, rows, range(left, right + 1), is_on_delimiter)


def rewrite(
    document: Document, before: TableCursor, after: TableCursor, new: list[str]
) -> tuple[list[Edit], Span]:
    """The edits that put `after`, drawn as `new`, in place of `before`, and its selected cells."""
    start, count = before.start, before.table.line_count
    first = _cell_content(after, new, after.row, after.column)
    last = _cell_content(after, new, after.rows[-1], after.columns[-1])
    selection = Span(first.start, last.end)
    if count == len(new):
        exact = exact_lines(document, len(new), first.start.line)
        return table_edits(document, start, new, exact), selection
    return one_edit(document, start, start + count, new), selection


def draw_as_written(
    document: Document, before: TableCursor, after: TableCursor
) -> list[str] | None:
    """The table's own lines in the order of `after`. None where more than that has changed."""
    old, new = before.table, after.table
    if new.rows[0] is not old.rows[0] or new.alignments != old.alignments:
        return None
    lines = {id(row): document.lines[before.line_of(number)] for number, row in enumerate(old.rows)}
    delimiter = document.lines[before.start + 1]
    cells = _cell_spans(delimiter, len(row_prefix(delimiter)), 0)
    empty = (
        old.prefix + "|" + "".join(" " * (end.column - start.column) + "|" for start, end in cells)
    )
    drawn = [lines.get(id(row), empty) for row in new.rows]
    # A short row has no place for the cursor yet.
    row = new.rows[after.row]
    if not isinstance(row, str) and id(row) in lines and len(row) <= after.column:
        drawn[after.row] = closed(drawn[after.row]) + "  |" * (after.column + 1 - len(row))
    return [drawn[0], delimiter, *drawn[1:]]


def _cell_content(at: TableCursor, lines: list[str], row: int, column: int) -> Span:
    line = at.line_of(row)
    text = lines[line - at.start]
    cells = _cell_spans(text, len(row_prefix(text) if row else at.table.header_prefix), line)
    if column >= len(cells):
        return Span.caret(Position(line, len(text)))
    return _content_of(cells[column], text)


def _cell_spans(text: str, start: int, line: int) -> list[Span]:
    """The cells, with their padding, of a row that begins at column `start`."""
    start += text.startswith("|", start)
    ends = [pipe.start() for pipe in PIPE.finditer(closed(text), start)]
    starts = [start, *(end + 1 for end in ends)]
    return [
        Span.on_line(line, start, min(end, len(text)))
        for start, end in zip(starts, ends, strict=False)
    ]


def _content_of(cell: Span, text: str) -> Span:
    """The cell's text without padding or, if it is empty, a caret one space after its pipe."""
    (line, start), (_, end) = cell
    content = text[start:end].strip(PADDING)
    start = text.index(content, start) if content else min(start + 1, end)
    return Span.on_line(line, start, start + len(content))
