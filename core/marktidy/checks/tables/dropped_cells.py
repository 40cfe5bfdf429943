"""Cells past a table's last column, which GitHub does not show."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from marktidy.checks.finding import Finding, Fix
from marktidy.checks.tables.bare_pipe import added_cells, escaping_edits
from marktidy.document import Document, Edit, Position, Span
from marktidy.errors import counted
from marktidy.patterns import regex
from marktidy.settings import Settings
from marktidy.tables.faults import FaultyRow, faulty_rows
from marktidy.tables.rows import PIPE

_TIGHT_PIPE = regex(r"(?<=\S)\|(?=\S)|(?<=\|)\||\|(?=\|)")


def dropped_cells(document: Document, settings: Settings) -> Iterator[Finding]:
    # kramdown gives a table as many columns as its longest row has cells.
    if document.flavor.syntax.table_parser == "kramdown":
        return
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
                *_escaping_fixes(document, line, row, ends),
                Fix(f"Add {counted(missing, 'column')} to the table", widen),
                Fix(
                    f"Join {cells} to the last column",
                    partial(escaping_edits, document, extra),
                ),
            ),
        )


def _escaping_fixes(document: Document, line: int, row: FaultyRow, ends: list[int]) -> list[Fix]:
    """Escapes for the pipes that touch text on both sides, in a row whose borders do not."""
    borders, surplus = ends[:-1], len(ends) - row.columns
    tight = [at for at in borders if _TIGHT_PIPE.match(row.text, at)]
    if len(tight) == len(borders) and " |" not in row.text:
        return []
    # By the cell that they stand in, since the pipes of `a|b|c` are all of one kind.
    cells = [list(run) for is_tight, run in groupby(borders, tight.__contains__) if is_tight]
    choices = [tight] if len(tight) <= surplus else [run for run in cells if len(run) == surplus]
    fixes = []
    for pipes in filter(None, choices):
        before, after = row.text[: pipes[0]].split()[-1], row.text[pipes[0] :].split()[0]
        edits = [Edit(Span.caret(Position(line, row.column + at)), "\\") for at in pipes]
        title = f"Escape the {'pipe' if len(pipes) == 1 else 'pipes'} in {(before + after)[:40]}"
        fixes.append(Fix(title, edits.copy))
    return fixes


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
