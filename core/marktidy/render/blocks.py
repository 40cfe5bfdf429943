"""Renders blocks as HTML, cached until a block or what it takes from the document changes."""

from collections.abc import Callable, Container
from functools import lru_cache, partial
from html import escape
from typing import NamedTuple

from marktidy.document import Block, Document
from marktidy.document.caching.queries import per_block, query
from marktidy.document.inline.definitions import addresses_by_label, context_for
from marktidy.document.lines import BOM
from marktidy.document.parsing.markdown_parser import parse_events
from marktidy.html.characters import without_surrogates
from marktidy.patterns import LIST_MARKER, regex
from marktidy.render.code.highlighting import code_html
from marktidy.render.fragments import Fragment
from marktidy.render.lists import continues_list
from marktidy.render.options import Options
from marktidy.render.placement import (
    Anchors,
    Placement,
    References,
    anchors_by_block,
    footnotes_of,
)
from marktidy.render.sites.callouts import Callout
from marktidy.render.sites.labels import given_labels, site_definitions
from marktidy.render.sites.regions import joined_blocks
from marktidy.render.sites.rewriting import has_site_markup, markdown_of
from marktidy.render.writing.titles import title_html
from marktidy.render.writing.writer import Writer

_MAX_LINES_AT_ONCE = 256
_ROWS_AT_ONCE = 64
# What may need rewriting or other blocks: HTML, dollars, alerts, footnotes and definitions.
_NOT_PLAIN = regex(r"<|\$|\[[!^]|\]:")
_DELIMITER_CELL = regex("[-:]+")
_TICKED_TASK = regex(rf"({LIST_MARKER} )\[[xX]\](?= )")


class BlockRenderer(NamedTuple):
    """Renders one document's blocks. Its fields are what a block's HTML takes from the others."""

    options: Options
    # Gives the link and footnote definitions that some Markdown may use, to parse with it.
    context_of: Callable[[str], str]
    anchors: dict[Block, Anchors]
    references: dict[Block, References]
    # For each block that `joined_blocks` made, the first of the blocks that it replaces.
    originals: dict[Block, Block]
    paired_shortcodes: frozenset[str]
    # The labels that the document defines, and those that it gives to a hook or a shortcode.
    labels: Container[str]
    given_labels: frozenset[str]

    @classmethod
    def of(cls, document: Document, options: Options) -> "BlockRenderer":
        originals = {joined: first for first, _, joined in joined_blocks(document)}
        anchors, references = anchors_by_block(document), footnotes_of(document).by_block
        options = options._replace(syntax=document.flavor.syntax)
        paired: frozenset[str] = frozenset()
        if document.flavor.syntax.code_line:
            from marktidy.render.sites.components import paired_shortcodes

            paired = paired_shortcodes(document)
        context_of, labels = _context_finder(document), addresses_by_label(document)
        given = given_labels(document) if document.flavor.syntax.has_blocks else frozenset()
        return cls(options, context_of, anchors, references, originals, paired, labels, given)

    def fragment(self, block: Block, **place: bool) -> Fragment:
        """The HTML of one block. `place` has the flags of a `Placement`."""
        original = self.originals.get(block, block)
        anchors, references = self.anchors.get(original, ()), self.references.get(original, ())
        if self.options.live and _is_long_table(block) and not (anchors or references):
            return _long_table(block, self.context_of, self.options)
        placement = Placement(
            anchors, references, paired_shortcodes=self.paired_shortcodes, **place
        )
        context = self.context_of(block.source)
        if self.options.syntax.has_blocks and "][" in block.source:
            context += site_definitions(block, self.labels, self.given_labels)
        return _fragment(block, context, placement, self.options)

    def plain_end(self, blocks: list[Block], start: int) -> int:
        """The end of the plain blocks from `start` on, which `at_once` can render together.

        A plain block needs no rewriting and no definitions. A list is taken whole or not at all.
        The first and the last block are never plain: they may have front matter or no line end.
        """
        if self.options.live or start == 0 or has_site_markup(blocks[start].flavor):
            return start
        end, last_line = start, blocks[start].start + _MAX_LINES_AT_ONCE
        while end < len(blocks) - 1 and blocks[end].end <= last_line:
            if _NOT_PLAIN.search(source := blocks[end].source) or self.context_of(source):
                break
            end += 1
        while end > start and continues_list(blocks[end - 1], blocks[end]):
            end -= 1
        return end

    def at_once(self, plain: list[Block]) -> Fragment:
        """The HTML of many blocks from one parse, for a rendering that will not be updated."""
        anchors = tuple(
            (block.start - plain[0].start + line, anchor, is_html)
            for block in plain
            for line, anchor, is_html in self.anchors.get(self.originals.get(block, block), ())
        )
        source = "\n".join([block.source for block in plain])
        return _write(source, Placement(anchors), self.options, "", {})


@query
def _context_finder(document: Document) -> Callable[[str], str]:
    """What finds the definitions that Markdown uses. It is one object until they change."""
    return partial(_context, addresses_by_label(document))


def _context(defined: dict[str, tuple[str, str]], source: str) -> str:
    # Given a definition of `[x]`, comrak would make a link of a ticked task.
    return context_for(defined, _TICKED_TASK.sub(r"\1", source) if "x" in defined else source)


@per_block
def _fragment(block: Block, context: str, placement: Placement, options: Options) -> Fragment:
    if block.is_front_matter:
        return _front_matter(block, options)
    source, callouts = markdown_of(block, placement, options.strict)
    return _write(source, placement, options, context, callouts)


def _write(
    source: str, placement: Placement, options: Options, context: str, callouts: dict[int, Callout]
) -> Fragment:
    # A final line end adds no line to a code block that is still open.
    parsed = source.removesuffix("\n") if placement.ends_document else source
    events, first_line = parse_events(parsed, context)
    titled = {
        line: callout._replace(title=title_html(callout.title, options, context))
        for line, callout in callouts.items()
    }
    fragment = Writer(source, first_line, options, placement, titled).write(events)
    fragment.has_embedded_html |= any("<" in callout.title for callout in callouts.values())
    fragment.html += options.line_count(source.count("\n") + 1)
    fragment.context_size = len(context)
    return fragment


def _is_long_table(block: Block) -> bool:
    if len(block.nodes) != 1:
        return False
    [node] = block.nodes
    return node.kind == "table" and node.start == 0 and node.end > _MAX_LINES_AT_ONCE


@per_block
def _long_table(block: Block, context_of: Callable[[str], str], options: Options) -> Fragment:
    """A table made of cached groups of rows, so that a key in a cell renders only its group."""
    source, _ = markdown_of(block, Placement(), options.strict)
    header, delimiter, *rows = source.split("\n")[: block.nodes[0].end]
    table = _write(f"{header}\n{delimiter}", Placement(), options, context_of(header), {})
    html = [table.html.partition("</thead>\n")[0], "</thead>\n<tbody>\n"]
    # The real header may be very long, so each group has one that only sets the columns.
    short_head = [_DELIMITER_CELL.sub("x", delimiter), delimiter]
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        own_rows = rows[start : start + _ROWS_AT_ONCE]
        group = _row_group("\n".join(short_head + own_rows), context_of, options)
        body = group.html.partition("<tbody>\n")[2].rpartition("</tbody>")[0]
        html += body, options.line_count(len(own_rows))
        table.has_embedded_html |= group.has_embedded_html
        table.tags += group.tags
    html += "</tbody>\n</table>\n", options.line_count(len(block.lines) - len(rows))
    table.html = "".join(html)
    return table


@lru_cache(maxsize=512)
def _row_group(source: str, context_of: Callable[[str], str], options: Options) -> Fragment:
    return _write(source, Placement(), options, context_of(source), {})


def _front_matter(block: Block, options: Options) -> Fragment:
    language = "toml" if block.lines[0].removeprefix(BOM).startswith("+") else "yaml"
    text = without_surrogates("".join(f"{line}\n" for line in block.lines[1:-1]))
    code = code_html(escape(text.replace("\0", "\ufffd")), language, options)
    count = options.line_count(len(block.lines))
    return Fragment(f'<pre class="front-matter"{options.line_mark(1)}>{code}</pre>\n{count}')
