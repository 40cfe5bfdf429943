"""Where Docusaurus publishes a page, and where a link on one leads."""

import posixpath
import re
from dataclasses import dataclass

from marktidy.flavors.configuration import flag_at, text_at
from marktidy.flavors.publishers.docusaurus.contents import Content
from marktidy.flavors.routing.routes import (
    Files,
    Route,
    first_file,
    is_markdown,
    joined,
    relative,
    unknown,
)
from marktidy.flavors.routing.site_routes import (
    BUNDLERS_ALIAS,
    MADE_BY_THE_SITE,
    Root,
    SiteRoutes,
    is_file_name,
    why_draft,
)
from marktidy.flavors.routing.urls import with_slashes
from marktidy.patterns import regex

# A number that orders a file, as in `01-intro`. A date or a version is not one.
_NUMBER_PREFIX = regex(r"\A(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
# A folder with fewer may hold only the introduction to what a plugin writes there.
_PAGES_OF_A_WRITTEN_FOLDER = 5
_DATED_POST = regex(r"(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*?)(?:/index)?")


@dataclass(frozen=True, eq=False, kw_only=True)
class DocusaurusRoutes(SiteRoutes):
    endings = tuple(f"{name}.{end}" for name in ("", "/index", "/README") for end in ("md", "mdx"))
    usual_forms = ("file dotted",)
    omits_html = True
    adds_base = True

    site: str
    # By the root's folder.
    contents: dict[str, Content]
    trailing_slash: bool | None
    # Whether a plugin or a hook may mend a link to a file that Docusaurus cannot follow.
    may_rewrite_links: bool
    # Whether a plugin writes Markdown files for the build.
    has_written_pages: bool
    # The names that plugins may give to a page or a folder at the top. None if they may be any.
    plugin_names: frozenset[str] | None
    # The URL of each version that is not in the project, with the folder of the current one.
    absent: tuple[Root, ...]

    def publishes(self, page: str, files: Files) -> bool:
        content = self._content_of(page)
        return bool(content and not content.is_excluded(relative(page, content.root.folder)))

    def why_unpublished(self, page: str, files: Files) -> str:
        content = self._content_of(page)
        if content is None or not is_markdown(page):
            return ""
        if not content.is_built:
            return "does not build that version"
        if not self.publishes(page, files):
            return "makes no page of that file"
        return why_draft(page, files)

    def url_of(self, page: str, files: Files) -> str | None:
        content = self._content_of(page)
        if content is None:
            return None
        stem = posixpath.splitext(relative(page, content.root.folder))[0]
        values = files.front_matter(page)
        slug = text_at(values, "slug")
        if content.kind == "docs":
            slug = _doc_slug(stem, values, content)
        elif content.kind == "blog" and not slug and (post := _DATED_POST.fullmatch(stem)):
            slug = post.expand(r"\2/\3/\4/\1\5")
        elif not slug:
            slug = re.sub(r"(?<![^/])index\Z", "", stem)
        url = content.root.url + slug.lstrip("/")
        if self.trailing_slash is None or url == "/":
            return url
        return url.rstrip("/") + ("/" if self.trailing_slash else ".html")

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        if kind in ("href", "src") or not (is_file_name(path) or path.startswith("@site/")):
            return None
        root, beside = self.root_of(page) or self.roots[0], posixpath.dirname(page)
        twins = self._twins(root.folder)
        here = [beside, *(joined(twin, relative(beside, root.folder)) for twin in twins)]
        if path.startswith("@site/"):
            starts, path = [self.site], path.removeprefix("@site")
        elif not is_markdown(path):
            starts = list(self.static) if path.startswith("/") else here
        else:
            above = [] if path.startswith(("./", "../")) else [root.folder, *twins, self.site]
            starts = above if path.startswith("/") else here + above
        route = first_file([joined(start, path) for start in starts or [self.site]], files)
        if route.kind == "missing" and path.startswith(("@", "~")):
            return BUNDLERS_ALIAS
        if route.page and self._is_across_plugins(page, route.page):
            is_dead = not (self.may_rewrite_links or self.unmodelled)
            route = route._replace(reason="follows a file link only within one plugin" * is_dead)
        return route if self.root_of(route.path) else route._replace(page="")

    def by_url(self, page: str, path: str, kind: str, files: Files) -> Route:
        """The route of a link taken as a URL. The base is added only if it lacks it."""
        if self.base and path.startswith(self.base):
            return super().by_url(page, path, "href", files)
        route = super().by_url(page, path, kind, files)
        if self.base is None and route.kind == "missing" and path.count("/") > 1:
            without_base = super().by_url(page, path[path.index("/", 1) :], kind, files)
            if without_base.kind != "missing":
                return unknown("a script computes baseUrl")
        return route

    def why_uncertain(self, page: str, path: str, missing: Route, files: Files) -> str:
        if is_markdown(path) and not self.has_written_pages:
            return ""
        # In a partial too, the path to a file counts from the partial.
        return super().why_uncertain(page, "/" if is_file_name(path) else path, missing, files)

    def why_may_be_built(self, missing: Route, files: Files) -> str:
        folder, name = posixpath.split(posixpath.splitext(missing.path)[0])
        is_unnamed = self.plugin_names is not None and name not in self.plugin_names
        if is_unnamed and folder in self.contents and self._has_pages(folder, files):
            return ""
        return super().why_may_be_built(missing, files)

    def _has_pages(self, folder: str, files: Files) -> bool:
        return sum(map(is_markdown, files.names_in(folder))) >= _PAGES_OF_A_WRITTEN_FOLDER

    def at(self, url: str, files: Files) -> Route:
        route = super().at(url, files)
        if route.kind != "missing" or is_file_name(url):
            return route
        for folder, start in self.absent:
            in_current = Route("missing", joined(folder, url.removeprefix(start)) + ".md")
            if f"{url}/".startswith(start) and not self.is_slip(in_current, files):
                return unknown("the pages of that version are not in the project")
        return MADE_BY_THE_SITE if url.rstrip("/") in files.derived(_other_urls, self) else route

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        forms = super().spellings(page, target, kind, files)
        own, other = self._content_of(page), self._content_of(target)
        if own and other and other.root.folder in self._twins(own.root.folder):
            # A page that is not translated is named as its translation would be.
            translation = joined(own.root.folder, relative(target, other.root.folder))
            as_translated = super().spellings(page, translation, kind, files)
            forms |= {name: path for name, path in as_translated.items() if name.startswith("file")}
        from_site = relative(target, self.site)
        forms |= {"site alias": f"@site/{from_site}", "site rooted": f"/{from_site}"}
        if other and kind in ("link", "definition") and self._is_across_plugins(page, target):
            return {name: path for name, path in forms.items() if name.startswith("url")}
        return forms

    def id_of(self, page: str, files: Files) -> str:
        """The name by which a sidebar lists the page, or "" for a file that is none."""
        if not (is_markdown(page) and (content := self._content_of(page))):
            return ""
        stem = posixpath.splitext(relative(page, content.root.folder))[0]
        values = files.front_matter(page)
        *folders, name = _without_numbers(stem, values, content)
        return "/".join([*folders, text_at(values, "id") or name])

    def _content_of(self, path: str) -> Content | None:
        root = self.root_of(path)
        return self.contents[root.folder] if root else None

    def _twins(self, folder: str) -> list[str]:
        """The folders with the same pages in other languages, which stand in for each other."""
        translation = self.contents[folder].translation
        same = (each for each, own in self.contents.items() if own.translation == translation)
        return [each for each in same if each != folder]

    def _is_across_plugins(self, page: str, target: str) -> bool:
        own, other = self._content_of(page), self._content_of(target)
        return bool(own and is_markdown(target) and (not other or other.plugin != own.plugin))


def _doc_slug(stem: str, values: object, content: Content) -> str:
    *folders, name = stem.split("/")
    is_index = name.lower() in ("index", "readme", *[each.lower() for each in folders[-1:]])
    *folders, name = _without_numbers(stem, values, content)
    slug = text_at(values, "slug") or ("./" if is_index else text_at(values, "id") or name)
    url = joined("/" if slug.startswith("/") else with_slashes(*folders), slug)
    return with_slashes(url) if slug.endswith("/") else url


def _without_numbers(stem: str, values: object, content: Content) -> list[str]:
    strips = content.strips_numbers and flag_at(values, "parse_number_prefixes", default=True)
    return [_NUMBER_PREFIX.sub("", each) if strips else each for each in stem.split("/")]


def _other_urls(files: Files, routes: DocusaurusRoutes) -> set[str]:
    """The URLs of the pages written in React, and of the index pages that categories ask for."""
    urls = set()
    for root in routes.roots:
        for path in files.under(root.folder):
            stem, extension = posixpath.splitext(routes.plain_url(path))
            if extension in (".js", ".jsx", ".ts", ".tsx"):
                urls.add(stem.removesuffix("/index"))
            elif stem.endswith("/_category_"):
                slug = text_at(files.front_matter(path), "link", "slug")
                urls.add(with_slashes(root.url, slug).rstrip("/"))
    return urls
