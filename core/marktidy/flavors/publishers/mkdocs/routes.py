"""Where a link on a page of MkDocs leads, and which files the site leaves out."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import translate

from marktidy.flavors.configuration import Configuration, at, flag_at, table_at, text_at, texts_at
from marktidy.flavors.exclusions import as_gitignore
from marktidy.flavors.publishers.mkdocs.languages import Languages, languages_of
from marktidy.flavors.publishers.mkdocs.options import Options
from marktidy.flavors.routing.routes import (
    Files,
    Route,
    files_by_name,
    is_markdown,
    is_within,
    joined,
    relative,
    route_to,
)
from marktidy.flavors.routing.site_routes import (
    Root,
    SiteRoutes,
    base_of,
    elsewhere,
    first_file,
    is_file_name,
    outside,
    unknown,
)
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
_PART = regex(r"/(?:\.|_?(?:snippet|include|partial)s/)")
# What the usual themes and plugins write.
_WRITTEN = (
    r"/search\.html|/objects\.inv|/print_page(?:\.html)?"
    r"|/assets/(?:images/(?:favicon\.png|social/.*)|(?:javascripts|stylesheets)/.*)"
)
_OUTSIDE = "publishes no file outside docs_dir"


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
        is_draft = self._is_post(page) and flag_at(files.front_matter(page), "draft")
        return "publishes no draft" if is_draft else ""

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
        """A page of the default language also stands in for each translation that is missing."""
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

    def why_uncertain(self, page: str, path: str, missing: Route, files: Files) -> str:
        names = re.split("[/.]", self._below(missing.path).lower())
        is_scripted = not self.scripted.isdisjoint(names[:-1])
        if is_scripted and not self.is_surely_meant_as_ours(missing, files):
            return "a hook or a script may write that file"
        return super().why_uncertain(page, path, missing, files)

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        """The ways to name `target`, first those that leave the language to the page."""
        forms = super().spellings(page, target, kind, files)
        language, neutral = self.languages.split(self._below(target))
        if not language:
            return forms
        own = self.languages.split(self._below(page))[0]
        path = (
            self.languages.joined(own, neutral) if own and self.languages.has_folders else neutral
        )
        as_neutral = super().spellings(page, joined(self.folder, path), kind, files)
        by_file = {name: each for name, each in as_neutral.items() if name.startswith("file")}
        pinned = {f"{name} pinned": forms[name] for name in by_file}
        return forms | by_file | pinned

    def _below(self, path: str) -> str:
        return relative(path, self.folder)

    def _is_post(self, page: str) -> bool:
        return bool(self.blog) and is_within(page, self.blog) and is_markdown(page)

    def _candidates(self, page: str, target: str) -> Iterator[str]:
        if not (self.languages.names or self.original):
            yield target
            return
        path, language = self._below(target), self.languages.of(self._below(page))
        yield from (joined(self.folder, each) for each in self.languages.candidates(language, path))
        if self.original:
            yield joined(self.original, path)


_BY_NAME = unknown("a plugin picks one of the files with that name")


def _loosely(name: str) -> str:
    return re.sub(r"\.md\Z|[\s_-]", "", name.lower())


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
        extended_by=_extension(options),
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
    yield from configuration.redirected(options.docs_dir)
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


def _extension(options: Options) -> str:
    """Why the site may have files that its source lacks."""
    if not options.values:
        return "the site's configuration cannot be read"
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
