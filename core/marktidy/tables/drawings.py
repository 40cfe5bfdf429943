"""A table drawn afresh. A long one is drawn from its last drawing, where only some rows differ."""

from typing import NamedTuple

from marktidy.document import Block, Node
from marktidy.document.limits import check_table_area, check_table_size
from marktidy.document.lines import common_ends
from marktidy.settings import TableSettings
from marktidy.tables.layout import Column, columns_of, draw_in_place, spliced
from marktidy.tables.table import Table, read_head, read_rows, read_table, rows_end

# A shorter table is drawn within a keystroke's time, and its cells are not worth their memory.
_LONG_TABLE = 100


class Drawing(NamedTuple):
    written: list[str]
    table: Table
    lines: list[str]
    # How many characters longer the lines are than those written.
    growth: int
    # The first line that differs from the last drawing's table, or else from this drawing.
    first_edited: int
    settings: TableSettings
    # Kept only for a long table.
    columns: list[Column] | None


def drawings_in(block: Block, settings: TableSettings) -> list[tuple[Node, Drawing]]:
    earlier: Drawing | None = block.last_table_drawing
    latest = None
    drawings = []
    for node in block.nodes:
        if node.kind != "table":
            continue
        drawing = earlier and _redrawn(earlier, block, node, settings)
        if drawing := drawing or _drawn(block, node, settings):
            drawings.append((node, drawing))
            latest = latest if drawing.columns is None else drawing
    block.last_table_drawing = latest
    return drawings


def _drawn(block: Block, node: Node, settings: TableSettings) -> Drawing | None:
    if not (table := read_table(block, node)):
        return None
    written = block.lines[node.start : node.start + table.line_count]
    columns = columns_of(table, settings) if len(written) >= _LONG_TABLE else None
    lines = draw_in_place(table, settings, columns)
    if lines == written:
        # The same objects take no memory, and next to no time to compare.
        return Drawing(written, table, written, 0, 0, settings, columns)
    first = common_ends(written, lines)[0]
    return Drawing(written, table, lines, _growth(written, lines), first, settings, columns)


def _redrawn(earlier: Drawing, block: Block, node: Node, settings: TableSettings) -> Drawing | None:
    """The earlier drawing with its edited rows redrawn. None if the head or settings differ."""
    rows, old_columns = earlier.table.rows, earlier.columns or []
    head = earlier.table._replace(rows=rows[:1])
    if settings != earlier.settings or read_head(block, node) != head:
        return None
    written = block.lines[node.start : rows_end(block, node)]
    start, same_at_end = common_ends(earlier.written, written)
    if start < 2:
        return None
    check_table_area(len(written) - 1, len(head.alignments))
    end, new_end = len(earlier.written) - same_at_end, len(written) - same_at_end
    edited = read_rows(written[start:new_end], len(head.alignments), block.flavor.syntax)
    table = head._replace(rows=rows[: start - 1] + edited + rows[end - 1 :])

    # The edited rows, as a table of their own under the same header.
    part = head._replace(rows=head.rows + edited)
    pairs = zip(old_columns, columns_of(part, settings), strict=True)
    columns = [spliced(old, slice(start, end), new, settings) for old, new in pairs]
    widths = [column.width for column in columns]
    check_table_size(sum(widths) * len(table.rows))
    if widths == [column.width for column in old_columns] and settings.style != "prettier":
        shown = [
            each._replace(drawn=each.drawn[:2] + each.drawn[start:new_end]) for each in columns
        ]
        drawn = draw_in_place(part, settings, shown)[2:]
        lines = earlier.lines[:start] + drawn + earlier.lines[end:]
        growth = earlier.growth + _growth(written[start:new_end], drawn)
        growth -= _growth(earlier.written[start:end], earlier.lines[start:end])
    else:
        lines = draw_in_place(table, settings, columns)
        growth = _growth(written, lines)
    return Drawing(written, table, lines, growth, min(start, len(written) - 1), settings, columns)


def _growth(written: list[str], drawn: list[str]) -> int:
    return sum(map(len, drawn)) - sum(map(len, written))
