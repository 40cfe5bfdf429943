"""What a move breaks that is no mention: a page's place in its site, its translations, symlinks."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from marktidy.flavors import Flavor
from marktidy.flavors.routing.routes import Files, is_within
from marktidy.flavors.routing.site_routes import SiteRoutes
from marktidy.links.index import Entry
from marktidy.links.moving.future import MovedFiles
from marktidy.workspace.changes import Unmended
from marktidy.workspace.snapshot import Snapshot


def lost_to_sites(
    snapshot: Snapshot, future: MovedFiles, entries: Mapping[str, Entry]
) -> Iterator[Unmended]:
    """The pages that are no longer published, and configuration that is parted from its pages."""
    sites = {entry.flavor.configuration: entry.flavor for entry in entries.values()}
    for site in sites.values():
        yield from _parted_configuration(snapshot, future, site)
    for page, entry in entries.items():
        flavor, new = entry.flavor, future.moved(page)
        if new == page or entry.is_configuration or future.takes_along_site_of(flavor):
            continue
        if _why_unpublished(flavor, page, snapshot) or not flavor.routes.publishes(page, snapshot):
            continue
        if reason := _why_unpublished(future.flavor_after(page, flavor), new, future):
            yield Unmended(page, 0, f"is no longer published: {flavor.title} {reason}")


def parted_translations(
    snapshot: Snapshot, future: MovedFiles, entries: Mapping[str, Entry]
) -> Iterator[Unmended]:
    """The pages that stay while their original, or their translation, moves."""
    together = defaultdict(list)
    for page, entry in entries.items():
        if (untranslated := entry.flavor.mentions.untranslated) and not entry.is_configuration:
            path = untranslated(page)
            is_site_moved = future.takes_along_site_of(entry.flavor)
            leaves = not is_site_moved and untranslated(future.moved(page)) != path
            together[entry.flavor.configuration, path].append((leaves, page))
    for pages in together.values():
        if leaving := next((page for leaves, page in pages if leaves), None):
            reason = f"is {snapshot.project.shown(leaving)} in another language; move it too"
            yield from (Unmended(page, 0, reason) for leaves, page in pages if not leaves)


def broken_symbolic_links(snapshot: Snapshot, future: MovedFiles) -> Iterator[Unmended]:
    for link, written in snapshot.tree.symbolic_links.items():
        before, after = (
            posixpath.normpath(posixpath.join(posixpath.dirname(each), written))
            for each in (link, future.moved(link))
        )
        if future.moved(before) != after:
            yield Unmended(link, 0, "this symbolic link must be made anew")


def _why_unpublished(flavor: Flavor, page: str, files: Files) -> str:
    """In words that follow the generator's name, or "" for a page of a site."""
    routes = flavor.routes
    if not (isinstance(routes, SiteRoutes) and routes.root_of(page)):
        return "does not read that folder"
    return routes.why_unpublished(page, files)


def _parted_configuration(
    snapshot: Snapshot, future: MovedFiles, site: Flavor
) -> Iterator[Unmended]:
    if not (site.configuration and isinstance(site.routes, SiteRoutes)):
        return
    shown, main = snapshot.project.shown, site.configuration[0]
    home = posixpath.dirname(main)
    for folder in (*(root.folder for root in site.routes.roots), *site.routes.static):
        old = next((each for each in future.moves if is_within(folder, each)), None)
        if old and not is_within(main, old):
            word = re.search(rf"\b{re.escape(posixpath.basename(old))}\b", snapshot.text(main))
            line = word.string.count("\n", 0, word.start()) if word else 0
            yield Unmended(main, line, f"still expects its pages in {shown(old)}")
    for file in site.configuration if future.moved(home) == home else ():
        if future.moved(file) != file and not future.takes_along_site_of(site):
            yield Unmended(file, 0, f"{site.title} reads this file at {shown(file)}")
