"""Puts a site's link rule together from its options and its modules."""

import posixpath
import re
from collections.abc import Iterator

from marktidy.flavors.configuration import (
    Configuration,
    at,
    flag_at,
    merged,
    table_at,
    text_at,
    texts_at,
)
from marktidy.flavors.publishers.hugo.content import Content
from marktidy.flavors.publishers.hugo.hooks import Hooks
from marktidy.flavors.publishers.hugo.modules import Modules, Mount
from marktidy.flavors.publishers.hugo.options import Options, takes_from_themes
from marktidy.flavors.publishers.hugo.permalinks import Permalinks
from marktidy.flavors.publishers.hugo.routes import HugoRoutes
from marktidy.flavors.publishers.hugo.templates import ACTION, Templates
from marktidy.flavors.publishers.hugo.themes import known_theme
from marktidy.flavors.publishers.hugo.unseen import Unseen
from marktidy.flavors.routing.host_redirects import redirected
from marktidy.flavors.routing.routes import relative
from marktidy.flavors.routing.site_routes import Root
from marktidy.flavors.routing.urls import base_of, elsewhere, with_slashes

# The folders that Hugo's own output formats, and Docsy's, put before a page's URL.
_FORMAT_PATHS = {"amp": "amp", "print": "_print"}


def routes_of(configuration: Configuration, modules: Modules) -> HugoRoutes:
    options = modules.options
    default = text_at(options, "defaultcontentlanguage", default="en").lower()
    names = (default, *(name for name in table_at(options, "languages") if name != "_merge"))
    languages = {name: merged(options, table_at(options, "languages", name)) for name in names}
    content = Content(configuration.folder, modules.of("content"), languages)
    permalinks = Permalinks(content, _prefixes(options, list(languages)))
    absent = [*modules.absent_themes, *modules.absent_others]
    themes = tuple(filter(None, map(known_theme, absent)))
    strangers = [name for name in absent if not known_theme(name)]
    layouts = modules.of("layouts")
    lacks_layouts = bool(strangers) or not all(mount.source for mount in layouts)
    static_mounts = modules.of("static")
    static = tuple(mount.source for mount in static_mounts if mount.source and not mount.below)
    urls = [text_at(each, "baseurl") for each in languages.values()]
    bases = set(map(base_of, urls))
    return HugoRoutes(
        roots=tuple(dict.fromkeys(_roots(content, permalinks))),
        static=static,
        base=base_of(urls[0]) if len(bases) == 1 else None,
        elsewhere=elsewhere(
            *(re.escape(f"/{name}") for name in languages),
            *permalinks.taxonomy_urls(),
            *_other_outputs(options),
            *(f"/(?:{theme.static})" for theme in themes),
            *_redirected(configuration, static, layouts),
            "",
        ),
        renames=True,
        extended_by=f"{strangers[0]} is not in the project" if strangers else "",
        unmodelled=_why_other_urls(options, has_strangers=bool(strangers)),
        content=content,
        permalinks=permalinks,
        hooks=Hooks(Templates(layouts, themes, lacks_layouts), options),
        unseen=Unseen(
            content,
            static_mounts,
            lacks_modules=bool(modules.absent_others),
            lacks_configuration=_has_unmounted_languages(configuration, content),
        ),
        static_mounts=static_mounts,
        assets=modules.of("assets"),
        may_have_other_base="//" not in urls[0],
        forgives_slash="netlify.toml" in configuration.names_in("."),
    )


def _has_unmounted_languages(configuration: Configuration, content: Content) -> bool:
    """Whether the content is a folder for each language, and no option says so."""
    if len(content.languages) < 2 or len(content.mounts) > 1 or not content.mounts[0].source:
        return False
    names = configuration.names_in(relative(content.mounts[0].source, configuration.folder))
    return content.languages.keys() <= set(map(str.lower, names))


def _prefixes(options: Options, languages: list[str]) -> dict[str, str]:
    # Each language on a host of its own is at that host's root.
    if any(at(each, "baseurl") for each in table_at(options, "languages").values()):
        return dict.fromkeys(languages, "/")
    is_below = flag_at(options, "defaultcontentlanguageinsubdir")
    prefixes = {name: with_slashes(name) for name in languages}
    return prefixes if is_below else prefixes | {languages[0]: "/"}


def _roots(content: Content, permalinks: Permalinks) -> Iterator[Root]:
    """The folders of pages: each under its own language, then under those that names may give."""
    default = next(iter(content.languages))
    folders = [
        mount
        for mount in content.mounts
        if mount.source and not posixpath.splitext(mount.below)[1][1:].isalpha()
    ]
    folders.sort(key=lambda mount: (bool(mount.below), default not in content.languages_of[mount]))
    for mount in folders:
        for language in content.languages_of[mount]:
            prefix = permalinks.prefixes.get(language, language)
            yield Root(mount.source, with_slashes(prefix, mount.below))
    for mount in (mount for mount in folders if not mount.languages):
        for prefix in permalinks.prefixes.values():
            yield Root(mount.source, with_slashes(prefix, mount.below))


def _redirected(
    configuration: Configuration, static: tuple[str, ...], layouts: tuple[Mount, ...]
) -> Iterator[str]:
    """Patterns for the URLs in a host's redirects, which a template of the site may write."""
    own = [relative(mount.source, configuration.folder) for mount in layouts[:1] if mount.source]
    texts = [
        configuration.text(f"{folder}/{name}")
        for folder in (*own, *(f"{each}/_default" for each in own))
        for name in configuration.names_in(folder)
        if "redir" in name
    ]
    folders = (relative(each, configuration.folder) for each in static)
    return redirected(configuration, *folders, written=re.sub(ACTION, "*", "\n".join(texts)))


def _other_outputs(options: Options) -> Iterator[str]:
    """Patterns for the URLs of a list's further pages, and of pages in other formats than HTML."""
    pager = text_at(options, "pagination", "path") or text_at(options, "paginatepath") or "page"
    yield rf".*/{re.escape(pager)}/\d+(?:\.html)?"
    yield r".*/index\.(?!md\Z)\w+"
    outputs = table_at(options, "outputs")
    used = {name.lower() for kind in outputs for name in texts_at(outputs, kind)}
    for name in used.union(table_at(options, "outputformats")) - {"html", "rss", "json"}:
        own = table_at(options, "outputformats", name)
        stem = text_at(own, "basename", default="index")
        if stem != "index" or re.search("markdown|md", name + text_at(own, "mediatype")):
            yield rf".*/{re.escape(stem)}\.\w+"
        if path := text_at(own, "path", default=_FORMAT_PATHS.get(name, "")).strip("/"):
            yield rf"(?:/[\w-]+)?/{re.escape(path)}(?:/.*)?"


def _why_other_urls(options: Options, *, has_strangers: bool) -> str:
    html = table_at(options, "outputformats", "html")
    default = text_at(options, "defaultoutputformat", default="html")
    if html.keys() & {"path", "basename", "ugly", "nougly"} or default.lower() != "html":
        return "the site changes the output format of its pages"
    for dimension in ("version", "role"):
        is_below = flag_at(options, f"defaultcontent{dimension}insubdir")
        if is_below or len(table_at(options, f"{dimension}s")) > 1:
            return f"the site has a copy of its pages for each {dimension}"
    if has_strangers and takes_from_themes(options, "permalinks"):
        return "the site takes permalinks from a theme that is not in the project"
    return ""
