"""Starlight, the documentation theme of Astro."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from marktidy.flavors.configuration import Configuration, at, table_at, text_at
from marktidy.flavors.display import TITLE_ATTRIBUTE
from marktidy.flavors.flavor import Anchors, Flavor, Spelling, Syntax
from marktidy.flavors.mentions.starlight import MENTIONS, mentions_of
from marktidy.flavors.patterns import COLON_FENCE, SCRIPT_SCHEMES, with_dashes
from marktidy.flavors.publishers import github, mdx
from marktidy.flavors.routing.host_redirects import redirected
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
    Root,
    SiteRoutes,
    is_file_name,
    why_draft,
)
from marktidy.flavors.routing.urls import base_in, elsewhere, with_slashes
from marktidy.flavors.scripts.literals import Literals
from marktidy.patterns import regex

# The plugins that make pages, with the folder that each fills unless it is told another.
_FOLDERS_OF_PLUGINS = {
    "starlight-typedoc": "api",
    "starlight-obsidian": "notes",
    "starlight-tags": "tags",
    "starlight-openapi": "api",
    "starlight-changelogs": "changelog",
    "starlight-versions": "",
    "injectRoute": "",
}
_ANY_LANGUAGE = r"(?:/[\w-]+)?"
_BLOG_LISTINGS = r"(?:/\d+|/(?:tags|authors)/.*)?"
# A plugin that may turn a link to a Markdown file into one to its page: by its name, or by what
# the site's own does with a link's address.
_LINK_PLUGINS = regex(
    r"(?i:(?:remark|rehype|satteri|astro)[\w-]*link(?<!autolink)(?<!external-link))"
    r"|\bnode\.url\b|\bproperties\??\.href\b"
)
# `[name]` for one name of a URL, and `[...name]` for any number of them.
_PARAMETER = regex(r"(/?\[\.\.\.[^\]]*\]|\[[^\]]*\])")
_REST_ROUTE = regex(r"\[\.\.\.\w+\]\.astro")
_LISTS_DOCS = regex(r"""getCollection\(\s*["']docs["']""")
_BADGE = regex(r" *:badge\[[^\]]*\](?:\{[^{}]*\})?")
_READS_IDS = regex(r"(?i)(?:heading|custom|header)-?id(?!s\b|Compat)|headingAttributes: *true")
_SPREAD_REDIRECTS = regex(r"\bredirects: *\{[^{}]*(?<!\[)\.\.\.")
# The old URL that a function makes redirects of, as in `...inEachLanguage("/old", "/new")`.
_REDIRECTED_BY_CALL = regex(r"""\.\.\.\w+\(\s*+["'](/[^"']*+)""")
_LANGUAGE = regex(r"[a-z]{2}(?:-[a-zA-Z]{2,4})?")


@dataclass(frozen=True, eq=False, kw_only=True)
class _Routes(SiteRoutes):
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


def _other_urls(files: Files, routes: _Routes) -> dict[str, str]:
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
            found[_url_pattern(url)] = kind if "[" in url else "fixed"
    return found


def _url_pattern(url: str) -> str:
    """A pattern for a route with parameters."""
    return "".join(
        re.escape(piece) if index % 2 == 0 else ".*" if "[..." in piece else "[^/]+"
        for index, piece in enumerate(_PARAMETER.split(url.rstrip("/")))
    )


FLAVOR = Flavor(
    "starlight",
    "Starlight",
    mdx.FLAVOR.anchors._replace(
        explicit_ids=False,
        generated="_top|starlight__.*|footnote-label|tab(?:-panel)?-[0-9-]+",
        typography=with_dashes,
    ),
    Syntax(
        container_fence=COLON_FENCE,
        trusts_html=True,
        emoji=False,
        schemes=SCRIPT_SCHEMES,
        code_title=TITLE_ATTRIBUTE,
    ),
    Spelling(admonition=":::", admonition_names=("note", "tip", "note", "caution", "danger")),
    mdx.FLAVOR.routes,
    MENTIONS,
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    source = configuration.script(configuration.mark)
    if "starlight" not in source.lower():
        return {}
    literals = Literals(source)
    routes = _routes(configuration, source, literals)
    flavor = FLAVOR._replace(
        anchors=_anchors(configuration, source, literals),
        spelling=FLAVOR.spelling._replace(mdx_math="remark-math" in source),
        routes=routes,
        mentions=mentions_of(configuration, routes, routes.default_language, routes.languages),
    )
    # The Markdown in the other folders of `src` is shown somewhere on the same site.
    return {routes.folder: flavor, posixpath.dirname(routes.pages): flavor}


def _routes(configuration: Configuration, source: str, literals: Literals) -> _Routes:
    options, theme = literals.outermost, literals.arguments.get("starlight")
    sources = text_at(options, "srcDir", default="src")
    public = text_at(options, "publicDir", default="public")
    languages = set(table_at(theme, "locales"))
    if at(theme, "locales") is not None and not languages:
        # A script computes them, so the folders must tell.
        names = configuration.names_in(f"{sources}/content/docs")
        languages = set(filter(_LANGUAGE.fullmatch, names))
    default = text_at(theme, "defaultLocale")
    collections = "".join(map(configuration.text, _collections(configuration, sources)))
    folders, roaming = _plugins_that_make_pages(source, literals, collections)
    moved, has_unread_redirects = _redirects(source, literals)
    ending = "" if options.get("trailingSlash") == "never" else "/"
    has_theme = "starlight" in literals.arguments
    url = "/" if has_theme else _url_of_own_route(configuration, f"{sources}/pages")
    return _Routes(
        roots=(Root(configuration.path(f"{sources}/content/docs"), url),),
        static=(configuration.path(public),),
        base=base_in(options, "base"),
        elsewhere=elsewhere(
            *redirected(configuration, public), *moved, *_made_urls(source, literals, folders)
        ),
        renames=True,
        extended_by=f"{roaming} makes pages" if roaming else "",
        unmodelled="generateId gives the pages their URLs" if "generateId" in collections else "",
        pages=configuration.path(f"{sources}/pages"),
        ending=".html" if at(options, "build", "format") in ("file", "preserve") else ending,
        has_unread_redirects=has_unread_redirects,
        follows_files=bool(_LINK_PLUGINS.search(source)),
        languages=frozenset(languages),
        default_language="" if default == "root" else default,
    )


def _url_of_own_route(configuration: Configuration, pages: str) -> str:
    """Where a route such as `docs/[...slug].astro` publishes the pages in Starlight's place."""
    for folder in configuration.names_in(pages):
        for name in filter(_REST_ROUTE.fullmatch, configuration.names_in(f"{pages}/{folder}")):
            source = configuration.text(f"{pages}/{folder}/{name}")
            if "[" not in folder and _LISTS_DOCS.search(source):
                return with_slashes(folder)
    return "/"


def _redirects(source: str, literals: Literals) -> tuple[list[str], bool]:
    """Patterns for the URLs that Astro redirects, and whether a script computes others unseen."""
    own = literals.outermost.get("redirects", {})
    if isinstance(own, dict) and not _SPREAD_REDIRECTS.search(source):
        return [_url_pattern(url) for url in own if url.startswith("/")], False
    # What is spread into them is mostly a table in a file of its own, or a function's result.
    listed = {url for table in literals.objects for url in table if url.startswith("/")}
    called = _REDIRECTED_BY_CALL.findall(source)
    patterns = [*map(_url_pattern, listed), *(_ANY_LANGUAGE + _url_pattern(url) for url in called)]
    return patterns, not called and listed <= table_at(own).keys()


def _collections(configuration: Configuration, sources: str) -> Iterator[str]:
    """The files that say how pages are loaded."""
    for folder, start in ((sources, "content.config."), (f"{sources}/content", "config.")):
        names = configuration.names_in(folder)
        yield from (f"{folder}/{name}" for name in names if name.startswith(start))


def _plugins_that_make_pages(
    source: str, literals: Literals, collections: str
) -> tuple[list[str], str]:
    """The folders that such plugins fill, and the name of one whose folder is not known."""
    plugins = [name for name in _FOLDERS_OF_PLUGINS if name in source]
    if not plugins:
        return [], ""
    # Astro's own `base`, beside its `integrations`, is no plugin's.
    objects = (*literals.objects, *Literals(collections).objects)
    options = [each for each in objects if "integrations" not in each]
    named = [
        each[key] for each in options for key in ("base", "output", "route") if text_at(each, key)
    ]
    roaming = next((name for name in plugins if not (named and _FOLDERS_OF_PLUGINS[name])), "")
    return [*named, *(_FOLDERS_OF_PLUGINS[name] for name in plugins)], roaming


def _made_urls(source: str, literals: Literals, folders: list[str]) -> Iterator[str]:
    """Patterns for the URLs of the pages that plugins make."""
    yield from map(_url_pattern, literals.texts("pattern") if "injectRoute" in source else ())
    if "starlight-blog" in source:
        prefix = next(literals.texts("prefix"), "blog")
        yield f"{_ANY_LANGUAGE}/{re.escape(prefix.strip('/'))}{_BLOG_LISTINGS}"
    for folder in filter(None, (each.strip("/") for each in folders)):
        yield rf"{_ANY_LANGUAGE}/{re.escape(folder)}(?:/.*)?"


def _anchors(configuration: Configuration, source: str, literals: Literals) -> Anchors:
    keys = ("smartypants", "smartPunctuation")
    smart = next((each[key] for each in literals.objects for key in keys if key in each), True)
    has_dashes = smart is not False and at(smart, "dashes") is not False
    has_badges = "starlight-heading-badges" in source

    def typography(text: str) -> str:
        text = _BADGE.sub("", text) if has_badges else text
        return with_dashes(text) if has_dashes else text

    # Before version 6, Astro took the last hyphen off a slug.
    is_old = re.match(r"\D?[1-5]\.", configuration.version_of("astro"))
    is_trimmed = is_old and not re.search("headingIdCompat|rehype-slug", source)
    return FLAVOR.anchors._replace(
        slug=(lambda text: github.slug(text).removesuffix("-")) if is_trimmed else github.slug,
        components=configuration.folder,
        explicit_ids=bool(_READS_IDS.search(source)),
        drops_emoji=bool(re.search(r"remark-g?emoji", source)),
        typography=typography,
        unmodelled=mdx.why_unmodelled(source),
    )
