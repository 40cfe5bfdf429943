"""A table drawn afresh. A long one is drawn from its last drawing, where only some rows differ."""

from typing import NamedTuple

from marktidy.document import Block, Node
from marktidy.document.limits import check_table_area
from marktidy.document.lines import common_ends
from marktidy.settings import TableSettings
from marktidy.tables.layout import Widths, column_widths, draw_in_place, measure
from marktidy.tables.table import Table, read_head, read_rows, read_table, rows_end

# A shorter table is drawn within a keystroke's time, and its cells are not worth their memory.
_LONG_TABLE = 100


class Drawing(NamedTuple):
    written: list[str]
    table: Table
    lines: list[str]
    settings: TableSettings
    # Only a long table's are kept.
    widths: Widths | None


def drawings_in(block: Block, settings: TableSettings) -> list[tuple[Node, Drawing]]:
    earlier: Drawing | None = block.handed_on
    latest = None
    drawings = []
    for node in block.nodes:
        if node.kind != "table":
            continue
        drawing = earlier and _redrawn(earlier, block, node, settings)
        if drawing := drawing or _drawn(block, node, settings):
            drawings.append((node, drawing))
            latest = drawing if drawing.widths else latest
    block.handed_on = latest
    return drawings


def _drawn(block: Block, node: Node, settings: TableSettings) -> Drawing | None:
    if not (table := read_table(block, node)):
        return None
    written = block.lines[node.start : node.start + table.line_count]
    widths = measure(table, settings) if len(written) >= _LONG_TABLE else None
    return Drawing(written, table, draw_in_place(table, settings, widths), settings, widths)


def _redrawn(earlier: Drawing, block: Block, node: Node, settings: TableSettings) -> Drawing | None:
    """Reads and measures only the rows that differ. None where the head or the settings do."""
    head = earlier.table._replace(rows=earlier.table.rows[:1])
    written = block.lines[node.start : rows_end(block, node)]
    start, same_at_end = common_ends(earlier.written, written)
    if (
        start < 2
        or not earlier.widths
        or (settings, read_head(block, node)) != (earlier.settings, head)
    ):
        return None
    check_table_area(len(written) - 1, len(head.alignments))
    old_end = len(earlier.written) - same_at_end
    changed = read_rows(written[start : len(written) - same_at_end], len(head.alignments))
    # The changed rows, as a table of their own under the same header.
    part = head._replace(rows=head.rows + changed)
    part_widths = measure(part, settings).cells

    rows = earlier.table.rows
    table = head._replace(rows=rows[: start - 1] + changed + rows[old_end - 1 :])
    cells = [
        old[:start] + new[2:] + old[old_end:]
        for old, new in zip(earlier.widths.cells, part_widths, strict=True)
    ]
    widths = Widths(cells, column_widths(cells, settings))
    if widths.columns == earlier.widths.columns:
        drawn = draw_in_place(part, settings, Widths(part_widths, widths.columns))
        lines = earlier.lines[:start] + drawn[2:] + earlier.lines[old_end:]
    else:
        lines = draw_in_place(table, settings, widths)
    return Drawing(written, table, lines, settings, widths)
