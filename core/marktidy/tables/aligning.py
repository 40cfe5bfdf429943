"""Which tables formatting aligns, and the edits that do it."""

from typing import NamedTuple

from marktidy.document import Block, Document, Edit, Node
from marktidy.document.caching.queries import per_block
from marktidy.document.ignores import ignored_lines, is_ignored, merged
from marktidy.document.open_tags import is_in_code_of_site
from marktidy.errors import MarktidyError
from marktidy.settings import Settings, TableSettings
from marktidy.tables.drawings import Drawing, drawings_in
from marktidy.tables.layout import pipes_line_up
from marktidy.tables.other_parsers import is_read_in_another_way
from marktidy.tables.padding import exact_lines, table_edits
from marktidy.workspace.generated import lines_of_others


class Redrawn(NamedTuple):
    """A table whose lines differ from those that marktidy would draw."""

    node: Node
    lines: list[str]
    # Whether formatting changes it, and not only the explicit action.
    is_ragged: bool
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
    return [
        Redrawn(node, drawing.lines, _is_ragged(drawing, settings), drawing.growth)
        for node, drawing in drawings_in(block, settings)
        if drawing.lines != drawing.written
    ]


def _is_ragged(drawing: Drawing, settings: TableSettings) -> bool:
    if len(drawing.table.alignments) < settings.min_columns:
        return False
    return settings.style != "aligned" or not pipes_line_up(
        drawing.table, drawing.written, drawing.first_edited, settings
    )


@per_block
def _ragged_tables(block: Block, settings: TableSettings) -> list[Redrawn]:
    for node in block.nodes:
        if node.kind == "table":
            return [table for table in redrawn_tables(block, settings) if table.is_ragged]
    return []
