"""MkDocs, whose parser is Python-Markdown, and Zensical, ProperDocs and TechDocs after it.

`options` reads the configuration. `anchors` gives a page's ids, and `routes` is the link rule,
which `assembly` puts together.
"""

import posixpath
import re

from marktidy.flavors.configuration import Configuration, texts_at
from marktidy.flavors.display import TITLE_ATTRIBUTE, with_python_markdown
from marktidy.flavors.flavor import Flavor, Spelling, Syntax
from marktidy.flavors.parts import ANY
from marktidy.flavors.patterns import (
    DESCRIPTION,
    SCRIPT_SCHEMES,
    TAG_LINE,
    TEMPLATE_CODE,
    fence,
    line_of,
)
from marktidy.flavors.publishers.mkdocs.anchors import ANCHORS, anchors_of
from marktidy.flavors.publishers.mkdocs.assembly import as_translation, routes_of
from marktidy.flavors.publishers.mkdocs.mentions import MENTIONS, mentions_of
from marktidy.flavors.publishers.mkdocs.options import options_of
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes
from marktidy.flavors.routing.routes import is_within
from marktidy.patterns import LIST_MARKER, regex

# `!!! note`, `??? note` and `=== "Tab"`, also as the first line of an item or a definition.
_ADMONITION = regex(
    rf"^([ \t>]*+(?:(?:{LIST_MARKER}|:) ++)?)(?:(?:!!!|\?\?\?\+?) ?[\w\"]|===[+!]{{0,2}} +\").*",
    re.M,
)
_LANGUAGE = regex(r"[a-z]{2}(?:[-_][a-zA-Z]{2,4})?")
_REFERENCE_PLUGINS = frozenset({"autorefs", "mkdocstrings", "mkapi", "bibtex"})

FLAVOR = Flavor(
    "mkdocs",
    "MkDocs",
    ANCHORS,
    Syntax(
        table_parser="Python-Markdown",
        indented_container=_ADMONITION,
        pipes_in_code=True,
        container_fence=fence("/{3,}+", r" *+(?P<name>[\w-]++) *+(?:\| *+(?P<title>.*))?"),
        code_line=line_of(r"-+8<-+.*|::: ?[\w./].*|\{!.*!\}|\{%.*%\}|\*\[[^\]\n]++\]:.*"),
        code_span=TEMPLATE_CODE,
        tag_line=TAG_LINE,
        description=DESCRIPTION,
        tight_headings=True,
        attribute_lists=True,
        loose_definitions=True,
        loose_emphasis=True,
        code_title=TITLE_ATTRIBUTE,
        includes=r"8<|\{[!%]",
        trusts_html=True,
        schemes=SCRIPT_SCHEMES,
    ),
    Spelling(
        list_indent=4,
        hard_break="<br>",
        admonition="!!!",
        admonition_names=("note", "tip", "info", "warning", "danger"),
        reserved=r"<|^#|&(?=#)|(?<=\\\]):",
        backslash_escapes="\\`*_{}[]()>#+-.!|",
        strikethrough=False,
        joins_touching_lists=True,
        items_need_blank_lines=True,
        strips_final_hash=True,
        needs_markdown_attribute=True,
    ),
    UnmodelledRoutes(),
    MENTIONS,
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    options = options_of(configuration)
    if options is None:
        return {}
    extensions, plugins = options.extensions, options.plugins
    appended = "\n".join(
        configuration.text(f"{base}/{name}")
        for base in texts_at(extensions, "snippets", "base_path") or ["."]
        for name in texts_at(extensions, "snippets", "auto_append")
    )
    labels = "|".join(map(re.escape, re.findall(r"(?m)^ {0,3}\[([^\]]+)\]:", appended)))
    # Other files that the appended one brings in may define anything, and so may those plugins.
    if "8<" in appended or _REFERENCE_PLUGINS & plugins.keys():
        labels = ANY
    syntax = with_python_markdown(FLAVOR.syntax, extensions, options.values.get("theme"))._replace(
        labels=labels or None,
        tight_headings="saneheaders" not in extensions,
        emoji="emoji" in extensions,
    )
    spelling = FLAVOR.spelling._replace(
        nested_fences="superfences" in extensions,
        markdown_in_html=not {"md_in_html", "extra"}.isdisjoint(extensions),
    )
    routes = routes_of(configuration, options)
    folder = routes.folder
    flavor = FLAVOR._replace(
        anchors=anchors_of(options),
        syntax=syntax,
        spelling=spelling,
        routes=routes,
        mentions=mentions_of(configuration, options, routes),
    )
    # Snippets outside the pages' folder become parts of pages.
    parts = [*texts_at(extensions, "snippets", "base_path"), "includes", "snippets"]
    others = map(configuration.path, parts if "snippets" in extensions else ())
    translations = {
        each: flavor._replace(routes=as_translation(routes, each))
        for each in _translations_beside(configuration, options.docs_dir)
    }
    return translations | {
        each: flavor for each in (folder, *others) if each == folder or not is_within(folder, each)
    }


def _translations_beside(configuration: Configuration, pages: str) -> list[str]:
    """The folders such as `de/docs` beside `en/mkdocs.yml`, which a script builds with it."""
    if not _LANGUAGE.fullmatch(own := posixpath.basename(configuration.folder)):
        return []
    names = filter(_LANGUAGE.fullmatch, configuration.names_in(".."))
    return [configuration.path(f"../{name}/{pages}") for name in names if name != own]
