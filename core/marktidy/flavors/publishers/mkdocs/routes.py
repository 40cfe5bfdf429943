"""Where a link on a page of MkDocs leads, and which files the site leaves out."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from marktidy.flavors.publishers.mkdocs.languages import Languages
from marktidy.flavors.routing.routes import (
    Files,
    Route,
    files_by_name,
    first_file,
    is_markdown,
    is_within,
    joined,
    relative,
    route_to,
    unknown,
)
from marktidy.flavors.routing.site_routes import (
    MADE_BY_THE_SITE,
    Root,
    SiteRoutes,
    is_file_name,
    outside,
    why_draft,
)
from marktidy.patterns import regex

_PART = regex(r"/(?:\.|_?(?:snippet|include|partial)s/)")
# The icons of the usual themes, which a link may name as if they were among the pages.
_THEME_FILES = ("img/favicon.ico", "assets/images/favicon.png")
_OUTSIDE = "publishes no file outside docs_dir"
_BY_NAME = unknown("a plugin picks one of the files with that name")


@dataclass(frozen=True, eq=False, kw_only=True)
class MkDocsRoutes(SiteRoutes):
    endings = (*SiteRoutes.endings, ".markdown", ".ipynb")

    directory_urls: bool
    # Whether a link that starts with a slash names a file among the pages.
    has_rooted_files: bool
    # The folder of the posts, whose URLs a plugin makes.
    blog: str
    languages: Languages
    # The pages of the site whose configuration this one inherits. A script may fill gaps with them.
    original: str
    is_excluded: Callable[[str], bool]
    # Whether mike publishes each version in a folder of its own.
    is_versioned: bool
    # The name of the pages in which literate-nav reads a link to a folder or a pattern.
    navigation: str
    finds_by_name: bool
    may_rewrite_links: bool
    # The names of the files and folders that a script may write, in lower case.
    scripted: frozenset[str]

    def publishes(self, page: str, files: Files) -> bool:
        return not (_PART.search(self.plain_url(page)) or self.is_excluded(self._below(page)))

    def why_unpublished(self, page: str, files: Files) -> str:
        if not is_within(page, self.folder):
            return ""
        if self.is_excluded(self._below(page)):
            return "leaves that file out, by the site's configuration"
        folder, name = posixpath.split(page)
        if name == "README.md" and files.kind(f"{folder}/index.md") == "file":
            return "leaves out a README.md beside an index.md"
        return why_draft(page, files) if self._is_post(page) else ""

    def url_of(self, page: str, files: Files) -> str | None:
        if self._is_post(page):
            return None
        language, neutral = self.languages.split(self._below(page))
        prefix = self.languages.url_prefix(language or self.languages.default)
        stem = re.sub(r"/README\Z", "/index", posixpath.splitext(f"{prefix}/{neutral}")[0])
        if stem.endswith("/index"):
            return stem.removesuffix("index")
        return stem + ("/" if self.directory_urls else ".html")

    def other_urls_of(self, page: str, files: Files) -> Iterable[str]:
        """The URLs of the translations, for which a page of the default language may stand in."""
        url, languages = self.url_of(page, files), self.languages
        if url and languages.of(self._below(page)) == languages.default:
            yield from (languages.url_prefix(each) + url for each in languages.names)

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        is_rooted = path.startswith("/")
        if kind in ("href", "src") or (is_rooted and not self.has_rooted_files):
            return None
        target = joined(self.folder if is_rooted else posixpath.dirname(page), path)
        if posixpath.basename(page) == self.navigation:
            if "*" in path:
                return unknown("literate-nav reads it as a pattern")
            if files.kind(target) == "folder":
                return route_to(target, files)
        if not is_within(target, self.folder):
            return self._beyond(page, path, target, files)
        route = first_file(self._candidates(page, target), files)
        if route.kind == "missing" and self._below(target) in _THEME_FILES:
            return MADE_BY_THE_SITE
        if route.kind == "missing" and self.finds_by_name:
            by_name = files.derived(files_by_name, self.folder, _loosely)
            if namesakes := by_name.get(_loosely(posixpath.basename(path))):
                return route_to(namesakes[0], files) if len(namesakes) == 1 else _BY_NAME
        return Route("missing", target) if route.kind == "missing" else route

    def _beyond(self, page: str, path: str, target: str, files: Files) -> Route | None:
        """The route of a path that leaves the folder of pages."""
        is_there = files.kind(target) == "file"
        if not (is_markdown(path) or is_there):
            # As a URL, the path starts one folder further down.
            return None
        if not is_markdown(path) and self.by_url(page, path, "href", files).kind == "file":
            return None
        if self.may_rewrite_links or not self.publishes(page, files) or self._is_mounted(files):
            return outside(target, files)
        return route_to(target, files)._replace(page="", reason=_OUTSIDE * is_there)

    def _is_mounted(self, files: Files) -> bool:
        """Whether a site above includes this one, as the monorepo plugin lets it."""
        folder = posixpath.dirname(self.folder)
        while folder != (folder := posixpath.dirname(folder)) and files.kind(folder) == "folder":
            if "!include" in (text := files.text(f"{folder}/mkdocs.yml")) or "*include" in text:
                return True
        return False

    def by_url(self, page: str, path: str, kind: str, files: Files) -> Route:
        is_file = kind not in ("href", "src") and is_file_name(path)
        if is_file and self._is_post(page) and not path.startswith("/"):
            return Route("missing", joined(posixpath.dirname(page), path))
        route = super().by_url(page, path, kind, files)
        if route.kind == "missing" and self.is_versioned and path.startswith("/"):
            return unknown("it may name another version of the site")
        return route

    def at(self, url: str, files: Files) -> Route:
        route = super().at(url, files)
        if route.kind != "missing" or is_markdown(url):
            return route
        if self.original:
            original = replace(
                self, roots=(Root(self.original),), static=(self.original,), original=""
            )
            return route if (found := original.at(url, files)).kind == "missing" else found
        if self.languages.names and is_file_name(url):
            language, _, rest = url[1:].partition("/")
            if language not in self.languages.names:
                language, rest = self.languages.default, url[1:]
            paths = self.languages.candidates(language, rest)
            return first_file([joined(self.folder, each) for each in paths], files)
        return route

    def why_may_be_built(self, missing: Route, files: Files) -> str:
        names = re.split("[/.]", self._below(missing.path).lower())
        if not self.scripted.isdisjoint(names[:-1]):
            return "a hook or a script may write that file"
        return super().why_may_be_built(missing, files)

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        """The ways to name `target`, first those that leave the language to the page."""
        forms = super().spellings(page, target, kind, files)
        language, neutral = self.languages.split(self._below(target))
        if not language:
            return forms
        own = self.languages.split(self._below(page))[0]
        is_in_folder = own and self.languages.has_folders
        path = self.languages.joined(own, neutral) if is_in_folder else neutral
        as_neutral = super().spellings(page, joined(self.folder, path), kind, files)
        by_file = {name: each for name, each in as_neutral.items() if name.startswith("file")}
        pinned = {f"{name} pinned": forms[name] for name in by_file}
        return forms | by_file | pinned

    def _below(self, path: str) -> str:
        return relative(path, self.folder)

    def _is_post(self, page: str) -> bool:
        return bool(self.blog) and is_within(page, self.blog) and is_markdown(page)

    def _candidates(self, page: str, target: str) -> Iterator[str]:
        path, language = self._below(target), self.languages.of(self._below(page))
        yield from (joined(self.folder, each) for each in self.languages.candidates(language, path))
        if self.original:
            yield joined(self.original, path)


def _loosely(name: str) -> str:
    return re.sub(r"\.md\Z|[\s_-]", "", name.lower())
