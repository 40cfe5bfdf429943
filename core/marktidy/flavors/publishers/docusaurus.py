"""Docusaurus, which reads every page as MDX."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from marktidy.flavors.configuration import Configuration, at, parse_values, text_at, texts_at
from marktidy.flavors.flavor import ANY, Flavor, Spelling, Syntax
from marktidy.flavors.javascript import COMPUTED, Literals
from marktidy.flavors.patterns import COLON_FENCE, SCRIPT_SCHEMES
from marktidy.flavors.publishers import mdx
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

# A number that orders a file, as in `01-intro`. A date or a version is not one.
_NUMBER_PREFIX = regex(r"\A(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_DATED_POST = regex(r"(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*?)(?:/index)?")
# Each kind of content: its usual folder and URL.
_CONTENT = {"docs": ("docs", "docs"), "blog": ("blog", "blog"), "pages": ("src/pages", "/")}
_GENERATING_PLUGINS = regex(r"typedoc|openapi|redoc|graphql|remote-content|addRoute|changelog")
_LISTINGS = r"(?:.*/)?(?:tags|category)(?:/.*)?|/search"
_BLOG_LISTINGS = r"(?:/archive|/(?:page|authors)(?:/.*)?)?"


@dataclass(frozen=True, eq=False, kw_only=True)
class _Routes(SiteRoutes):
    endings = tuple(f"{name}.{end}" for name in ("", "/index", "/README") for end in ("md", "mdx"))
    usual_forms = ("file dotted",)
    adds_base = True

    site: str
    # "docs", "blog" or "pages", by the root's folder.
    kinds: dict[str, str]
    trailing_slash: bool | None

    def publishes(self, page: str, files: Files) -> bool:
        return "/_" not in self.plain_url(page)

    def url_of(self, page: str, files: Files) -> str | None:
        root = self.root_of(page) or self.roots[0]
        stem, values = posixpath.splitext(relative(page, root.folder))[0], files.front_matter(page)
        kind, slug = self.kinds[root.folder], text_at(values, "slug")
        if kind == "docs":
            slug = _doc_slug(stem, values)
        elif kind == "blog" and not slug and (post := _DATED_POST.fullmatch(stem)):
            slug = post.expand(r"\2/\3/\4/\1\5")
        elif not slug:
            slug = re.sub(r"(?<![^/])index\Z", "", stem)
        url = root.url + slug.lstrip("/")
        if self.trailing_slash is None or url == "/":
            return url
        return url.rstrip("/") + ("/" if self.trailing_slash else ".html")

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        if kind in ("href", "src") or not (is_file_name(path) or path.startswith("@site/")):
            return None
        root, beside = self.root_of(page) or self.roots[0], posixpath.dirname(page)
        # A translation stands in for its original, and the original for a missing translation.
        twins = [each.folder for each in self.roots if each.url == root.url and each != root]
        here = [beside, *(joined(twin, relative(beside, root.folder)) for twin in twins)]
        if path.startswith("@site/"):
            starts, path = [self.site], path.removeprefix("@site")
        elif not is_markdown(path):
            starts = list(self.static) if path.startswith("/") else here
        else:
            above = [] if path.startswith(("./", "../")) else [root.folder, *twins, self.site]
            starts = above if path.startswith("/") else here + above
        route = first_file([joined(start, path) for start in starts or [self.site]], files)
        if route.kind == "missing" and path.startswith(("@", "~")):
            return UNKNOWN
        return route if self.root_of(route.path) else route._replace(page="")

    def by_url(self, page: str, path: str, kind: str, files: Files) -> Route:
        """The route of a link taken as a URL. The base is added only if it lacks it."""
        if self.base and path.startswith(self.base):
            return super().by_url(page, path, "href", files)
        route = super().by_url(page, path, kind, files)
        if self.base is None and route.kind == "missing" and path.count("/") > 1:
            without_base = super().by_url(page, path[path.index("/", 1) :], kind, files)
            return route if without_base.kind == "missing" else UNKNOWN
        return route

    def why_uncertain(self, page: str, path: str, missing: Route, files: Files) -> str:
        # In a partial too, the path to a file counts from the partial.
        return super().why_uncertain(page, "/" if is_file_name(path) else path, missing, files)

    def at(self, url: str, files: Files) -> Route:
        route = super().at(url, files)
        if route.kind != "missing" or is_file_name(url):
            return route
        return UNKNOWN if url.rstrip("/") in files.derived(_other_urls, self) else route

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        from_site, own, other = (
            relative(target, self.site),
            self.root_of(page),
            self.root_of(target),
        )
        forms = super().spellings(page, target, kind, files)
        if own and other and own != other and own.url == other.url:
            # A page that is not translated is named as its translation would be.
            translation = joined(own.folder, relative(target, other.folder))
            as_translated = super().spellings(page, translation, kind, files)
            forms |= {name: path for name, path in as_translated.items() if name.startswith("file")}
        if other and is_markdown(target):
            # A sidebar names a page by this.
            *folders, name = posixpath.splitext(relative(target, other.folder))[0].split("/")
            names = (*folders, text_at(files.front_matter(target), "id") or name)
            forms["id"] = "/".join(_NUMBER_PREFIX.sub("", each) for each in names)
        return forms | {"site alias": f"@site/{from_site}", "site rooted": f"/{from_site}"}


def _doc_slug(stem: str, values: object) -> str:
    *folders, name = stem.split("/")
    is_index = name.lower() in ("index", "readme", *[each.lower() for each in folders[-1:]])
    if text_at(values, "parse_number_prefixes") != "false":
        *folders, name = (_NUMBER_PREFIX.sub("", each) for each in (*folders, name))
    slug = text_at(values, "slug") or ("./" if is_index else text_at(values, "id") or name)
    url = joined("/" if slug.startswith("/") else with_slashes(*folders), slug)
    return with_slashes(url) if slug.endswith("/") else url


def _other_urls(files: Files, routes: _Routes) -> set[str]:
    """The URLs of the pages written in React, and of the index pages that categories ask for."""
    urls = set()
    for root in routes.roots:
        for path in files.under(root.folder):
            stem, extension = posixpath.splitext(routes.plain_url(path))
            if extension in (".js", ".jsx", ".ts", ".tsx"):
                urls.add(stem.removesuffix("/index"))
            elif stem.endswith("/_category_"):
                slug = text_at(files.front_matter(path), "link", "slug")
                urls.add(with_slashes(root.url, slug).rstrip("/"))
    return urls


_MARKDOWN = Flavor(
    "docusaurus",
    "Docusaurus",
    mdx.FLAVOR.anchors._replace(
        pieces=frozenset({"text", "code", "math", "description"}),
        id_suffix=r" *(?:\\?\{(?:/\* *)?|<!-- *)(#[^\s{}*\\]+?) *(?:(?:\*/)?\\?\}|-->)\Z",
        ids_displace="none",
        generated="__docusaurus.*|footnote-label",
    ),
    Syntax(container_fence=COLON_FENCE, trusts_html=True, schemes=SCRIPT_SCHEMES | {"pathname"}),
    Spelling(admonition=":::", admonition_names=("note", "tip", "info", "warning", "danger")),
    mdx.FLAVOR.routes,
)
FLAVOR = mdx.as_mdx(_MARKDOWN)


def site(configuration: Configuration) -> dict[str, Flavor]:
    source = configuration.script(configuration.mark)
    literals = Literals(source)
    options = literals.outermost
    is_mdx = text_at(options, "markdown", "format", default="mdx") == "mdx"
    flavor = _MARKDOWN._replace(anchors=_MARKDOWN.anchors._replace(components=configuration.folder))
    flavor = mdx.as_mdx(flavor) if is_mdx else flavor
    flavor = flavor._replace(spelling=flavor.spelling._replace(mdx_math="remark-math" in source))
    instances = list(_instances(literals))
    static = texts_at(options, "staticDirectories") or ["static"]
    made = [_LISTINGS, *configuration.redirected(*static)]
    made += [re.escape(url.rstrip("/")) for url in literals.texts("from")]
    for name in configuration.names_in("."):
        if name.lower().startswith("sidebar"):
            slugs = re.findall(r"""slug["']?: *["']([^"']+)""", configuration.text(name))
            made += [f".*/{re.escape(slug.strip('/'))}" for slug in slugs]
    originals = [each for instance in instances for each in _roots(configuration, *instance)]
    made += [
        re.escape(root.url[:-1]) + _BLOG_LISTINGS for root, kind, _ in originals if kind == "blog"
    ]
    # A version's pages may be fetched for the build.
    made += [
        f"{re.escape(root.url)}.*"
        for root, _, name in originals
        if "/version-" in name
        and not configuration.names_in(relative(root.folder, configuration.folder))
    ]
    locales = configuration.names_in("i18n")
    made += [rf"/{re.escape(each)}(?:/.*)?" for each in texts_at(options, "i18n", "locales")]
    slash = options.get("trailingSlash")
    found: dict[str, Flavor] = {}
    named = len(
        re.findall(
            r"""(?<!from )(?<!import\()['"][\w@/-]*content-(?:docs|blog|pages)['"]""", source
        )
    )
    pairs = sum(_is_plugin(each, "content-(?:docs|blog|pages)") for each in literals.arrays)
    if named > pairs or not all(_is_literal(own) for _, own in instances):
        # Any folder may hold pages, and any URL may be theirs.
        found[configuration.folder] = flavor
        made.append(ANY)
    for locale in (*locales, None):
        translated = [
            (Root(configuration.path(f"i18n/{locale}/{name}"), root.url), kind, name)
            for root, kind, name in originals
            if locale
        ]
        routes = _Routes(
            roots=tuple(root for root, _, _ in translated + originals),
            static=tuple(map(configuration.path, static)),
            base=base_in(options, "baseUrl"),
            elsewhere=elsewhere(*made),
            renames=True,
            extended_by="a plugin makes pages" if _GENERATING_PLUGINS.search(source) else "",
            site=configuration.folder,
            kinds={root.folder: kind for root, kind, _ in translated + originals},
            trailing_slash=slash if isinstance(slash, bool) else None,
        )
        own = flavor._replace(routes=routes)
        found |= {root.folder: own for root, _, _ in translated or originals}
    return found


def _instances(literals: Literals) -> Iterator[tuple[str, Any]]:
    """The kind and the options of each plugin that publishes a folder."""
    presets = [each[1] for each in literals.arrays if _is_plugin(each, "classic")]
    # The preset's options may stand in a call or a cast, where only their keys tell them.
    presets += [
        each for each in literals.objects if {"docs", "blog"} & each.keys() and "theme" in each
    ]
    preset = next((each for each in presets if isinstance(each, dict)), None)
    if preset is None:
        preset = dict.fromkeys(_CONTENT, COMPUTED) if presets else {}
    for kind in _CONTENT:
        own = [each[1] for each in literals.arrays if _is_plugin(each, f"content-{kind}$")]
        if preset.get(kind) is not False and all(at(options, "id") for options in own):
            yield kind, preset.get(kind, {})
        yield from ((kind, options) for options in own)


def _is_plugin(array: list[Any], name: str) -> bool:
    return len(array) == 2 and isinstance(array[0], str) and bool(re.search(name, array[0]))


def _is_literal(options: object) -> bool:
    keys = ("path", "routeBasePath", "lastVersion")
    return (
        isinstance(options, dict)
        and all(isinstance(options.get(key, ""), str) for key in keys)
        and isinstance(options.get("versions", {}), dict)
    )


def _roots(
    configuration: Configuration, kind: str, options: object
) -> Iterator[tuple[Root, str, str]]:
    """Each folder of pages, with its kind and its folder's name among a language's translations."""
    usual_folder, usual_url = _CONTENT[kind]
    folder = configuration.path(text_at(options, "path", default=usual_folder))
    url, name = text_at(options, "routeBasePath", default=usual_url), text_at(options, "id")
    name = "" if name == "default" else name
    plugin = f"docusaurus-plugin-content-{kind}" + f"-{name}" * bool(name)
    if kind != "docs":
        yield Root(folder, with_slashes(url)), kind, plugin
        return
    start = f"{name}_" * bool(name)
    versions = texts_at(parse_values(configuration.text(f"{start}versions.json"), ".json"))
    last = text_at(options, "lastVersion") or next(iter(versions), "current")
    for version in ("current", *versions):
        usual = "" if version == last else "next" if version == "current" else version
        part = text_at(options, "versions", version, "path", default=usual)
        label = "current" if version == "current" else f"version-{version}"
        own = (
            folder if version == "current" else configuration.path(f"{start}versioned_docs/{label}")
        )
        yield Root(own, with_slashes(url, part)), kind, f"{plugin}/{label}"
