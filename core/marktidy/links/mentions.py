"""The `#fragment` links of a document, and the anchors that its writer set by hand."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from marktidy.document import Block, Document, Span
from marktidy.document.blocks import PROSE, Node
from marktidy.document.definitions import link_definitions
from marktidy.document.markup import NodeText, anchor_names, attributes, span_in
from marktidy.document.verbatim import verbatim
from marktidy.headings.titles import ids_in_attribute_lists

# The space before a destination may hold one line end.
_TO_FRAGMENT = r"[ \t]*+(?:\n[ \t>]*+)?(<?)#"
_INLINE_START = re.compile(rf"\]\({_TO_FRAGMENT}")
_DEFINITION_START = re.compile(rf"\]:{_TO_FRAGMENT}")
_BARE = re.compile(r"(?:\\.|[^ \t\n()\\]|\((?:\\.|[^ \t\n()\\]|\([^ \t\n()]*+\))*+\))*+")
_BRACKETED = re.compile(r"(?:\\.|[^<>\n\\])*+")
_LINKING_ATTRIBUTE = re.compile(r"\b(?:id|name|href)\s*=", re.IGNORECASE)


class Mention(NamedTuple):
    """A link's fragment, without its `#`, or an anchor's name. Lines count within the block."""

    name: str
    span: Span


class _Found(NamedTuple):
    links: list[Mention]
    html_anchors: list[Mention]
    attribute_anchors: list[Mention]


class Link(NamedTuple):
    name: str
    block: Block
    within_block: Span

    @property
    def span(self) -> Span:
        return span_in(self.block, self.within_block)

    @property
    def span_with_hash(self) -> Span:
        start, end = self.span
        return Span(start._replace(column=max(0, start.column - 1)), end)


class Links(NamedTuple):
    links: list[Link]
    html_anchors: list[Link]
    # MkDocs' `{#id}`.
    attribute_anchors: list[Link]


def links(document: Document) -> Links:
    """In document order. It is the same object while no block with a link or an anchor changes."""
    found, hidden = document.survey(_mentions_in), verbatim(document)

    def collect() -> Links:
        result = Links([], [], [])
        for block, kinds in found.entries:
            for collected, mentions in zip(result, kinds or (), strict=True):
                collected += [
                    Link(name, block, span)
                    for name, span in mentions
                    if not (hidden.regions and hidden.at(block.start + span.start.line))
                ]
        return result

    return document.remember("links", (found.revision, hidden.revision), collect)


def _mentions_in(block: Block) -> _Found | None:
    source = "\n".join(block.lines)
    if "#" not in source and "=" not in source:
        return None
    found = _Found([], [], [])
    for node in block.nodes:
        if node.kind in PROSE or node.kind == "html_block":
            _read_node(NodeText(block, node), found)
    if _DEFINITION_START.search(source):
        found.links.extend(_definition_links(block))
    found.links.sort(key=lambda link: link.span)
    return found if any(found) else None


def _read_node(text: NodeText, found: _Found) -> None:
    for tag in text.opening_tags(_LINKING_ATTRIBUTE):
        found.html_anchors.extend(
            Mention(name, text.span(*tag.span())) for name in anchor_names(tag)
        )
        if tag["name"].lower() in ("a", "area"):
            found.links.extend(
                Mention(unquote(unescape(value[1:])), text.span(start + 1, start + len(value)))
                for name, value, start in attributes(tag)
                if name == "href" and value.startswith("#")
            )
    if text.node.kind == "html_block":
        return
    starts = {start.end(): start for start in _INLINE_START.finditer(text.text)}
    for index, fragment in text.link_fragments(list(starts)).items():
        if index in starts:
            found.links.append(Mention(unquote(fragment), _fragment_span(text, starts[index])))
    if "{" in text.text:
        found.attribute_anchors.extend(
            Mention(name, text.span(start, end))
            for name, start, end in ids_in_attribute_lists(text.text)
        )


def _definition_links(block: Block) -> Iterator[Mention]:
    for definition in link_definitions(block):
        if definition.destination.startswith("#"):
            offset = definition.place.offset
            # The label and the destination may each be on a later line.
            text = NodeText(block, Node("paragraph", offset, offset + 5, top_level=True))
            if start := _DEFINITION_START.search(text.text):
                yield Mention(unquote(definition.destination[1:]), _fragment_span(text, start))


def _fragment_span(text: NodeText, start: re.Match[str]) -> Span:
    fragment = (_BRACKETED if start[1] else _BARE).match(text.text, start.end())
    return text.span(start.end(), fragment.end() if fragment else start.end())
