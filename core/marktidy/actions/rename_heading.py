"""Renames a heading, and keeps every link and table of contents pointing where it did."""

import re
from typing import NamedTuple

from marktidy.document import Document, Edit, Position, Span
from marktidy.document.editing import lines_after
from marktidy.errors import MarktidyError
from marktidy.headings.anchors import as_fragment
from marktidy.headings.headings import Heading, Headings, headings, title_of
from marktidy.headings.titles import ATTRIBUTE_LIST
from marktidy.headings.written import Written, headings_in
from marktidy.links.mentions import links
from marktidy.links.navigation import link_at, target_at
from marktidy.links.targets import PREFIX, targets
from marktidy.settings import Settings
from marktidy.toc.markers import tocs
from marktidy.toc.planning import plan_change
from marktidy.toc.refresh import StaleToc, without_ignored

# Anchors and comments at either end of a heading are not part of its name.
_INVISIBLE = re.compile(r"(?:[ \t]*+(?:<a\s[^<>]*+>\s*+</a>|<a\s[^<>]*/>|<!--[^>]*+>))++[ \t]*+")
_LINE_BREAK = re.compile(r"[ \t]*[\r\n]+[ \t>]*")
# The characters that would make a list, a quote or a closing `#` of a name.
_BLOCK_SYNTAX = re.compile(r"\A\d*+(?=[!-/:-@\[-`{-~])|(?<=[ \t])(?=#+\Z)")


class Renamable(NamedTuple):
    heading: Heading
    # What the editor highlights: the name or, where the cursor is on a link, the link's fragment.
    span: Span
    name: str


def renamable_at(document: Document, settings: Settings, cursor: Position) -> Renamable | None:
    heading = target_at(document, settings, cursor)
    if not isinstance(heading, Heading):
        return None
    span = _name_span(document, heading, settings)
    name = _LINE_BREAK.sub(" ", document.text_in(span))
    link = link_at(document, cursor)
    start, end = link.span if link else span
    # Editors refuse a range that spans lines or does not hold the cursor.
    if start.line != end.line or start.line != cursor.line:
        return Renamable(heading, Span.caret(cursor), name)
    return Renamable(heading, Span(min(start, cursor), max(end, cursor)), name)


def rename_edits(document: Document, settings: Settings, cursor: Position, name: str) -> list[Edit]:
    """`name` is Markdown. Links to other headings change too where duplicates' numbers shift."""
    renamable = renamable_at(document, settings, cursor)
    if renamable is None:
        raise MarktidyError(
            "only a heading can be renamed; put the cursor on one, or on a link to it"
        )
    name = name.strip(" \t")
    if not name or _LINE_BREAK.search(name):
        raise MarktidyError("a heading's name must be one line of text")
    heading, present = renamable.heading, headings(document, settings)
    renaming, written = _rewritten(document, settings, heading, name)
    future = present.with_heading(
        heading.index, written, title_of(document, written, present.style)
    )
    relinking = _link_edits(document, settings, future, renaming.span)
    lists = _stale_tocs(document, settings, lines_after(document, relinking), future)
    redrawn = {line for stale in lists for line in stale.lines}
    return sorted(
        [
            renaming,
            *(edit for stale in lists for edit in stale.edits(document)),
            *(edit for edit in relinking if edit.span.start.line not in redrawn),
        ]
    )


def _stale_tocs(
    document: Document, settings: Settings, relinked: list[str], future: Headings
) -> list[StaleToc]:
    stale = []
    for toc in tocs(document):
        body = relinked[toc.body.start : toc.body.stop]
        if not toc.problem and (change := plan_change(document, toc, body, future, settings.toc)):
            stale.append(StaleToc(toc, change))
    return without_ignored(document, stale)


def _link_edits(document: Document, settings: Settings, future: Headings, name: Span) -> list[Edit]:
    known = targets(document, settings)
    edits = []
    for link in links(document).links:
        target = known.find(link.name)
        if not isinstance(target, Heading) or not link.name:
            continue
        renamed = future[target.index]
        if renamed.anchor == target.anchor or name.start <= link.span.start <= name.end:
            continue
        if link.name in renamed.aliases and link.name != target.anchor:
            continue
        if not renamed.anchor:
            raise MarktidyError(
                "that name makes no anchor, so the links to the heading would break"
            )
        old = document.text_in(link.span)
        fragment = as_fragment(renamed.anchor, ascii_only=old.isascii() and not link.name.isascii())
        is_prefixed = link.name.startswith(PREFIX) and link.name != target.anchor
        edits.append(Edit(link.span, PREFIX * is_prefixed + fragment))
    return edits


def _rewritten(
    document: Document, settings: Settings, heading: Heading, name: str
) -> tuple[Edit, Written]:
    """The edit to the heading, and the heading as the parser then reads it."""
    span, block = _name_span(document, heading, settings), heading.place.block
    if span.is_empty and document.lines[span.start.line][: span.start.column].endswith("#"):
        name = " " + name
    before = headings_in(block)
    assert before is not None
    number = [extent.text for extent in before.extents].index(heading.extent.text)
    for spelling in (name, _BLOCK_SYNTAX.sub(r"\g<0>\\", name)):
        edit = Edit(span, spelling)
        text = document.text_after([edit], document.span_of_lines(block.start, block.end))
        # The line before keeps the block from reading as front matter.
        draft = Document(text if block.start == 0 else "\n" + text, settings)
        after = [w for each in draft.blocks if (found := headings_in(each)) for w in found.written]
        if _shapes(after) == _shapes(before.written) and spelling.strip() in after[number].source:
            return edit, after[number]._replace(preamble=heading.written.preamble)
    raise MarktidyError("with that name the line would no longer be this heading")


def _shapes(written: list[Written]) -> list[tuple[int, bool, bool]]:
    return [(heading.level, heading.is_html, heading.nested) for heading in written]


def _name_span(document: Document, heading: Heading, settings: Settings) -> Span:
    start, end = heading.text_span
    if start.line != end.line:
        return Span(start, end)
    text = document.text_in(Span(start, end))
    first, last = 0, len(text)
    has_attributes = "mkdocs" in (settings.toc.anchors, settings.flavor) or "{#" in text
    if has_attributes and (attribute_list := ATTRIBUTE_LIST.search(text)):
        last = len(text[: attribute_list.start()].rstrip(" "))
    for invisible in _INVISIBLE.finditer(text, 0, last):
        if invisible.end() == last:
            last = invisible.start()
        elif invisible.start() == 0:
            first = invisible.end()
    return Span.on_line(start.line, start.column + first, start.column + last)
