"""The anchors that a document's writer set by hand."""

import re
from typing import NamedTuple

from marktidy.document import Block, Document, Span
from marktidy.document.blocks import PROSE
from marktidy.document.caching.queries import only_blocks_with, per_block, query
from marktidy.document.inline.inlines import Inline, inlines
from marktidy.document.source_map import source_map, span_of
from marktidy.document.verbatim import verbatim
from marktidy.headings.titles import ids_in_attribute_lists
from marktidy.patterns import regex

_TRIGGERS = (
    regex(r"=(?:(?<=[iI][dD]=)|(?<=(?i:name)=))"),
    regex(r"<[a-zA-Z][^<>]*?\s(?i:id|name)\s"),
    regex(r"\{:? *[#.]"),
    "^",
)


class Anchor(NamedTuple):
    """An `id`, an `<a name>` or an `{#id}`."""

    block: Block
    inline: Inline

    @property
    def name(self) -> str:
        return self.inline.label

    @property
    def span(self) -> Span:
        return span_of(self.block, self.inline.start, self.inline.end)


@query
def anchors(document: Document) -> list[Anchor]:
    found = [Anchor(block, each) for block, own in _anchors_in.everywhere(document) for each in own]
    return [each for each in found if not verbatim(document).at(each.span.start.line)]


@only_blocks_with(*_TRIGGERS)
@per_block
def _anchors_in(block: Block) -> list[Inline]:
    found = [
        inline._replace(label=name, token=None)
        for inline in inlines(block)
        if inline.token
        for name in inline.token.anchor_names
        if "{{" not in name
    ]
    rule, source = block.flavor.anchors, source_map(block)
    for node in block.nodes if rule.explicit_ids or rule.in_prose else ():
        # A fence may have attributes too, in its first line.
        is_fence = node.kind == "code_block" and rule.inline_attributes
        if not (is_fence or node.kind in PROSE or node.kind in ("site_code", "container_fence")):
            continue
        at = source.starts[node.start]
        text = source.text[at : source.starts[node.start + 1 if is_fence else node.end]]
        names = list(ids_in_attribute_lists(text)) if rule.explicit_ids else []
        if rule.in_prose:
            names += [(each[1], *each.span(1)) for each in re.finditer(rule.in_prose, text)]
        found += [
            Inline("attributes", at + start, at + end, label=name) for name, start, end in names
        ]
    return found
