"""Where Hugo publishes a page, and how `ref` and link hooks find one."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from marktidy.flavors.configuration import at, flag_at, text_at, texts_at
from marktidy.flavors.routes import UNKNOWN, Files, Route, is_markdown, joined, relative, route_to
from marktidy.flavors.site_routes import SiteRoutes, first_file, is_file_name, with_slashes
from marktidy.patterns import regex

_OTHER_CONTENT = (".html", ".htm", ".adoc", ".org", ".rst", ".pdc", ".pandoc")
_DATE = regex(r"(\d{4})-(\d\d)-(\d\d)")


@dataclass(frozen=True, eq=False, kw_only=True)
class HugoRoutes(SiteRoutes):
    endings = (".md", "/_index.md", "/index.md")
    usual_forms = ("url rooted",)

    assets: str
    # The language of each root, by its folder, and the URL of each language.
    languages: dict[str, str]
    prefixes: dict[str, str]
    # The permalink patterns, as a table by section. Anything else means that they are unknown.
    permalinks: object
    ugly_urls: bool
    keeps_case: bool
    # Whether a hook may turn a link to a file into one to its URL, and whether it may do anything.
    has_hooks: bool
    has_own_hooks: bool

    def publishes(self, page: str, files: Files) -> bool:
        folder, name = posixpath.split(page)
        is_resource = not name.startswith("index.") and files.kind(f"{folder}/index.md") == "file"
        values = files.front_matter(page)
        render = at(values, "build", "render") or at(values, "_build", "render")
        is_hidden = flag_at(values, "headless") or render == "never"
        return not (is_resource or is_hidden or re.search(r"/_(?!index\.)", self.plain_url(page)))

    def place_of(self, page: str) -> tuple[str, str]:
        """A page's language, and its path in that language's content, without name endings."""
        root = self.root_of(page) or self.roots[0]
        language = self.languages[root.folder]
        stem = posixpath.splitext(self.plain_url(page))[0][len(self.prefixes.get(language, "/")) :]
        if (suffix := posixpath.splitext(stem)[1][1:].lower()) in self.prefixes:
            language, stem = suffix, posixpath.splitext(stem)[0]
        return language, re.sub(r"(?:\A|/)_?index\Z", "", stem)

    def url_of(self, page: str, files: Files) -> str | None:
        values = {key.lower(): value for key, value in files.front_matter(page).items()}
        language, path = self.place_of(page)
        start = self.prefixes.get(language, "/")
        is_section = posixpath.basename(page).startswith("_index.")
        if own := text_at(values, "url"):
            url = _expanded(own, path, values)
            if url is None or is_file_name(url) or url.endswith(".html"):
                return url and joined("/" if own.startswith("/") else start, url)
            return with_slashes("" if own.startswith("/") else start, url)
        if not isinstance(self.permalinks, dict):
            return None
        section = path.partition("/")[0].lower() if is_section or "/" in path else "/"
        pattern = text_at(self.permalinks, "section" if is_section else "page", section)
        if pattern := pattern or ("" if is_section else text_at(self.permalinks, section)):
            if (expanded := _expanded(pattern, path, values)) is None:
                return None
            path = expanded
        elif path and (slug := text_at(values, "slug")):
            path = posixpath.join(posixpath.dirname(path), slug)
        url = with_slashes(start, _urlized(path) if self.keeps_case else _urlized(path).lower())
        if url.endswith(".html/"):
            return url[:-1]
        return f"{url[:-1]}.html" if self.ugly_urls and not is_section else url

    def other_urls_of(self, page: str, files: Files) -> Iterable[str]:
        language, path = self.place_of(page)
        start = self.prefixes.get(language, "/")
        for alias in texts_at(files.front_matter(page), "aliases"):
            yield joined("/" if alias[:1] == "/" else start + posixpath.dirname(path), alias)
            yield joined(start, alias)

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        if kind == "ref":
            route = self._page_at(page, path, files, by_name=True)
        elif self.has_own_hooks and re.fullmatch(r"[\w-]{1,2}", path):
            # A word such as `g` is a signal to the hook.
            return UNKNOWN
        else:
            return super().resolve(page, path, kind, files)
        return self.judged(page, path, route, files)

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        if kind in ("href", "src"):
            return None
        is_bundle = re.match(r"_?index\.", posixpath.basename(page))
        if is_markdown(path) or not is_file_name(path):
            # The table of all pages is asked only for what is no page's URL.
            if not self.has_hooks or self.by_url(page, path, kind, files).kind == "file":
                return None
            return self._page_at(page, path, files, by_name="/" not in path)
        starts = [posixpath.dirname(page)] if is_bundle or self.has_hooks else []
        starts += [self.assets, *self.static] if self.has_hooks else []
        route = first_file([joined(start, path) for start in starts], files) if starts else None
        return None if route and route.kind == "missing" and path[0] == "/" else route

    def _page_at(self, page: str, path: str, files: Files, *, by_name: bool) -> Route:
        """The page that Hugo's `GetPage` finds: from this page, from the top, or by name alone."""
        language, own = self.place_of(page)
        is_bundle = re.match(r"_?index\.", posixpath.basename(page))
        stem = path.rpartition(".")[0] if is_markdown(path.rstrip("/")) else path
        stem = re.sub(r"(?<![^/])_?index\Z", "", stem.removesuffix(f".{language}")) or "."
        starts = [] if path[0] == "/" else [own if is_bundle else posixpath.dirname(own)]
        starts += [posixpath.dirname(own)] * bool(starts) + [""]
        keys = [_page_key(joined(f"/{start}", stem)) for start in starts]
        pages = files.derived(_pages_by_path, self)
        keys += [_page_key(stem)] * (by_name and "/" not in stem)
        for key in keys:
            if found := pages.get((language, key)):
                return route_to(found, files)
        if any((other, key) in pages for other in self.prefixes for key in keys):
            return UNKNOWN
        root = self.root_of(page) or self.roots[0]
        missing = joined(root.folder if path[0] == "/" else posixpath.dirname(page), path)
        if files.kind(missing) == "folder" or self.elsewhere.fullmatch(keys[0].rstrip("/")):
            return UNKNOWN
        return Route("missing", missing if is_markdown(path) else f"{missing}.md")

    def at(self, url: str, files: Files) -> Route:
        for root in self.roots:
            if f"{url}/".startswith(root.url):
                path = joined(root.folder, url[len(root.url) :])
                if files.kind(path) == "file" and not (is_markdown(path) or url.endswith("/")):
                    return Route("file", path)
        route = super().at(url, files)
        if route.kind != "missing" or is_markdown(url):
            return route
        if is_file_name(url):
            return self._resource_at(url, files) or route
        # Each folder at the top is a section, whether or not it has a page.
        stem = route.path.removesuffix(".md")
        if files.kind(stem) == "folder" and self.place_of(route.path)[1].count("/") == 0:
            return Route("folder", stem)
        others = (stem + name + end for name in ("", "/index", "/_index") for end in _OTHER_CONTENT)
        return UNKNOWN if any(files.kind(each) == "file" for each in others) else route

    def _resource_at(self, url: str, files: Files) -> Route | None:
        """A file in a bundle, which is published wherever its page is."""
        folder = url
        for _ in range(3):
            folder = posixpath.dirname(folder)
            if bundle := super().at(with_slashes(folder), files).page:
                path = joined(posixpath.dirname(bundle), url[len(folder) :])
                is_there = "index." in posixpath.basename(bundle) and files.kind(path) == "file"
                return Route("file", path) if is_there else None
        # A template may publish an asset under its own name.
        path = joined(self.assets, url)
        return Route("file", path) if files.kind(path) == "file" else None

    def why_uncertain(self, page: str, path: str, missing: Route, files: Files) -> str:
        # A content adapter makes the pages of its folder.
        folder = posixpath.dirname(missing.path)
        while self.root_of(folder):
            if any(name.endswith(".gotmpl") for name in files.names_in(folder)):
                return "a content adapter makes the pages of that folder"
            folder = posixpath.dirname(folder)
        return super().why_uncertain(page, path, missing, files)

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        forms = super().spellings(page, target, kind, files)
        if not (is_markdown(target) and self.root_of(target)):
            return forms | {"asset": relative(target, self.assets)}
        path = self.place_of(target)[1]
        near = relative(path or ".", self.place_of(posixpath.dirname(page) + "/index.md")[1] or ".")
        paths = {"near": near, "top": path, "rooted": f"/{path}", "name": posixpath.basename(path)}
        by_path = {
            f"page {name}{end}": each + end
            for name, each in paths.items()
            for end in ("", "/", ".md")
            if each
        }
        files_first = {name: each for name, each in forms.items() if name.startswith("file")}
        return files_first | by_path if kind == "ref" else forms | by_path


def _urlized(text: str) -> str:
    def if_mark(found: re.Match[str]) -> str:
        return found[0] if unicodedata.category(found[0]).startswith("M") else ""

    return re.sub(r"-*\s[\s-]*", "-", re.sub(r"[^\w\s./#+~@-]", if_mark, text).strip())


def _page_key(path: str) -> str:
    return path.lower().replace(" ", "-")


def _expanded(pattern: str, path: str, values: Mapping[str, object]) -> str | None:
    """A permalink pattern filled in for a page, or None if the page lacks one of its tokens."""
    folder, name = posixpath.split(path)
    slug, title = text_at(values, "slug"), text_at(values, "title").replace("/", "-")
    tokens = {"section": folder.partition("/")[0] or name, "sections": folder}
    tokens |= dict.fromkeys(("filename", "contentbasename"), name)
    tokens |= dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or name)
    if date := _DATE.match(str(values.get("date"))):
        tokens |= zip(("year", "month", "day"), date.groups(), strict=True)
    tokens |= {"title": _urlized(title).lower(), "slug": _urlized(slug or title).lower()}
    parts = re.split(r":([\w\[\]:]*[\w\]])", pattern)
    filled = [tokens.get(token) for token in parts[1::2]]
    if not all(filled):
        return None
    parts[1::2] = map(str, filled)
    return "".join(parts)


def _pages_by_path(files: Files, routes: HugoRoutes) -> dict[tuple[str, str], str]:
    """Every page, by its language and by its path from the top or its last name alone."""
    pages = {}
    for root in routes.roots:
        for page in files.under(root.folder):
            if is_markdown(page) or page.endswith(_OTHER_CONTENT):
                language, path = routes.place_of(page)
                pages[language, _page_key(f"/{path}")] = page
                pages.setdefault((language, _page_key(posixpath.basename(path))), page)
    return pages
