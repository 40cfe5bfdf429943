"""A document's links into its project, and the anchors that its writer set by hand."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document import Block, Document, Span
from marktidy.document.blocks import PROSE
from marktidy.document.inlines import Inline, inlines, unprefixed
from marktidy.document.queries import needing, per_block, query
from marktidy.document.source_map import source_map, span_of
from marktidy.document.verbatim import verbatim
from marktidy.headings.titles import ids_in_attribute_lists
from marktidy.html.tokens import attribute_places
from marktidy.links.addresses import Address, parse_address

_WITH_ADDRESS = frozenset({"link", "image", "definition", "wiki", "embed"})
# The attributes that hold each tag's addresses.
_ADDRESS_ATTRIBUTES = {
    **dict.fromkeys(("a", "area"), ("href",)),
    **dict.fromkeys(("img", "audio", "track", "embed", "iframe"), ("src",)),
    "source": ("src", "srcset"),
    "video": ("src", "poster"),
}
# A link to the web is of no interest here, and most blocks have no other.
_may_hold_links = re.compile(r"\]\((?!https?://)|\]:|\[\[|(?i:href|src|srcset|poster)\s*=").search
_may_hold_anchors = re.compile(r"(?i:id|name)\s*=|\{:? *[#.]").search


class Addressed(NamedTuple):
    """A link as its block has it. In HTML, the inline's kind is "href" or "src"."""

    inline: Inline
    address: Address


class Link(NamedTuple):
    block: Block
    inline: Inline
    address: Address

    @property
    def span(self) -> Span:
        return span_of(self.block, self.inline.start, self.inline.end)

    @property
    def address_span(self) -> Span:
        return span_of(self.block, self.inline.target_start, self.inline.target_end)

    @property
    def written(self) -> str:
        """The address as it is spelled, with any escapes."""
        return source_map(self.block).text[self.inline.target_start : self.inline.target_end]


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
def links(document: Document) -> list[Link]:
    """In document order. A reference's address is that of its definition, and counts there."""
    found = [Link(block, *each) for block, own in links_in.everywhere(document) for each in own]
    hidden = verbatim(document)
    return (
        [each for each in found if not hidden.at(each.span.start.line)] if hidden.regions else found
    )


@query
def anchors(document: Document) -> list[Anchor]:
    found = [Anchor(block, each) for block, own in _anchors_in.everywhere(document) for each in own]
    return [each for each in found if not verbatim(document).at(each.span.start.line)]


@per_block
def links_in(block: Block) -> list[Addressed]:
    if not _may_hold_links("\n".join(block.lines)):
        return []
    found = []
    for inline in inlines(block):
        if inline.kind in _WITH_ADDRESS:
            found.append(inline)
        elif inline.token and inline.token.name in _ADDRESS_ATTRIBUTES:
            found += _addresses_in_tag(block, inline)
    addresses = (parse_address(inline.address, inline.kind) for inline in found)
    return [
        Addressed(inline, address)
        for inline, address in zip(found, addresses, strict=True)
        if address
    ]


def _addresses_in_tag(block: Block, tag: Inline) -> Iterator[Inline]:
    assert tag.token
    for place in attribute_places(unprefixed(block), tag.token):
        address = tag.token.attributes[place.name]
        # A `srcset` with sizes is a list, in a syntax of its own.
        is_list = place.name == "srcset" and (" " in address or "," in address)
        if place.name in _ADDRESS_ATTRIBUTES[tag.token.name] and not is_list:
            kind = "href" if place.name == "href" else "src"
            yield Inline(kind, tag.start, tag.end, place.value_start, place.value_end, address)


@needing("=", "{")
@per_block
def _anchors_in(block: Block) -> list[Inline]:
    text = "\n".join(block.lines)
    if not _may_hold_anchors(text):
        return []
    found = [
        inline._replace(label=name, token=None)
        for inline in inlines(block)
        if inline.token
        for name in inline.token.anchor_names
    ]
    if block.flavor.anchors.explicit_ids:
        starts = source_map(block).starts
        for node in block.nodes:
            if node.kind in PROSE:
                at = starts[node.start]
                for name, start, end in ids_in_attribute_lists(text[at : starts[node.end]]):
                    found.append(Inline("attributes", at + start, at + end, label=name))
    return found
