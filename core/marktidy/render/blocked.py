"""What the sanitizer keeps off the page, and where it is in the source."""

import re
from collections.abc import Callable, Iterator
from html import unescape
from typing import TYPE_CHECKING, NamedTuple

from marktidy.document import Block, Span
from marktidy.document.blocks import PROSE
from marktidy.document.definitions import Definition
from marktidy.document.pausing import pause_point
from marktidy.html.addresses import image_kind, is_allowed_link, runs_code
from marktidy.render.admonitions import markdown_of
from marktidy.render.events import Event, attributes_of, parse_events
from marktidy.render.policy import TAGS
from marktidy.render.source_places import Offsets, Source, html_offsets

if TYPE_CHECKING:
    from marktidy.render.embedded_html import Token

# An inline link whose address might have a scheme other than the web's.
_ODD_LINK = re.compile(r"\]\((?!https?://)(?:[^/?#\n]{0,99}?[:&\\\n]|[^/?#]{99})")
# The start of a tag, and its name if the tag is whole and has only attributes that are never named.
_TAG = re.compile(
    r"""<(?=[a-zA-Z/])(?:/?([a-z0-9]++)(?: (?:align|class|id|name)="[^"<>\n]*+")*+ ?/?>)?"""
)
_ATTRIBUTE = re.compile(r"""[\s/]*+([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"[^"]*"|'[^']*'|[^\s>]*))?""")
_DEFINED_ADDRESS = re.compile(r"\]:[ \t]*(?:\n[ \t>]*)?(<[^>\n]*>|\S+)")
# A bracket, or what hides one: an escape or a code span.
_BRACKET = re.compile(r"\\.|(`++)[^`]*+\1|[\[\]]")
_ALWAYS_ACTIVE = frozenset({"script", "iframe"})
# Without attributes these do nothing, and are mostly prose, as in `List<Object>`.
_ACTIVE = frozenset({"applet", "base", "embed", "form", "frame", "link", "meta", "object"})
# What these hold means nothing without them.
_REMOVED_WHOLE = _ALWAYS_ACTIVE | {"applet", "audio", "math", "object", "style", "svg", "video"}


class Blocked(NamedTuple):
    """Lines count from the start of the block."""

    span: Span
    code: str
    message: str
    # Whether it would run, load or submit something, and is not merely unsupported.
    is_active: bool
    fix_title: str
    removals: tuple[Span, ...]
    replacement: str = ""


def blocked_in(block: Block, strict: bool) -> list[Blocked]:
    if not any(
        (node.kind in PROSE or node.kind == "html_block")
        and _is_worth_parsing("\n".join(block.lines[node.start : node.end]), strict)
        for node in block.nodes
    ):
        return []
    source = Source(block)
    # An escaped pipe would shift the positions after it in a table.
    events, first_line = parse_events(markdown_of(block)[0].replace("\\|", "\\!"), "")
    source.first_line = first_line
    found = [*_links(events, source), *_html(events, source, strict)]
    return sorted(found, key=lambda blocked: blocked.span)


def blocked_definition(definition: Definition) -> Blocked | None:
    if is_allowed_link(definition.destination):
        return None
    block, offset = definition.place
    source = block.cached(Source)
    start = source.line_starts[offset]
    written = _DEFINED_ADDRESS.search(source.text, start)
    span = source.span(written.span(1) if written else (start, start))
    return _address(span, definition.destination, "Remove the address", (span,))._replace(
        replacement="#"
    )


def _is_worth_parsing(text: str, strict: bool) -> bool:
    return bool(_ODD_LINK.search(text)) or any(
        strict or tag[1] not in TAGS for tag in _TAG.finditer(text)
    )


def _links(events: list[Event], source: Source) -> Iterator[Blocked]:
    text = source.text
    for name, position, attributes, _, _ in events:
        if name not in ("link", "image"):
            continue
        address = attributes_of(attributes).get("destination", "")
        if is_allowed_link(address) if name == "link" else image_kind(address) != "blocked":
            continue
        pause_point()
        place = source.locate(position, lambda start, end: _is_link(text[start:end]))
        # A link by reference is reported at its definition.
        if place is None or text[place[1] - 1] == "]":
            continue
        start, end = place
        if text[start] == "<":
            removals = [place]
        else:
            closer = _end_of_label(text, text.index("[", start), end)
            removals = [(start, text.index("[", start) + 1), (closer, end)]
        title = f"Remove the {name}"
        yield _address(source.span(place), address, title, tuple(map(source.span, removals)))


def _is_link(written: str) -> bool:
    return written.startswith(("[", "![", "<")) and written.endswith((")", "]", ">"))


def _end_of_label(text: str, opener: int, end: int) -> int:
    depth = 0
    for found in _BRACKET.finditer(text, opener, end):
        depth += {"[": 1, "]": -1}.get(found[0], 0)
        if depth == 0:
            return found.start()
    return max(opener + 1, text.rfind("](", opener, end))


def _address(span: Span, address: str, title: str, removals: tuple[Span, ...]) -> Blocked:
    scheme = re.sub("[^!-~]", "", address.partition(":")[0])[:20]
    message = f"the preview blocks “{scheme}:” addresses"
    return Blocked(span, "blocked-address", message, runs_code(address), title, removals)


class _Tag(NamedTuple):
    token: "Token"
    written: str
    start: int
    piece_offset: Callable[[int], int]

    def offset(self, index: int) -> int:
        """Where `written[index]` is in the source."""
        return self.piece_offset(self.start + index)

    @property
    def offsets(self) -> Offsets:
        return self.offset(0), self.offset(len(self.written) - 1) + 1


def _tags(events: list[Event], source: Source) -> Iterator[_Tag]:
    images = 0
    for name, position, _, escaped, is_empty in events:
        images += (name == "image" and not is_empty) - (name == "/image")
        if name not in ("html_inline", "html_block") or images:
            continue
        from marktidy.render.embedded_html import markup_in

        pause_point()
        html = unescape(escaped).lstrip()
        if offset := html_offsets(html, position, source):
            for token, start, end in markup_in(html):
                if token.tag:
                    yield _Tag(token, html[start:end], start, offset)


def _html(events: list[Event], source: Source, strict: bool) -> Iterator[Blocked]:
    tags = list(_tags(events, source))
    if not tags:
        return
    from marktidy.render.embedded_html import is_start_tag

    ends: dict[int, int] = {}
    unclosed: dict[str | None, list[int]] = {}
    for index, tag in enumerate(tags):
        if is_start_tag(tag.token) and not tag.token.self_closing:
            unclosed.setdefault(tag.token.tag, []).append(index)
        elif not is_start_tag(tag.token) and unclosed.get(tag.token.tag):
            ends[unclosed[tag.token.tag].pop()] = index
    paired, covered_until = set(ends.values()), -1
    for index, tag in enumerate(tags):
        name = tag.token.tag or ""
        pause_point()
        if name in TAGS:
            yield from _attributes(tag, source)
        if index in paired or (name in TAGS and not strict):
            continue
        removals = [tag.offsets, *([tags[ends[index]].offsets] if index in ends else [])]
        is_active = name not in TAGS and is_start_tag(tag.token) and _is_active(tag.token)
        if is_active or index > covered_until:
            if name in _REMOVED_WHOLE and index in ends:
                removals = [(removals[0][0], removals[1][1])]
                covered_until = max(covered_until, ends[index])
            shown = tag.written[: len(name[:40]) + (1 if is_start_tag(tag.token) else 2)] + ">"
            yield Blocked(
                source.span(tag.offsets),
                "blocked-tag",
                f"the preview shows {shown} as text",
                is_active,
                f"Remove {shown}",
                tuple(map(source.span, removals)),
            )


def _is_active(token: "Token") -> bool:
    attributes = token.attrs or []
    return (
        token.tag in _ALWAYS_ACTIVE
        or (token.tag in _ACTIVE and any(value for _, value in attributes))
        or any(value and (name.startswith("on") or runs_code(value)) for name, value in attributes)
    )


def _attributes(tag: _Tag, source: Source) -> Iterator[Blocked]:
    """Those that merely style or label, such as `class` and `target`, go without a word."""
    values = dict(tag.token.attrs or ())
    for found in _ATTRIBUTE.finditer(tag.written, 1 + len(tag.token.tag or "")) if values else ():
        name = found[1].lower()
        value = values.get(name, "")
        end = tag.offset(found.end() - 1) + 1
        span = source.span((tag.offset(found.start(1)), end))
        spaces = len(found[0]) - len(found[0].lstrip(" \t"))
        is_first_on_line = "\n" in tag.written[found.start() : found.start(1)]
        removal = source.span(
            (tag.offset(found.start(1) - (0 if is_first_on_line else spaces)), end)
        )
        title = f"Remove the {name[:40]} attribute"
        if name.startswith("on") or name == "style":
            message = f"the preview drops the {name[:40]} attribute"
            yield Blocked(span, "blocked-attribute", message, name != "style", title, (removal,))
        elif (tag.token.tag, name) == ("a", "href") and not is_allowed_link(value):
            yield _address(span, value, title, (removal,))
        elif (tag.token.tag, name) == ("img", "src") and image_kind(value) == "blocked":
            yield _address(span, value, "Remove the image", (source.span(tag.offsets),))
