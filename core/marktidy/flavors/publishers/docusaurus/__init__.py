"""Docusaurus, which reads every page as MDX."""

import re
from collections.abc import Iterator
from dataclasses import replace

from marktidy.flavors.configuration import Configuration, at, table_at, text_at, texts_at
from marktidy.flavors.display import HIGHLIGHT_COMMENT
from marktidy.flavors.flavor import Flavor, Spelling
from marktidy.flavors.patterns import SCRIPT_SCHEMES
from marktidy.flavors.publishers import github, mdx
from marktidy.flavors.publishers.docusaurus.contents import Content, are_literal, contents_of
from marktidy.flavors.publishers.docusaurus.mentions import mentions_of
from marktidy.flavors.publishers.docusaurus.routes import DocusaurusRoutes
from marktidy.flavors.routing.host_redirects import redirected
from marktidy.flavors.routing.routes import relative
from marktidy.flavors.routing.site_routes import Root
from marktidy.flavors.routing.urls import base_in, elsewhere
from marktidy.flavors.scripts.literals import Literals
from marktidy.patterns import regex

# The plugins that write Markdown files, and those that only add URLs.
_WRITES_PAGES = regex(r"typedoc|openapi|graphql|remote-content|changelog")
_ADDS_URLS = regex(r"redoc|scalar|addRoute|createRedirects")
# Those among them that do not keep to a folder or a URL that the configuration names.
_ADDS_ANY_PAGE = regex(r"remote-content|addRoute|createRedirects")
# The site's other folders, whose Markdown a page brings in, or which is no longer built.
_FOLDERS_OF_PARTS = ("src", "data", "versioned_docs")
# Versions that were put aside. They have the site's syntax and anchors, and no URLs.
_ARCHIVE = regex(r"versioned_docs.")
_REWRITES_LINKS = regex(
    r"(?i)(?:remark|rehype)[\w-]*link|link[\w-]*(?:remark|rehype|plugin)|preprocessor"
)
# A plugin that we cannot read may add a page under its own name.
_PLUGIN_NAME = regex(r"""\bplugin(?:-|s?/)([\w-]++)(?=["'/.])""")
_SLUG_IN_SIDEBAR = regex(r"""slug["']?: *["']([^"']+)""")

_MARKDOWN = Flavor(
    "docusaurus",
    "Docusaurus",
    mdx.FLAVOR.anchors._replace(
        pieces=frozenset({"text", "code", "math", "description"}),
        id_suffix=r" *(?:\\?\{(?: */\* *)?|<!-- *)(#[^\s{}*\\]+?) *(?:(?:\*/ *)?\\?\}|-->)\Z",
        ids_displace="none",
        generated="__docusaurus.*|footnote-label",
    ),
    mdx.SITE_SYNTAX._replace(schemes=SCRIPT_SCHEMES | {"pathname"}, code_comment=HIGHLIGHT_COMMENT),
    Spelling(admonition=":::", admonition_names=("note", "tip", "info", "warning", "danger")),
    mdx.FLAVOR.routes,
)
FLAVOR = mdx.as_mdx(_MARKDOWN)


def site(configuration: Configuration) -> dict[str, Flavor]:
    source = configuration.script(configuration.mark)
    literals = Literals(source)
    options, originals = literals.outermost, contents_of(configuration, literals)
    flavor = _tuned(source, table_at(options, "markdown"), configuration.folder)
    # Where a script computes the folders, any may hold pages.
    found = {} if are_literal(source, literals) else {configuration.folder: flavor}
    if not originals:
        return found
    routes = _routes(configuration, source, literals, originals)

    def with_routes(own: DocusaurusRoutes) -> Flavor:
        mentions = mentions_of(configuration, own, source)._replace(has_imports=flavor.syntax.mdx)
        return flavor._replace(routes=own, mentions=mentions)

    untranslated = with_routes(routes)
    of_parts = untranslated._replace(takes=_is_written_for_the_site)
    found |= dict.fromkeys(map(configuration.path, _FOLDERS_OF_PARTS), of_parts)
    archives = filter(_ARCHIVE.match, configuration.names_in("."))
    found |= dict.fromkeys(map(configuration.path, archives), flavor)
    i18n = text_at(options, "i18n", "path", default="i18n")
    for locale in configuration.names_in(i18n):
        folder = configuration.path(f"{i18n}/{locale}")
        translated = [each.translated_in(folder) for each in originals]
        contents = {each.root.folder: each for each in translated + originals}
        roots = tuple(each.root for each in translated + originals)
        own = with_routes(replace(routes, roots=roots, contents=contents))
        found |= {each.root.folder: own for each in translated}
    return found | {each.root.folder: untranslated for each in originals}


def _routes(
    configuration: Configuration, source: str, literals: Literals, contents: list[Content]
) -> DocusaurusRoutes:
    options = literals.outermost
    static = texts_at(options, "staticDirectories") or ["static"]
    writer, slash = _WRITES_PAGES.search(source), options.get("trailingSlash")
    plugin = writer or _ADDS_URLS.search(source)
    names = frozenset({"api", *re.findall(r"[\w-]+", source)})
    hook = at(options, "markdown", "hooks", "onBrokenMarkdownLinks") or ""
    return DocusaurusRoutes(
        roots=tuple(each.root for each in contents),
        static=tuple(map(configuration.path, static)),
        base=base_in(options, "baseUrl"),
        elsewhere=elsewhere(
            *redirected(configuration, *static),
            *_made_urls(configuration, literals, contents),
            *(f"/{name}" for name in _PLUGIN_NAME.findall(source)),
        ),
        renames=True,
        extended_by=f"a plugin makes pages ({plugin[0]})" if plugin else "",
        unmodelled=_why_other_urls(source, literals),
        site=configuration.folder,
        absent=tuple(_absent_versions(configuration, contents)),
        has_written_pages=bool(writer),
        plugin_names=None if _ADDS_ANY_PAGE.search(source) else names,
        contents={each.root.folder: each for each in contents},
        trailing_slash=slash if isinstance(slash, bool) else None,
        may_rewrite_links=bool(_REWRITES_LINKS.search(source)) or not isinstance(hook, str),
    )


def _why_other_urls(source: str, literals: Literals) -> str:
    if not are_literal(source, literals):
        return "a script computes where pages are published"
    has_hook = at(literals.outermost, "markdown", "parseFrontMatter")
    if has_hook and re.search(r"\.(?:slug|id)\b", source):
        return "parseFrontMatter may change the URLs of pages"
    return ""


def _is_written_for_the_site(page: str, text: str) -> bool:
    """Whether it is not one of the files, as `README.md`, that are named in capitals for GitHub."""
    return not page.rpartition("/")[2].partition(".")[0].isupper()


def _tuned(source: str, markdown: dict[str, object], folder: str) -> Flavor:
    """The flavor under the site's `markdown` options and plugins."""
    anchors = _MARKDOWN.anchors._replace(components=folder, unmodelled=mdx.why_unmodelled(source))
    keeps_case = at(markdown, "anchors", "maintainCase")
    if keeps_case is True:
        anchors = anchors._replace(slug=_slug_in_its_case)
    elif keeps_case:
        anchors = anchors._replace(unmodelled="a script computes maintainCase")
    spelling = _MARKDOWN.spelling._replace(mdx_math="remark-math" in source)
    flavor = _MARKDOWN._replace(anchors=anchors, spelling=spelling)
    return mdx.as_mdx(flavor) if text_at(markdown, "format", default="mdx") == "mdx" else flavor


def _slug_in_its_case(text: str) -> str:
    return "".join(
        each if each.lower() != each and github.slug(each) else github.slug(each) for each in text
    )


def _made_urls(
    configuration: Configuration, literals: Literals, contents: list[Content]
) -> Iterator[str]:
    """Patterns for the URLs that no Markdown file answers."""
    yield "/search"
    yield from (re.escape(url.rstrip("/")) for url in literals.texts("from"))
    for locale in texts_at(literals.outermost, "i18n", "locales"):
        yield rf"/{re.escape(locale)}(?:/.*)?"
    for name in configuration.names_in("."):
        if name.lower().startswith("sidebar"):
            slugs = _SLUG_IN_SIDEBAR.findall(configuration.text(name))
            yield from (f".*/{re.escape(slug.strip('/'))}" for slug in slugs)
    yield from (re.escape(each.root.url[:-1]) + each.listings for each in contents)


def _absent_versions(configuration: Configuration, contents: list[Content]) -> Iterator[Root]:
    """The URL of each version that is fetched for the build, with its plugin's current pages."""
    current = {each.plugin: each.root.folder for each in reversed(contents)}
    for each in contents:
        folder = relative(each.root.folder, configuration.folder)
        if "/version-" in each.translation and not configuration.names_in(folder):
            yield Root(current[each.plugin], each.root.url)
