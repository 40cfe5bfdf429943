"""Jekyll, which GitHub Pages runs. Liquid reads a page first, and then kramdown."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from marktidy.flavors.configuration import Configuration, flag_at, table_at, text_at, texts_at
from marktidy.flavors.flavor import ANY, Anchors, Flavor, Spelling, Syntax
from marktidy.flavors.patterns import (
    DESCRIPTION,
    SCRIPT_SCHEMES,
    TEMPLATE_TAG,
    TEMPLATE_VALUE,
    line_of,
)
from marktidy.flavors.publishers import github
from marktidy.flavors.publishers.jekyll_routes import JekyllRoutes
from marktidy.flavors.publishers.jekyll_source import Source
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
        instructions=r"\{%-?\s*+(?!link|post_url|raw|end|highlight|comment|if|els|unless|assign)\w+|(?m:^#.*\{\{)",
    ),
    Syntax(
        pipes_in_code=True,
        code_line=line_of(
            rf"(?:{TEMPLATE_TAG}[ \t]*+)++|{_ATTRIBUTE_LINE}".replace("[^%]", r"[^%\n]")
        ),
        code_span=regex(f"{TEMPLATE_TAG}|{TEMPLATE_VALUE}"),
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


def site(configuration: Configuration) -> dict[str, Flavor]:
    values, names = configuration.values(configuration.mark), configuration.names_in(".")
    gemfile = configuration.text("Gemfile") or configuration.text("../Gemfile")
    # Jupyter Book has a file of the same name, and `.nojekyll` turns Jekyll off on GitHub Pages.
    is_off = "_toc.yml" in names or (".nojekyll" in names and not (gemfile or "_layouts" in names))
    if is_off or is_hexo(configuration):
        return {}
    gems = re.findall(r"""(?m)^[ \t]*gem[ (]+["']([\w-]+)""", gemfile)
    plugins = {*texts_at(values, "plugins"), *texts_at(values, "gems")}
    plugins.update(gem for gem in gems if gem.startswith(("jekyll-", "github-pages")))
    plugins.discard(text_at(values, "theme"))
    routes = _routes(configuration, values, plugins, has_own_jekyll=bool(gemfile))
    syntax = FLAVOR.syntax._replace(emoji="jemoji" in plugins)
    flavor = FLAVOR._replace(
        anchors=_anchors(values), syntax=syntax, routes=routes, takes=routes.takes
    )
    return {routes.folder: flavor}


def _anchors(values: dict[str, Any]) -> Anchors:
    options = table_at(values, "kramdown")
    is_modelled = (
        text_at(values, "markdown", default="kramdown").lower() == "kramdown"
        and text_at(options, "input", default="GFM") == "GFM"
        and flag_at(options, "auto_ids", default=True)
        and not text_at(options, "auto_id_prefix")
    )
    if not is_modelled:
        return FLAVOR.anchors._replace(generated=ANY, typography=None)
    is_plain = "no_auto_typographic" in str(options.get("gfm_quirks"))
    return FLAVOR.anchors._replace(typography=None) if is_plain else FLAVOR.anchors


def _routes(
    configuration: Configuration, values: dict[str, Any], plugins: set[str], has_own_jekyll: bool
) -> JekyllRoutes:
    source = text_at(values, "source") or "."
    folder, names = configuration.path(source), configuration.names_in(source)
    own_plugins = _own_plugins(
        configuration, f"{source}/{text_at(values, 'plugins_dir') or '_plugins'}"
    )
    # GitHub Pages pays no heed to a Gemfile, but cannot build a site that needs one.
    needs_gems = bool(own_plugins) or not _PAGES_THEME.fullmatch(text_at(values, "theme"))
    is_on_pages = "github-pages" in plugins or not has_own_jekyll
    may_be_on_pages = is_on_pages or not (needs_gems or _is_built_by_workflow(configuration))
    has_bare_pages = is_on_pages or "jekyll-optional-front-matter" in plugins
    converts_paths = (
        may_be_on_pages
        or "jekyll-relative-links" in plugins
        or any(re.search(r"\.md\b", text) for text in own_plugins)
    )
    has_site_files = any(name.startswith(("index.", "_posts", "_layouts")) for name in names)
    return JekyllRoutes(
        roots=(Root(folder),),
        static=(folder,),
        base=base_of(text_at(values, "baseurl").replace("null", "")),
        elsewhere=elsewhere(*configuration.redirected(source), *_made_elsewhere(values, plugins)),
        extended_by="a plugin may make pages"
        if not all(map(_PLAIN_PLUGIN.fullmatch, plugins))
        or any(map(_MAKES_PAGES.search, own_plugins))
        else "",
        source=Source(
            folder,
            values,
            has_bare_pages and flag_at(values, "optional_front_matter", "enabled", default=True),
        ),
        converts_paths=converts_paths
        and flag_at(values, "relative_links", "enabled", default=True),
        is_only_theme=".git" in names
        and all(map(_THEME_KEY.fullmatch, values))
        and not has_site_files,
    )


def _own_plugins(configuration: Configuration, folder: str) -> list[str]:
    names = [name for name in configuration.names_in(folder) if name.endswith(".rb")]
    return [configuration.text(f"{folder}/{name}") for name in names]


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
