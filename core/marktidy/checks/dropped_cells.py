"""Cells past a table's last column, which GitHub does not show."""

from collections.abc import Iterator
from functools import partial

from marktidy.checks.bare_pipe import added_cells, escaping_edits
from marktidy.checks.finding import Finding, Fix
from marktidy.document import Document, Edit, Position, Span
from marktidy.errors import counted
from marktidy.settings import Settings
from marktidy.tables.faults import FaultyRow, faulty_rows
from marktidy.tables.rows import PIPE


def dropped_cells(document: Document, settings: Settings) -> Iterator[Finding]:
    for block, row in faulty_rows(document):
        if not row.dropped:
            continue
        line, ends = block.start + row.offset, _cell_ends(row)
        extra = Span.on_line(line, row.column + ends[row.columns - 1], row.column + ends[-1])
        missing = len(ends) - row.columns
        widen = partial(_widen, document, block.start + row.header_offset, missing)
        cells = "this cell" if row.dropped == 1 else "these cells"
        yield Finding(
            Span(Position(line, extra.start.column + 1), extra.end),
            "dropped-cells",
            f"{document.flavor.title} drops {cells}: "
            f"the row has {len(ends)} cells and the header has {row.columns}",
            (
                Fix(f"Add {counted(missing, 'column')} to the table", widen),
                Fix(
                    f"Join {cells} to the last column",
                    partial(escaping_edits, document, extra),
                ),
            ),
        )


def _cell_ends(row: FaultyRow) -> list[int]:
    """Where each cell ends, taking split spans as whole."""
    inside = {column for _, start, end in row.spans for column in range(start, end)}
    text = row.text.rstrip(" \t")
    ends = [pipe.start() for pipe in PIPE.finditer(text, 1) if pipe.start() not in inside]
    return ends if ends[-1] == len(text) - 1 else [*ends, len(text)]


def _widen(document: Document, header: int, count: int) -> list[Edit]:
    return [
        added_cells(document, header, "     |" * count),
        added_cells(document, header + 1, " --- |" * count),
    ]
