"""Starlight, the documentation theme of Astro."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from marktidy.flavors.configuration import Configuration, at, table_at, text_at
from marktidy.flavors.flavor import Flavor, Spelling, Syntax
from marktidy.flavors.javascript import Literals
from marktidy.flavors.patterns import COLON_FENCE, SCRIPT_SCHEMES, with_dashes
from marktidy.flavors.publishers import github, mdx
from marktidy.flavors.routes import UNKNOWN, Files, Route, is_markdown, joined, relative
from marktidy.flavors.site_routes import (
    Root,
    SiteRoutes,
    base_in,
    elsewhere,
    first_file,
    is_file_name,
    with_slashes,
)
from marktidy.patterns import regex

_GENERATING_PLUGINS = regex(
    r"starlight-(?:blog|typedoc|openapi|versions|obsidian|changelogs|tags|site-graph)|injectRoute"
)
# The plugins that turn a link to a Markdown file into one to its page.
_LINK_PLUGINS = regex(r"(?i)(?:remark|rehype)[\w-]*link(?<!autolink)(?<!external-link)")
_LANGUAGE = regex(r"[a-z]{2}(?:-[a-zA-Z]{2,4})?")


@dataclass(frozen=True, eq=False, kw_only=True)
class _Routes(SiteRoutes):
    endings = (".md", ".mdx", "/index.md", "/index.mdx")
    usual_forms = ("url rooted",)

    # The folder of Astro's own pages.
    pages: str
    trailing_slash: bool
    follows_files: bool
    # Each language's folder, and that of the language which stands in for missing pages.
    languages: frozenset[str]
    default_language: str

    def publishes(self, page: str, files: Files) -> bool:
        return "/_" not in self.plain_url(page)

    def url_of(self, page: str, files: Files) -> str | None:
        names = posixpath.splitext(relative(page, self.folder))[0].split("/")
        slug = text_at(files.front_matter(page), "slug") or "/".join(map(github.slug, names))
        url = with_slashes(re.sub(r"(?<![^/])index\Z", "", slug))
        return url if self.trailing_slash or url == "/" else f"{url[:-1]}.html"

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        if path.startswith(("@", "~")):
            return UNKNOWN
        is_picture = kind == "image" or (kind == "definition" and not is_markdown(path))
        is_file = is_file_name(path) and (is_picture or (self.follows_files and is_markdown(path)))
        if not is_file or path.startswith("/"):
            return None
        return first_file([joined(posixpath.dirname(page), path)], files)

    def at(self, url: str, files: Files) -> Route:
        route = super().at(url, files)
        if route.kind != "missing":
            return route
        if any(re.fullmatch(each, url.rstrip("/")) for each in files.derived(_other_urls, self)):
            return UNKNOWN
        language, _, rest = url[1:].partition("/")
        if language in self.languages - {self.default_language} and not is_file_name(url):
            original = super().at(with_slashes(self.default_language) + rest, files)
            return route if original.kind == "missing" else original
        return route

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        """The ways to name `target`, including the URL that a translation of it would have."""
        forms = super().spellings(page, target, kind, files)
        language = relative(page, self.folder).partition("/")[0]
        base = self.base or "/"
        original = with_slashes(base, self.default_language)
        translated = {
            f"{name} translated": with_slashes(base, language) + path.removeprefix(original)
            for name, path in forms.items()
            if language in self.languages and name.startswith("url rooted")
        }
        return forms | translated


def _other_urls(files: Files, routes: _Routes) -> Iterable[str]:
    """Patterns for Astro's own pages and endpoints, and for those written in Markdoc."""
    paths = [relative(path, routes.pages) for path in files.under(routes.pages)]
    paths += [relative(p, routes.folder) for p in files.under(routes.folder) if p.endswith(".mdoc")]
    urls = ("/" + posixpath.splitext(path)[0] for path in paths)
    return [
        ".*".join(map(re.escape, re.split(r"/?\[[^\]]*\]", url.removesuffix("/index"))))
        for url in urls
    ]


FLAVOR = Flavor(
    "starlight",
    "Starlight",
    mdx.FLAVOR.anchors._replace(
        explicit_ids=False,
        generated="_top|starlight__.*|footnote-label|tab(?:-panel)?-[0-9-]+",
        typography=with_dashes,
    ),
    Syntax(container_fence=COLON_FENCE, trusts_html=True, emoji=False, schemes=SCRIPT_SCHEMES),
    Spelling(admonition=":::", admonition_names=("note", "tip", "note", "caution", "danger")),
    mdx.FLAVOR.routes,
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    source = configuration.script(configuration.mark)
    if "starlight" not in source.lower():
        return {}
    literals = Literals(source)
    options, theme = literals.outermost, literals.arguments.get("starlight")
    sources = text_at(options, "srcDir", default="src")
    public = text_at(options, "publicDir", default="public")
    languages = set(table_at(theme, "locales"))
    if at(theme, "locales") is not None and not languages:
        languages = set(
            filter(_LANGUAGE.fullmatch, configuration.names_in(f"{sources}/content/docs"))
        )
    default = text_at(theme, "defaultLocale")
    moved = [
        re.escape(url.rstrip("/").partition("[")[0]) + ".*" * ("[" in url)
        for url in table_at(options, "redirects")
    ]
    routes = _Routes(
        roots=(Root(configuration.path(f"{sources}/content/docs")),),
        static=(configuration.path(public),),
        base=base_in(options, "base"),
        elsewhere=elsewhere(*configuration.redirected(public), *moved),
        renames=True,
        extended_by="a plugin makes pages"
        if _GENERATING_PLUGINS.search(source) or not isinstance(options.get("redirects", {}), dict)
        else "",
        pages=configuration.path(f"{sources}/pages"),
        trailing_slash=options.get("trailingSlash") != "never"
        and at(options, "build", "format") != "file",
        follows_files=bool(_LINK_PLUGINS.search(source)),
        languages=frozenset(languages),
        default_language="" if default == "root" else default,
    )
    anchors = FLAVOR.anchors._replace(
        components=configuration.folder,
        explicit_ids=bool(re.search(r"(?i)(?:heading|custom|header)-?id(?!s\b)", source)),
        typography=None if at(options, "markdown", "smartypants") is False else with_dashes,
    )
    spelling = FLAVOR.spelling._replace(mdx_math="remark-math" in source)
    return {routes.folder: FLAVOR._replace(anchors=anchors, spelling=spelling, routes=routes)}
