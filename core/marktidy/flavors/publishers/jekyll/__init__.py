"""Jekyll, which GitHub Pages runs. Liquid reads a page first, and then kramdown."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from marktidy.flavors.configuration import Configuration, flag_at, table_at, text_at, texts_at
from marktidy.flavors.flavor import Anchors, Flavor, Spelling, Syntax
from marktidy.flavors.patterns import (
    DESCRIPTION,
    SCRIPT_SCHEMES,
    TEMPLATE_TAG,
    line_of,
)
from marktidy.flavors.publishers import github
from marktidy.flavors.publishers.jekyll import liquid
from marktidy.flavors.publishers.jekyll.parts import INSTRUCTIONS, Templates
from marktidy.flavors.publishers.jekyll.routes import JekyllRoutes
from marktidy.flavors.publishers.jekyll.source import SourceFolder, set_text
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes, is_hexo
from marktidy.flavors.site_routes import Root, base_of, elsewhere
from marktidy.patterns import regex

# A line such as `{: #id .class}`, which sets the attributes of the block that it touches.
_ATTRIBUTE_LINE = r"\{:[^{}\n]*+\}"
# The plugins that add no page, apart from feeds, sitemaps and what `_made_elsewhere` knows.
_PLAIN_PLUGIN = regex(
    r"jemoji|github-pages|(?:jekyll[-_])?(?:feed|sitemap|seo-tag|redirect-from|relative-links|gist"
    r"|avatar|mentions|include-cache|remote-theme|optional-front-matter|readme-index|default-layout"
    r"|titles-from-headings|github-metadata|coffeescript|sass-converter|commonmark.*|paginate|toc"
    r"|archives|last-modified-at|compose|watch|minifier|octicons|target-blank|spaceship|data"
    r"|email-protect|twitter-plugin|tabs|algolia|katex|mermaid|polyglot|asciidoc|theme-.*|admin)"
)
# What a plugin of the site's own says if it adds pages or files, or changes their URLs.
_MAKES_PAGES = regex(r"Generator\b|\.(?:pages|static_files|docs)\s*<<|permalink|:post_write")
_PAGES_THEME = regex(
    r"minima|jekyll-theme-(?:architect|cayman|dinky|hacker|leap-day|merlot"
    r"|midnight|minimal|modernist|primer|slate|tactile|time-machine)|"
)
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
        pipes_in_code=True,
        code_line=line_of(
            rf"(?:{TEMPLATE_TAG}[ \t]*+)++|{_ATTRIBUTE_LINE}".replace("[^%]", r"[^%\n]")
        ),
        code_span=liquid.CODE,
        site_links=liquid.LINKS,
        raw_tag=r"\{%-?\s*(?P<closes>end)?(?:highlight|comment)\b",
        tag_line=line_of(r"<[a-z]++\b[^<>\n]*? markdown\b[^<>\n]*+>"),
        description=DESCRIPTION,
        attribute_lists=True,
        emoji=False,
        includes=r"\{%",
        trusts_html=True,
        schemes=SCRIPT_SCHEMES,
    ),
    Spelling(hard_break="<br>", needs_markdown_attribute=True),
    UnmodelledRoutes(),
)


class _Build(NamedTuple):
    """What the site is built with."""

    plugins: set[str]
    # The texts of those in the site's own folder.
    own_plugins: tuple[str, ...]
    # Whether GitHub Pages builds it with its own set of plugins, and whether it at least may.
    is_on_pages: bool
    may_be_on_pages: bool


def site(configuration: Configuration) -> dict[str, Flavor]:
    values, names = configuration.values(configuration.mark), configuration.names_in(".")
    gemfile = configuration.text("Gemfile") or configuration.text("../Gemfile")
    # Jupyter Book has a file of the same name, and `.nojekyll` turns Jekyll off on GitHub Pages.
    is_off = "_toc.yml" in names or (".nojekyll" in names and not (gemfile or "_layouts" in names))
    if is_off or is_hexo(configuration):
        return {}
    build = _build(configuration, values, gemfile)
    routes = _routes(configuration, values, build)
    templates = Templates(routes.source, build.own_plugins)
    flavor = FLAVOR._replace(
        anchors=_anchors(values)._replace(brought_in=templates.brought_in),
        syntax=FLAVOR.syntax._replace(emoji="jemoji" in build.plugins),
        routes=routes,
        takes=routes.takes,
    )
    return {routes.folder: flavor}


def _build(configuration: Configuration, values: dict[str, Any], gemfile: str) -> _Build:
    gems = re.findall(r"""(?m)^[ \t]*gem[ (]+["']([\w-]+)""", gemfile)
    plugins = {*texts_at(values, "plugins"), *texts_at(values, "gems")}
    plugins.update(gem for gem in gems if gem.startswith(("jekyll-", "github-pages")))
    plugins.discard(theme := text_at(values, "theme"))
    folder = posixpath.join(text_at(values, "source"), text_at(values, "plugins_dir") or "_plugins")
    names = [name for name in configuration.names_in(folder) if name.endswith(".rb")]
    own = tuple(configuration.text(f"{folder}/{name}") for name in names)
    is_on_pages = "github-pages" in plugins or "jekyll" not in gemfile
    # GitHub Pages pays no heed to a Gemfile, but cannot build a site that needs one.
    needs_gems = bool(own) or not _PAGES_THEME.fullmatch(theme)
    may_be_on_pages = is_on_pages or not (needs_gems or _is_built_by_workflow(configuration))
    return _Build(plugins, own, is_on_pages, may_be_on_pages)


def _anchors(values: dict[str, Any]) -> Anchors:
    options = table_at(values, "kramdown")
    if text_at(values, "markdown", default="kramdown").lower() != "kramdown":
        return FLAVOR.anchors._replace(unmodelled="the site's Markdown is not kramdown's")
    has_usual_ids = flag_at(options, "auto_ids", default=True) and not options.get("auto_id_prefix")
    if not has_usual_ids or text_at(options, "input", default="GFM") != "GFM":
        return FLAVOR.anchors._replace(unmodelled="the site sets how kramdown makes ids")
    is_plain = "no_auto_typographic" in str(options.get("gfm_quirks"))
    return FLAVOR.anchors._replace(typography=None) if is_plain else FLAVOR.anchors


def _routes(configuration: Configuration, values: dict[str, Any], build: _Build) -> JekyllRoutes:
    source = text_at(values, "source") or "."
    folder, names = configuration.path(source), configuration.names_in(source)

    def has_plugin(name: str, by_default: bool) -> bool:
        is_enabled = flag_at(values, name.replace("-", "_"), "enabled", default=True)
        return is_enabled and (by_default or f"jekyll-{name}" in build.plugins)

    may_convert_paths = any(re.search(r"\.md\b", text) for text in build.own_plugins)
    has_site_files = any(name.startswith(("index.", "_posts", "_layouts")) for name in names)
    made = [*configuration.redirected(source), *_made_elsewhere(values, build.plugins)]
    return JekyllRoutes(
        roots=(Root(folder),),
        static=(folder,),
        base=base_of(set_text(values, "baseurl")),
        elsewhere=elsewhere(*made),
        extended_by=_extension(build),
        source=SourceFolder(folder, values, has_plugin("optional-front-matter", build.is_on_pages)),
        converts_paths=has_plugin("relative-links", build.may_be_on_pages) or may_convert_paths,
        has_theme=bool(set_text(values, "theme") or set_text(values, "remote_theme")),
        is_only_theme=(
            ".git" in names and all(map(_THEME_KEY.fullmatch, values)) and not has_site_files
        ),
    )


def _extension(build: _Build) -> str:
    """Why the site may have pages that its source lacks, or "" if it has none."""
    if others := sorted(name for name in build.plugins if not _PLAIN_PLUGIN.fullmatch(name)):
        return f"the plugin {others[0]} may make pages"
    if any(map(_MAKES_PAGES.search, build.own_plugins)):
        return "one of the site's plugins makes pages"
    return ""


def _is_built_by_workflow(configuration: Configuration) -> bool:
    for folder in (".github/workflows", "../.github/workflows"):
        texts = (configuration.text(f"{folder}/{name}") for name in configuration.names_in(folder))
        if any("jekyll b" in text and "deploy" in text for text in texts):
            return True
    return False


def _made_elsewhere(values: dict[str, Any], plugins: set[str]) -> Iterator[str]:
    """Patterns for the URLs of what a theme or a plugin adds."""
    yield r"/assets/.*\.(?:css|js|map)|.*\.json|/favicon\.ico"
    yield _with_any_values(text_at(values, "paginate_path", default="/page:num")) + "|.*/page/?\\d+"
    if "jekyll-archives" in plugins:
        usual = {"tag": "/tag/:name/", "category": "/category/:name/"}
        for kind, template in (usual | table_at(values, "jekyll-archives", "permalinks")).items():
            if isinstance(template, str) and kind in usual:
                yield _with_any_values(template)
        yield r"(?:/[\w-]+)?/\d{4}(?:/\d\d){0,2}"
    if "jekyll-polyglot" in plugins:
        yield from (rf"/{re.escape(each)}(?:/.*)?" for each in texts_at(values, "languages"))


def _with_any_values(template: str) -> str:
    parts = re.split(r":\w+", posixpath.normpath("/" + template.lstrip("/")))
    return "[^/]+".join(map(re.escape, parts))
