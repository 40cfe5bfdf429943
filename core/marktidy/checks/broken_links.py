"""A link to a file that is missing, or to an anchor that its page lacks."""

import posixpath
import re
from collections.abc import Iterator

from marktidy.checks.finding import Finding, Fix, shown
from marktidy.document import Document, Edit
from marktidy.document.caching.pausing import pause_point
from marktidy.document.inline.definitions import used_labels
from marktidy.document.source_map import source_map
from marktidy.errors import MarktidyError
from marktidy.flavors.routes import Route, files_by_name
from marktidy.links.addresses import Address
from marktidy.links.mentions import Link, links_of, mentions_in
from marktidy.links.resolving import LinkResolver
from marktidy.links.spelling import fragment_edit, path_edit
from marktidy.links.targets import Targets, clearly_meant
from marktidy.patterns import regex
from marktidy.settings import Settings
from marktidy.toc.refresh import stale_tocs
from marktidy.workspace.snapshot import Snapshot

# Looking for what was meant is slow, and nobody reads further.
_MOST_GUESSES = 200
_MOST_NAMES_COMPARED = 2000
_FRAME = regex(r"<(?i:iframe|embed)")
_LIKE_A_PATH = regex(r"\w[./]\w|\A[./]+\w|#\w")


def broken_links(
    document: Document, settings: Settings, snapshot: Snapshot | None
) -> Iterator[Finding]:
    by_block = mentions_in.everywhere(document)
    if not by_block:
        return
    resolver, guesses = LinkResolver(document, snapshot), 0
    for block, found in by_block:
        # Only a block with something to report is asked for its links' places.
        if not any(_leads_nowhere(resolver, *each) for each in found):
            continue
        for link in links_of(document, block):
            if _is_reported(resolver, settings, link):
                guesses += 1
                yield _finding_for(resolver, link, guess=guesses <= _MOST_GUESSES)


def _leads_nowhere(resolver: LinkResolver, address: Address, kind: str) -> bool:
    """Whether the file or its anchor is missing, or a folder stands in a picture's place."""
    pause_point()
    route = resolver.route(address, kind)
    if route.kind == "file" and route.reason:
        return True
    if kind in ("image", "src"):
        return route.kind in ("missing", "folder")
    if route.kind == "missing":
        return True
    return bool(address.fragment and resolver.lacks(route, address.fragment))


def _is_reported(resolver: LinkResolver, settings: Settings, link: Link) -> bool:
    document, address, kind = resolver.document, link.address, link.inline.kind
    if not _leads_nowhere(resolver, address, kind):
        return False
    route = resolver.route(address, kind)
    if route.kind == "missing" or route.reason:
        is_dead = address.is_full or not _is_built(resolver, route)
    elif kind in ("image", "src"):
        is_dead = _is_picture(link)
    else:
        # A part of other pages may link to their anchors.
        is_dead = bool(address.path) or resolver.is_published
    return (
        is_dead
        and _is_meant_as_link(document, link)
        and not _is_in_stale_toc(document, settings, link)
    )


def _finding_for(resolver: LinkResolver, link: Link, *, guess: bool) -> Finding:
    route = resolver.route(link.address, link.inline.kind)
    if route.kind == "folder" and _is_picture(link):
        route = Route("missing", reason="shows no picture for a folder")
    elif route.kind != "missing" and not route.reason and (known := resolver.targets_of(route)):
        return _broken_fragment(link, known, guess=guess)
    return _broken_link(resolver, link, route, guess=guess)


def _is_picture(link: Link) -> bool:
    """Whether the link shows a picture. A frame's `src` may be a folder with a page in it."""
    inline = link.inline
    return inline.kind == "image" or (
        inline.kind == "src" and not _FRAME.match(source_map(link.block).text, inline.start)
    )


def _is_built(resolver: LinkResolver, route: Route) -> bool:
    """Whether the site's build writes the file, as is likely of one that Git would ignore."""
    snapshot = resolver.snapshot
    return bool(
        snapshot
        and resolver.flavor.configuration
        and not route.reason
        and snapshot.is_ignored(route.path)
    )


def _is_meant_as_link(document: Document, link: Link) -> bool:
    """Whether it is more than a remark such as `[Note]: later`, to which nothing refers."""
    if link.inline.kind != "definition" or _LIKE_A_PATH.search(link.inline.address):
        return True
    return link.inline.label in used_labels(document)


def _is_in_stale_toc(document: Document, settings: Settings, link: Link) -> bool:
    """Whether the link is an entry that a stale TOC's own finding and fix cover."""
    return any(stale.mends(link.span.start.line) for stale in stale_tocs(document, settings))


def _broken_fragment(link: Link, known: Targets, *, guess: bool) -> Finding:
    nearest = known.nearest(link.address.fragment or "") if guess else None
    edit = fragment_edit(link.written, nearest) if nearest else None
    message = f"No heading or anchor matches {shown(link.written.text)}."
    return _finding(link, "broken-fragment", message, edit, "#")


def _broken_link(resolver: LinkResolver, link: Link, route: Route, *, guess: bool) -> Finding:
    try:
        path = _meant_path(resolver, link, route) if guess else None
        edit = path_edit(link.written, path) if path else None
    except MarktidyError:
        edit = None
    what = "picture" if link.inline.kind == "image" else "file"
    message = f"There is no {what} at {shown(link.written.text)}."
    if route.reason:
        message = (
            f"{shown(link.written.text)} leads nowhere: {resolver.flavor.title} {route.reason}."
        )
    return _finding(link, "broken-link", message, edit, "")


def _finding(link: Link, code: str, message: str, edit: Edit | None, mark: str) -> Finding:
    if edit is None:
        return Finding(link.address_span, code, message)
    meant = mark + shown(edit.text)
    fix = Fix(f"Link to {meant}", lambda: [edit])
    return Finding(link.address_span, code, f"{message} Did you mean {meant}?", (fix,))


def _meant_path(resolver: LinkResolver, link: Link, route: Route) -> str | None:
    """How the link would name the one file that is clearly meant."""
    snapshot, written, kind = resolver.snapshot, link.address.path, link.inline.kind
    if not (
        snapshot and route.path and (file := _meant_file(snapshot, route.path.replace("\\", "/")))
    ):
        return None
    forms = (
        resolver.routes_for(link.address).spellings(resolver.page, file, kind, snapshot).values()
    )
    routes = {form: resolver.route(Address(form, None), kind) for form in forms}
    working = [form for form, to in routes.items() if to.path == file and to.kind != "missing"]

    def unlikeness(path: str) -> list[bool]:
        traits = [
            (each[:1] == "/", each[:2] == "./", each[-1:] == "/", posixpath.splitext(each)[1])
            for each in (path, written)
        ]
        return [one != other for one, other in zip(*traits, strict=True)]

    return min(working, key=unlikeness, default=None)


def _meant_file(snapshot: Snapshot, path: str) -> str | None:
    if listed := snapshot.as_listed(path):
        return listed
    folder, name = posixpath.split(path)
    stem, beside = posixpath.splitext(name)[0], list(snapshot.names_in(folder))
    if len(same := [each for each in beside if posixpath.splitext(each)[0] == stem]) == 1:
        return posixpath.join(folder, same[0])
    if snapshot.project.is_walked and (
        moved := snapshot.derived(files_by_name, snapshot.project.root).get(name)
    ):
        return moved[0] if len(moved) == 1 else None
    close = clearly_meant(name, beside, 0.85) if len(beside) <= _MOST_NAMES_COMPARED else None
    # `v2.md` is no misspelling of `v1.md`.
    is_same_number = close and re.findall(r"\d+", close) == re.findall(r"\d+", name)
    return posixpath.join(folder, close) if close and is_same_number else None
