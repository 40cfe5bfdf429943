"""Puts a site's link rule together from its options, its plugins and its scripts."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fnmatch import translate

from marktidy.flavors.configuration import Configuration, at, flag_at, table_at, text_at, texts_at
from marktidy.flavors.exclusions import as_gitignore
from marktidy.flavors.publishers.mkdocs.languages import languages_of
from marktidy.flavors.publishers.mkdocs.options import Options
from marktidy.flavors.publishers.mkdocs.routes import MkDocsRoutes
from marktidy.flavors.routing.host_redirects import redirected
from marktidy.flavors.routing.routes import joined
from marktidy.flavors.routing.site_routes import Root
from marktidy.flavors.routing.urls import base_of, elsewhere
from marktidy.patterns import regex

_GENERATING_PLUGIN = regex(
    r"gen-?files|mono-?repo|multi-?repo|auto-?api|api-autonav|mkapi|mkdoxy|gallery|simple|projects"
    r"|typedoc|pub-|alias|nbconvert|quarto|coverage|.*pdf|.*drawio|extrafiles|awesome-autolinks"
)
# The plugins that find a file by its name alone, wherever it is.
_SEARCHING_PLUGIN = regex(r".*(?:ez|auto|roam|wiki)links|.*obsidian")
_ADDS_FILES = regex(r"\bdef on_(?:files|pre_build|post_build)\b")
# The first name in a path that a script or the navigation quotes, without its extension.
_QUOTED_NAME = regex(r"""["'](?:docs/)?([\w-]++)[/."']""")
# The folder of the original's configuration, from that of a translation.
_BESIDE = regex(r"\.\./[a-z]{2}")
# What the usual themes and plugins write.
_WRITTEN = (
    r"/search\.html|/objects\.inv|/print_page(?:\.html)?"
    r"|/assets/(?:images/(?:favicon\.png|social/.*)|(?:javascripts|stylesheets)/.*)"
)


def routes_of(configuration: Configuration, options: Options) -> MkDocsRoutes:
    values, plugins = options.values, options.plugins
    folder, theme = configuration.path(options.docs_dir), text_at(values, "theme", "custom_dir")
    blog = text_at(plugins, "blog", "blog_dir", default="blog") if "blog" in plugins else None
    parent = posixpath.dirname(text_at(values, "INHERIT"))
    original = f"{parent}/{options.docs_dir}"
    has_original = bool(
        parent
        and (options.has_hooks or _BESIDE.fullmatch(parent))
        and configuration.names_in(original)
    )
    languages = languages_of(plugins.get("i18n"))
    navigation = text_at(plugins, "literate-nav", "nav_file", default="SUMMARY.md")
    return MkDocsRoutes(
        roots=(Root(folder),),
        static=(folder, *([configuration.path(theme)] if theme else [])),
        base=base_of(url) if (url := text_at(values, "site_url")) else None,
        elsewhere=elsewhere(_WRITTEN, *_made_urls(configuration, options, blog)),
        renames=bool(languages.names),
        extended_by=_why_extended(options),
        directory_urls=flag_at(values, "use_directory_urls", default=True)
        and not options.is_on("offline"),
        has_rooted_files="relative_to_docs" in str(values.get("validation"))
        or "abs-to-rel" in plugins,
        blog="" if blog is None else joined(folder, f"{blog}/posts"),
        languages=languages,
        original=configuration.path(original) if has_original else "",
        is_excluded=_exclusions(options),
        is_versioned="mike" in plugins or "mike" in str(at(values, "extra", "version")),
        navigation=posixpath.basename(navigation) if "literate-nav" in plugins else "",
        finds_by_name=any(map(_SEARCHING_PLUGIN.fullmatch, plugins)),
        may_rewrite_links=options.may_rewrite_links,
        scripted=_scripted_names(options, configuration),
    )


def as_translation(routes: MkDocsRoutes, folder: str) -> MkDocsRoutes:
    """The rule for a translation whose gaps a script fills with the pages of `routes`."""
    return replace(
        routes,
        roots=(Root(folder),),
        static=(folder, *routes.static[1:]),
        base=None,
        original=routes.folder,
        may_rewrite_links=True,
    )


def _made_urls(configuration: Configuration, options: Options, blog: str | None) -> Iterator[str]:
    yield from redirected(configuration, options.docs_dir)
    for old in table_at(options.plugins, "redirects", "redirect_maps"):
        yield re.escape(re.sub(r"(?:/(?:index|README))?\.md\Z", "", f"/{old}")) + r"(?:\.html)?"
    if blog is not None:
        yield r"(?:/[\w-]+)?" * ("i18n" in options.plugins) + (
            re.escape(joined("/", blog).rstrip("/")) + r"(?:/[^.]*|/.*\.html)?"
        )
    if "llmstxt" in options.plugins:
        yield r".*/index\.md"


def _scripted_names(options: Options, configuration: Configuration) -> frozenset[str]:
    """The names that the site's scripts quote, and those that only its navigation has."""
    if "gen-files" not in options.plugins and not _ADDS_FILES.search(options.scripts):
        return frozenset()
    present = {name.lower().partition(".")[0] for name in configuration.names_in(options.docs_dir)}
    navigation, scripts = str(options.values.get("nav")).lower(), options.scripts.lower()
    listed = set(_QUOTED_NAME.findall(navigation)) - present
    quoted = set(_QUOTED_NAME.findall(scripts))
    if "gen-files" not in options.plugins:
        # A hook names the site's own folders mostly to change their pages.
        quoted = (quoted - present) | set(re.findall(r"([\w-]++)\.md\b", scripts))
    return frozenset(listed | quoted)


def _why_extended(options: Options) -> str:
    """Why the site may have files that its source lacks."""
    if options.why_unread:
        return options.why_unread
    if options.is_staged:
        return "a script assembles docs_dir"
    has_mounts = "techdocs-core" in options.plugins and ".yml" in str(options.values.get("nav"))
    name = next(filter(_GENERATING_PLUGIN.match, options.plugins), "monorepo" * has_mounts)
    return f"the plugin {name} makes pages" if name else ""


def _exclusions(options: Options) -> Callable[[str], bool]:
    lines = [
        line
        for key in ("exclude_docs", "draft_docs")
        for text in texts_at(options.values, key)
        for line in text.splitlines()
    ]
    is_listed = as_gitignore([".*", "/templates/", *lines]) if lines else _is_never_built
    # The plugin `exclude` matches as a shell does, except that `*` passes over slashes.
    globs = "|".join(map(translate, texts_at(options.plugins, "exclude", "glob")))
    return lambda path: is_listed(path) or bool(globs and re.match(globs, path))


def _is_never_built(path: str) -> bool:
    return path.startswith((".", "templates/")) or "/." in path
