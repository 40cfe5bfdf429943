"""Jekyll's link rule.

Besides the usual kinds of link, there are those in Liquid:

| Kind | Written as |
| --- | --- |
| ref, post | `{% link path %}`, `{% post_url name %}` |
| url | `{{ "/path" | relative_url }}`, `{{ site.baseurl }}/path` and their like |
| template, sibling | `{% include path %}`, `{% include_relative path %}` |
"""

import posixpath
import re
from dataclasses import dataclass

from marktidy.flavors.configuration import flag_at
from marktidy.flavors.publishers.jekyll.site_map import site_map
from marktidy.flavors.publishers.jekyll.source import (
    REPOSITORY_FILE,
    Output,
    SourceFolder,
    has_front_matter,
)
from marktidy.flavors.publishers.jekyll.tags import TAG_KINDS, named_by_tag, tag_spellings
from marktidy.flavors.routing.routes import (
    IN_A_PART,
    Files,
    RepositoryRoutes,
    Route,
    is_markdown,
    is_within,
    joined,
    relative,
    route_to,
    unknown,
)
from marktidy.flavors.routing.site_routes import MADE_BY_THE_SITE, SiteRoutes, is_file_name
from marktidy.flavors.routing.site_spellings import url_spellings
from marktidy.patterns import regex

_IN_THEME = "the theme may have that file"
_JEKYLL_SYNTAX = regex(
    r"\{%-? *(?:link|post_url|include)|\{\{ *site\.|_url *\}\}|(?m:^\{:|^#.* \{#[\w:.-]++\})"
)


@dataclass(frozen=True, eq=False, kw_only=True)
class JekyllRoutes(SiteRoutes):
    source: SourceFolder
    # Whether jekyll-relative-links may turn a file's path into its URL.
    converts_paths: bool
    # Whether it names a theme, whose files are not in the project.
    has_theme: bool
    # A pattern for the includes that a theme may have.
    theme_includes: str
    # Whether the site is only a theme over a repository that is written to be read on GitHub.
    is_only_theme: bool

    def takes(self, page: str, text: str) -> bool:
        """Whether the file is written for Jekyll, and not just to be read on GitHub."""
        path, is_excluded = relative(page, self.folder), self.source.exclusion_of(page)
        stem = posixpath.splitext(posixpath.basename(page))[0]
        is_for_repository = REPOSITORY_FILE.fullmatch(stem)
        if is_excluded and (is_for_repository or "/." in f"/{path}"):
            return False
        if text.startswith("---") or re.search(r"(?:\A|/)_(?:posts|drafts|includes)/", path):
            return True
        # A README may be its folder's index.
        is_left_out = is_excluded or (is_for_repository and stem.lower() != "readme")
        if is_left_out or not self.source.has_bare_pages:
            return False
        return not self.is_only_theme or bool(_JEKYLL_SYNTAX.search(text))

    def publishes(self, page: str, files: Files) -> bool:
        """Whether the file is a page of its own. A withheld draft is one, an include is not."""
        place = self.source.place_of(page)
        return place.collection == "drafts" or not (
            self.source.exclusion_of(page)
            or (place.collection and "collection" in self._output(page, files).withheld)
        )

    def carries_files(self, page: str, files: Files) -> bool:
        """Whether the page is published in its own folder, or is written to be read on GitHub."""
        published_in = posixpath.dirname(self.url_of(page, files) or "")
        is_in_place = published_in == posixpath.dirname(self.plain_url(page))
        return is_in_place or not has_front_matter(page, files)

    def url_of(self, page: str, files: Files) -> str | None:
        return next(iter(self._output(page, files).urls), None)

    def why_unpublished(self, page: str, files: Files) -> str:
        return self._output(page, files).withheld

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        if kind in ("template", "sibling"):
            return self._included(page, path, kind, files)
        if kind in TAG_KINDS:
            route = named_by_tag(self.source, page, path, kind, files)
            return self.judged(page, path, route, files)
        if kind == "url" or has_front_matter(page, files):
            return super().resolve(page, path, kind, files)
        # Such a page is read on GitHub too, where a link may name any file or folder.
        on_github = RepositoryRoutes().resolve(page, path, kind, files)
        if not files.once(self._is_taken, page):
            return on_github
        route = super().resolve(page, path, kind, files)
        is_withheld_page = route.reason and route.page and is_within(route.path, self.folder)
        is_live = route.kind == "file" and not route.reason
        if is_live or is_withheld_page or on_github.kind not in ("file", "folder"):
            return route
        return on_github

    def why_may_be_built(self, missing: Route, files: Files) -> str:
        is_asset = is_within(missing.path, f"{self.folder}/assets") and not missing.reason
        has_folder = files.kind(posixpath.dirname(missing.path)) != "missing"
        if self.has_theme and is_asset and not has_folder:
            return _IN_THEME
        return super().why_may_be_built(missing, files)

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        if kind == "url":
            return None
        start = self.folder if path.startswith("/") else posixpath.dirname(page)
        route = route_to(joined(start, path), files)
        if route.kind == "file" and not path.endswith("/") and self._converts(page, kind):
            return route
        found = self.by_url(page, path, kind, files)
        if found.kind == "file" or not (is_markdown(path) or is_file_name(path)):
            return found
        if route.kind == "file" and (found.kind == "missing" or is_markdown(path)):
            return Route("missing", route.path, reason=self._why_not_by_path(route.path, files))
        is_source = is_markdown(path) or (found.kind == "missing" and not path.startswith("/"))
        if is_source and route.kind in ("missing", "folder") and not found.reason:
            return route
        return found

    def by_url(self, page: str, path: str, kind: str, files: Files) -> Route:
        if kind == "url":
            return super().by_url(page, (self.base or "/") + path.lstrip("/"), kind, files)
        route = super().by_url(page, path, kind, files)
        if route.kind != "missing" or self.base != "/" or not path.startswith("/"):
            return route
        # Unasked, GitHub Pages serves a site under the name of its repository.
        first, _, rest = path[1:].partition("/")
        names = [posixpath.basename(remote.path).lower() for remote in files.remotes_of(page)]
        under_name = super().by_url(page, f"/{rest}", kind, files)
        if first.lower() in names:
            return under_name
        if not names and rest and under_name.kind == "file" and not self._has_folder(first, files):
            return unknown("the site's base is not known")
        is_ours = route.reason or self._has_folder(first, files) or is_file_name(first)
        if not is_ours and any(name.endswith(".github.io") for name in names):
            return unknown("another repository's site may be served there")
        return route

    def at(self, url: str, files: Files) -> Route:
        copied = route_to(joined(self.folder, url), files)
        is_plain_file = copied.kind == "file" and is_file_name(url)
        if is_plain_file and url in self._output(copied.path, files).urls:
            return copied._replace(page="")
        site = files.derived(site_map, self.source)
        # Hosts serve `a.html` and `a/index.html` for `a`.
        ends = ("index.html",) if url.endswith("/") else ("", ".html", "/index.html")
        for sources in filter(None, (site.sources.get(url + end) for end in ends)):
            published = [each for each in sources if not self._output(each, files).withheld]
            if not published and self.elsewhere.fullmatch(url.rstrip("/")):
                break
            route = route_to((published or sources)[0], files)
            # Only then are the anchors at that URL the page's own.
            is_shown = len(published) < 2 and "redirect_to" not in files.front_matter(route.path)
            return route if is_shown else route._replace(page="")
        if self.elsewhere.fullmatch(url.removesuffix("index.html").rstrip("/")):
            return MADE_BY_THE_SITE
        if copied.kind == "unknown" or any(re.fullmatch(each, url) for each in site.possible):
            return unknown("the URLs of some pages are not known")
        return Route("missing", copied.path) if is_file_name(url) else self._missing(url, files)

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        if kind in TAG_KINDS:
            return tag_spellings(self.source, page, target, kind)
        if kind != "url" and not files.once(self._is_taken, page):
            return RepositoryRoutes().spellings(page, target, kind, files)
        forms = super().spellings(page, target, kind, files)
        output = self._output(target, files)
        if output.urls and not is_markdown(target) and files.kind(target) != "folder":
            own = self.url_of(page, files)
            forms |= url_spellings(self, output.urls[0], own, is_page=output.is_page)
        if kind != "url":
            return forms
        base = (self.base or "/").rstrip("/")
        rooted = {
            name: forms[name].removeprefix(base) or "/" for name in forms if "url rooted" in name
        }
        return rooted | {f"{name} loose": url[1:] for name, url in rooted.items() if url != "/"}

    def _is_taken(self, page: str, files: Files) -> bool:
        """Whether the page is Jekyll's. A move asks about one before these routes know its text."""
        return has_front_matter(page, files) or self.takes(page, files.text(page))

    def _output(self, file: str, files: Files) -> Output:
        return files.once(self.source.output_of, file)

    def _converts(self, page: str, kind: str) -> bool:
        """Whether jekyll-relative-links reads this link. It skips HTML, and most collections."""
        in_collections = flag_at(self.source.values, "relative_links", "collections")
        is_read = in_collections or not self.source.place_of(page).collection
        return self.converts_paths and is_read and kind not in ("href", "src")

    def _why_not_by_path(self, file: str, files: Files) -> str:
        output = self._output(file, files)
        if output.withheld or not output.urls:
            return output.withheld or "does not turn that file's path into its URL"
        return self.published_at(output.urls[0], "page" if output.is_page else "file")

    def _included(self, page: str, path: str, kind: str, files: Files) -> Route:
        route = named_by_tag(self.source, page, path, kind, files)
        if route.kind != "missing":
            return route
        if kind == "sibling":
            return route if self.publishes(page, files) else IN_A_PART
        is_themes = re.fullmatch(self.theme_includes, path)
        return self.doubted(route, _IN_THEME, files) if is_themes else route

    def _has_folder(self, name: str, files: Files) -> bool:
        return f"/{name}" in files.derived(site_map, self.source).neighbours

    def _missing(self, url: str, files: Files) -> Route:
        """The file that would be published at the URL, if it stood beside the pages next to it."""
        stem = re.sub(r"(?:/index)?\.html\Z|/\Z", "", url)
        folder, name = posixpath.split(stem)
        site = files.derived(site_map, self.source)
        neighbour = site.neighbours.get(folder)
        guesses = [joined(self.folder, stem) + end for end in (".md", "/index.md", ".markdown")]
        if neighbour and folder != "/":
            beside = posixpath.join(posixpath.dirname(neighbour), name)
            guesses.insert(0, beside + posixpath.splitext(neighbour)[1])
        others = (site.sources.get(stem + end, ()) for end in (".html", "/index.html"))
        for guess in [*(each for sources in others for each in sources), *guesses]:
            if files.kind(guess) == "file":
                return Route("missing", guess, reason=self._why_not_by_path(guess, files))
        return Route("missing", guesses[0])
