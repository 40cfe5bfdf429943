"""A pipe inside code, math or a link, which ends the table cell all the same."""

from collections.abc import Iterator
from functools import partial

from marktidy.checks.finding import Finding, Fix
from marktidy.document import Document, Edit, Span
from marktidy.settings import Settings
from marktidy.tables.faults import faulty_rows
from marktidy.tables.rows import PIPE, closed, escape_spans, split_cells

# A template's pipe is gone before GitHub sees the page, and escaping it would break the template.
_NAMES = {
    "code": "code span",
    "element": "<code> or <kbd> tag",
    "math": "formula",
    "wiki": "wiki link",
    "link": "link",
    "address": "address",
}


def bare_pipe(document: Document, settings: Settings) -> Iterator[Finding]:
    for block, row in faulty_rows(document):
        line = block.start + row.offset
        for found in row.spans:
            # MkDocs keeps a code span whole, and would show the backslash.
            if found.kind not in _NAMES or (
                found.kind == "code" and document.flavor.syntax.pipes_in_code
            ):
                continue
            span = Span.on_line(line, row.column + found.start, row.column + found.end)
            # A header with a cell fewer would no longer match its delimiter row.
            unmakes_table = row.offset == row.header_offset and (
                len(split_cells(escape_spans(row.text, [found]))) < row.columns
            )
            edits = partial(escaping_edits, document, span, fill_header=unmakes_table)
            yield Finding(
                span,
                "bare-pipe",
                f"{document.flavor.title} ends the cell in the middle of this "
                f"{_NAMES[found.kind]}; write its pipe as \\|",
                (Fix("Escape the pipe", edits),),
            )


def escaping_edits(document: Document, span: Span, *, fill_header: bool = False) -> list[Edit]:
    """A backslash before each bare pipe of `span`, and with `fill_header` an empty cell for it."""
    line, text = span.start.line, document.lines[span.start.line]
    pipes = [pipe.start() for pipe in PIPE.finditer(text, span.start.column, span.end.column)]
    edits = [Edit(Span.on_line(line, column, column), "\\") for column in pipes]
    if fill_header:
        edits.append(added_cells(document, line, " |" * len(pipes)))
    return edits


def added_cells(document: Document, line: int, cells: str) -> Edit:
    """Puts `cells`, each with its closing pipe, at the end of a row."""
    row = document.lines[line].rstrip(" \t")
    return Edit(Span.on_line(line, len(row), len(row)), closed(row)[len(row) :] + cells)
