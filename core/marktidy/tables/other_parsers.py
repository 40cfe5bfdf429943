"""The tables that a site's parser reads in another way than GitHub's, which a save must leave.

To such a parser the lines may be mere text, in which pipes and dashes show, or have other cells.
"""

from collections.abc import Callable
from typing import NamedTuple

from marktidy.document import Block, Document, Node
from marktidy.document.inline.syntax import CODE_SPAN
from marktidy.document.lines import BOM
from marktidy.document.prefixes import QUOTES_AND_INDENT
from marktidy.flavors.flavor import TableParser
from marktidy.patterns import regex
from marktidy.tables.python_markdown import depends_on_open_header
from marktidy.tables.rows import PADDING, PIPE, split_cells
from marktidy.tables.table import first_prefix, follows_text, read_head, rows_end

# What may touch a table in kramdown: a blank line, `{: .class}`, a Liquid tag or the end mark `^`.
_KRAMDOWN_BOUNDARY = regex(r"\Z|\{[:%]|\^\s*\Z")
# The end of the front matter, and a tag whose content is Markdown.
_KRAMDOWN_START = regex(r"---\s*\Z|<\w[^<>]* markdown\b")
# Wherever it stands, such a row only parts the others.
_KRAMDOWN_RULE = regex(r"[+|: \t]*+[-=][-=+|: \t]*+")
# To kramdown, a row that starts so may start a definition or a list item.
_KRAMDOWN_BLOCK = regex(r"[-+*:][ \t|]")
_CODE_SPAN = regex(rf"\\[^`]|(?<!\\){CODE_SPAN}")


class _PlacedTable(NamedTuple):
    """A table's lines, and what stands around them."""

    document: Document
    block: Block
    node: Node
    # The header, the delimiter row and the body, without their prefixes and padding.
    rows: list[str]

    @property
    def start(self) -> int:
        return self.block.start + self.node.start

    @property
    def starts_item(self) -> bool:
        return bool(first_prefix(self.block, self.node).strip(QUOTES_AND_INDENT + BOM))

    @property
    def follows_text(self) -> bool:
        return follows_text(self.block, self.node)

    @property
    def is_indented_text(self) -> bool:
        """Whether the header is so far indented that it may only go on with the text above."""
        return self.follows_text and first_prefix(self.block, self.node).endswith(("    ", "\t"))

    def text_at(self, offset: int) -> str:
        """The line so far from the header, without its prefix. Outside the page it is empty."""
        lines, number = self.document.lines, self.start + offset
        return lines[number].lstrip(QUOTES_AND_INDENT) if 0 <= number < len(lines) else ""


def is_read_in_another_way(document: Document, block: Block, node: Node) -> bool:
    """Whether redrawing the table could change what the page's site shows."""
    differs = _DIFFERENCES.get(block.flavor.syntax.table_parser)
    if differs is None:
        return False
    header, *others = block.lines[node.start : rows_end(block, node)]
    rows = [header.removeprefix(first_prefix(block, node))]
    rows += [line.lstrip(QUOTES_AND_INDENT) for line in others]
    return differs(_PlacedTable(document, block, node, [row.rstrip(PADDING) for row in rows]))


def _in_python_markdown(table: _PlacedTable) -> bool:
    head = read_head(table.block, table.node)
    return (
        table.follows_text
        or (head is not None and isinstance(head.rows[0], str))
        # A row that starts like a list item ends the block, but not this parser's table.
        or depends_on_open_header(table.document.lines, table.start)
    )


def _in_kramdown(table: _PlacedTable) -> bool:
    header, _, *body = table.rows
    columns = len(split_cells(header))
    above, below = table.text_at(-1), table.text_at(len(table.rows))
    is_table = (
        not _KRAMDOWN_RULE.fullmatch(header)
        and not all(map(_KRAMDOWN_RULE.fullmatch, body))
        and all(map(PIPE.search, body))
        and (table.starts_item or _KRAMDOWN_BOUNDARY.match(above) or _KRAMDOWN_START.match(above))
        and _KRAMDOWN_BOUNDARY.match(below)
    )
    return (
        not is_table
        or _in_python_markdown(table)
        or any(map(_KRAMDOWN_BLOCK.match, (header, *body)))
        # Unless the header starts with a pipe, one at the start of a row borders an empty cell.
        or (not header.startswith("|") and any(row.startswith("|") for row in table.rows))
        # Extra cells show, even empty ones.
        or any(split_cells(row)[columns:][-1:] == [""] for row in body)
        # A stray backtick pairs with one in another row, depending on the spaces around it.
        or any("`" in _CODE_SPAN.sub("", row) for row in table.rows)
    )


def _in_goldmark(table: _PlacedTable) -> bool:
    # It takes a row's last pipe for the closing one, even if that is escaped.
    return _has_definition(table) or any(row.endswith("\\|") for row in table.rows)


def _in_pulldown_cmark(table: _PlacedTable) -> bool:
    header = table.rows[0]
    stays_text = table.is_indented_text or (table.follows_text and not header.startswith("|"))
    # A backslash at the end of the header is a hard break.
    return stays_text or header.endswith("\\") or _has_definition(table)


def _in_markdown_it(table: _PlacedTable) -> bool:
    return (
        table.is_indented_text
        # It looks for a table before it looks for a list, so the marker may count as a cell's text.
        or (table.starts_item and not table.rows[0].startswith("|"))
        # No-break and ideographic spaces at the ends of a row are no cells.
        or any(row != row.strip() for row in table.rows)
    )


def _has_definition(table: _PlacedTable) -> bool:
    """Whether a row starts with a colon, as the definition of a term does."""
    header, _, *body = table.rows
    return any(row.startswith(":") for row in (header, *body))


_DIFFERENCES: dict[TableParser, Callable[[_PlacedTable], bool]] = {
    "Python-Markdown": _in_python_markdown,
    "kramdown": _in_kramdown,
    "Goldmark": _in_goldmark,
    "pulldown-cmark": _in_pulldown_cmark,
    "markdown-it": _in_markdown_it,
}
