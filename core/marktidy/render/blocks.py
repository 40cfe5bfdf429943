"""Blocks as HTML, each kept until it or what it takes from the others changes."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from html import escape
from typing import NamedTuple

from marktidy.document import Block, Document
from marktidy.document.definitions import addresses_by_label, context_for
from marktidy.document.lines import BOM
from marktidy.document.markdown_parser import parse_events
from marktidy.document.queries import per_block, query
from marktidy.html.characters import without_surrogates
from marktidy.render.callouts import Callout
from marktidy.render.fragments import Fragment
from marktidy.render.highlighting import code_html
from marktidy.render.long_tables import LONG_TABLE_LINES, long_table
from marktidy.render.options import Options
from marktidy.render.placement import (
    Anchors,
    Placement,
    References,
    anchors_by_block,
    footnotes_of,
)
from marktidy.render.regions import joined_blocks
from marktidy.render.rewriting import markdown_of
from marktidy.render.writer import Writer

_SHORT_HTML = 200
_TICKED_TASK = re.compile(r"(?<=[-+*.)] )\[[xX]\](?= )")


class BlockRenderer(NamedTuple):
    """All that a block's HTML takes from the whole document. Equal ones render alike."""

    options: Options
    # From Markdown to the definitions that it may use.
    context_of: Callable[[str], str]
    anchors: dict[Block, Anchors]
    references: dict[Block, References]
    # The first of the blocks that each joined block stands for.
    originals: dict[Block, Block]
    paired_shortcodes: frozenset[str]

    @classmethod
    def of(cls, document: Document, options: Options) -> "BlockRenderer":
        originals = {joined: first for first, _, joined in joined_blocks(document)}
        anchors, references = anchors_by_block(document), footnotes_of(document).by_block
        options = options._replace(emoji=document.flavor.syntax.emoji)
        paired: frozenset[str] = frozenset()
        if document.flavor.syntax.code_line:
            from marktidy.render.components import paired_shortcodes

            paired = paired_shortcodes(document)
        return cls(options, _context_finder(document), anchors, references, originals, paired)

    def fragment(self, block: Block, **place: bool) -> Fragment:
        """`place` has the flags of a `Placement`."""
        original = self.originals.get(block, block)
        anchors, references = self.anchors.get(original, ()), self.references.get(original, ())
        is_long = len(block.lines) > LONG_TABLE_LINES and len(block.nodes) == 1
        if is_long and block.nodes[0].kind == "table" and not (anchors or references):
            return long_table(block, self.context_of, self.options)
        placement = Placement(
            anchors, references, paired_shortcodes=self.paired_shortcodes, **place
        )
        return _fragment(block, self.context_of(block.source), placement, self.options)


@query
def _context_finder(document: Document) -> Callable[[str], str]:
    """It is the same function for as long as no definition changes."""
    return partial(_context, addresses_by_label(document))


def _context(defined: dict[str, tuple[str, str]], source: str) -> str:
    # Given a definition of `[x]`, comrak would make a link of a ticked task.
    return context_for(defined, _TICKED_TASK.sub("", source) if "x" in defined else source)


@per_block
def _fragment(block: Block, context: str, placement: Placement, options: Options) -> Fragment:
    kinds = [node.kind for node in block.nodes]
    if kinds[:1] == ["front_matter"]:
        return _front_matter(block, options)
    source, callouts = markdown_of(block, placement, options.strict)
    if kinds == ["html_block"] and len(source) < _SHORT_HTML and not context:
        return _recurring(source, placement, options)
    return _written(source, placement, options, context, callouts)


@lru_cache(maxsize=256)
def _recurring(source: str, placement: Placement, options: Options) -> Fragment:
    """Lines such as `<details>` and `</div>` come again and again."""
    return _written(source, placement, options, "", {})


def _written(
    source: str, placement: Placement, options: Options, context: str, callouts: dict[int, Callout]
) -> Fragment:
    # A final line end adds no line to a code block that is still open.
    parsed = source.removesuffix("\n") if placement.ends_document else source
    events, first_line = parse_events(parsed, context)
    fragment = Writer(source, first_line, options, placement, callouts).write(events)
    fragment.html += options.line_count(source.count("\n") + 1)
    fragment.context_size = len(context)
    return fragment


def _front_matter(block: Block, options: Options) -> Fragment:
    language = "toml" if block.lines[0].removeprefix(BOM).startswith("+") else "yaml"
    text = without_surrogates("".join(f"{line}\n" for line in block.lines[1:-1]))
    code = code_html(escape(text.replace("\0", "\ufffd")), language, options)
    count = options.line_count(len(block.lines))
    return Fragment(f'<pre class="front-matter"{options.line_mark(1)}>{code}</pre>\n{count}')
