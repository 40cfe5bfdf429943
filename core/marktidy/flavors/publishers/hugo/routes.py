"""Hugo's link rule: a link is a URL, unless `ref` or a render hook looks for what it names."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from marktidy.flavors.publishers.hugo.content import CONTENT_FILE, Content, rendering_of
from marktidy.flavors.publishers.hugo.hooks import Hook, Hooks
from marktidy.flavors.publishers.hugo.modules import Mount
from marktidy.flavors.publishers.hugo.permalinks import Permalinks
from marktidy.flavors.publishers.hugo.references import page_named, page_names
from marktidy.flavors.publishers.hugo.unseen import Unseen
from marktidy.flavors.routing.routes import (
    Files,
    Route,
    first_file,
    is_markdown,
    joined,
    relative,
    route_to,
    unknown,
)
from marktidy.flavors.routing.site_routes import (
    BEYOND_BASE,
    MADE_BY_THE_SITE,
    SiteRoutes,
    is_file_name,
)
from marktidy.flavors.routing.site_spellings import url_spellings

# A link may hold thousands of slashes, and no bundle is that deep.
_DEEPEST_RESOURCE = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class HugoRoutes(SiteRoutes):
    endings = (".md", "/_index.md", "/index.md")
    usual_forms = ("url rooted",)

    content: Content
    permalinks: Permalinks
    hooks: Hooks
    unseen: Unseen
    static_mounts: tuple[Mount, ...]
    assets: tuple[Mount, ...]
    # Whether its host answers `a/` with `a.html`, as Netlify does.
    forgives_slash: bool

    def publishes(self, page: str, files: Files) -> bool:
        values = files.once(self.content.values_of, page)
        # A draft is a page in the making, and its links will count from its own URL.
        is_part = not values.get("draft") and files.once(self.why_unpublished, page)
        return not (is_part or re.search(r"/_(?!index\.)", self.plain_url(page)))

    def carries_files(self, page: str, files: Files) -> bool:
        place = self.content.place_of(page)
        other = self.content.place_of(f"{posixpath.dirname(page)}/file")
        # A file whose name has no language belongs to the page in its folder's language.
        is_bundle = place.is_bundle and place.language == other.language
        return is_bundle and (self.url_of(page, files) or "/").endswith("/")

    def why_unpublished(self, page: str, files: Files) -> str:
        if is_markdown(page) and self.content.mounts_of(page):
            return files.once(self.content.why_unpublished, page)
        leaf = files.once(self.content.leaf_around, posixpath.dirname(page))
        is_in_draft = leaf and self.content.why_no_page(leaf, files) and _is_alone(leaf, files)
        return "leaves out the files of a page that it leaves out" if is_in_draft else ""

    def url_of(self, page: str, files: Files) -> str | None:
        """The URL of a page, or of any other file that is published."""
        if not self.content.mounts_of(page):
            mounts = (each for each in self.static_mounts if each.holds(page))
            return next((f"/{mount.path_of(page)}" for mount in mounts), None)
        if CONTENT_FILE.search(page):
            return files.once(self.permalinks.url_of, page, self.content.place_of(page))
        leaf = files.once(self.content.leaf_around, posixpath.dirname(page))
        owner = leaf or self.content.section_around(page, files)
        if not owner:
            return self.plain_url(page)
        url = files.once(self.url_of, owner)
        return url and joined(url.removesuffix(".html"), page[len(posixpath.dirname(owner)) :])

    def other_urls_of(self, page: str, files: Files) -> Iterable[str]:
        urls = [self.permalinks.url_of(page, self.content.place_of(page), files, is_old=True)]
        for place in self.content.places_of(page, files):
            urls.append(files.once(self.permalinks.url_of, page, place))
            urls += self.permalinks.aliases_of(page, place, files)
        return list(filter(None, urls))

    def resolve(self, page: str, path: str, kind: str, files: Files) -> Route:
        if kind == "ref":
            route = page_named(self.content, page, path, files, by_name=True)
            return self.judged(page, path, route, files)
        if re.fullmatch(self._hook(kind, files).signals, path):
            return unknown("the site's render hook gives that address a meaning")
        route = super().resolve(page, path, kind, files)
        values = files.once(self.content.values_of, route.page) if route.page else {}
        if route.kind == "file" and rendering_of(values) == "link":
            return unknown("the page has an address, but Hugo does not render it", route.path)
        return route

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        hook, is_rooted = self._hook(kind, files), path.startswith("/")
        if hook.kind == "none":
            return None
        if is_markdown(path) or not is_file_name(path):
            # Only with several languages can a path from the top be one page and a URL another.
            is_doubtful = len(self.content.languages) > 1 if is_rooted else hook.kind == "embedded"
            if not is_doubtful and self.by_url(page, path, kind, files).kind == "file":
                return None
            route = page_named(self.content, page, path, files, by_name=hook.kind == "own")
            if hook.is_selective and route.page:
                as_url = self.by_url(page, path, kind, files)
                if as_url.page not in ("", route.page):
                    # The reader may reach either language's page, and so either's anchors.
                    return route._replace(page="")
            is_url = route.kind != "file" and not is_markdown(path)
            return None if is_url and (route.kind == "folder" or not is_rooted) else route
        places = [mount.file_at(path.lstrip("/")) for mount in self.assets]
        if hook.kind == "own" or (self.content.place_of(page).is_bundle and ".." not in path):
            places.insert(0, joined(posixpath.dirname(page), path))
        if hook.kind == "own":
            places += [joined(folder, path) for folder in self.static]
        route = first_file([posixpath.normpath(each) for each in places if each], files)
        return route if route.kind == "file" else None

    def by_url(self, page: str, path: str, kind: str, files: Files) -> Route:
        if path.startswith("/") and not f"{path}/".startswith(self.base or "/"):
            return self._without_base(page, path, kind, files)
        route = super().by_url(page, path, kind, files)
        if route.page and len(set(self.permalinks.prefixes.values())) < len(self.content.languages):
            # Each language has a host of its own, and the link stays on its page's.
            place = self.content.place_of(route.page)
            translated = page_named(self.content, page, f"/{place.path}", files, by_name=False)
            return translated if translated.page else route
        return route

    def at(self, url: str, files: Files) -> Route:
        if route := is_file_name(url) and not is_markdown(url) and self._file_at(url, files):
            return route
        route = super().at(url, files)
        if route.kind != "missing" or is_markdown(url):
            return route
        if found := self._file_at(url, files):
            return found
        if self.unseen.is_redirected(url, self.url_of, files):
            return MADE_BY_THE_SITE
        if self.forgives_slash and url.endswith("/") and (page := self._page_at(url[:-1], files)):
            return route_to(page, files)
        if is_file_name(url):
            # The file is most likely meant to be beside the page whose URL it starts with.
            folders = (posixpath.dirname(path) for path in self._resource_paths(url, files))
            folder = next((each for each in folders if files.kind(each) == "folder"), None)
            return Route("missing", f"{folder}/{posixpath.basename(url)}") if folder else route
        others = files.derived(_other_pages_by_url, self)
        if other := others.get(url.removesuffix("index.html").rstrip("/")):
            return route_to(other, files)
        # Where a mount or an adapter may make the page, the URL says best which file it would be.
        plain = next(self._guesses(url.rstrip("/")), route.path)
        is_unseen = self.unseen.is_mounted(plain, files) or self.unseen.is_adapted(plain, files)
        return Route("missing", plain) if is_unseen else route

    def why_uncertain(self, page: str, path: str, missing: Route, files: Files) -> str:
        if missing.reason and not missing.path:
            return ""
        if self.unseen.lacks_configuration:
            return "the configuration does not say which folder holds which language"
        if self.unseen.is_mounted(missing.path, files):
            return "the folder that is mounted there is not in the project"
        return super().why_uncertain(page, path, missing, files)

    def why_may_be_built(self, missing: Route, files: Files) -> str:
        if self.unseen.is_adapted(missing.path, files):
            return "a content adapter makes such pages"
        # A theme adds to the top of a site, but not to the site's own sections.
        if not self.unseen.lacks_modules and self._is_in_a_section(missing, files):
            return ""
        return super().why_may_be_built(missing, files)

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        forms = super().spellings(page, target, kind, files)
        if is_markdown(target) and self.content.mounts_of(target):
            by_path = page_names(self.content, page, target)
            urls = {name: each for name, each in forms.items() if name.startswith("url")}
            return by_path if kind == "ref" else urls | by_path
        if not is_markdown(target) and (url := self.url_of(target, files)):
            forms |= url_spellings(self, url, self.url_of(page, files), is_page=False)
            if self._hook(kind, files).kind == "none" and not self.content.place_of(page).is_bundle:
                # The file's own path is then no way to name it, and at best a URL by chance.
                forms = {name: forms[name] for name in forms if name.startswith("url")} | forms
        assets = [mount for mount in self.assets if mount.holds(target)]
        if assets:
            forms["asset"] = assets[0].path_of(target)
            forms["asset rooted"] = "/" + forms["asset"]
        return forms

    def _hook(self, kind: str, files: Files) -> Hook:
        return files.once(self.hooks.for_kind, kind)

    def _without_base(self, page: str, path: str, kind: str, files: Files) -> Route:
        """Where an address leads that starts with a slash, but not with the site's base."""
        route = super().by_url(page, (self.base or "/") + path[1:], kind, files)
        if self._hook(kind, files).adds_base:
            return route
        # The site may be built for another base, but has that page under none.
        if route.kind == "missing" and self._is_in_a_section(route, files):
            return route
        return BEYOND_BASE._replace(path=route.path)

    def _is_in_a_section(self, missing: Route, files: Files) -> bool:
        root = self.root_of(missing.path)
        if root is None:
            return False
        section, slash, _ = relative(missing.path, root.folder).partition("/")
        return bool(slash) and files.kind(f"{root.folder}/{section}") == "folder"

    def _file_at(self, url: str, files: Files) -> Route | None:
        """A file that is copied as it is: from a bundle, a mounted folder or the assets."""
        if url.endswith("/"):
            return None
        # A template may publish an asset under its own name.
        mounts = (*self.static_mounts, *self.assets)
        for path in filter(None, (mount.file_at(url[1:]) for mount in mounts)):
            if files.kind(path) == "file":
                return Route("file", path)
        for path in self._resource_paths(url, files):
            if files.kind(path) == "file" and not is_markdown(path):
                leaf = files.once(self.content.leaf_around, posixpath.dirname(path))
                actual = self.url_of(path, files) if leaf and _is_alone(leaf, files) else None
                is_moved = actual and not (CONTENT_FILE.search(path) or url.endswith(actual))
                if actual and is_moved and self.publishes(leaf or path, files):
                    return Route("missing", path, reason=self.published_at(actual, "file"))
                return Route("file", path)
        return None

    def _resource_paths(self, url: str, files: Files) -> Iterator[str]:
        """Where the file at a URL may be in the content."""
        plain = [
            joined(root.folder, url[len(root.url) :])
            for root in self.roots
            if url.startswith(root.url)
        ]
        # Most files are where their URL says, and are spared the table of all pages.
        yield from (path for path in plain if self.url_of(path, files) == url)
        folder = url
        for _ in range(min(url.count("/") - 1, _DEEPEST_RESOURCE)):
            folder = posixpath.dirname(folder)
            owner = files.once(self._page_at, folder)
            if owner and self.content.place_of(owner).is_bundle:
                place = self.content.place_of(owner)
                # A translation has the files of the other languages' bundles too.
                mounted = (mount.file_at(place.path) for mount in self.content.mounts)
                for bundle in filter(None, (posixpath.dirname(owner), *mounted)):
                    yield joined(bundle, url[len(folder) :])
                break
        yield from plain

    def _page_at(self, url: str, files: Files) -> str:
        route = super().at(url, files)
        return route.page if route.kind == "file" else ""


def _is_alone(leaf: str, files: Files) -> bool:
    """Whether a bundle has no page in another language, which would have its own URL and state."""
    names = files.names_in(posixpath.dirname(leaf))
    return sum(name.startswith("index.") and is_markdown(name) for name in names) == 1


def _other_pages_by_url(files: Files, routes: HugoRoutes) -> dict[str, str]:
    """The pages that are no Markdown files below a root: HTML, mounted files and bare sections."""
    pages, found = files.derived(routes.content.pages), {}
    sections = {
        (place.language, place.stem.partition("/")[0]): page.rsplit("/", place.stem.count("/"))[0]
        for place, page in pages
        if "/" in place.stem
    }
    for (language, name), folder in sections.items():
        if url := routes.permalinks.section_url(language, name):
            found[url.rstrip("/")] = folder
    for place, page in pages:
        if not is_markdown(page) or routes.content.mounts_of(page)[0].source == page:
            urls = [routes.permalinks.url_of(page, place, files)]
            urls += routes.permalinks.aliases_of(page, place, files)
            found |= {url.rstrip("/"): page for url in urls if url}
    return found
