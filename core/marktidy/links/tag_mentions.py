"""The addresses in a block's HTML tags and components."""

import re
from collections.abc import Iterator
from html import unescape

from marktidy.document import Block
from marktidy.document.inline.inlines import Inline, inlines, masked
from marktidy.html.tokens import attribute_places
from marktidy.patterns import regex

# The attributes that hold each tag's addresses.
_ADDRESS_ATTRIBUTES = {
    **dict.fromkeys(("a", "area"), ("href",)),
    **dict.fromkeys(("audio", "track", "embed", "iframe"), ("src",)),
    **dict.fromkeys(("img", "source"), ("src", "srcset")),
    "video": ("src", "poster"),
}
# A component, as `<LinkCard href="…">` or `<Link to="…">`, hands its address on to a link.
_COMPONENT_ATTRIBUTES = ("href", "to")
_ATTRIBUTE_KINDS = {"href": "href", "to": "link", "src": "src", "srcset": "src", "poster": "src"}
# One picture, with its size. What a template fills in is passed over.
_IN_SRCSET = regex(r"\S*\{.*|(?P<address>(?!,)\S*[^\s,])(?:,|[^,]*+)", re.DOTALL)
TRIGGER = regex(rf"<(?:[A-Z]|(?i:{'|'.join(_ADDRESS_ATTRIBUTES)})[\s/])")
# For text in lower case. The `>` is that of a quote, where the `=` stands on the next line.
_ADDRESS_ATTRIBUTE = regex(rf"(?:{'|'.join(_ATTRIBUTE_KINDS)})[\s>]*+=")


def in_tags(block: Block) -> Iterator[Inline]:
    text = block.source
    for inline in inlines(block) if "=" in text and _ADDRESS_ATTRIBUTE.search(text.lower()) else ():
        if inline.token and inline.token.attributes:
            yield from _addresses_in_tag(block, inline)


def _addresses_in_tag(block: Block, tag: Inline) -> Iterator[Inline]:
    assert tag.token
    text, names = masked(block), _ADDRESS_ATTRIBUTES.get(tag.token.name, ())
    if block.flavor.syntax.mdx and text[tag.start + 1].isupper():
        names = _COMPONENT_ATTRIBUTES
    for place in attribute_places(text, tag.token) if names else ():
        if place.name not in names:
            continue
        address, kind = tag.token.attributes[place.name], _ATTRIBUTE_KINDS[place.name]
        if place.name == "srcset":
            for found in _IN_SRCSET.finditer(text, place.value_start, place.value_end):
                if found["address"]:
                    address = unescape(found["address"])
                    yield Inline(kind, tag.start, tag.end, *found.span("address"), address)
        else:
            yield Inline(kind, tag.start, tag.end, place.value_start, place.value_end, address)
