"""Follows a link on a page to the file and the anchor that it leads to."""

from collections.abc import Callable
from typing import TypeVar

from marktidy.document import Document
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor, for_page
from marktidy.flavors.routes import UNKNOWN, Files, Route, included_file
from marktidy.links.addresses import Address
from marktidy.links.targets import Targets, heading_names, needs_no_anchor, targets
from marktidy.workspace.snapshot import Snapshot

Result = TypeVar("Result")


class PathResolver:
    """Resolves the paths in one page's links, by the rules of its flavor."""

    def __init__(self, page: str, flavor: Flavor, files: Files | None) -> None:
        self.page, self.flavor, self.files = page, flavor, files
        self._routes: dict[tuple[str, str], Route] = {}

    def route(self, address: Address, kind: str) -> Route:
        if not address.path:
            return Route("file", self.page, self.page)
        if self.files is None:
            return UNKNOWN
        if kind == "include":
            return included_file(self.page, address.path, self.files)
        route = self._routes.get((address.path, kind))
        if route is None:
            try:
                route = self.flavor.routes.resolve(self.page, address.path, kind, self.files)
            except MarktidyError:
                # The rule needs all of a project that is too large, or of which nothing is known.
                route = UNKNOWN
            self._routes[address.path, kind] = route
        return route


class LinkResolver(PathResolver):
    """Resolves a document's links to files and anchors. Without a snapshot, only its own."""

    def __init__(self, document: Document, snapshot: Snapshot | None) -> None:
        page = document.path.as_posix() if document.path else ""
        self.document, self.snapshot = document, snapshot if page else None
        self._heading_names: dict[str | None, frozenset[str] | None] = {}
        # Where letter case does not count, a page can be opened by a name that no folder lists.
        super().__init__(
            (snapshot and page and snapshot.as_listed(page)) or page, document.flavor, self.snapshot
        )

    @property
    def is_published(self) -> bool:
        """Whether the document is a page by itself, and not a part of other pages."""
        return self.snapshot is None or self.flavor.routes.publishes(self.page, self.snapshot)

    def targets_of(self, route: Route) -> Targets | None:
        """The anchors at a route's end, or None if no page there can be read."""
        return self._summary(route, targets, _detached_targets)

    def lacks(self, route: Route, fragment: str) -> bool:
        """Whether it is certain that the page at the route's end has no such anchor."""
        if needs_no_anchor(self.flavor.anchors, fragment):
            return False
        if route.page not in self._heading_names:
            self._heading_names[route.page] = self._summary(route, heading_names, heading_names)
        if fragment in (self._heading_names[route.page] or ()):
            return False
        known = self.targets_of(route)
        return known is not None and known.lacks(fragment)

    def _summary(
        self,
        route: Route,
        of_open: Callable[[Document], Result],
        of_closed: Callable[[Document], Result],
    ) -> Result | None:
        if route.kind == "file" and route.page == self.page and (route.page or not route.path):
            return of_open(self.document)
        if not (route.page and self.snapshot):
            return None
        try:
            return self.snapshot.summary(
                route.page, for_page(self.flavor, route.page), of_open, of_closed
            )
        except MarktidyError:
            return None


def targets_in(snapshot: Snapshot, page: str, flavor: Flavor) -> Targets:
    return snapshot.summary(page, for_page(flavor, page), targets, _detached_targets)


def _detached_targets(document: Document) -> Targets:
    return targets(document).detached()
