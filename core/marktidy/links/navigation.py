"""Finds a link's target, and the links that reach a target."""

from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document import Document, Position, Span
from marktidy.document.inline.definitions import Definition, definitions
from marktidy.document.inline.inlines import inlines_at
from marktidy.document.source_map import offset_in
from marktidy.document.verbatim import verbatim
from marktidy.errors import MarktidyError
from marktidy.flavors.routing.routes import Route
from marktidy.headings.headings import headings
from marktidy.links.index import Place, index_of
from marktidy.links.mentions import Link, links, links_in
from marktidy.links.resolving import LinkResolver, flavor_of_link, targets_in
from marktidy.links.targets import Target, targets
from marktidy.workspace.snapshot import Snapshot

_TOP = Span.caret(Position(0, 0))
_LINES_SHOWN = 8
_CHARACTERS_SHOWN = 600


class Destination(NamedTuple):
    """A file, and the heading or anchor in it if one is meant. A page with no path has none."""

    route: Route
    target: Target | None

    @property
    def file(self) -> str:
        return self.route.page or self.route.path

    @property
    def span(self) -> Span:
        return self.target.span if self.target else _TOP


def link_at(document: Document, cursor: Position) -> Link | None:
    """The innermost link around the cursor. A reference stands for its definition."""
    if verbatim(document).at(cursor.line):
        return None
    block = document.block_at(cursor.line)
    offset = offset_in(block, cursor)
    around = [link for link in links_in(block) if link.inline.start <= offset <= link.inline.end]
    if around:
        innermost = max(around, key=lambda link: (offset < link.inline.end, link.inline.start))
        return Link(block, *innermost)
    if defined := _definition_of_label_at(document, cursor):
        found = (link for link in links_in(defined.block) if link.inline == defined.inline)
        return next((Link(defined.block, *link) for link in found), None)
    return None


def destination_of(resolver: LinkResolver, link: Link) -> Destination | None:
    """Where a link leads. One whose anchor is missing still reaches another page."""
    route = resolver.route(link.address, link.inline.kind)
    if route.kind not in ("file", "folder"):
        return None
    known = resolver.targets_of(route) if link.address.fragment else None
    target = known.find(link.address.fragment or "") if known else None
    return Destination(route, target) if target or link.address.path else None


def destination_at(resolver: LinkResolver, cursor: Position) -> Destination | None:
    """What the link under the cursor leads to, or else the heading or anchor that it is on."""
    document = resolver.document
    if link := link_at(document, cursor):
        found = destination_of(resolver, link)
        if found or not headings(document).at(cursor.line):
            return found
    here, known = Route("file", resolver.page, resolver.page), targets(document)
    if heading := headings(document).at(cursor.line):
        return Destination(here, known.all[heading.index])
    for anchor in known.all[len(headings(document)) :]:
        if anchor.span.start <= cursor <= anchor.span.end:
            return Destination(here, known.find(anchor.text))
    return None


def definition_at(resolver: LinkResolver, cursor: Position) -> Place | None:
    link = link_at(resolver.document, cursor)
    found = link and destination_of(resolver, link)
    if found and (found.route.page or found.route.kind == "file"):
        return _place(resolver, found.file, found.span)
    if defined := _definition_of_label_at(resolver.document, cursor):
        return _place(resolver, resolver.page, Span.caret(defined.start))
    return None


def references_at(resolver: LinkResolver, cursor: Position, *, with_target: bool) -> list[Place]:
    """The links to the heading or anchor at the cursor. In a title or in text, to the page."""
    snapshot, document = resolver.snapshot, resolver.document
    found = destination_at(resolver, cursor)
    if found is None and (not snapshot or link_at(document, cursor)):
        return []
    found = found or Destination(Route("file", resolver.page, resolver.page), None)
    places = [_place(resolver, found.file, found.span)] if with_target and found.target else []
    if snapshot:
        try:
            index_of(snapshot).refresh(snapshot, found.file)
            return places + sorted(_links_in_project(snapshot, found), key=lambda place: place[:2])
        except MarktidyError:
            # Past the limit, or beside a page that is out of step, this page still answers.
            pass
    own = (link for link in links(document) if destination_of(resolver, link) == found)
    return places + [_place(resolver, resolver.page, link.address_span) for link in own]


def description_at(resolver: LinkResolver, cursor: Position) -> str | None:
    """The title and the first lines of what the link under the cursor leads to, as plain text."""
    link = link_at(resolver.document, cursor)
    found = link and destination_of(resolver, link)
    if not found or not (found.route.page or found.target):
        defined = _definition_of_label_at(resolver.document, cursor)
        if defined is None or defined.inline.kind != "footnote_definition":
            return None
        return _opening(resolver.document.lines[defined.start.line : defined.block.end])
    document = _document(resolver, found.file)
    start = found.span.start.line if found.target else document.body_start
    start = document.next_filled_line(start)
    heading = headings(document).at(start)
    title = heading.text if heading else ""
    if not title and resolver.snapshot and document.body_start and not found.target:
        title = str(resolver.snapshot.front_matter(found.file).get("title", ""))
    start = heading.lines.stop if heading else start
    parts = (title[:_CHARACTERS_SHOWN], _opening(document.lines[start : start + 3 * _LINES_SHOWN]))
    return "\n\n".join(filter(None, parts)) or None


def _links_in_project(snapshot: Snapshot, found: Destination) -> Iterator[Place]:
    wanted = found.target
    is_title = wanted is not None and (wanted.heading, wanted.level) == (0, 1)
    for page, entry, reaching in index_of(snapshot).links_to(snapshot, found.file):
        for link in reaching:
            fragment = link.address.fragment
            if wanted and fragment:
                flavor = flavor_of_link(link.address, entry.flavor)
                target = targets_in(snapshot, found.file, flavor).find(fragment)
                is_meant = target is not None and target.span.start == wanted.span.start
            else:
                is_meant = (is_title or not wanted) and bool(link.address.path)
            if is_meant:
                yield Place(page, link.span, entry.lines)


def _definition_of_label_at(document: Document, cursor: Position) -> Definition | None:
    if verbatim(document).at(cursor.line):
        return None
    around = reversed(inlines_at(document, cursor))
    labels = (each.label for each in around if each.kind in ("reference", "shortcut", "footnote"))
    return next(filter(None, map(definitions(document).get, labels)), None)


def _place(resolver: LinkResolver, file: str, span: Span) -> Place:
    lines = _document(resolver, file).lines if span != _TOP else [""]
    return Place(file, span, {line: lines[line] for line, _ in span if line < len(lines)})


def _document(resolver: LinkResolver, page: str) -> Document:
    if page == resolver.page or not resolver.snapshot:
        return resolver.document
    opened = resolver.snapshot.workspace.open_pages.get(page)
    return opened() if opened else resolver.snapshot.read(page, resolver.flavor)


def _opening(lines: list[str]) -> str:
    text = "\n".join("\n".join(lines).strip("\n").split("\n")[:_LINES_SHOWN]).rstrip()
    return text[:_CHARACTERS_SHOWN] + "…" * (len(text) > _CHARACTERS_SHOWN)
