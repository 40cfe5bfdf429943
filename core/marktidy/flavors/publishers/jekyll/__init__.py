"""Jekyll, which GitHub Pages runs. Liquid reads a page first, and then kramdown.

`build` knows the theme and the plugins. `source` says what becomes of each file, `permalinks` at
which URL, and `site_map` the reverse. `routes` is the link rule, with `tags` for Liquid's links.
`parts` reads includes and layouts for their ids.
"""

import re
from typing import Any

from marktidy.flavors.configuration import Configuration, flag_at, table_at, text_at
from marktidy.flavors.display import LIQUID_ESCAPE
from marktidy.flavors.flavor import Anchors, Flavor, Spelling, Syntax
from marktidy.flavors.patterns import DESCRIPTION, SCRIPT_SCHEMES, TAG_LINE, TEMPLATE_TAG, line_of
from marktidy.flavors.publishers import github
from marktidy.flavors.publishers.jekyll import liquid
from marktidy.flavors.publishers.jekyll.build import Build, made_elsewhere, read_build
from marktidy.flavors.publishers.jekyll.mentions import MENTIONS, mentions_of
from marktidy.flavors.publishers.jekyll.parts import INSTRUCTIONS, Templates
from marktidy.flavors.publishers.jekyll.permalinks import set_text
from marktidy.flavors.publishers.jekyll.routes import JekyllRoutes
from marktidy.flavors.publishers.jekyll.source import SourceFolder
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes, is_hexo
from marktidy.flavors.routing.host_redirects import redirected
from marktidy.flavors.routing.site_routes import Root
from marktidy.flavors.routing.urls import base_of, elsewhere
from marktidy.patterns import regex

# A line such as `{: #id .class}`, which sets the attributes of the block that it touches.
_ATTRIBUTE_LINE = r"\{:[^{}\n]*+\}"
# The keys that a repository's owner sets to give it a theme on GitHub Pages, and no more.
_THEME_KEY = regex(
    r"(?:remote_)?theme|title|description|logo|show_downloads|google_analytics|author|name|markdown"
    r"|plugins|exclude|include|lang"
)


def _slug(text: str) -> str:
    return github.slug(text.replace("\t", " "))


FLAVOR = Flavor(
    "jekyll",
    "Jekyll",
    Anchors(
        _slug,
        pieces=frozenset({"text", "code", "math"}),
        explicit_ids=True,
        id_suffix=r"[ \t]\{(#[^\W\d][\w:.-]*+)\}\Z",
        ids_displace="none",
        avoids_taken=False,
        attribute_line=_ATTRIBUTE_LINE,
        html_headings=False,
        generated="markdown-toc.*",
        typography=lambda text: re.sub("---?", "–", text),
        instructions=INSTRUCTIONS,
    ),
    Syntax(
        table_parser="kramdown",
        pipes_in_code=True,
        code_line=line_of(
            rf"(?:{TEMPLATE_TAG}[ \t]*+)++|{_ATTRIBUTE_LINE}".replace("[^%]", r"[^%\n]")
        ),
        code_span=liquid.CODE,
        raw_tag=r"\{%-?\s*(?P<closes>end)?(?:highlight|comment)\b",
        tag_line=TAG_LINE,
        description=DESCRIPTION,
        attribute_lists=True,
        loose_emphasis=True,
        code_escape=LIQUID_ESCAPE,
        emoji=False,
        includes=r"\{%|\]:\Z",
        trusts_html=True,
        schemes=SCRIPT_SCHEMES,
    ),
    Spelling(
        hard_break="<br>",
        needs_markdown_attribute=True,
        template_in_code=(r"(?s)\{[{%](?:.*[}%]\})?", r"{% raw %}\g<0>{% endraw %}"),
    ),
    UnmodelledRoutes(),
    MENTIONS,
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    values, names = configuration.values(configuration.mark), configuration.names_in(".")
    gemfile = configuration.text("Gemfile") or configuration.text("../Gemfile")
    # Jupyter Book has a file of the same name, and `.nojekyll` turns Jekyll off on GitHub Pages.
    is_off = "_toc.yml" in names or (".nojekyll" in names and not (gemfile or "_layouts" in names))
    if is_off or is_hexo(configuration):
        return {}
    build = read_build(configuration, values, gemfile)
    routes = _routes(configuration, values, build)
    labels = "|".join(map(re.escape, table_at(values, "kramdown", "link_defs")))
    templates = Templates(routes.source, build.own_plugins)
    syntax = FLAVOR.syntax._replace(emoji="jemoji" in build.plugins, labels=labels or None)
    flavor = FLAVOR._replace(
        anchors=_anchors(values)._replace(brought_in=templates.brought_in),
        syntax=syntax if _has_kramdown(values) else syntax._replace(table_parser="cmark-gfm"),
        routes=routes,
        mentions=mentions_of(routes),
        takes=routes.takes,
    )
    return {routes.folder: flavor}


def _has_kramdown(values: dict[str, Any]) -> bool:
    return text_at(values, "markdown", default="kramdown").lower() == "kramdown"


def _anchors(values: dict[str, Any]) -> Anchors:
    options = table_at(values, "kramdown")
    if not _has_kramdown(values):
        return FLAVOR.anchors._replace(unmodelled="the site's Markdown is not kramdown's")
    has_usual_ids = flag_at(options, "auto_ids", default=True) and not options.get("auto_id_prefix")
    if not has_usual_ids or text_at(options, "input", default="GFM") != "GFM":
        return FLAVOR.anchors._replace(unmodelled="the site sets how kramdown makes ids")
    is_plain = "no_auto_typographic" in str(options.get("gfm_quirks"))
    return FLAVOR.anchors._replace(typography=None) if is_plain else FLAVOR.anchors


def _routes(configuration: Configuration, values: dict[str, Any], build: Build) -> JekyllRoutes:
    source = text_at(values, "source") or "."
    folder, names = configuration.path(source), configuration.names_in(source)

    def has_plugin(name: str, by_default: bool) -> bool:
        is_enabled = flag_at(values, name.replace("-", "_"), "enabled", default=True)
        return is_enabled and (by_default or f"jekyll-{name}" in build.plugins)

    may_convert_paths = any(re.search(r"\.md\b", text) for text in build.own_plugins)
    has_site_files = any(name.startswith(("index.", "_posts", "_layouts")) for name in names)
    made = [*redirected(configuration, source), *made_elsewhere(values, build)]
    return JekyllRoutes(
        roots=(Root(folder),),
        static=(folder,),
        base=base_of(set_text(values, "baseurl")),
        # Without a domain of its own, GitHub Pages serves a site under its repository's name.
        may_have_other_base="CNAME" not in names,
        elsewhere=elsewhere(*made),
        extended_by=build.extended_by,
        source=SourceFolder(folder, values, has_plugin("optional-front-matter", build.is_on_pages)),
        converts_paths=has_plugin("relative-links", build.may_be_on_pages) or may_convert_paths,
        has_theme=bool(build.theme),
        theme_includes=build.theme_includes,
        is_only_theme=(
            ".git" in names and all(map(_THEME_KEY.fullmatch, values)) and not has_site_files
        ),
    )
