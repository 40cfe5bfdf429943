"""The links from all of a project that lead to an open page, but to none of its anchors."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from marktidy.document.caching.pausing import pause_point
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor, for_page
from marktidy.flavors.routing.routes import Route
from marktidy.links.including import links_into
from marktidy.links.index import Entry, complete_index, index_of
from marktidy.links.mentions import WrittenLink, links
from marktidy.links.resolving import LinkResolver, flavor_of_link
from marktidy.links.targets import targets
from marktidy.settings import Settings
from marktidy.toc.refresh import stale_tocs
from marktidy.workspace.snapshot import Snapshot


class StrandedLink(NamedTuple):
    page: str
    # None for a link in the open page itself.
    entry: Entry | None
    written: WrittenLink
    # The flavor in which the link reads the open page.
    flavor: Flavor

    @property
    def fragment(self) -> str:
        return self.written.address.fragment or ""


def stranded_links(
    resolver: LinkResolver, settings: Settings, *, to_mend: bool
) -> list[StrandedLink]:
    found = links_to_anchors(resolver, settings, to_mend=to_mend)
    return [link for link in found if _is_stranded(resolver, link)]


def links_to_anchors(
    resolver: LinkResolver, settings: Settings, *, to_mend: bool
) -> list[StrandedLink]:
    """All links to the page that have a fragment, as the index last saw them.

    With `to_mend` the disk is read anew, and a page that cannot be read is a refusal.
    """
    found = list(_in_the_page(resolver, settings))
    if (snapshot := resolver.snapshot) and to_mend:
        complete_index(snapshot)
        found += _in_other_pages(snapshot, resolver.page)
    elif snapshot:
        # Beside a page that is out of step, the page's own links still count.
        with suppress(MarktidyError):
            found += _in_other_pages(snapshot, resolver.page)
    return found


def _in_the_page(resolver: LinkResolver, settings: Settings) -> Iterator[StrandedLink]:
    """The page's links to its own anchors, less the entries of a TOC that a save mends."""
    stale = stale_tocs(resolver.document, settings)
    for link in links(resolver.document):
        pause_point()
        if not link.address.fragment or any(toc.mends(link.span.start.line) for toc in stale):
            continue
        route = resolver.route(link.address, link.inline.kind)
        if route.kind in ("file", "folder") and route.page == resolver.page:
            flavor = for_page(flavor_of_link(link.address, resolver.flavor), resolver.page)
            yield StrandedLink(resolver.page, None, link.written, flavor)


def _in_other_pages(snapshot: Snapshot, page: str) -> Iterator[StrandedLink]:
    # Symbolic links may show one text under several names.
    names = {snapshot.real(page): ""}
    for other, entry, reaching in links_into(index_of(snapshot), snapshot, page):
        pause_point()
        if names.setdefault(snapshot.real(other), other) != other:
            continue
        for link in reaching:
            if link.address.fragment:
                flavor = for_page(flavor_of_link(link.address, entry.flavor), page)
                yield StrandedLink(other, entry, link, flavor)


def _is_stranded(resolver: LinkResolver, link: StrandedLink) -> bool:
    pause_point()
    known = targets(resolver.document.in_flavor(link.flavor))
    if link.flavor.anchors.unmodelled or known.has(link.fragment):
        return False
    here = Route("file", resolver.page, resolver.page)
    return link.fragment not in resolver.parts_of(here, known).names
