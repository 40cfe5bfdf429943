"""A header and a delimiter row with different numbers of cells, which make no table at all."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.checks.finding import Finding, Fix
from marktidy.checks.tables.bare_pipe import added_cells, escaping_edits
from marktidy.document import Block, Document, Edit, Span
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.open_tags import is_in_code_of_site
from marktidy.errors import counted
from marktidy.settings import Settings
from marktidy.tables.rows import PIPE, escape_spans, read_alignments, split_cells, split_spans
from marktidy.tables.table import first_prefix, row_prefix


class _Mismatch(NamedTuple):
    header_offset: int
    header_column: int
    header_cells: int
    delimiter_cells: int
    # The number of cells that most rows have.
    usual_cells: int


def column_mismatch(document: Document, settings: Settings) -> Iterator[Finding]:
    for block, mismatches in _mismatches.everywhere(document):
        for mismatch in mismatches:
            header = block.start + mismatch.header_offset
            is_short = mismatch.header_cells < mismatch.delimiter_cells
            if is_in_code_of_site(document, range(header + 1, header + 2)) or (
                is_short and document.flavor.syntax.pads_header
            ):
                continue
            delimiter = document.lines[header + 1]
            yield Finding(
                Span.on_line(header + 1, len(row_prefix(delimiter)), len(delimiter)),
                "column-mismatch",
                f"No table is shown: the header has {counted(mismatch.header_cells, 'cell')} and "
                f"this delimiter row has {mismatch.delimiter_cells}",
                (_fix(document, header, mismatch),),
            )


@only_blocks_with("|")
@per_block
def _mismatches(block: Block) -> list[_Mismatch]:
    mismatches = []
    for node in block.nodes:
        if node.kind != "paragraph":
            continue
        for offset in range(node.start, node.end - 1):
            header, below = block.lines[offset], block.lines[offset + 1]
            if "|" not in below or not PIPE.search(header):
                continue
            if alignments := read_alignments(below[len(row_prefix(below)) :]):
                prefix = first_prefix(block, node) if offset == node.start else row_prefix(header)
                cells = len(split_cells(header[len(prefix) :]))
                if cells != len(alignments):
                    body = map(_cell_count, filter(PIPE.search, block.lines[offset + 2 : node.end]))
                    # In a tie the header wins: it is the line that says what was meant.
                    ((usual, _),) = Counter([cells, len(alignments), *body]).most_common(1)
                    mismatches.append(_Mismatch(offset, len(prefix), cells, len(alignments), usual))
                # What follows are rows, however many dashes they hold.
                break
    return mismatches


def _cell_count(line: str) -> int:
    text = line[len(row_prefix(line)) :]
    return len(split_cells(escape_spans(text, split_spans(text, fits=False))))


def _fix(document: Document, header: int, mismatch: _Mismatch) -> Fix:
    """Gives both rows the usual number of cells, or as many more as the header's text needs."""
    _, column, header_cells, delimiter_cells, count = mismatch
    text = document.lines[header][column:]
    spans = split_spans(text, fits=False)
    if len(split_cells(escape_spans(text, spans))) == delimiter_cells:
        places = [Span.on_line(header, column + start, column + end) for _, start, end in spans]
        escapes = [edit for place in places for edit in escaping_edits(document, place)]
        pipes = "pipe" if len(escapes) == 1 else "pipes"
        return Fix(f"Escape the {pipes} inside the header's cells", lambda: escapes)
    while any(split_cells(text)[count:]):
        count += 1
    rows = (
        ("header", header, column, header_cells, "     |"),
        (
            "delimiter row",
            header + 1,
            len(row_prefix(document.lines[header + 1])),
            delimiter_cells,
            " --- |",
        ),
    )
    steps, edits = [], []
    for name, line, start, cells, new_cell in rows:
        if cells < count:
            steps.append(f"add {counted(count - cells, 'cell')} to the {name}")
            edits.append(added_cells(document, line, new_cell * (count - cells)))
        elif cells > count:
            steps.append(f"remove {counted(cells - count, 'cell')} from the {name}")
            row = document.lines[line]
            last_pipe = list(PIPE.finditer(row, start + 1))[count - 1]
            edits.append(Edit(Span.on_line(line, last_pipe.end(), len(row)), ""))
    return Fix(" and ".join(steps).capitalize(), lambda: edits)
