"""Parses a window of lines into blocks."""

from functools import lru_cache

from marktidy.document.blocks import Block, Node
from marktidy.document.limits import MAX_BLOCK_MARKS
from marktidy.document.lines import BOM, is_blank
from marktidy.document.parsing.guards import check_marks, check_window
from marktidy.document.parsing.markdown_parser import code_of, structure_tags
from marktidy.document.parsing.site_syntax import STAND_INS, as_commonmark, site_kind
from marktidy.document.parsing.table_bodies import without_table_bodies
from marktidy.flavors import Flavor
from marktidy.patterns import LIST_MARKER, regex

_FENCE = regex("```|~~~")
_ITEM_START = regex(rf"( *+{LIST_MARKER})(?: {{1,4}}+(?=\S))?")
_NO_TEXT = regex(rf"\s*+(?:{LIST_MARKER}\s*+)?")
_FRONT_MATTER_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}
# Lines count from the block, so most nodes equal an earlier one, which they can share.
_node = lru_cache(maxsize=4096)(Node)


def parse_window(lines: list[str], start: int, end: int, flavor: Flavor) -> list[Block]:
    """The blocks of `lines[start:end]`, where `start` begins a block. The last may be cut short."""
    window = lines[start:end]
    source = "\n".join(window)
    check_window(window, source, start)
    if start == 0:
        source = source.removeprefix(BOM)
    if flavor.syntax.has_blocks:
        source = as_commonmark(source, flavor.syntax)
    return _parse(window, start, flavor, *without_table_bodies(source)) or _parse(
        window, start, flavor, source, {}
    )


def _parse(
    window: list[str], start: int, flavor: Flavor, source: str, bodies: dict[int, int]
) -> list[Block]:
    """No blocks where one of the hidden `bodies` turns out to be something else."""
    if len(source) > MAX_BLOCK_MARKS:
        check_marks(source, start)
    blocks = []
    nodes: list[Node] = []
    links: list[tuple[str, str]] = []
    first = 0
    after_heading = last_item_start = -1
    has_site_blocks = flavor.syntax.has_blocks
    # The leading line keeps comrak from dropping a U+FEFF that is not the file's first character.
    for tag in structure_tags(f"\n{source}\n"):
        indent, kind, first_line, last_line, value = tag.groups()
        if kind == "link" or kind == "image":
            links.append((kind, value))
            continue
        node_start, node_end = int(first_line) - 2, int(last_line) - 1
        top_level = len(indent) == (4 if kind == "item" else 2)
        if has_site_blocks and kind in STAND_INS:
            starts_line = node_start != last_item_start
            last_item_start = node_start if kind == "item" else last_item_start
            line_text = window[node_start].removeprefix(BOM)
            kind = site_kind(kind, line_text, flavor.syntax, starts_line=starts_line)
        if top_level:
            if kind == "table":
                node_end = bodies.pop(node_end, node_end)
            elif kind == "code_block" and bodies:
                for line in range(node_start, node_end):
                    bodies.pop(line, None)
            is_atx_heading = kind == "heading" and node_end - node_start == 1
            if node_start > first and (
                kind in ("item", "admonition")
                or is_atx_heading
                or node_start == after_heading
                or not window[node_start - 1].strip(" \t")
            ):
                blocks.append(Block(start + first, window[first:node_start], nodes, flavor, links))
                first, nodes, links = node_start, [], []
            if is_atx_heading:
                after_heading = node_end
        elif kind == "code_block" and first_line == last_line:
            # comrak ends a fence that is left open, and its containers, on the fence's own line.
            node_end += _lines_under_fence(window[node_start], code_of(tag))
            node_end = min(node_end, len(window))
            if node_end > node_start + 1:
                _lengthen(nodes, node_start - first, node_end - first)
        if kind != "code_block" and kind != "html_block":
            # comrak counts some of the blank lines after a container as part of it.
            while node_end > node_start + 1 and not window[node_end - 1].strip(" \t"):
                node_end -= 1
        level = int(value) if value else 0
        nodes.append(_node(kind, node_start - first, node_end - first, top_level, level))
    blocks.append(Block(start + first, window[first:], nodes, flavor, links))
    for block in blocks if "]:" in source else ():
        if block.nodes and block.nodes[0].kind == "item":
            _take_in_definitions(block)
    return [] if bodies else blocks


def _take_in_definitions(block: Block) -> None:
    """Makes an item reach over the link definitions at its end.

    In a list's last item comrak counts them or not by what follows, which is another block.
    """
    item, lines = block.nodes[0], block.lines
    stop = next((node.start for node in block.nodes[1:] if node.top_level), len(lines))
    marker = _ITEM_START.match(lines[item.start].removeprefix(BOM).expandtabs(4))
    indent = " " * len(marker[0].ljust(len(marker[1]) + 1)) if marker else "    "
    leaves_end = max((node.end for node in block.nodes[1:] if node.start < stop), default=0)
    for line in range(item.end, stop):
        if is_blank(lines[line]):
            continue
        # Under a definition, a line needs no indentation.
        is_lazy = line > leaves_end and not _NO_TEXT.fullmatch(lines[line - 1])
        if not (is_lazy or lines[line].expandtabs(4).startswith(indent)):
            return
        block.nodes[0] = item._replace(end=line + 1)


def _lines_under_fence(line: str, code: str) -> int:
    """How many lines the code has, unless it is the indented code on `line` itself."""
    lines = code.count("\n")
    return lines if lines > 1 or (_FENCE.search(line) and not _FENCE.search(code)) else 0


def _lengthen(nodes: list[Node], start: int, end: int) -> None:
    """Makes the containers around line `start` reach to `end`."""
    for index, node in enumerate(nodes):
        if start < node.end < end:
            nodes[index] = node._replace(end=end)


def front_matter(lines: list[str], flavor: Flavor) -> Block | None:
    """The YAML or TOML block that opens the document. One that is never closed is Markdown."""
    closer = front_matter_closer(lines, 1, len(lines))
    if closer is None:
        return None
    return Block(
        0, lines[: closer + 1], [Node("front_matter", 0, closer + 1, top_level=True)], flavor
    )


def front_matter_closer(lines: list[str], start: int, end: int) -> int | None:
    """The first line from `start` to `end` that would close front matter opened on line 0."""
    closers = _FRONT_MATTER_CLOSERS.get(lines[0].removeprefix(BOM).rstrip(" \t"))
    if closers is None:
        return None
    return next((line for line in range(start, end) if lines[line].rstrip(" \t") in closers), None)
