"""From a link to its target, from a target to its links, and the anchors that a link can take."""

import re
from bisect import bisect_left
from typing import NamedTuple

from marktidy.document import Document, Position, Span
from marktidy.document.definitions import definitions, normalized
from marktidy.document.verbatim import is_literal, verbatim
from marktidy.headings.anchors import as_fragment
from marktidy.headings.headings import Heading, headings
from marktidy.links.mentions import Link, links
from marktidy.links.targets import targets
from marktidy.settings import Settings

# How far from the cursor a line is searched, however long it is.
_REACH = 2000
_OPEN_FRAGMENT = re.compile(
    r"""(?:\]\( *<?|\]: *<?|(?P<html>\bhref=["']))#(?P<typed>[^\s()<>"'#]*)\Z"""
)
_REST_OF_FRAGMENT = re.compile(r"""[^\s()<>"']*+(?=[)>"' \t]|\Z)""")
_REST_OF_INLINE_LINK = re.compile(r"""(?:\)|[>"' \t][^)]*\)?)?""")
_LINK_TEXT = re.compile(
    r"""(?:\[(?:\\.|[^\[\]\\]|\[[^\[\]]*+\])*+\](?:\( *|: *)<?|<a\s[^<>]*)#\Z""", re.IGNORECASE
)
# `[text][label]`, `[label][]`, `[label]` and `[^label]`.
_REFERENCE = re.compile(r"\[((?:\\.|[^\[\]\\])*+)\](?:\[((?:\\.|[^\[\]\\])*+)\])?(?![(:])")
_BACKTICKS = re.compile(r"(?<!\\)`+")


class Completion(NamedTuple):
    fragment: str
    description: str


def target_at(document: Document, settings: Settings, cursor: Position) -> Heading | Link | None:
    """The heading or anchor that the cursor is on, or that the link under it leads to."""
    if link := link_at(document, cursor):
        return targets(document, settings).find(link.name)
    if heading := headings(document, settings).at(cursor.line):
        return heading
    anchors = _on_line(links(document).html_anchors, cursor.line)
    anchor = next((each for each in anchors if each.span.start <= cursor <= each.span.end), None)
    return anchor and targets(document, settings).find(anchor.name)


def link_at(document: Document, cursor: Position) -> Link | None:
    """The `#` link whose text or destination the cursor is in."""
    line = document.lines[cursor.line]
    for link in _on_line(links(document).links, cursor.line):
        start, end = link.span
        rest = _REST_OF_INLINE_LINK.match(line, end.column, end.column + _REACH)
        if cursor.column <= (rest.end() if rest else end.column):
            text = _LINK_TEXT.search(line, max(0, start.column - _REACH), start.column)
            return link if cursor.column >= (text.start() if text else start.column - 1) else None
    return None


def definition_at(document: Document, settings: Settings, cursor: Position) -> Span | None:
    if link := link_at(document, cursor):
        target = targets(document, settings).find(link.name)
        return span_of(target) if target else None
    return None if is_literal(document, cursor.line) else _label_target(document, settings, cursor)


def references_at(
    document: Document, settings: Settings, cursor: Position, *, with_target: bool
) -> list[Span]:
    target = target_at(document, settings, cursor)
    if target is None:
        return []
    known = targets(document, settings)
    spans = [
        link.span_with_hash for link in links(document).links if known.find(link.name) is target
    ]
    return [span_of(target), *spans] if with_target else spans


def completions_at(
    document: Document, settings: Settings, cursor: Position
) -> tuple[Span, list[Completion]] | None:
    """After the `#` of a destination: the text to replace, and every anchor to put there."""
    line = document.lines[cursor.line]
    before = line[max(0, cursor.column - _REACH) : cursor.column]
    opened = _OPEN_FRAGMENT.search(before)
    if opened is None or _is_in_code(document, cursor, before, in_html=bool(opened["html"])):
        return None
    rest = _REST_OF_FRAGMENT.match(line, cursor.column)
    # In a link that is not closed yet, what follows is the writer's sentence.
    end = (
        rest.end()
        if rest and line[rest.end() : rest.end() + 1] in tuple(")>\"'")
        else cursor.column
    )
    choices = {
        heading.anchor: f"{'#' * heading.level} {heading.text}"
        for heading in headings(document, settings)
        if heading.anchor
    }
    for anchor in links(document).html_anchors:
        choices.setdefault(anchor.name, "HTML anchor")
    span = Span.on_line(cursor.line, cursor.column - len(opened["typed"]), end)
    return span, [Completion(as_fragment(name), about) for name, about in choices.items()]


def span_of(target: Heading | Link) -> Span:
    return target.text_span if isinstance(target, Heading) else target.span


def _label_target(document: Document, settings: Settings, cursor: Position) -> Span | None:
    """For a reference link or a footnote: the heading that it leads to, or else its definition."""
    line, column = document.lines[cursor.line], cursor.column
    nearby = _REFERENCE.finditer(line, max(0, column - _REACH), column + _REACH)
    reference = next((found for found in nearby if found.start() <= column < found.end()), None)
    if reference is None:
        return None
    defined = definitions(document)
    first, second = normalized(reference[1]), normalized(reference[2] or "")
    # Two footnotes in a row look like one link.
    label = (
        first if not second or (first[:1] == "^" and column < reference.start(2) - 1) else second
    )
    if label.startswith("^") and label[1:] in defined.footnotes:
        return Span.caret(Position(defined.footnotes[label[1:]].line, 0))
    if label not in defined.links:
        return None
    place = defined.links[label].place
    for link in _on_line(links(document).links, place.line):
        if target := targets(document, settings).find(link.name):
            return span_of(target)
    return Span.caret(Position(place.line, 0))


def _on_line(found: list[Link], line: int) -> list[Link]:
    def line_of(link: Link) -> int:
        return link.block.start + link.within_block.start.line

    return found[bisect_left(found, line, key=line_of) : bisect_left(found, line + 1, key=line_of)]


def _is_in_code(document: Document, cursor: Position, before: str, *, in_html: bool) -> bool:
    if in_html and any(node.kind == "html_block" for node in document.nodes_at(cursor.line)):
        return verbatim(document).at(cursor.line) is not None
    opener = None
    for run in _BACKTICKS.findall(before):
        opener = None if run == opener else opener or run
    return opener is not None or is_literal(document, cursor.line)
