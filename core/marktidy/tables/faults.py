"""The rows of a document's tables that GitHub shows differently from what was meant."""

from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document import Block, Document
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.open_tags import is_in_code_of_site
from marktidy.patterns import regex
from marktidy.tables.rows import SplitSpan, escape_spans, split_cells, split_spans
from marktidy.tables.table import first_prefix, read_table, row_prefix

# A cell that shows nothing: white space, comments and template tags.
_UNSEEN_CELL = regex(r"(?:\s|<!--.*?-->|\{[{%#].*\}|<%.*%>)*+")


class FaultyRow(NamedTuple):
    """A row with split spans or with too many cells. Columns count from the start of `text`."""

    offset: int
    # The line of the table's header, counted like `offset` from the start of the block.
    header_offset: int
    column: int
    text: str
    columns: int
    spans: list[SplitSpan]
    # How many cells with something to show lie past the last column even with the spans whole.
    dropped: int


def faulty_rows(document: Document) -> Iterator[tuple[Block, FaultyRow]]:
    for block, rows in _faulty_rows.everywhere(document):
        for row in rows:
            line = block.start + row.offset
            if not is_in_code_of_site(document, range(line, line + 1)):
                yield block, row


@only_blocks_with("|")
@per_block
def _faulty_rows(block: Block) -> list[FaultyRow]:
    faults = []
    for node in block.nodes:
        if node.kind != "table" or not (table := read_table(block, node)):
            continue
        columns = len(table.alignments)
        for number, line in enumerate(table.rows):
            if not isinstance(line, str):
                continue
            prefix = row_prefix(line) if number else first_prefix(block, node)
            text = line[len(prefix) :]
            spans = split_spans(text, fits=len(split_cells(text)) <= columns)
            extra = split_cells(escape_spans(text, spans))[columns:]
            # A loop around a row is gone by the time the table is shown.
            is_template = text.startswith(("{%", "{{", "<%"))
            dropped = 0 if is_template else sum(not _UNSEEN_CELL.fullmatch(cell) for cell in extra)
            if spans or dropped:
                offset = node.start + number + (number > 0)
                faults.append(
                    FaultyRow(offset, node.start, len(prefix), text, columns, spans, dropped)
                )
    return faults
