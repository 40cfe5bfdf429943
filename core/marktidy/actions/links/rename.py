"""Renames a heading or a file, and keeps every link and table of contents pointing where it did."""

import posixpath
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from marktidy.actions.links.move_files import planned_move
from marktidy.actions.links.relinking import relinked
from marktidy.actions.offer import Context, Outcome
from marktidy.document import Document, Edit, Span
from marktidy.document.inline.inlines import inlines
from marktidy.document.source_map import source_map, span_of
from marktidy.errors import MarktidyError
from marktidy.flavors.routing.routes import is_markdown, joined, relative
from marktidy.flavors.routing.site_routes import is_file_name
from marktidy.headings.headings import Heading, headings
from marktidy.links.moving.search.anchors import old_anchor_in_text
from marktidy.links.navigation import Destination, destination_at, link_at
from marktidy.links.resolving import LinkResolver
from marktidy.links.spelling import fragment_span
from marktidy.links.targets import targets
from marktidy.patterns import regex
from marktidy.workspace.changes import PageEdits, editable, unmended_summary

_LINE_BREAK = regex(r"[ \t]*[\r\n]+[ \t>]*")
# The characters that would make a list, a quote or a closing `#` of a name.
_BLOCK_SYNTAX = regex(r"\A\d*+(?=[!-/:-@\[-`{-~])|(?<=[ \t])(?=#+\Z)")
# The extensions that a writer may mean to give a page in place of Markdown's.
_OF_OTHER_TEXT = regex(r"(?i)\.(?:txt|html?|rst|adoc|org|qmd|rmd|mdoc|mkd|mdown|bak)\Z")


class Renamable(NamedTuple):
    # What the editor highlights, and the name that it offers to change.
    span: Span
    name: str
    # The page with the heading, or else the file to move.
    heading: tuple[Document, Heading] | None
    file: str
    # Whether it is the heading's `{#id}` that changes, and not its text.
    is_id: bool = False


def renamable_at(context: Context) -> Renamable | None:
    """What the cursor can rename. On a link, its heading or, without a fragment, its file."""
    resolver, cursor = LinkResolver(context.document, context.snapshot()), context.cursor
    found, link = destination_at(resolver, cursor), link_at(context.document, cursor)
    # A link in a heading's text is renamed only from its address.
    if link and (own := headings(context.document).at(cursor.line)):
        start, end = link.address_span
        if not start <= cursor <= end:
            return _renamable_heading(context, context.document, own, resolver.page, None)
    if found is None:
        return None
    if found.target is None:
        if not link or link.address.fragment:
            return None
        name = relative(found.route.path, posixpath.dirname(resolver.page))
        return Renamable(_around_cursor(link.address_span, context), name, None, found.route.path)
    document = _page_of(resolver, found)
    heading = headings(document).at(found.span.start.line)
    if heading is None or found.target.heading is None:
        return None
    marked = fragment_span(link.written) if link else None
    return _renamable_heading(context, document, heading, found.file, marked)


def rename(context: Context, name: str) -> Outcome:
    """The edits for a new `name`: Markdown for a heading, a path from the page for a file."""
    renamable = renamable_at(context)
    if renamable is None:
        raise MarktidyError(
            "only a heading or a file can be renamed; put the cursor on a heading, or on a link"
        )
    name = name.strip(" \t")
    if not name or _LINE_BREAK.search(name):
        raise MarktidyError("the name must be one line of text")
    if renamable.heading is None:
        return _rename_file(context, renamable.file, name)
    document, heading = renamable.heading
    draft = (_with_id if renamable.is_id else _with_name)(document, heading, name)
    snapshot, anchor = context.snapshot(), heading.anchor
    is_anchor_gone = anchor and not targets(draft).find(anchor)
    if document is context.document:
        outcome = relinked(context, draft).outcome
    else:
        assert snapshot
        settings = snapshot.project.settings_of(renamable.file)
        outcome = relinked(context._replace(document=document, settings=settings), draft).outcome
        edited = [PageEdits.of(renamable.file, document, outcome.edits), *outcome.elsewhere]
        outcome = replace(outcome, edits=(), elsewhere=edited)
    if not (snapshot and snapshot.project.is_walked and anchor and is_anchor_gone):
        return outcome
    unmended = sorted([*outcome.unmended, *old_anchor_in_text(snapshot, renamable.file, anchor)])
    return replace(outcome, unmended=unmended, message=unmended_summary(snapshot, unmended) or None)


def _rename_file(context: Context, old: str, name: str) -> Outcome:
    snapshot, page = context.snapshot(), context.document.path
    assert snapshot and page
    new = joined(snapshot.project.root if name.startswith("/") else page.parent.as_posix(), name)
    # Nobody means a final dot, and Windows drops it.
    new, is_folder = new.rstrip("."), name.endswith("/")
    if snapshot.kind(old) == "file" and not (is_folder or _has_extension(new, old)):
        new += posixpath.splitext(old)[1]
    return planned_move(snapshot, Path(old), Path(new), into=is_folder)


def _has_extension(new: str, old: str) -> bool:
    """Whether the writer gave one. A page may be called `v1.2` or `Node.js`."""
    if is_markdown(old):
        return is_markdown(new) or bool(_OF_OTHER_TEXT.search(new))
    is_same = posixpath.splitext(new)[1] == posixpath.splitext(old)[1]
    return is_same or is_file_name(new) or bool(_OF_OTHER_TEXT.search(new))


def _page_of(resolver: LinkResolver, found: Destination) -> Document:
    if found.file == resolver.page or not resolver.snapshot:
        return resolver.document
    return editable(resolver.snapshot, found.file)


def _renamable_heading(
    context: Context, document: Document, heading: Heading, page: str, marked: Span | None
) -> Renamable:
    span = _name_span(document, heading)
    # A link names the id, and so does a cursor after the heading's text.
    if (of_id := _id_span(document, heading)) and (marked or context.cursor > span.end):
        shown = _around_cursor(marked or of_id, context)
        return Renamable(shown, document.text_in(of_id), (document, heading), page, is_id=True)
    name = _LINE_BREAK.sub(" ", document.text_in(span))
    return Renamable(_around_cursor(marked or span, context), name, (document, heading), page)


def _around_cursor(span: Span, context: Context) -> Span:
    """The span's part at the cursor. Editors refuse one over several lines, or elsewhere."""
    (start, end), cursor = span, context.cursor
    if start.line != end.line or start.line != cursor.line:
        return Span.caret(cursor)
    return Span(min(start, cursor), max(end, cursor))


def _with_name(document: Document, heading: Heading, name: str) -> Document:
    """A draft in which the parser reads the same headings, and this one with the name."""
    span = _name_span(document, heading)
    if span.is_empty and document.lines[span.start.line][: span.start.column].endswith("#"):
        name = " " + name
    for spelling in (name, _BLOCK_SYNTAX.sub(r"\g<0>\\", name)):
        draft = document.draft([Edit(span, spelling)])
        is_same = _shapes(draft) == _shapes(document)
        if is_same and spelling.strip() in headings(draft)[heading.index].written.source:
            _check_anchor(document, heading, headings(draft)[heading.index].anchor)
            return draft
    raise MarktidyError("with that name the line would no longer be this heading")


def _with_id(document: Document, heading: Heading, name: str) -> Document:
    span, name = _id_span(document, heading), name.removeprefix("#")
    assert span
    if name != heading.anchor and (taken := targets(document).find(name)):
        raise MarktidyError(f"line {taken.span.start.line + 1} has the anchor #{name} already")
    draft = document.draft([Edit(span, name)])
    is_same = _shapes(draft) == _shapes(document)
    if not (is_same and headings(draft)[heading.index].title.fixed_anchor == name):
        raise MarktidyError(f"{name} cannot be a heading's id; write one word")
    return draft


def _id_span(document: Document, heading: Heading) -> Span | None:
    """The place of the name in the heading's `{#id}`, if the site reads one there."""
    if heading.is_html or not (name := heading.title.fixed_anchor):
        return None
    source, (start, end) = source_map(heading.block), heading.written.text
    at = source.text.rfind(f"#{name}", source.offset(*start), source.offset(*end)) + 1
    return span_of(heading.block, at, at + len(name)) if at else None


def _check_anchor(document: Document, heading: Heading, anchor: str | None) -> None:
    """Refuses a name whose anchor the writer set elsewhere. Headings make way by numbers."""
    taken = anchor and anchor != heading.anchor and targets(document).find(anchor)
    if taken and taken.heading is None:
        raise MarktidyError(f"line {taken.span.start.line + 1} has the anchor #{anchor} already")


def _shapes(document: Document) -> list[tuple[int, bool, bool]]:
    return [(each.level, each.is_html, each.written.nested) for each in headings(document)]


def _name_span(document: Document, heading: Heading) -> Span:
    """The heading's text, less an `{#id}` and the anchors and comments at either end."""
    source, (start, end) = source_map(heading.block), heading.written.text
    first, last = source.offset(*start), source.offset(*end)
    text = source.text
    anchors = document.flavor.anchors
    has_attributes = anchors.explicit_ids or "{#" in text[first:last]
    if has_attributes and (attributes := re.compile(anchors.id_suffix).search(text, first, last)):
        last = first + len(text[first : attributes.start()].rstrip(" "))
    unseen = _unseen(heading) if "<" in text else {}
    while first < last and first in unseen:
        first = last - len(text[unseen[first] : last].lstrip(" \t"))
    starts = {after: before for before, after in unseen.items()}
    while first < last and last in starts:
        last = first + len(text[first : starts[last]].rstrip(" \t"))
    return span_of(heading.block, first, last)


def _unseen(heading: Heading) -> dict[int, int]:
    """The end of each comment and empty anchor, by its start."""
    tags = [each.token for each in inlines(heading.block) if each.token]
    text, found = source_map(heading.block).text, {}
    for tag, following in zip(tags, [*tags[1:], None], strict=False):
        if tag.name == "!--" or (tag.name == "a" and tag.self_closing):
            found[tag.start] = tag.end
        elif following and (tag.name, following.name, following.is_end) == ("a", "a", True):
            is_empty = not text[tag.end : following.start].strip()
            found |= {tag.start: following.end} if is_empty else {}
    return found
