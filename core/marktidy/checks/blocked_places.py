"""What the sanitizer keeps off the page, and where it is in the source."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document import Block, Document
from marktidy.document.caching.pausing import pause_point
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.inline.inlines import Inline, inlines, unprefixed
from marktidy.document.source_map import source_map
from marktidy.html.addresses import image_kind, is_allowed_link, runs_code
from marktidy.html.tokens import COMMENT, DECLARATION, Token, attribute_places
from marktidy.patterns import regex
from marktidy.render.sanitizing.policy import TAGS

Offsets = tuple[int, int]

# A block is parsed only if one of these three patterns finds something in it.
# An address that may have a scheme other than http or https:
_ODD_LINK = regex(
    r"\](?::|\((?![\w.%-]++[) ]))\s*+(?!https?://)(?:[^/?#\n]{0,99}?[:&\\\n]|[^/?#]{99})"
)
_ODD_AUTOLINK = regex(r"<(?!https?:)[\w+.-]++:")
# The start of a tag, with its name captured if the tag is whole and its attributes are all allowed.
_TAG = regex(
    r"""<(?=[a-zA-Z/])(?:/?([a-z0-9]++)(?: (?:align|class|id|name)="[^"<>\n]*+")*+ ?/?>)?"""
)
_ALWAYS_ACTIVE = frozenset({"script", "iframe"})
# Without attributes these tags do nothing, and are mostly prose, as in `List<Object>`.
_ACTIVE = frozenset({"applet", "base", "embed", "form", "frame", "link", "meta", "object"})
# The fix removes these with their content, which means nothing without them.
_REMOVED_WHOLE = _ALWAYS_ACTIVE | {"applet", "audio", "math", "object", "style", "svg", "video"}


class Blocked(NamedTuple):
    """A tag, attribute or address that the sanitizer blocks. Offsets count from its block."""

    place: Offsets
    code: str
    message: str
    # Whether it would run, load or submit something, and is not merely unsupported.
    is_active: bool
    fix_title: str
    removals: tuple[Offsets, ...]
    replacement: str = ""


def blocked_places(document: Document, *, strict: bool) -> list[tuple[Block, list[Blocked]]]:
    """The content that the sanitizer blocks, by block."""
    reader = _blocked_addresses_in if document.flavor.syntax.trusts_html else blocked_in
    return reader.everywhere(document, strict)


@only_blocks_with(_ODD_AUTOLINK, _ODD_LINK)
@per_block
def _blocked_addresses_in(block: Block, strict: bool) -> list[Blocked]:
    return blocked_in(block, strict)


@only_blocks_with(_TAG, _ODD_LINK)
@per_block
def blocked_in(block: Block, strict: bool) -> list[Blocked]:
    pause_point()
    text, syntax = "\n".join(block.lines), block.flavor.syntax
    tag_names = () if syntax.trusts_html else (tag[1] for tag in _TAG.finditer(text))
    has_odd_tag = any(strict or name not in TAGS for name in tag_names)
    if not (has_odd_tag or _ODD_AUTOLINK.search(text) or _ODD_LINK.search(text)):
        return []
    found: list[Blocked] = []
    # An element ends with its table's row. The tags outside tables are under None.
    tags: dict[int | None, list[Token]] = {}
    rows = {n for node in block.nodes if node.kind == "table" for n in range(node.start, node.end)}
    described_until = 0
    for inline in inlines(block):
        if inline.kind == "image":
            described_until = max(described_until, inline.end)
        if not inline.token:
            if inline.address.partition(":")[0].lower() not in syntax.schemes:
                found += _link(text, inline)
        elif syntax.trusts_html:
            continue
        elif inline.token.name not in (COMMENT, DECLARATION) and inline.start >= described_until:
            line = source_map(block).position(inline.start).line
            tags.setdefault(line if line in rows else None, []).append(inline.token)
    for together in tags.values():
        found += _html(together, unprefixed(block), strict)
    return sorted(found)


def _link(text: str, inline: Inline) -> Iterator[Blocked]:
    kind, start, end, address = inline.kind, inline.start, inline.end, inline.address
    if kind in ("wiki", "embed", "ref") or (kind == "autolink" and text[start] != "<"):
        return
    if image_kind(address) != "blocked" if kind == "image" else is_allowed_link(address):
        return
    if kind == "definition":
        if image_kind(address) == "blocked":
            inset = text[inline.target_start - 1] == "<"
            place = inline.target_start - inset, inline.target_end + inset
            yield _address(place, address, "Remove the address", (place,))._replace(replacement="#")
    elif kind == "autolink":
        yield _address((start, end), address, "Remove the link", ((start, end),))
    else:
        removals = (start, text.index("[", start) + 1), (inline.text_end, end)
        yield _address((start, end), address, f"Remove the {kind}", removals)


def _address(place: Offsets, address: str, title: str, removals: tuple[Offsets, ...]) -> Blocked:
    scheme = re.sub("[^!-~]", "", address.partition(":")[0])[:20]
    message = f"the preview blocks “{scheme}:” addresses"
    return Blocked(place, "blocked-address", message, runs_code(address), title, removals)


def _html(tags: list[Token], text: str, strict: bool) -> Iterator[Blocked]:
    ends: dict[int, int] = {}
    unclosed: dict[str, list[int]] = {}
    for index, tag in enumerate(tags):
        if tag.is_start and not tag.self_closing:
            unclosed.setdefault(tag.name, []).append(index)
        elif tag.is_end and unclosed.get(tag.name):
            ends[unclosed[tag.name].pop()] = index
    paired, covered_until = set(ends.values()), -1
    for index, tag in enumerate(tags):
        name = tag.name
        pause_point()
        if name in TAGS and tag.attributes:
            yield from _attributes(tag, text)
        if index in paired or (name in TAGS and not strict):
            continue
        element = [tag, tags[ends[index]]] if index in ends else [tag]
        removals = tuple((each.start, each.end) for each in element)
        is_active = name not in TAGS and tag.is_start and _is_active(tag)
        if is_active or index > covered_until:
            if name in _REMOVED_WHOLE and index in ends:
                removals = ((tag.start, element[-1].end),)
                covered_until = max(covered_until, ends[index])
            shown = text[tag.start : tag.start + len(name[:40]) + 1 + tag.is_end] + ">"
            message = f"the preview shows {shown} as text"
            place = tag.start, tag.end
            yield Blocked(place, "blocked-tag", message, is_active, f"Remove {shown}", removals)


def _is_active(tag: Token) -> bool:
    attributes = tag.attributes.items()
    return (
        tag.name in _ALWAYS_ACTIVE
        or (tag.name in _ACTIVE and any(value for _, value in attributes))
        or any(value and (name.startswith("on") or runs_code(value)) for name, value in attributes)
    )


def _attributes(tag: Token, text: str) -> Iterator[Blocked]:
    """The blocked attributes of a tag. Harmless ones, such as `class`, are not reported."""
    for name, start, end, _, _ in attribute_places(text, tag):
        value, place = tag.attributes[name], (start, end)
        before = text[tag.start : start].rstrip(" \t")
        removal = (start if before.endswith("\n") else tag.start + len(before), end)
        title = f"Remove the {name[:40]} attribute"
        if name.startswith("on") or name == "style":
            message = f"the preview drops the {name[:40]} attribute"
            yield Blocked(place, "blocked-attribute", message, name != "style", title, (removal,))
        elif (tag.name, name) == ("a", "href") and not is_allowed_link(value):
            yield _address(place, value, title, (removal,))
        elif (tag.name, name) == ("img", "src") and image_kind(value) == "blocked":
            yield _address(place, value, "Remove the image", ((tag.start, tag.end),))
