"""The link rule that all site generators share: a link names a source file, or else a URL.

`resolve` tries `by_source` and then `by_url`, which asks `at` what is published there. `judged`
then weighs whether a miss is certain. A generator must give `url_of`, and overrides what it needs.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from marktidy.flavors.configuration import flag_at
from marktidy.flavors.routing.routes import (
    IN_A_PART,
    Files,
    Route,
    is_markdown,
    is_within,
    joined,
    relative,
    route_to,
    unknown,
)
from marktidy.flavors.routing.site_spellings import site_spellings
from marktidy.flavors.routing.slips import is_one_slip_from_a_file
from marktidy.flavors.routing.urls import followed, url_key
from marktidy.patterns import regex

_EXTENSION = regex(r"\.(?!html?\Z)[a-zA-Z][a-zA-Z0-9]{0,7}\Z|\.7z\Z")
_PLACEHOLDER = regex(r"[A-Z_]+_(?:URL|LINK|PATH)_*")

MADE_BY_THE_SITE = unknown("the site or its host may answer that URL without a page")
BEYOND_BASE = unknown("it leads out of the path that the site is served under")
BUNDLERS_ALIAS = unknown("it starts with an alias of the bundler's")


class Root(NamedTuple):
    """A folder of pages, and the URL that it is published under, with a slash at each end."""

    folder: str
    url: str = "/"


@dataclass(frozen=True, eq=False, kw_only=True)
class SiteRoutes:
    """One site's link rule, as its configuration tunes it."""

    # What is put after a URL to guess its page.
    endings: ClassVar[tuple[str, ...]] = (".md", "/index.md", "/README.md")
    # The forms in which the site's writers usually name a page, the commonest first.
    usual_forms: ClassVar[tuple[str, ...]] = ()
    # Whether links usually leave out a page's `.html`. Without the site's help, few hosts add it.
    omits_html: ClassVar[bool] = False
    # Whether the generator puts the base before a Markdown link that starts with a slash.
    adds_base: ClassVar[bool] = False

    roots: tuple[Root, ...]
    # The folders whose files are copied to the root of the site.
    static: tuple[str, ...] = ()
    # The path that the site is served under, with a slash at each end. None if it is computed.
    base: str | None = "/"
    # Whether the site may be built for another base than "/", as a preview or a project's page is.
    may_have_other_base: bool = False
    # The URLs that something other than a page answers, without a slash at the end.
    elsewhere: re.Pattern[str]
    # Whether a page may be published under another name than its file's.
    renames: bool = False
    # Why the site may have pages or files that its source lacks: "a plugin makes pages".
    extended_by: str = ""
    # Why pages may have other URLs than `url_of` gives, as under an option that is not modelled.
    unmodelled: str = ""

    @property
    def folder(self) -> str:
        return self.roots[0].folder

    def url_of(self, page: str, files: Files) -> str | None:
        """A page's URL, or None if unknown. It ends in a slash if relative links start from it."""
        raise NotImplementedError

    def other_urls_of(self, page: str, files: Files) -> Iterable[str]:
        """The further URLs that lead to a page, such as its aliases."""
        return ()

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        """The route of a link taken as a file's path, or None if the generator would not."""
        return None

    def publishes(self, page: str, files: Files) -> bool:
        return True

    def carries_files(self, page: str, files: Files) -> bool:
        """Whether the files beside a page are published with it, for relative links to reach."""
        return True

    def why_unpublished(self, page: str, files: Files) -> str:
        """Why the site leaves out the file, in words that follow the generator's name. Or ""."""
        return ""

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        route = self.by_source(page, path, kind, files)
        if route is None or (route.kind == "missing" and not is_markdown(path)):
            found = self.by_url(page, path, kind, files)
            route = route if route and found.kind == "missing" and is_file_name(path) else found
        return self.judged(page, path, route, files)

    def judged(self, page: str, path: str, route: Route, files: Files) -> Route:
        """The route as it is reported: unknown if in doubt, and dead if its file is left out."""
        if route.kind == "missing" and (doubt := self.why_uncertain(page, path, route, files)):
            return unknown(doubt, route.path)
        if route.kind == "file" and not route.reason:
            route = route._replace(reason=files.once(self.why_unpublished, route.path))
        if route.kind == "file" and route.reason and not self._is_shown(page, files):
            # Drafts may link to each other.
            return route._replace(reason="")
        return route

    def _is_shown(self, page: str, files: Files) -> bool:
        return self.publishes(page, files) and not files.once(self.why_unpublished, page)

    def by_url(self, page: str, path: str, kind: str, files: Files) -> Route:
        """The route of a link taken as a URL."""
        if not path.startswith("/"):
            start = files.once(self.url_of, page)
            if start is None:
                return unknown("the URL of the page that it stands in is not known")
        elif self.adds_base and kind not in ("href", "src"):
            start, path = "/", path.lstrip("/")
        elif self.base and f"{path}/".startswith(self.base):
            start, path = "/", path[len(self.base) :].lstrip("/")
        else:
            return self._under_unknown_base(path, files) if self.base is None else BEYOND_BASE
        # At a host's root, a `..` too many does nothing.
        is_at_root = self.base == "/" and not self.may_have_other_base
        url = followed(start, path, stops_at_root=is_at_root)
        return BEYOND_BASE if url is None else files.once(self.at, url)

    def _under_unknown_base(self, path: str, files: Files) -> Route:
        route = self.at(followed("/", path.lstrip("/")) or "/", files)
        first = joined(self.folder, path.split("/")[1])
        if route.kind != "missing" or files.kind(first) == "folder":
            return route
        return self.doubted(route, "the path that the site is served under is not known", files)

    def at(self, url: str, files: Files) -> Route:
        """What is published at a URL."""
        key = url_key(url)
        # Hosts serve `a.html` for `a`.
        keys = [key] if url.endswith(("/", ".html")) else [key, f"{key}.html"]
        guesses = list(self._guesses(key.removesuffix(".html")))
        left_out = None
        for guess in guesses:
            if files.kind(guess) == "file" and url_key(self.url_of(guess, files) or "?") in keys:
                if not files.once(self.why_unpublished, guess):
                    return route_to(guess, files)
                left_out = left_out or guess
        if route := self._static_at(url, files):
            return route
        pages = files.derived(_pages_by_url, self) if self.renames else {}
        page = next(filter(None, map(pages.get, keys)), left_out)
        is_elsewhere = self.elsewhere.fullmatch(key)
        if page and not (is_elsewhere and files.once(self.why_unpublished, page)):
            return route_to(page, files)
        if is_elsewhere:
            return MADE_BY_THE_SITE
        if (None in pages or self.unmodelled) and not is_file_name(url):
            return unknown(self.unmodelled or "the URLs of some pages are not known")
        if is_markdown(url) or not is_file_name(url):
            return self._missing_page(url, files)
        return Route("missing", joined((*self.static, self.folder)[0], url))

    def _guesses(self, url: str) -> Iterator[str]:
        for folder, start in self.roots:
            if f"{url}/".startswith(start):
                stem = joined(folder, url[len(start) :])
                paths = (stem + ending for ending in self.endings)
                yield from (path for path in paths if is_within(path, folder))

    def _static_at(self, url: str, files: Files) -> Route | None:
        for folder in self.static:
            path = joined(folder, url)
            for each in (path, f"{path}.html", f"{path}/index.html"):
                kind = files.kind(each)
                if kind == "file" and each == path and url.endswith("/"):
                    continue
                # Among the pages, a Markdown file is built and not copied.
                if kind in ("file", "unknown") and not (is_markdown(each) and self.root_of(each)):
                    return Route(kind, each)
        return None

    def _missing_page(self, url: str, files: Files) -> Route:
        stem = re.sub(r"\.(?:html|mdx?)\Z", "", url.rstrip("/"))
        guesses = list(self._guesses(stem))
        for guess in guesses:
            if files.kind(guess) == "file" and (actual := self.url_of(guess, files)):
                return Route("missing", guess, reason=self.published_at(actual))
        near = (each for each in guesses if files.kind(posixpath.dirname(each)) == "folder")
        missing = next(near, None)
        if missing is None and self.renames:
            # A folder may be published under another name than its own.
            above, name = posixpath.split(stem)
            folder = files.derived(_folders_by_url, self).get(above)
            missing = folder and f"{folder}/{name}.md"
        return Route("missing", missing or next(iter(guesses), joined(self.folder, stem) + ".md"))

    def published_at(self, url: str, what: str = "page") -> str:
        """The reason for a link that names a file, but not by its URL."""
        return f"publishes that {what} at {self.base or '/'}{url[1:]}"

    def why_uncertain(self, page: str, path: str, missing: Route, files: Files) -> str:
        """Why a link that reaches nothing may work all the same, or "" if it is dead."""
        if files.kind(self.folder) == "unknown":
            return "the site's folder cannot be read"
        if not (path.startswith("/") or self.publishes(page, files)):
            return IN_A_PART.reason
        if _PLACEHOLDER.fullmatch(path):
            return "it looks like a name that the build fills in"
        doubt = self.why_may_be_built(missing, files)
        return "" if doubt and self.is_slip(missing, files) else doubt

    def why_may_be_built(self, missing: Route, files: Files) -> str:
        """Why the build may make a file that the source lacks, or ""."""
        is_excused = self.extended_by and not self.is_in_our_folder(missing, files)
        return self.extended_by if is_excused else ""

    def doubted(self, missing: Route, doubt: str, files: Files) -> Route:
        """The route as one that cannot be judged, unless it is a slip."""
        return missing if self.is_slip(missing, files) else unknown(doubt, missing.path)

    def is_in_our_folder(self, missing: Route, files: Files) -> bool:
        """Plugins fill folders of their own, and add pages such as a changelog at the top."""
        parent = posixpath.dirname(missing.path)
        is_top = parent in self.static or any(parent == root.folder for root in self.roots)
        return not is_top and files.kind(parent) == "folder"

    def is_slip(self, missing: Route, files: Files) -> bool:
        """Whether the link is one slip from a file of the site, and so no plugin's or host's."""
        tops = (*(root.folder for root in self.roots), *self.static)
        top = next((folder for folder in tops if is_within(missing.path, folder)), None)
        return top is not None and is_one_slip_from_a_file(missing.path, top, files)

    def root_of(self, path: str) -> Root | None:
        around = (root for root in self.roots if is_within(path, root.folder))
        return max(around, key=lambda root: len(root.folder), default=None)

    def plain_url(self, path: str) -> str:
        """The URL of a file below a root if it were copied as it is."""
        root = self.root_of(path) or self.roots[0]
        return root.url + relative(path, root.folder).removesuffix(".")

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        return site_spellings(self, page, target, files)


def why_draft(page: str, files: Files) -> str:
    """The reason to leave out a page whose front matter has `draft: true`, or ""."""
    return "publishes no draft" if flag_at(files.front_matter(page), "draft") else ""


def is_file_name(path: str) -> bool:
    """Whether the path ends in an extension that no page's URL has."""
    return _EXTENSION.search(path) is not None


def outside(path: str, files: Files) -> Route:
    """The route to what lies outside the site. It follows a move, and is never judged."""
    if files.kind(path) == "file":
        return Route("file", path)
    return unknown("it leads out of the site's folder", path)


def _pages_by_url(files: Files, routes: SiteRoutes) -> dict[str | None, str]:
    """Every page by its URL. A page whose URL is unknown is under None."""
    folders = dict.fromkeys(root.folder for root in routes.roots)
    pages = [page for folder in folders for page in files.under(folder) if is_markdown(page)]
    found: dict[str | None, str] = {}
    left_out = {page: None for page in pages if routes.why_unpublished(page, files)}
    for group in ([page for page in pages if page not in left_out], left_out):
        for page in group:
            url = routes.url_of(page, files)
            found.setdefault(url and url_key(url), page)
        for page in group:
            for url in routes.other_urls_of(page, files):
                found.setdefault(url_key(url), page)
    return found


def _folders_by_url(files: Files, routes: SiteRoutes) -> dict[str, str]:
    """For each URL that has pages directly below it, the folder of one of them."""
    pages = files.derived(_pages_by_url, routes).items()
    return {posixpath.dirname(url): posixpath.dirname(page) for url, page in pages if url}
