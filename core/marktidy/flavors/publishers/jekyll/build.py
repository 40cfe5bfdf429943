"""What a Jekyll site is built with: its theme, its plugins, and whether GitHub Pages does it."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from marktidy.flavors.configuration import Configuration, table_at, text_at, texts_at
from marktidy.flavors.parts import ANY
from marktidy.flavors.publishers.jekyll.permalinks import set_text
from marktidy.patterns import regex

# The plugins that add no page, apart from feeds, sitemaps and what `made_elsewhere` knows.
_PLAIN_PLUGIN = regex(
    r"jemoji|github-pages|(?:jekyll[-_])?(?:feed|sitemap|seo-tag|redirect-from|relative-links|gist"
    r"|avatar|mentions|remote-theme|optional-front-matter|readme-index|default-layout|paginate|toc"
    r"|titles-from-headings|github-metadata|archives|last-modified-at|compose|watch|octicons|data"
    r"|target-blank|spaceship|tabs|polyglot|asciidoc|admin|theme-.*)"
)
# Words that show a plugin to work on styles, scripts or a page's text.
_PLAIN_PURPOSE = regex(
    r"s?[ac]ss|script|minif|compress|terser|autoprefix|highlight|rouge|mark(?:down)?|kramdown|math"
    r"|katex|mermaid|diagram|emoji|analytics|cache|search|algolia|lunr|regex|replace|filter|embed"
    r"|youtube|twitter|figure|footnote|admonition|alert|email|time|date|reload|dotenv|debug|proof"
)
# What a plugin of the site's own says if it adds pages or files, or changes their URLs.
_MAKES_PAGES = regex(
    r"\.(?:pages|static_files|docs)\s*(?:<<|\+=|\.(?:push|concat|append))|Page(?:WithoutAFile)?\.new"
    r"""|< *(?:Jekyll::)?Page|['"]permalink['"]\] *(?:\|\|)?=|@url *=|(?s::post_write.*\.html\b)"""
)
# The themes that GitHub Pages has, and their includes.
_PAGES_THEME = regex(
    r"minima|jekyll-theme-(?:architect|cayman|dinky|hacker|leap-day|merlot|midnight|minimal"
    r"|modernist|primer|slate|tactile|time-machine)|"
)
_THEIR_INCLUDES = r"(?:head|custom-head|footer|social|icon-|google-analytics|disqus|nav-items).*"
# Jekyll loads only the gems of this group by itself.
_PLUGIN_GEMS = regex(
    r"(?ms)^[ \t]*group[^\n]*:jekyll_plugins.*?^[ \t]*end\b|^[^\n]*jekyll_plugins[^\n]*"
)
_GEM = regex(r"""(?m)^[ \t]*gem[ (]+["']([\w-]+)""")


class Build(NamedTuple):
    theme: str
    plugins: set[str]
    # The texts of those in the site's own folder.
    own_plugins: tuple[str, ...]
    # Whether GitHub Pages builds it with its own set of plugins, and whether it at least may.
    is_on_pages: bool
    may_be_on_pages: bool

    @property
    def theme_includes(self) -> str:
        """A pattern for the includes that the theme may have."""
        return _THEIR_INCLUDES if _PAGES_THEME.fullmatch(self.theme) else ANY

    @property
    def extended_by(self) -> str:
        """Why the site may have pages that its source lacks, or "" if it has none."""
        for name in sorted(self.plugins):
            if not (_PLAIN_PLUGIN.fullmatch(name) or _PLAIN_PURPOSE.search(name)):
                return f"the plugin {name} may make pages"
        if any(map(_MAKES_PAGES.search, self.own_plugins)):
            return "one of the site's plugins makes pages"
        return ""


def read_build(configuration: Configuration, values: dict[str, Any], gemfile: str) -> Build:
    theme = set_text(values, "remote_theme") or set_text(values, "theme")
    plugins = {*texts_at(values, "plugins"), *texts_at(values, "gems")}
    plugins.update(_GEM.findall("\n".join(_PLUGIN_GEMS.findall(gemfile))))
    plugins.discard(theme)
    folder = posixpath.join(text_at(values, "source"), text_at(values, "plugins_dir") or "_plugins")
    own = tuple(_ruby_in(configuration, folder))
    gems = _GEM.findall(gemfile)
    is_on_pages = "github-pages" in gems or not ("jekyll" in gemfile or "gemspec" in gemfile)
    # GitHub Pages pays no heed to a Gemfile, but cannot build a site that needs one.
    needs_gems = bool(own) or not _PAGES_THEME.fullmatch(set_text(values, "theme"))
    may_be_on_pages = is_on_pages or not (needs_gems or _is_built_by_workflow(configuration))
    return Build(theme, plugins, own, is_on_pages, may_be_on_pages)


def made_elsewhere(values: dict[str, Any], build: Build) -> Iterator[str]:
    """Patterns for the URLs of what a theme or a plugin adds."""
    yield r"/assets/.*\.(?:css|js|map)|.*\.json|/favicon\.ico"
    yield _with_any_values(text_at(values, "paginate_path", default="/page:num")) + "|.*/page/?\\d+"
    if any(":post_write" in text for text in build.own_plugins):
        yield r".*\.(?:md|txt|pdf|zip)"
    if "jekyll-archives" in build.plugins:
        usual = {"tag": "/tag/:name/", "category": "/category/:name/"}
        for kind, template in (usual | table_at(values, "jekyll-archives", "permalinks")).items():
            if isinstance(template, str) and kind in usual:
                yield _with_any_values(template)
        yield r"(?:/[\w-]+)?/\d{4}(?:/\d\d){0,2}"
    if "jekyll-polyglot" in build.plugins:
        yield from (rf"/{re.escape(each)}(?:/.*)?" for each in texts_at(values, "languages"))


def _with_any_values(template: str) -> str:
    parts = re.split(r":\w+", posixpath.normpath("/" + template.lstrip("/")))
    return "[^/]+".join(map(re.escape, parts))


def _ruby_in(configuration: Configuration, folder: str, depth: int = 0) -> Iterator[str]:
    for name in configuration.names_in(folder):
        if name.endswith(".rb"):
            yield configuration.text(f"{folder}/{name}")
        elif "." not in name and depth < 2:
            yield from _ruby_in(configuration, f"{folder}/{name}", depth + 1)


def _is_built_by_workflow(configuration: Configuration) -> bool:
    for folder in (".github/workflows", "../.github/workflows"):
        texts = (configuration.text(f"{folder}/{name}") for name in configuration.names_in(folder))
        if any("jekyll b" in text and "deploy" in text for text in texts):
            return True
    return False
