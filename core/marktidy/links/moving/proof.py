"""Proves that a page's mentions lead where they did, and respells those that would not."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document import Edit, Span
from marktidy.errors import MarktidyError
from marktidy.flavors import for_page
from marktidy.flavors.routing.routes import ELSEWHERE, Route
from marktidy.flavors.routing.site_routes import SiteRoutes
from marktidy.links.addresses import Address
from marktidy.links.index import Entry
from marktidy.links.mentions import WrittenLink
from marktidy.links.moving.future import MovedFiles
from marktidy.links.resolving import PathResolver, flavor_of_link
from marktidy.links.spelling import Respelling, address_edits
from marktidy.links.targets import Targets, detached_targets, targets
from marktidy.workspace.changes import Unmended
from marktidy.workspace.snapshot import Snapshot

# The kinds of mention that every flavor reads. The others are one site's own syntax.
COMMON_KINDS = frozenset({"link", "image", "definition", "autolink", "href", "src", "spaced"})


class Mending(NamedTuple):
    edits: list[Edit]
    unmended: list[Unmended]
    # The text that is proved or mended, in which a search need not look for an old path.
    settled: list[Span]


class PageMove:
    """One page or file of configuration, before and after the move."""

    def __init__(self, snapshot: Snapshot, future: MovedFiles, page: str, entry: Entry) -> None:
        self._snapshot, self._future, self._links = snapshot, future, entry.links
        flavor = entry.flavor
        after = flavor if entry.is_configuration else future.flavor_after(page, flavor)
        self._before = PathResolver(page, flavor, snapshot)
        self._after = PathResolver(future.moved(page), after, future)
        self._site_moves = future.takes_along_site_of(flavor)
        self._changes_generator = type(after.routes) is not type(flavor.routes)

    def mending(self) -> Mending:
        result = Mending([], [], [])
        for link in self._links:
            old = self.route_before(link)
            path, fragment = self._new_path(link, old), self._new_fragment(link, old)
            fault = path.fault or fragment.fault
            if path.text is not None or fragment.text is not None:
                try:
                    edits = address_edits(link, path.text, fragment.text)
                except MarktidyError as error:
                    edits, fault = [], str(error)
                result.edits.extend(edits)
                result.settled.extend(edit.span for edit in edits)
            if fault:
                result.unmended.append(Unmended(self._before.page, link.span.start.line, fault))
            if old.kind != "unknown" or path.text is not None:
                result.settled.append(link.span)
        return result

    def route_before(self, link: WrittenLink) -> Route:
        return self._before.route(link.address, link.kind)

    def path_after(self, link: WrittenLink) -> str:
        return self._new_path(link, self.route_before(link)).text or link.address.path

    def lost_target(self, address: Address, kind: str, new_path: str) -> str:
        """The file that the address reaches from this page, if the new path will not. Or ""."""
        old = self._before.route(address, kind)
        if old.kind != "file" or self._site_moves:
            return ""
        now = self._after.route(Address(new_path, None), kind)
        is_reached = now.kind != "missing" and now.path == self._new_place(old.path)
        return "" if is_reached else old.path

    def _new_path(self, link: WrittenLink, old: Route) -> Respelling:
        address, kind = link.address, link.kind
        if not address.path:
            return Respelling()
        if not old.path:
            return Respelling(fault=self._why_in_doubt(link, old))
        now = self._after.route(address, kind)
        if address.fragment and old.kind == "folder" and self._future.moved(old.page) != now.page:
            # The fragment is in the folder's README, which leaves it.
            old = Route("file", old.page) if old.page else old
        target = self._new_place(old.path)
        if self._site_moves and not address.is_full and (target != old.path or now.path == target):
            return Respelling()
        if old.namesakes:
            # Which of them the writer meant is a guess, and no edit rests on that.
            is_safe = now.path == target and now.namesakes >= old.namesakes
            return Respelling(fault="" if is_safe else f"several files are called {address.path}")
        if old.kind not in ("file", "folder"):
            return self._for_unproved(link, old, now, target)
        if self._changes_generator and kind not in COMMON_KINDS:
            title = self._before.flavor.title
            return Respelling(fault=f"is {title}'s syntax, which the page leaves")
        return self._for_live(link, old, target)

    def _for_live(self, link: WrittenLink, old: Route, target: str) -> Respelling:
        """The likeliest spelling that works by the same reading, or else the best that is left."""
        kind, written = link.kind, link.address.path
        was_file_path = _is_file_path(self._before, written, kind)
        other_reading, unproved = None, None
        for path in self._candidates(link, old, target):
            reached = self._after.route(Address(path, None), kind)
            if reached.path != target or reached.namesakes:
                continue
            change = Respelling(None if path == written else path)
            if reached.kind != old.kind or (reached.reason and not old.reason):
                if reached.kind != "missing":
                    unproved = unproved or change._replace(fault=self._why_not(reached))
            elif _is_file_path(self._after, path, kind) == was_file_path:
                return change
            else:
                other_reading = other_reading or change
        unreachable = Respelling(fault=f"nothing written here can reach {self._shown(target)}")
        return other_reading or unproved or unreachable

    def _for_unproved(self, link: WrittenLink, old: Route, now: Route, target: str) -> Respelling:
        """The path with which a dead or unjudged link goes on naming the same place."""
        if now.path == target:
            return Respelling()
        is_there = old.kind == "unknown" and self._snapshot.kind(old.path) == "file"
        if is_there and link.address.path not in self._old_forms(link, old).values():
            return Respelling(fault=f"may name {self._shown(old.path)}")
        stays = self._after.page == self._before.page or now.kind in ("file", "folder")
        if stays and not is_there:
            return Respelling()
        for path in self._candidates(link, old, target):
            if self._after.route(Address(path, None), link.kind).path == target:
                return Respelling(path)
        return Respelling(fault=f"may name {self._shown(old.path)}" * is_there)

    def _why_in_doubt(self, link: WrittenLink, old: Route) -> str:
        """The fault of a mention whose target is not known, if it counts from a moved page."""
        before, after = (posixpath.dirname(each.page) for each in (self._before, self._after))
        is_relative = link.kind in COMMON_KINDS and link.address.path[0] != "/"
        if before == after or self._site_moves or not is_relative or old == ELSEWHERE:
            return ""
        if link.address.path.startswith("../") and self._future.keeps("..", before, after):
            return ""
        return "counts from the page's old place, and where it led is not known"

    def _why_not(self, reached: Route) -> str:
        target = self._shown(reached.path)
        if reached.kind == "unknown":
            return f"may not reach {target}" + f": {reached.reason}" * bool(reached.reason)
        return f"cannot reach {target}: {self._after.flavor.title} {reached.reason}"

    def _candidates(self, link: WrittenLink, old: Route, target: str) -> Iterator[str]:
        """The path as it is, then the target in the forms most like it, then in any other."""
        written = link.address.path
        yield written
        rule = self._after.routes_for(link.address, link.kind)
        forms = rule.spellings(self._after.page, target, link.kind, self._future)
        earlier = self._old_forms(link, old)
        likeliest = sorted(earlier, key=lambda name: _unlikeness(earlier[name], written))
        if likeliest and likeliest[0] not in forms:
            # Where the writer's form does not exist, the site's usual one is best.
            likeliest = []
        yield from dict.fromkeys(filter(None, [*map(forms.get, likeliest), *forms.values()]))

    def _old_forms(self, link: WrittenLink, old: Route) -> dict[str, str]:
        rule = self._before.routes_for(link.address, link.kind)
        return rule.spellings(self._before.page, old.path, link.kind, self._snapshot)

    def _new_fragment(self, link: WrittenLink, old: Route) -> Respelling:
        """The fragment for a page that crosses a site's border, where anchors may differ."""
        fragment = link.address.fragment
        if not (fragment and old.page):
            return Respelling()
        before = for_page(flavor_of_link(link.address, self._before.flavor), old.page)
        after = flavor_of_link(link.address, self._after.flavor)
        after = for_page(after, self._future.moved(old.page))
        if before.anchors == after.anchors:
            return Respelling()
        try:
            known, future = (
                self._snapshot.summary(old.page, flavor, targets, detached_targets)
                for flavor in (before, after)
            )
        except MarktidyError:
            return Respelling()
        return _same_section(fragment, known, future)

    def _new_place(self, path: str) -> str:
        """A path after the moves, also where it goes through a symbolic link to a folder."""
        moved, (folder, name) = self._future.moved, posixpath.split(path)
        real = self._snapshot.real(folder)
        file = posixpath.join(real, name)
        return moved(file) if moved(real) == real and moved(file) != file else moved(path)

    def _shown(self, path: str) -> str:
        return self._snapshot.project.shown(path)


def _same_section(fragment: str, known: Targets, future: Targets) -> Respelling:
    """The fragment for the same line of a page that is read in another flavor."""
    if (old := known.find(fragment)) is None:
        return Respelling()
    line = old.span.start.line
    if (now := future.find(fragment)) and now.span.start.line == line:
        return Respelling()
    new = next((each for each in future.all if each.span.start.line == line and each.anchor), None)
    if new and future.find(new.anchor or "") == new:
        return Respelling(new.anchor)
    return Respelling(fault=f"the anchor #{fragment} does not exist at the new place")


def _is_file_path(resolver: PathResolver, path: str, kind: str) -> bool:
    """Whether a site takes the path for a source file's, and not for a URL."""
    rule = resolver.routes_for(Address(path, None), kind)
    if not (isinstance(rule, SiteRoutes) and kind in COMMON_KINDS and resolver.files):
        return True
    route = rule.by_source(resolver.page, path, kind, resolver.files)
    return route is not None and route.kind != "missing"


def _unlikeness(path: str, written: str) -> tuple[bool, ...]:
    return (
        path != written,
        path.casefold() != written.casefold(),
        path.startswith("/") != written.startswith("/"),
        posixpath.basename(path) != posixpath.basename(written),
        path.startswith("./") != written.startswith("./"),
    )
