"""Which tables formatting aligns, and the edits that do it."""

from typing import NamedTuple

from marktidy.document import Block, Document, Edit, Node
from marktidy.document.caching.queries import per_block
from marktidy.document.ignores import ignored_lines, is_ignored, merged
from marktidy.document.open_tags import is_in_code_of_site
from marktidy.errors import MarktidyError
from marktidy.settings import Settings, TableSettings
from marktidy.tables.layout import draw_in_place, pipes_line_up
from marktidy.tables.other_parsers import is_read_in_another_way
from marktidy.tables.padding import exact_lines, table_edits
from marktidy.tables.table import Table, read_table
from marktidy.workspace.generated import lines_of_others


class Redrawn(NamedTuple):
    """A table whose lines differ from those that marktidy would draw."""

    node: Node
    lines: list[str]
    # Whether formatting changes it, and not only the explicit action.
    is_ragged: bool
    # How many characters longer the lines are than those written.
    growth: int


def alignment_edits(
    document: Document,
    settings: Settings,
    *,
    lines: range | None = None,
    edited_only: bool = False,
    cursor_line: int | None = None,
) -> list[Edit]:
    """Aligns the ragged tables that touch `lines`. Without a cursor, each is one edit."""
    entries = _ragged_tables.everywhere(document, settings.table)
    if not entries:
        return []
    kept = lines_to_keep(document)
    chosen = []
    for block, tables in entries:
        for table in tables:
            start = block.start + table.node.start
            end = start + len(table.lines)
            if (
                (lines is None or (start < lines.stop and lines.start < end))
                and not (edited_only and 1 not in document.edited[start:end])
                and not (kept and is_ignored(kept, start))
                and not is_in_code_of_site(document, range(start, end))
                and not is_read_in_another_way(document, block, table.node)
            ):
                chosen.append((start, table))
    return edits_for(document, settings, chosen, cursor_line)


def lines_to_keep(document: Document) -> list[range]:
    """The ranges whose tables keep their layout: those ignored, generated or vendored."""
    return merged(ignored_lines(document) + lines_of_others(document))


def edits_for(
    document: Document, settings: Settings, tables: list[tuple[int, Redrawn]], cursor: int | None
) -> list[Edit]:
    """The edits for tables given with their first lines, exact around the `cursor` line."""
    if document.size + sum(table.growth for _, table in tables) > settings.max_bytes:
        raise MarktidyError(
            f"with its tables aligned, the text would be larger than max-bytes "
            f"({settings.max_bytes:,} bytes)"
        )
    changed = sum(len(table.lines) for _, table in tables)
    exact = range(0) if cursor is None else exact_lines(document, changed, cursor)
    return [
        edit for start, table in tables for edit in table_edits(document, start, table.lines, exact)
    ]


@per_block
def redrawn_tables(block: Block, settings: TableSettings) -> list[Redrawn]:
    redrawn = []
    for node in block.nodes:
        if node.kind != "table" or not (table := read_table(block, node)):
            continue
        written = block.lines[node.start : node.start + table.line_count]
        lines = draw_in_place(table, settings)
        if lines != written:
            growth = sum(map(len, lines)) - sum(map(len, written))
            redrawn.append(Redrawn(node, lines, _is_ragged(table, written, settings), growth))
    return redrawn


def _is_ragged(table: Table, written: list[str], settings: TableSettings) -> bool:
    if len(table.alignments) < settings.min_columns:
        return False
    return settings.style != "aligned" or not pipes_line_up(table, written, settings)


@per_block
def _ragged_tables(block: Block, settings: TableSettings) -> list[Redrawn]:
    if not any(node.kind == "table" for node in block.nodes):
        # Asking would leave an empty result in every block.
        return []
    return [table for table in redrawn_tables(block, settings) if table.is_ragged]
