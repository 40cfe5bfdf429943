"""What stands inside a block: its links, references, code, math and HTML, at their exact places.

Whatever needs to know "is this inside code?" or "where is this link?" asks here. The answer depends
on the block alone, so a reference is listed whether or not its label is defined.
"""

import re
from collections.abc import Iterator
from operator import attrgetter

from marktidy.document.blocks import CONTAINERS, PROSE, Block, Node
from marktidy.document.caching.queries import per_block
from marktidy.document.document import Document
from marktidy.document.inline.reading import (
    Inline,
    read_definitions,
    read_html,
    read_prose,
    read_site_code,
)
from marktidy.document.inline.syntax import PIPE, normalized
from marktidy.document.lines import BOM, Position
from marktidy.document.prefixes import container_prefix
from marktidy.document.source_map import offset_in, source_map
from marktidy.patterns import regex

__all__ = [
    "Inline",
    "comments",
    "defined_in",
    "inlines",
    "inlines_at",
    "masked",
    "site_code",
    "unprefixed",
]

# Text without any of these has no inlines.
_may_hold_inlines = re.compile(r"[`<\[$]|://|www\.").search
_FOOTNOTE_MARKER = regex(r"\[(\^[^\] \t]+)\]:")
_START = attrgetter("start")


@per_block
def inlines(block: Block) -> list[Inline]:
    """The block's inlines in the order of their starts, so a link before the image in it."""
    source = source_map(block)
    code = site_code(block) if block.flavor.syntax.code_span else []
    if not _may_hold_inlines(source.text):
        return code
    text, defined = masked(block), defined_in(block)
    definition_ends = {each.start: each.end for each in defined if each.kind == "definition"}
    found = [*defined, *_html_in(block), *code]
    runs: list[tuple[int, int]] = []
    for node in block.nodes:
        if node.kind == "table":
            runs += _cells(block, node, text)
        elif node.kind == "front_matter" and block.flavor.syntax.front_matter_links:
            # A property's value is a link where it stands in quotes.
            runs += [found.span(1) for found in re.finditer(r"""['"](\[\[.*?\]\])['"]""", text)]
        elif node.kind in PROSE or node.kind == "container_fence":
            start, end = source.offsets_of(node)
            while definition_ends and (after := definition_ends.get(text.find("[", start, end))):
                start = after
            if _may_hold_inlines(text, start, end):
                runs.append((start, end))
    found += read_prose(text, runs, block.flavor.syntax)
    return sorted(found, key=_START)


def inlines_at(document: Document, position: Position) -> list[Inline]:
    """The inlines that the position is in or at the edge of, outermost first."""
    block = document.block_at(position.line)
    offset = offset_in(block, position)
    return [inline for inline in inlines(block) if inline.start <= offset <= inline.end]


def comments(block: Block) -> list[tuple[Node, Inline]]:
    """The comments that tools look for: those in blocks of HTML, and not shown in a `<pre>`."""
    found = []
    for node in block.nodes:
        if node.kind == "html_block":
            start, end = source_map(block).offsets_of(node)
            own = [each for each in site_code(block) if start <= each.start < end]
            if source_map(block).text.find("<!--", start, end) >= 0:
                own += read_html(masked(block), start, end)
            found += [(node, each) for each in sorted(own, key=_START) if each.kind == "comment"]
    return found


@per_block
def defined_in(block: Block) -> list[Inline]:
    """The block's link definitions and footnote definitions, which need no parser to find."""
    source = source_map(block)
    if "]:" not in source.text:
        return []
    found: list[Inline] = []
    is_strict = not block.flavor.syntax.loose_definitions
    for start, end, is_paragraph in _where_definitions_stand(block):
        lines = block.lines[start:end]
        if site_code(block):
            lines = _with_masks(block, source.text).split("\n")[start:end]
        text = "\n".join(
            " " * (size := len(container_prefix(line))) + line[size:] for line in lines
        )
        found += read_definitions(
            text, source.starts[start], only_at_start=is_paragraph and is_strict
        )
    for node in block.nodes:
        if node.kind == "footnote_definition":
            prefix, at = container_prefix(block.lines[node.start]), source.starts[node.start]
            for marker in _FOOTNOTE_MARKER.finditer(prefix):
                start, end = at + marker.start(), at + marker.end()
                label = normalized(marker[1])
                found.append(
                    Inline("footnote_definition", start, end, start + 1, end - 2, "", label)
                )
    return sorted(set(found), key=_START)


@per_block
def unprefixed(block: Block) -> str:
    """The block's text, at the same offsets, with spaces for the markers of its containers."""
    if all(node.top_level for node in block.nodes):
        text = source_map(block).text
        return " " + text[1:] if block.start == 0 and text.startswith(BOM) else text
    lines = block.lines.copy()
    for node in block.nodes:
        if node.top_level or node.kind in CONTAINERS:
            continue
        prefix = container_prefix(lines[node.start])
        lines[node.start] = " " * len(prefix) + lines[node.start][len(prefix) :]
        if quotes := prefix.count(">"):
            for number in range(node.start + 1, node.end):
                line = lines[number]
                marks = line[: len(line) - len(line.lstrip(" \t>"))].count(">")
                lines[number] = line.replace(">", " ", min(quotes, marks))
    return "\n".join(lines)


def masked(block: Block) -> str:
    """The `unprefixed` text, with `{` for each character of a site's code to keep that whole."""
    return _masked(block) if block.flavor.syntax.code_span else unprefixed(block)


@per_block
def _masked(block: Block) -> str:
    return _with_masks(block, unprefixed(block))


def _with_masks(block: Block, text: str) -> str:
    parts: list[str] = []
    done = 0
    for code in site_code(block):
        parts += (text[done : code.start], re.sub(".", "{", text[code.start : code.end]))
        done = code.end
    return "".join(parts) + text[done:]


@per_block
def site_code(block: Block) -> list[Inline]:
    """The block's shortcodes, expressions and includes, which a generator replaces."""
    syntax = block.flavor.syntax
    if not (syntax.code_span and syntax.code_span.search(source_map(block).text)):
        return []
    kinds, starts = (*PROSE, "html_block", "site_code"), source_map(block).starts
    runs = [source_map(block).offsets_of(node) for node in block.nodes if node.kind in kinds]
    if "]:" in block.source:
        # A definition that the parser took for one has no node.
        places = _where_definitions_stand(block)
        runs += [(starts[start], starts[end] - 1) for start, end, is_node in places if not is_node]
    text, forms = unprefixed(block), block.flavor.mentions.forms
    return [inline for run in sorted(runs) for inline in read_site_code(text, *run, syntax, forms)]


def _html_in(block: Block) -> Iterator[Inline]:
    for node in block.nodes:
        if node.kind == "html_block":
            yield from read_html(masked(block), *source_map(block).offsets_of(node))


def _cells(block: Block, node: Node, text: str) -> Iterator[tuple[int, int]]:
    starts = source_map(block).starts
    for line in range(node.start, node.end):
        start, end = starts[line], starts[line + 1] - 1
        if not _may_hold_inlines(text, start, end):
            continue
        if not block.flavor.syntax.pipes_in_code:
            for pipe in PIPE.finditer(text, start, end):
                if _may_hold_inlines(text, start, pipe.start()):
                    yield start, pipe.start()
                start = pipe.end()
        yield start, end


def _where_definitions_stand(block: Block) -> Iterator[tuple[int, int, bool]]:
    """The lines between leaves, where comrak leaves no trace of them, and those of paragraphs."""
    leaves = [node for node in block.nodes if node.kind not in CONTAINERS]
    tables = {node.start for node in leaves if node.kind == "table"}
    done = 0
    for node in leaves:
        if done < node.start:
            yield done, node.start, False
        # On GitHub the lines directly above a table's header stay text.
        if node.kind in ("paragraph", "heading") and node.end not in tables:
            yield node.start, node.end - (node.kind == "heading"), True
        done = max(done, node.end)
    yield done, len(block.lines), False
