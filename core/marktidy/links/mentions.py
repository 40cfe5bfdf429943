"""A document's links into its project, and the anchors that its writer set by hand."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from typing import NamedTuple

from marktidy.document import Block, Document, Span
from marktidy.document.blocks import PROSE
from marktidy.document.caching.queries import only_blocks_with, per_block, query
from marktidy.document.inline.inlines import Inline, inlines, masked
from marktidy.document.source_map import source_map, span_of
from marktidy.document.verbatim import verbatim
from marktidy.headings.titles import ids_in_attribute_lists
from marktidy.html.tokens import attribute_places
from marktidy.links.addresses import Address, parse_address
from marktidy.patterns import regex

_WITH_ADDRESS = frozenset({"link", "image", "definition", "wiki", "embed", "ref"})
# The attributes that hold each tag's addresses.
_ADDRESS_ATTRIBUTES = {
    **dict.fromkeys(("a", "area"), ("href",)),
    **dict.fromkeys(("audio", "track", "embed", "iframe"), ("src",)),
    **dict.fromkeys(("img", "source"), ("src", "srcset")),
    "video": ("src", "poster"),
}
# A component, as `<LinkCard href="…">` or `<Link to="…">`, hands its address on to a link.
_COMPONENT_ATTRIBUTES = ("href", "to")
ATTRIBUTE_KINDS = {"href": "href", "to": "link", "src": "src", "srcset": "src", "poster": "src"}
# One picture, with its size. What a template fills in is passed over.
_IN_SRCSET = regex(r"\S*\{.*|(?P<address>(?!,)\S*[^\s,])(?:,|[^,]*+)", re.DOTALL)
# A link to the web is of no interest here, and most blocks have no other.
_TRIGGERS_OF_LINKS = (
    regex(r"\](?:\(|:\s*+)(?!https?://)"),
    regex(rf"<(?i:{'|'.join(_ADDRESS_ATTRIBUTES)})[\s/]"),
    "[[",
    regex(r"<[A-Z]"),
    "{{",
    "@include",
    "<<< ",
    regex(r"""from ['"]\."""),
)
_TRIGGERS_OF_ANCHORS = (
    regex(r"=(?:(?<=[iI][dD]=)|(?<=(?i:name)=))"),
    regex(r"<[a-zA-Z][^<>]*?\s(?i:id|name)\s"),
    regex(r"\{:? *[#.]"),
    "^",
)


class BlockLink(NamedTuple):
    """A link as its block has it. In HTML, the inline's kind is "href" or "src"."""

    inline: Inline
    address: Address


class WrittenLink(NamedTuple):
    """All that it takes to mend a link, without its document."""

    address: Address
    kind: str
    # The address: where it stands, and how it is spelled, with any escapes.
    span: Span
    text: str
    # Whether it is in angle brackets or quotes.
    is_enclosed: bool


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
    def written(self) -> WrittenLink:
        text, inline = source_map(self.block).text, self.inline
        spelled = text[inline.target_start : inline.target_end]
        is_enclosed = text[inline.target_start - 1] in '<"'
        return WrittenLink(self.address, inline.kind, self.address_span, spelled, is_enclosed)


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
    return _outside_verbatim(document, links_in.everywhere(document))


def links_of_blocks(document: Document, blocks: Iterable[Block]) -> list[Link]:
    return _outside_verbatim(document, ((block, links_in(block)) for block in blocks))


def _outside_verbatim(
    document: Document, by_block: Iterable[tuple[Block, list[BlockLink]]]
) -> list[Link]:
    found = [Link(block, *each) for block, own in by_block for each in own]
    if found and (hidden := verbatim(document)).regions:
        return [each for each in found if not hidden.at(each.span.start.line)]
    return found


@query
def anchors(document: Document) -> list[Anchor]:
    found = [Anchor(block, each) for block, own in _anchors_in.everywhere(document) for each in own]
    return [each for each in found if not verbatim(document).at(each.span.start.line)]


@only_blocks_with(*_TRIGGERS_OF_LINKS)
@per_block
def links_in(block: Block) -> list[BlockLink]:
    found = []
    for inline in inlines(block):
        if inline.kind in _WITH_ADDRESS:
            found.append(inline)
        elif inline.token and inline.token.attributes:
            found += _addresses_in_tag(block, inline)
    if pattern := block.flavor.syntax.file_reference:
        found = sorted([*found, *_includes(block, pattern)], key=lambda inline: inline.start)
    addresses = (parse_address(inline.address, inline.kind) for inline in found)
    return [
        BlockLink(inline, address)
        for inline, address in zip(found, addresses, strict=True)
        if address
    ]


def _includes(block: Block, pattern: re.Pattern[str]) -> Iterator[Inline]:
    """A generator fills them in before it parses, so in code too. MDX's imports are parsed."""
    source = source_map(block)
    for found in pattern.finditer(source.text):
        line = source.position(found.start()).line
        kinds = (node.kind for node in block.nodes if node.start <= line < node.end)
        if not block.flavor.syntax.mdx or "site_code" in kinds:
            yield Inline("include", *found.span(), *found.span("path"), found["path"])


def _addresses_in_tag(block: Block, tag: Inline) -> Iterator[Inline]:
    assert tag.token
    text, names = masked(block), _ADDRESS_ATTRIBUTES.get(tag.token.name, ())
    if block.flavor.syntax.mdx and text[tag.start + 1].isupper():
        names = _COMPONENT_ATTRIBUTES
    for place in attribute_places(text, tag.token) if names else ():
        if place.name not in names:
            continue
        address, kind = tag.token.attributes[place.name], ATTRIBUTE_KINDS[place.name]
        if place.name == "srcset":
            for found in _IN_SRCSET.finditer(text, place.value_start, place.value_end):
                if found["address"]:
                    address = unescape(found["address"])
                    yield Inline(kind, tag.start, tag.end, *found.span("address"), address)
        else:
            yield Inline(kind, tag.start, tag.end, place.value_start, place.value_end, address)


@only_blocks_with(*_TRIGGERS_OF_ANCHORS)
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
        if node.kind not in PROSE and node.kind not in ("site_code", "container_fence"):
            continue
        at = source.starts[node.start]
        text = source.text[at : source.starts[node.end]]
        names = list(ids_in_attribute_lists(text)) if rule.explicit_ids else []
        if rule.in_prose:
            names += [(each[1], *each.span(1)) for each in re.finditer(rule.in_prose, text)]
        found += [
            Inline("attributes", at + start, at + end, label=name) for name, start, end in names
        ]
    return found
