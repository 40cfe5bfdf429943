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
    """The pages that lose their URL or must share it, and configuration parted from its pages."""
    sites = {entry.flavor.routes: entry.flavor for entry in entries.values()}
    for site in sites.values():
        yield from _parted_configuration(snapshot, future, site)
    by_url = defaultdict(list)
    # Also those that stay: in Hugo, an `index.md` displaces the pages around it.
    for page, entry in entries.items():
        before, new = entry.flavor, future.moved(page)
        if entry.is_configuration or future.takes_along_site_of(before):
            continue
        after = future.flavor_after(page, before)
        if new != page and _is_lost_home(before, page, snapshot, future):
            yield Unmended(page, 0, "was the site's home page, and nothing takes its place")
        if reason := _why_unpublished(after, new, future):
            if _is_published(before, page, snapshot):
                yield Unmended(page, 0, f"is no longer published: {before.title} {reason}")
        elif _is_published(after, new, future) and (url := url_in_site(after, new, future)):
            by_url[after.routes, url.rstrip("/")].append(page)
    for pages in (pages for pages in by_url.values() if len(pages) > 1):
        yield from _sharing_a_url(snapshot, entries, pages)


def _sharing_a_url(
    snapshot: Snapshot, entries: Mapping[str, Entry], pages: list[str]
) -> Iterator[Unmended]:
    """The pages that will have the first one's URL, and had another."""
    first, *others = pages
    url = url_in_site(entries[first].flavor, first, snapshot)
    for page in others:
        if url_in_site(entries[page].flavor, page, snapshot) != url:
            yield Unmended(page, 0, f"now has the same URL as {snapshot.project.shown(first)}")


def _is_lost_home(flavor: Flavor, page: str, snapshot: Snapshot, future: MovedFiles) -> bool:
    routes = flavor.routes
    if not isinstance(routes, SiteRoutes) or snapshot.once(routes.at, "/").path != page:
        return False
    return routes.at("/", future).kind == "missing"


def url_in_site(flavor: Flavor, page: str, files: Files) -> str | None:
    """The page's URL, or None if its flavor has no site that reads its folder."""
    routes = flavor.routes
    if isinstance(routes, SiteRoutes) and routes.root_of(page):
        return files.once(routes.url_of, page)
    return None


def _is_published(flavor: Flavor, page: str, files: Files) -> bool:
    return not _why_unpublished(flavor, page, files) and flavor.routes.publishes(page, files)


def parted_translations(
    snapshot: Snapshot, future: MovedFiles, entries: Mapping[str, Entry]
) -> Iterator[Unmended]:
    """The pages that stay while their original, or their translation, moves."""
    together = defaultdict(list)
    for page, entry in entries.items():
        if (untranslated := entry.flavor.mentions.untranslated) and not entry.is_configuration:
            path, old = untranslated(page), future.moved_with(page) or page
            # Such a folder is the whole site's or a whole language's.
            is_above = page[len(old) :].count("/") > path.count("/")
            is_whole = is_above or future.takes_along_site_of(entry.flavor)
            leaves = not is_whole and untranslated(future.moved(page)) != path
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
    """The reason, in words that follow the generator's name, or "" for a page of a site."""
    routes = flavor.routes
    if not (isinstance(routes, SiteRoutes) and routes.root_of(page)):
        return "does not read that folder"
    return files.once(routes.why_unpublished, page)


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
            name = re.escape(posixpath.basename(old))
            word = re.search(rf"(?<![\w.-]){name}(?![\w.-])", snapshot.text(main))
            line = word.string.count("\n", 0, word.start()) if word else 0
            yield Unmended(main, line, f"still expects its pages in {shown(old)}")
    for file in site.configuration if future.moved(home) == home else ():
        if future.moved(file) != file and not future.takes_along_site_of(site):
            yield Unmended(file, 0, f"{site.title} reads this file at {shown(file)}")
