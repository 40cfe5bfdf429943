"""A table as its cells, read from a block's lines."""

from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from marktidy.document import Block, Node
from marktidy.document.limits import check_table_area
from marktidy.document.lines import BOM
from marktidy.document.prefixes import QUOTES_AND_INDENT, container_prefix
from marktidy.flavors.flavor import Syntax
from marktidy.patterns import regex
from marktidy.tables.python_markdown import depends_on_open_header, is_cut_elsewhere
from marktidy.tables.rows import PIPE, ends_with_pipe, read_alignments, split_cells, split_spans

# Cells, or the whole line where it must stay exactly as it is.
Row = list[str] | str

_LIKE_DELIMITER = regex(r"[|:\s]*+-[|:\s-]*+")
_TASK_BOX = regex(r"\[[ xX]\][ \t]")
# A loop or a condition around the row.
_TEMPLATE_OUTSIDE = regex(r"^\{[{%#]|[}%#]\}[ \t]*$")


class Table(NamedTuple):
    """A table's cells. `rows` starts with the header and leaves out the delimiter row."""

    rows: list[Row]
    alignments: list[str]
    # What stands before the first line, which may hold a list marker, and before the others.
    header_prefix: str = ""
    prefix: str = ""

    @property
    def line_count(self) -> int:
        return len(self.rows) + 1


def read_table(block: Block, node: Node) -> Table | None:
    """The table of a `table` node, without the prose at its end."""
    if not (table := read_head(block, node)):
        return None
    body, columns = block.lines[node.start + 2 : rows_end(block, node)], len(table.alignments)
    check_table_area(len(body) + 1, columns)
    table.rows.extend(read_rows(body, columns, block.flavor.syntax))
    return table


def read_rows(lines: list[str], columns: int, syntax: Syntax) -> list[Row]:
    return [_read_row(line, line.lstrip(QUOTES_AND_INDENT), columns, syntax) for line in lines]


def read_head(block: Block, node: Node) -> Table | None:
    """The table without its body.

    None where the header cannot be told apart from what stands before it on its line, or where
    the site would read the rows in another way under a redrawn header.
    """
    header, delimiter = block.lines[node.start : node.start + 2]
    prefix = row_prefix(delimiter)
    alignments = read_alignments(delimiter[len(prefix) :])
    header_prefix = first_prefix(block, node)
    header_text, syntax = header[len(header_prefix) :], block.flavor.syntax
    if (
        alignments is None
        or len(split_cells(header_text)) != len(alignments)
        or header_prefix.count(">") != prefix.count(">")
        or _TASK_BOX.match(header_text)
        # Redrawn, such a header could become the delimiter row of the line above it.
        or (_LIKE_DELIMITER.fullmatch(header_text) and follows_text(block, node))
        or (syntax.pipes_in_code and depends_on_open_header(block.lines, node.start))
    ):
        return None
    rows = [_read_row(header, header_text, len(alignments), syntax)]

    bare_prefix = header_prefix.removeprefix(BOM)
    if bare_prefix != prefix and not bare_prefix.strip(QUOTES_AND_INDENT):
        # The header's indent decides which list item holds the table, unless it only continues a
        # paragraph or pads a first cell that has no pipe before it.
        only_pads = not header_text.startswith("|") and bare_prefix.startswith(prefix)
        if only_pads or follows_text(block, node):
            header_prefix = header_prefix.removesuffix(bare_prefix) + prefix
        else:
            prefix = bare_prefix
    return Table(rows, alignments, header_prefix, prefix)


def rows_end(block: Block, node: Node) -> int:
    """The line after the table's last row. GitHub takes the prose under it for rows too."""
    lines, body = block.lines, node.start + 2
    end = node.end
    while end > body and not PIPE.search(lines[end - 1]):
        end -= 1
    # Under rows that all have outer pipes, a line without them is prose that mentions a pipe.
    last = end
    while last > body and not _has_outer_pipe(lines[last - 1]):
        last -= 1
    if body < last < end:
        above = lines[node.start + 1 : last]
        if all(starts_with_pipe(line) for line in above if PIPE.search(line)):
            return last
    return end


def starts_with_pipe(line: str) -> bool:
    return line.lstrip(QUOTES_AND_INDENT).startswith("|")


def _has_outer_pipe(line: str) -> bool:
    return starts_with_pipe(line) or ends_with_pipe(line)


def row_prefix(line: str) -> str:
    """What precedes a row other than the first."""
    return line[: len(line) - len(line.lstrip(QUOTES_AND_INDENT))]


def first_prefix(block: Block, node: Node) -> str:
    """What precedes the text on the first line of a leaf."""
    line = block.lines[node.start]
    if line.startswith("|"):
        return ""
    if block.nodes[_first_on_line(block, node)] != node:
        return container_prefix(line)
    bom = BOM if block.start + node.start == 0 and line.startswith(BOM) else ""
    return bom + row_prefix(line[len(bom) :])


def _read_row(line: str, text: str, columns: int, syntax: Syntax) -> Row:
    cells = split_cells(text)
    # A save closed the row while it was typed, and then its writer did. ` || ` is an operator.
    if len(cells) > columns and cells[columns - 1] and not (any(cells[columns:]) or " || " in text):
        del cells[columns:]
    if len(cells) > columns or (len(cells) == 1 and not PIPE.search(text)):
        return line
    # GitHub shows these at the start of a row, and takes them for padding after a pipe.
    if text[0] in "\f\v":
        return line
    if split_spans(text, fits=True) or ("{" in text and _TEMPLATE_OUTSIDE.search(text)):
        return line
    if syntax.pipes_in_code and is_cut_elsewhere(text):
        return line
    return cells


def follows_text(block: Block, node: Node) -> bool:
    """Whether the header came as one more line of a paragraph or of link definitions."""
    index = _first_on_line(block, node)
    if not index or block.nodes[index] != node:
        return False
    above = block.nodes[index - 1]
    return above.kind == "paragraph" and above.end == node.start


def _first_on_line(block: Block, node: Node) -> int:
    """The index of the node, or of the outermost container that opens on its first line."""
    return bisect_left(block.nodes, node.start, key=attrgetter("start"))
