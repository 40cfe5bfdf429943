"""The configuration of MkDocs, and of the generators that took over its form."""

import posixpath
import re
from typing import Any, NamedTuple

from marktidy.flavors.configuration import (
    Configuration,
    at,
    flag_at,
    merged,
    table_at,
    text_at,
    texts_at,
)
from marktidy.patterns import regex

_VARIANT = regex(r"mkdocs[._-][\w-]+\.ya?ml")
_USUAL_NAME = regex(r"(?:mkdocs|properdocs|zensical)\.ya?ml|zensical\.toml")
_MAX_INHERITED = 8
_STAGING_FOLDER = regex(r"(?<![^/._-])(?:build|dist|te?mp|generated|staging|cache)\b")
# The extensions that Zensical turns on where its file lists none.
_OF_ZENSICAL = """abbr admonition attr_list def_list footnotes md_in_html arithmatex betterem caret
    details emoji highlight inlinehilite keys magiclink mark smartsymbols superfences tabbed
    tasklist tilde"""
# Those that Backstage's `techdocs-core` adds.
_OF_TECHDOCS = """admonition attr_list caret critic details emoji inlinehilite magiclink mark
    smartsymbols snippets highlight superfences extra betterem tabbed tasklist tilde"""
# The tables in TOML whose keys are the rest of a dotted name.
_NAMESPACES = frozenset({"pymdownx", "blocks", "markdown", "extensions", "zensical"})
# The extensions of Python-Markdown and PyMdown that leave addresses alone, and some others.
_PLAIN_EXTENSION = regex(
    r"abbr|admonition|attr_list|codehilite|def_list|extra|fenced_code|footnotes|md_in_html|meta"
    r"|nl2br|sane_lists|smarty|tables|toc|arithmatex|betterem|blocks|caption|caret|critic|details"
    r"|definition|emoji|escapeall|fancylists|highlight|html|inlinehilite|keys|magiclink|mark"
    r"|progressbar|quotes|saneheaders|smartsymbols|snippets|striphtml|superfences|tab|tabbed"
    r"|tasklist|tilde|callouts|include|mdx_\w+|mkdocs-(?:click|typer)|plantuml_markdown"
)
_PLAIN_PLUGIN = regex(
    r"search|tags|blog|social|privacy|offline|optimize|typeset|meta|info|group|minify.*|redirects"
    r"|git-.*|glightbox|mike|i18n|mkdocstrings|autorefs|section-index|awesome-.*|literate-nav|rss"
    r"|mermaid2|exclude(?:-search)?|htmlproofer|llmstxt|print-site|open-in-new-tab|callouts"
    r"|gh-admonitions|techdocs-core|table-reader|markdown-exec|swagger-ui-tag|mkdocs-video"
    r"|include-markdown|markdownextradata"
)


class Options(NamedTuple):
    values: dict[str, Any]
    # The options of each, by the last word of its name.
    extensions: dict[str, Any]
    plugins: dict[str, Any]
    # The source of the site's hooks, and of the scripts that write pages.
    scripts: str
    has_hooks: bool
    docs_dir: str
    # Whether a script assembles the configured folder for each build, from `docs_dir` and more.
    is_staged: bool
    # Why there are no values, or "" if there are.
    why_unread: str

    def is_on(self, plugin: str) -> bool:
        return plugin in self.plugins and flag_at(self.plugins, plugin, "enabled", default=True)

    @property
    def may_rewrite_links(self) -> bool:
        """Whether code that we do not know sees the pages before MkDocs judges their links."""
        return (
            self.has_hooks
            or self.is_staged
            or not self.values
            or not all(map(_PLAIN_PLUGIN.fullmatch, self.plugins))
            or not all(map(_PLAIN_EXTENSION.fullmatch, self.extensions))
        )


def options_of(configuration: Configuration) -> Options | None:
    """The site's options. None for a variant, as `mkdocs.NAME.yml`, of one for the same pages."""
    values = inherited_values(configuration, configuration.mark)
    if _VARIANT.fullmatch(configuration.mark) and _gives_way(configuration, values):
        return None
    extensions, plugins = _named(values.get("markdown_extensions")), _named(values.get("plugins"))
    plugins = _named(at(plugins, "group", "plugins")) | plugins
    if configuration.mark.endswith(".toml") and "markdown_extensions" not in values:
        extensions = dict.fromkeys(_OF_ZENSICAL.split())
    if "techdocs-core" in plugins:
        extensions = dict.fromkeys(_OF_TECHDOCS.split()) | extensions
    if "pymdownx.extra" in str(values.get("markdown_extensions")):
        extensions = {"superfences": None, "betterem": None} | extensions
    extensions |= _named(values.get("mdx_configs"))
    if "macros" in extensions:
        plugins["macros"] = extensions["macros"]
    hooks = texts_at(values, "hooks")
    scripts = [*hooks, *texts_at(plugins, "gen-files", "scripts")]
    source = "\n".join(map(configuration.text, scripts))
    folder = text_at(values, "docs_dir", default="docs")
    is_staged = (
        bool(_STAGING_FOLDER.search(folder))
        and not configuration.names_in(folder)
        and bool(configuration.names_in("docs"))
    )
    folder = "docs" if is_staged else folder
    why_unread = "" if values else configuration.why_unread(configuration.mark)
    return Options(values, extensions, plugins, source, bool(hooks), folder, is_staged, why_unread)


def _gives_way(configuration: Configuration, values: dict[str, Any]) -> bool:
    if not values.keys() & {"site_name", "docs_dir", "markdown_extensions"}:
        # A piece of a configuration, such as its navigation alone.
        return True
    others = [name for name in configuration.names_in(".") if name != configuration.mark]
    for name in others:
        if _USUAL_NAME.fullmatch(name):
            usual = inherited_values(configuration, name)
            if values.get("docs_dir", "docs") == usual.get("docs_dir", "docs"):
                return True
        if _USUAL_NAME.fullmatch(name) or _VARIANT.fullmatch(name):
            parent = text_at(configuration.values(name), "INHERIT")
            is_parent = configuration.path(parent) == configuration.path(configuration.mark)
            if parent and (is_parent or "offline" in configuration.mark):
                return True
    return False


def inherited_values(configuration: Configuration, name: str, depth: int = 0) -> dict[str, Any]:
    values = configuration.values(name)
    if name.endswith(".toml"):
        return table_at(values, "project") or values
    if depth > _MAX_INHERITED or not (parent := text_at(values, "INHERIT")):
        return values
    parent = posixpath.join(posixpath.dirname(name), parent)
    return merged(inherited_values(configuration, parent, depth + 1), values)


def _named(listed: object, depth: int = 0) -> dict[str, Any]:
    """The options of each extension or plugin, by the last word of its name."""
    named: dict[str, Any] = {}
    for each in listed if isinstance(listed, list) else [listed]:
        for name, options in ({each: None} if isinstance(each, str) else table_at(each)).items():
            if name in _NAMESPACES and depth < len(_NAMESPACES):
                named |= _named(options, depth + 1)
            else:
                named[re.split(r"[./]", str(name).partition(":")[0])[-1]] = options
    return named
