"""What the link rules of all site generators share: a link names a source file, or else a URL.

A URL here is decoded, and counts from the root of the site, whatever base the site is served under.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from marktidy.flavors.routing.routes import (
    Files,
    Route,
    is_markdown,
    is_within,
    joined,
    relative,
    route_to,
)
from marktidy.flavors.routing.slips import is_one_slip_from_a_file
from marktidy.patterns import regex

# Feeds, sitemaps and the like, which generators and their plugins write.
_GENERATED_FILE = r".*\.(?:xml|rss|atom|webmanifest)|.*/(?:llms[\w-]*|robots)\.txt|/404(?:\.html)?"
_EXTENSION = regex(r"\.(?!html?\Z)[a-zA-Z][a-zA-Z0-9]{0,7}\Z|\.7z\Z")
_PLACEHOLDER = regex(r"[A-Z_]+_(?:URL|LINK|PATH)_*")


class Root(NamedTuple):
    """A folder of pages, and the URL that it is published under, with a slash at each end."""

    folder: str
    url: str = "/"


@dataclass(frozen=True, eq=False, kw_only=True)
class SiteRoutes:
    # What is put after a URL to guess its page.
    endings: ClassVar[tuple[str, ...]] = (".md", "/index.md", "/README.md")
    # The forms in which the site's writers usually name a page, the commonest first.
    usual_forms: ClassVar[tuple[str, ...]] = ()
    # Whether the generator puts the base before a Markdown link that starts with a slash.
    adds_base: ClassVar[bool] = False

    roots: tuple[Root, ...]
    # The folders whose files are copied to the root of the site.
    static: tuple[str, ...] = ()
    # The path that the site is served under, with a slash at each end. None if it is computed.
    base: str | None = "/"
    # The URLs that something other than a page answers, without a slash at the end.
    elsewhere: re.Pattern[str] = re.compile(_GENERATED_FILE)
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
        if not path.startswith("/"):
            own = files.once(self.url_of, page)
            if own is None:
                return unknown("the URL of the page that it stands in is not known")
            url = _from(own, path)
        elif self.adds_base and kind not in ("href", "src"):
            url = _from("/", path[1:])
        elif self.base and f"{path}/".startswith(self.base):
            url = _from("/", path[len(self.base) :])
        else:
            return self._under_unknown_base(path, files) if self.base is None else _BEYOND_BASE
        return _BEYOND_BASE if url is None else files.once(self.at, url)

    def _under_unknown_base(self, path: str, files: Files) -> Route:
        route = self.at(_from("/", path[1:]) or "/", files)
        first = joined(self.folder, path.split("/")[1])
        if route.kind != "missing" or files.kind(first) == "folder":
            return route
        if self.is_surely_meant_as_ours(route, files):
            return route
        return unknown("the path that the site is served under is not known")

    def at(self, url: str, files: Files) -> Route:
        """What is published at a URL."""
        key = _key(url)
        # Hosts serve `a.html` for `a`.
        keys = [key] if url.endswith(("/", ".html")) else [key, f"{key}.html"]
        guesses = list(self._guesses(key.removesuffix(".html")))
        left_out = None
        for guess in guesses:
            if files.kind(guess) == "file" and _key(self.url_of(guess, files) or "?") in keys:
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
                shown = (self.base or "/") + actual[1:]
                return Route("missing", guess, reason=f"publishes that page at {shown}")
        near = (each for each in guesses if files.kind(posixpath.dirname(each)) == "folder")
        missing = next(near, None)
        if missing is None and self.renames:
            # A folder may be published under another name than its own.
            above, name = posixpath.split(stem)
            folder = files.derived(_folders_by_url, self).get(above)
            missing = folder and f"{folder}/{name}.md"
        return Route("missing", missing or next(iter(guesses), joined(self.folder, stem) + ".md"))

    def why_uncertain(self, page: str, path: str, missing: Route, files: Files) -> str:
        """Why a link that reaches nothing may work all the same, or "" if it is dead."""
        if files.kind(self.folder) == "unknown":
            return "the site's folder cannot be read"
        if not (path.startswith("/") or self.publishes(page, files)):
            return "it counts from the page that includes this one"
        if _PLACEHOLDER.fullmatch(path):
            return "it looks like a name that the build fills in"
        if not self.extended_by or self.is_in_our_folder(missing, files):
            return ""
        return "" if self.is_surely_meant_as_ours(missing, files) else self.extended_by

    def is_in_our_folder(self, missing: Route, files: Files) -> bool:
        """Plugins fill folders of their own, and add pages such as a changelog at the top."""
        parent = posixpath.dirname(missing.path)
        is_top = parent in self.static or any(parent == root.folder for root in self.roots)
        return not is_top and files.kind(parent) == "folder"

    def is_surely_meant_as_ours(self, missing: Route, files: Files) -> bool:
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
        root, is_page = self.root_of(target), is_markdown(target)
        forms = _relative_forms("file", relative(target, posixpath.dirname(page)))
        if root:
            forms["file from root"] = relative(target, root.folder)
            forms["file rooted"] = "/" + forms["file from root"]
        if is_page:
            for name, path in list(forms.items()):
                stem = posixpath.splitext(path)[0]
                forms |= {f"{name} bare": stem, f"{name} html": f"{stem}.html"}
        static = next((folder for folder in self.static if is_within(target, folder)), None)
        if is_page and root:
            url = self.url_of(target, files)
        else:
            url = "/" + relative(target, static) if static else root and self.plain_url(target)
        if url:
            forms |= self._url_forms(url, self.url_of(page, files), is_page=is_page)
        usual = self.usual_forms if is_page else ("url rooted",) * (not root)
        return {name: forms[name] for name in usual if name in forms} | forms

    def _url_forms(self, url: str, own: str | None, *, is_page: bool) -> dict[str, str]:
        stem = url.removesuffix(".html").rstrip("/") if is_page else url
        base = (self.base or "/").rstrip("/")
        forms = {"url rooted": stem if self.adds_base else base + stem, "url based": base + stem}
        if own:
            forms |= _relative_forms("url", relative(stem or "/", posixpath.dirname(own)))
        if not is_page:
            return forms
        ending = "/index.html" if url.endswith("/") else ".html"
        usual = "/" * url.endswith("/")
        return {
            name + variant: path + end or "/"
            for name, path in forms.items()
            for variant, end in (("", usual), (" bare", ""), (" slash", "/"), (" html", ending))
        }


def unknown(reason: str, path: str = "") -> Route:
    """The route of a link that cannot be judged."""
    return Route("unknown", path, reason=reason)


MADE_BY_THE_SITE = unknown("the site or its host may answer that URL without a page")
_BEYOND_BASE = unknown("it leads out of the path that the site is served under")


def elsewhere(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join((_GENERATED_FILE, *patterns)))


def with_slashes(*names: str) -> str:
    """The names as a URL with a slash at each end."""
    return "".join(f"/{name}" for each in names for name in each.split("/") if name) + "/"


def base_in(options: Mapping[str, object], key: str) -> str | None:
    """The base path that the options set under `key`, or None if a script computes it."""
    base = options.get(key, "/")
    return with_slashes(base) if isinstance(base, str) else None


def base_of(site_url: str) -> str:
    return with_slashes(re.sub(r"\A(?:\w+:)?//[^/]*|[?#].*", "", site_url))


def is_file_name(path: str) -> bool:
    """Whether the path ends in an extension that no page's URL has."""
    return _EXTENSION.search(path) is not None


def first_file(paths: Iterable[str], files: Files) -> Route:
    """The route to the first of the files that may exist, or else to the first as a missing one."""
    routes = [route_to(path, files) for path in paths]
    found = (each for kind in ("file", "unknown") for each in routes if each.kind == kind)
    return next(found, Route("missing", routes[0].path))


def outside(path: str, files: Files) -> Route:
    """The route to what lies outside the site. It follows a move, and is never judged."""
    if files.kind(path) == "file":
        return Route("file", path)
    return unknown("it leads out of the site's folder", path)


def _from(own: str, path: str) -> str | None:
    """The URL that a relative link leads to. None where it leaves the site."""
    url = posixpath.normpath(posixpath.join(own[1 : own.rindex("/") + 1], path.lstrip("/")))
    if url.split("/")[0] == "..":
        return None
    url = "/" if url == "." else f"/{url}"
    return with_slashes(url) if posixpath.basename(path) in ("", ".", "..") else url


def _key(url: str) -> str:
    return re.sub(r"/(?:index\.html)?\Z", "", url)


def _relative_forms(name: str, path: str) -> dict[str, str]:
    dotted = path if path.split("/")[0] in (".", "..") else f"./{path}"
    return {name: path, f"{name} dotted": dotted}


def _pages_by_url(files: Files, routes: SiteRoutes) -> dict[str | None, str]:
    """Every page by its URL. A page whose URL is unknown is under None."""
    folders = dict.fromkeys(root.folder for root in routes.roots)
    pages = [page for folder in folders for page in files.under(folder) if is_markdown(page)]
    found: dict[str | None, str] = {}
    left_out = {page: None for page in pages if routes.why_unpublished(page, files)}
    for group in ([page for page in pages if page not in left_out], left_out):
        for page in group:
            url = routes.url_of(page, files)
            found.setdefault(url and _key(url), page)
        for page in group:
            for url in routes.other_urls_of(page, files):
                found.setdefault(_key(url), page)
    return found


def _folders_by_url(files: Files, routes: SiteRoutes) -> dict[str, str]:
    """For each URL that has pages directly below it, the folder of one of them."""
    pages = files.derived(_pages_by_url, routes).items()
    return {posixpath.dirname(url): posixpath.dirname(page) for url, page in pages if url}
