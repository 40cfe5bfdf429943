"""Puts a site's link rule together from Astro's configuration and its plugins."""

import re
from collections.abc import Iterator

from marktidy.flavors.configuration import Configuration, at, table_at, text_at
from marktidy.flavors.publishers.starlight.routes import StarlightRoutes, url_pattern
from marktidy.flavors.routing.host_redirects import redirected
from marktidy.flavors.routing.site_routes import Root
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
_REST_ROUTE = regex(r"\[\.\.\.\w+\]\.astro")
_LISTS_DOCS = regex(r"""getCollection\(\s*["']docs["']""")
_SPREAD_REDIRECTS = regex(r"\bredirects: *\{[^{}]*(?<!\[)\.\.\.")
# The old URL that a function makes redirects of, as in `...inEachLanguage("/old", "/new")`.
_REDIRECTED_BY_CALL = regex(r"""\.\.\.\w+\(\s*+["'](/[^"']*+)""")
_LANGUAGE = regex(r"[a-z]{2}(?:-[a-zA-Z]{2,4})?")


def routes_of(configuration: Configuration, source: str, literals: Literals) -> StarlightRoutes:
    options, theme = literals.outermost, literals.arguments.get("starlight")
    sources = text_at(options, "srcDir", default="src")
    public = text_at(options, "publicDir", default="public")
    languages = set(table_at(theme, "locales"))
    if at(theme, "locales") is not None and not languages:
        # A script computes them, so the folders must tell.
        names = configuration.names_in(f"{sources}/content/docs")
        languages = set(filter(_LANGUAGE.fullmatch, names))
    default = text_at(theme, "defaultLocale")
    collections = "".join(_collections(configuration, sources))
    folders, roaming = _plugins_that_make_pages(source, literals, collections)
    moved, has_unread_redirects = _redirects(source, literals)
    ending = "" if options.get("trailingSlash") == "never" else "/"
    has_theme = "starlight" in literals.arguments
    url = "/" if has_theme else _url_of_own_route(configuration, f"{sources}/pages")
    return StarlightRoutes(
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
        return [url_pattern(url) for url in own if url.startswith("/")], False
    # What is spread into them is mostly a table in a file of its own, or a function's result.
    listed = {url for table in literals.objects for url in table if url.startswith("/")}
    called = _REDIRECTED_BY_CALL.findall(source)
    patterns = [*map(url_pattern, listed), *(_ANY_LANGUAGE + url_pattern(url) for url in called)]
    return patterns, not called and listed <= table_at(own).keys()


def _collections(configuration: Configuration, sources: str) -> Iterator[str]:
    """The texts of the files that say how pages are loaded."""
    for folder, start in ((sources, "content.config."), (f"{sources}/content", "config.")):
        names = configuration.names_in(folder)
        yield from (
            configuration.text(f"{folder}/{name}") for name in names if name.startswith(start)
        )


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
    yield from map(url_pattern, literals.texts("pattern") if "injectRoute" in source else ())
    if "starlight-blog" in source:
        prefix = next(literals.texts("prefix"), "blog")
        yield f"{_ANY_LANGUAGE}/{re.escape(prefix.strip('/'))}{_BLOG_LISTINGS}"
    for folder in filter(None, (each.strip("/") for each in folders)):
        yield rf"{_ANY_LANGUAGE}/{re.escape(folder)}(?:/.*)?"
