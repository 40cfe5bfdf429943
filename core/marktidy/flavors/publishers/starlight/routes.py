"""Where Starlight publishes a page, and where a link on one leads."""

import posixpath
import re
from dataclasses import dataclass

from marktidy.flavors.configuration import text_at
from marktidy.flavors.publishers import github
from marktidy.flavors.routing.routes import (
    Files,
    Route,
    first_file,
    is_markdown,
    joined,
    relative,
    route_to,
)
from marktidy.flavors.routing.site_routes import (
    BUNDLERS_ALIAS,
    MADE_BY_THE_SITE,
    SiteRoutes,
    is_file_name,
    why_draft,
)
from marktidy.flavors.routing.urls import with_slashes
from marktidy.patterns import regex

# `[name]` for one name of a URL, and `[...name]` for any number of them.
_PARAMETER = regex(r"(/?\[\.\.\.[^\]]*\]|\[[^\]]*\])")


@dataclass(frozen=True, eq=False, kw_only=True)
class StarlightRoutes(SiteRoutes):
    endings = (".md", ".mdx", "/index.md", "/index.mdx")
    usual_forms = ("url rooted",)

    # The folder of Astro's own pages.
    pages: str
    # What a page's URL ends in: a slash, nothing, or `.html`.
    ending: str
    follows_files: bool
    has_unread_redirects: bool
    # Each language's folder, and that of the language which stands in for missing pages.
    languages: frozenset[str]
    default_language: str

    def publishes(self, page: str, files: Files) -> bool:
        return bool(self.root_of(page)) and "/_" not in self.plain_url(page)

    def why_unpublished(self, page: str, files: Files) -> str:
        if not (is_markdown(page) and self.root_of(page)):
            return ""
        if posixpath.basename(page).startswith("_"):
            return "makes no page of a file whose name starts with an underscore"
        return why_draft(page, files)

    def url_of(self, page: str, files: Files) -> str | None:
        if not (root := self.root_of(page)):
            return None
        names = posixpath.splitext(relative(page, self.folder))[0].split("/")
        slug = text_at(files.front_matter(page), "slug") or "/".join(map(github.slug, names))
        url = with_slashes(root.url, re.sub(r"(?<![^/])index\Z", "", slug))
        return url if url == "/" else url[:-1] + self.ending

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        if kind == "image" and path.startswith(".") and not self.root_of(page):
            # It is imported from beside the file, whichever page shows that.
            return route_to(joined(posixpath.dirname(page), path), files)
        return super().resolve(page, path, kind, files)

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        if path.startswith(("@", "~")):
            return BUNDLERS_ALIAS
        is_picture = kind == "image" or (kind == "definition" and not is_markdown(path))
        is_file = is_file_name(path) and (is_picture or (self.follows_files and is_markdown(path)))
        if not is_file or path.startswith("/"):
            return None
        route = first_file([joined(posixpath.dirname(page), path)], files)
        if route.kind == "missing" and is_markdown(path):
            # Some of those plugins only take the extension off.
            as_url = self.by_url(page, posixpath.splitext(path)[0], kind, files)
            return as_url if as_url.kind == "file" else route
        return route

    def at(self, url: str, files: Files) -> Route:
        route = self._in_any_language(url, files)
        others = files.derived(_other_urls, self).items()
        reaches = {reach for pattern, reach in others if re.fullmatch(pattern, url.rstrip("/"))}
        if route.kind != "missing":
            # Astro prefers a page of its own, whose anchors are not known.
            return route._replace(page="") if reaches - {"everywhere"} else route
        if "fixed" in reaches:
            return MADE_BY_THE_SITE
        if self.has_unread_redirects and not is_file_name(url):
            return self.doubted(route, "a script computes the redirects", files)
        if "dynamic" in reaches or (reaches and not self.is_in_our_folder(route, files)):
            return self.doubted(route, "a dynamic route may make that page", files)
        return route

    def _in_any_language(self, url: str, files: Files) -> Route:
        """The page at the URL, or else the untranslated one that stands in for it."""
        route = super().at(url, files)
        language, _, rest = url[1:].partition("/")
        if language not in self.languages - {self.default_language} or is_file_name(url):
            return route
        if route.kind != "missing" and not files.once(self.why_unpublished, route.path):
            return route
        original = super().at(with_slashes(self.default_language) + rest, files)
        if original.kind != "missing" or self.is_slip(original, files):
            return original
        return route if files.kind(posixpath.dirname(route.path)) == "folder" else original

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        """The ways to name `target`, including the URL that a translation of it would have."""
        forms = super().spellings(page, target, kind, files)
        language = relative(page, self.folder).partition("/")[0]
        base = self.base or "/"
        original = with_slashes(base, self.default_language)
        translated = {
            f"{name} translated": with_slashes(base, language) + path.removeprefix(original)
            for name, path in forms.items()
            if language in self.languages and name.startswith("url rooted")
        }
        return forms | translated


def _other_urls(files: Files, routes: StarlightRoutes) -> dict[str, str]:
    """Patterns for Astro's own pages and endpoints, and for those written in Markdoc.

    Each is "fixed", "dynamic", or "everywhere" if it fits any URL that a page may have.
    """
    paths = [relative(path, routes.pages) for path in files.under(routes.pages)]
    paths += [relative(p, routes.folder) for p in files.under(routes.folder) if p.endswith(".mdoc")]
    found = {}
    for path in paths:
        url = ("/" + posixpath.splitext(path)[0]).removesuffix("/index")
        if "/_" not in url:
            fixed_part = with_slashes(_PARAMETER.sub("", url))
            kind = "everywhere" if fixed_part in ("/", routes.roots[0].url) else "dynamic"
            found[url_pattern(url)] = kind if "[" in url else "fixed"
    return found


def url_pattern(url: str) -> str:
    """A pattern for a route with parameters."""
    return "".join(
        re.escape(piece) if index % 2 == 0 else ".*" if "[..." in piece else "[^/]+"
        for index, piece in enumerate(_PARAMETER.split(url.rstrip("/")))
    )
