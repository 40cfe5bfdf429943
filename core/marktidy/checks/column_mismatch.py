"""A header and a delimiter row with different numbers of cells, which make no table at all."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from marktidy.checks.bare_pipe import added_cells, escaping_edits
from marktidy.checks.finding import Finding, Fix
from marktidy.document import Block, Document, Edit, Span
from marktidy.document.queries import per_block
from marktidy.document.verbatim import verbatim
from marktidy.settings import Settings
from marktidy.tables.rows import PIPE, escape_spans, read_alignments, split_cells, split_spans
from marktidy.tables.table import first_prefix, row_prefix


class _Mismatch(NamedTuple):
    header_offset: int
    header_column: int
    header_cells: int
    delimiter_cells: int


def column_mismatch(document: Document, settings: Settings) -> Iterator[Finding]:
    regions = verbatim(document)
    for block, mismatches in _mismatches.everywhere(document):
        for mismatch in mismatches:
            header = block.start + mismatch.header_offset
            if regions.at(header + 1):
                continue
            delimiter = document.lines[header + 1]
            yield Finding(
                Span.on_line(header + 1, len(row_prefix(delimiter)), len(delimiter)),
                "column-mismatch",
                f"No table is shown: the header has {mismatch.header_cells} cells and this "
                f"delimiter row {mismatch.delimiter_cells}",
                (
                    Fix(
                        "Make the header and delimiter row agree",
                        partial(_fix, document, header, mismatch),
                    ),
                ),
            )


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
                    mismatches.append(_Mismatch(offset, len(prefix), cells, len(alignments)))
                # What follows are rows, however many dashes they hold.
                break
    return mismatches


def _fix(document: Document, header: int, mismatch: _Mismatch) -> list[Edit]:
    """Only ever adds: a backslash, an empty header cell or a delimiter cell."""
    _, column, header_cells, delimiter_cells = mismatch
    if header_cells < delimiter_cells:
        return [added_cells(document, header, "     |" * (delimiter_cells - header_cells))]
    text = document.lines[header][column:]
    spans = split_spans(text, fits=False)
    if len(split_cells(escape_spans(text, spans))) != delimiter_cells:
        return [added_cells(document, header + 1, " --- |" * (header_cells - delimiter_cells))]
    return [
        edit
        for _, start, end in spans
        for edit in escaping_edits(document, Span.on_line(header, column + start, column + end))
    ]
