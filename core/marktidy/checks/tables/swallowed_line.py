"""Prose right under a table, which GitHub shows as one more row."""

from collections.abc import Iterator
from functools import partial

from marktidy.checks.finding import Finding, Fix
from marktidy.document import Block, Document, Edit, Node, Span
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.editing import replace_lines
from marktidy.document.open_tags import is_in_code_of_site
from marktidy.patterns import regex
from marktidy.settings import Settings
from marktidy.tables.rows import PIPE, read_alignments
from marktidy.tables.table import row_prefix, rows_end, starts_with_pipe

# Template tags, attribute lists, directive fences and snippets are for other site generators,
# where they belong right under the table.
_NOT_PROSE = regex(r"\{|<%|:::|///|\^\^\^|--8<--|\^$")


def swallowed_line(document: Document, settings: Settings) -> Iterator[Finding]:
    fault = "shows this line as a row of the table above"
    if document.flavor.syntax.table_parser == "kramdown":
        fault = "shows no table when this line touches it"
    for block, offsets in _swallowed_lines.everywhere(document):
        for offset in offsets:
            line, text = block.start + offset, block.lines[offset]
            if not is_in_code_of_site(document, range(line, line + 1)):
                yield Finding(
                    Span.on_line(line, len(row_prefix(text)), len(text)),
                    "swallowed-line",
                    f"{document.flavor.title} {fault}",
                    (Fix("Add a blank line after the table", partial(_part, document, line)),),
                )


@only_blocks_with("|")
@per_block
def _swallowed_lines(block: Block) -> list[int]:
    return [
        end
        for node in block.nodes
        if node.kind == "table"
        and (end := _meant_end(block, node)) < node.end
        and "|" in block.lines[node.start + 1]
        and not _NOT_PROSE.match(block.lines[end], len(row_prefix(block.lines[end])))
    ]


def _meant_end(block: Block, node: Node) -> int:
    """The first line with no pipe after which come no more rows, only prose or another table."""
    lines, end = block.lines, rows_end(block, node)
    has_outer_pipes = starts_with_pipe(lines[node.start + 1])
    # Going up: whether all that lies below is prose, or starts with a header and a delimiter row.
    rows_follow = False
    for offset in reversed(range(node.start + 2, end)):
        line = lines[offset]
        if not PIPE.search(line):
            if not rows_follow and not _NOT_PROSE.match(line, len(row_prefix(line))):
                end = offset
        elif offset + 1 < node.end and _is_delimiter_row(lines[offset + 1]):
            rows_follow = False
        elif not has_outer_pipes or starts_with_pipe(line):
            rows_follow = True
    return end


def _is_delimiter_row(line: str) -> bool:
    return "--" in line and read_alignments(line[len(row_prefix(line)) :]) is not None


def _part(document: Document, line: int) -> list[Edit]:
    return [replace_lines(document, line, line, [row_prefix(document.lines[line]).rstrip()])]
