"""Follows a link on a page to the file and the anchor that it leads to."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from marktidy.document import Document
from marktidy.errors import MarktidyError, SettingsError
from marktidy.flavors import Flavor, flavor_named, for_page
from marktidy.flavors.mentions.rules import SpacedRule
from marktidy.flavors.mentions.table import Rule
from marktidy.flavors.myst_labels import is_label
from marktidy.flavors.routing.full_addresses import FullAddressRoutes, host_flavor_name
from marktidy.flavors.routing.github_templates import TemplateRoutes, is_template
from marktidy.flavors.routing.routes import UNKNOWN, Files, RepositoryRoutes, Route, is_markdown
from marktidy.headings.usual_anchors import usual_anchors
from marktidy.links.addresses import Address
from marktidy.links.mentions import Mention
from marktidy.links.parts import BroughtIn, brought_in
from marktidy.links.targets import Targets, detached_targets, needs_no_anchor, targets
from marktidy.workspace.snapshot import Snapshot

Result = TypeVar("Result")


class Verdict(NamedTuple):
    """What is known of a fragment. It is live if neither field is set."""

    is_dead: bool = False
    # Why it cannot be judged.
    doubt: str = ""


LIVE = Verdict()
_IN_A_VALUE = Route("unknown", reason="the theme decides where it shows front matter")
_IS_NEWER = "the default branch has a newer version of that file"
_IS_FOR_GITHUB = "it works only where GitHub shows the README"
_IS_LABEL = "Sphinx includes the page, and knows that name"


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
        if kind == "in_value":
            return _IN_A_VALUE
        route = self._routes.get((address.path, kind))
        if route is None:
            try:
                route = self._resolved(address, kind, self.files)
            except SettingsError:
                raise
            except MarktidyError:
                # The rule needs all of a project that is too large, or of which nothing is known.
                route = UNKNOWN
            self._routes[address.path, kind] = route
        return route

    def routes_for(self, address: Address, kind: str = "link") -> Rule:
        """The rule that resolves the address, and spells another in its place."""
        if address.is_full:
            return FullAddressRoutes(address.path)
        if rule := self.flavor.mentions.rule_for(kind):
            return rule
        is_in_template = self.files and is_template(self.page, self.files)
        routes = TemplateRoutes() if is_in_template else self.flavor.routes
        return SpacedRule(routes) if kind == "spaced" else routes

    def _resolved(self, address: Address, kind: str, files: Files) -> Route:
        route = self.routes_for(address, kind).resolve(self.page, address.path, kind, files)
        if address.is_full:
            return route._replace(host=host_flavor_name(address.path)) if route.page else route
        if route.kind != "missing":
            return route
        # A page that is not on the disk may have any URL.
        is_partial = (folder := self.flavor.routes.folder) and files.lacks_pages(folder)
        if is_partial and (not is_markdown(address.path) or files.kind(route.path) == "unknown"):
            return Route("unknown", reason="the sparse checkout lacks some of the site's pages")
        if self._is_label(address.path):
            return Route("unknown", reason=_IS_LABEL)
        return route

    def _is_label(self, name: str) -> bool:
        is_in_no_site = isinstance(self.flavor.routes, RepositoryRoutes)
        return bool(is_in_no_site and self.files and is_label(self.page, name, self.files))


class LinkResolver(PathResolver):
    """Resolves a document's links to files and anchors. Without a snapshot, only its own."""

    def __init__(self, document: Document, snapshot: Snapshot | None) -> None:
        page = document.path.as_posix() if document.path else ""
        self.document, self.snapshot = document, snapshot if page else None
        self._usual_anchors: dict[tuple[str, str], frozenset[str] | None] = {}
        self._parts: dict[Targets, BroughtIn] = {}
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
        return self._summary(route, targets, detached_targets)

    def lacks(self, route: Route, fragment: str) -> bool:
        """Whether it is certain that the page at the route's end has no such anchor."""
        return self.verdict(route, fragment).is_dead

    def verdict(self, route: Route, fragment: str) -> Verdict:
        """Whether the fragment leads anywhere in the page at the route's end, with its parts."""
        if (shown := (route.page, route.host)) not in self._usual_anchors:
            self._usual_anchors[shown] = self._summary(route, usual_anchors, usual_anchors)
        if fragment in (self._usual_anchors[shown] or ()):
            return LIVE
        rule = self._flavor_at(route).anchors
        if needs_no_anchor(rule, fragment):
            return LIVE
        if (known := self.targets_of(route)) is None:
            return Verdict(doubt="it leads to no Markdown page that can be read")
        if known.has(fragment) or fragment in (parts := self.parts_of(route, known)).names:
            return LIVE
        if route.page == self.page and self._is_label(fragment):
            return Verdict(doubt=_IS_LABEL)
        if self._works_on_github(route, fragment):
            return Verdict(doubt=_IS_FOR_GITHUB)
        doubt = rule.unmodelled or parts.why_unjudged(fragment)
        if route.host and not doubt and self._is_newer_elsewhere(route.page):
            return Verdict(doubt=_IS_NEWER)
        return Verdict(is_dead=not doubt, doubt=doubt)

    def parts_of(self, route: Route, known: Targets) -> BroughtIn:
        """What the page at the route's end brings in. `known` are its `targets_of`."""
        if known not in self._parts:
            flavor = self._flavor_at(route)
            self._parts[known] = parts_in(self.snapshot, route.page, flavor, known)
        return self._parts[known]

    def _resolved(self, address: Address, kind: str, files: Files) -> Route:
        route = super()._resolved(address, kind, files)
        if address.is_full and route.kind == "missing" and self._is_newer_elsewhere(route.path):
            return Route("unknown", route.path, reason=_IS_NEWER)
        return route

    def _works_on_github(self, route: Route, fragment: str) -> bool:
        """Whether a site's page is also the repository's README, and has that anchor as such."""
        is_own = route.page == self.page and not route.host
        if not (is_own and self.snapshot and self.flavor.routes.folder):
            return False
        is_readme = self.page == f"{self.snapshot.repository_of(self.page)}/README.md"
        on_github = self.targets_of(route._replace(host="gfm")) if is_readme else None
        return on_github is not None and on_github.has(fragment)

    def _is_newer_elsewhere(self, file: str) -> bool:
        # Imported here because only a dead link needs Git's history.
        from marktidy.workspace.history.default_branch import is_newer_on_default_branch

        return bool(self.snapshot and is_newer_on_default_branch(self.snapshot, self.page, file))

    def _flavor_at(self, route: Route) -> Flavor:
        return flavor_named(route.host) if route.host else self.flavor

    def _summary(
        self,
        route: Route,
        of_open: Callable[[Document], Result],
        of_closed: Callable[[Document], Result],
    ) -> Result | None:
        if route.kind == "file" and route.page == self.page and (route.page or not route.path):
            flavor = for_page(self._flavor_at(route), self.page) if route.host else self.flavor
            return of_open(self.document.in_flavor(flavor))
        if not (route.page and self.snapshot):
            return None
        try:
            return self.snapshot.summary(
                route.page, for_page(self._flavor_at(route), route.page), of_open, of_closed
            )
        except MarktidyError:
            return None


def flavor_of_link(address: Address, of_page: Flavor) -> Flavor:
    """The flavor whose anchors the link's fragment names."""
    return flavor_named(host_flavor_name(address.path)) if address.is_full else of_page


def targets_in(snapshot: Snapshot, page: str, flavor: Flavor) -> Targets:
    return snapshot.summary(page, for_page(flavor, page), targets, detached_targets)


def parts_in(snapshot: Snapshot | None, page: str, flavor: Flavor, own: Targets) -> BroughtIn:
    """What a page with those anchors of its own brings in. A text that has no path may be one."""

    def route_of(file: str, mention: Mention) -> Route:
        return PathResolver(file, for_page(flavor, file), snapshot).route(*mention)

    return brought_in(page, own, flavor, route_of, snapshot)
