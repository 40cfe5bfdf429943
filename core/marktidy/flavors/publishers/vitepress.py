"""VitePress, whose parser is markdown-it and whose pages are Vue components."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from marktidy.flavors.configuration import Configuration, at, table_at, text_at, texts_at
from marktidy.flavors.flavor import Anchors, Flavor, Spelling, Syntax
from marktidy.flavors.javascript import Literals
from marktidy.flavors.parts import Part, Source, files_of
from marktidy.flavors.patterns import (
    COLON_FENCE,
    EMOJI,
    SCRIPT_SCHEMES,
    TEMPLATE_VALUE,
    line_of,
)
from marktidy.flavors.publishers import mdx
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes
from marktidy.flavors.routes import UNKNOWN, Files, Route, joined
from marktidy.flavors.site_routes import Root, SiteRoutes, base_in, elsewhere, first_file
from marktidy.patterns import regex

_SEPARATORS = regex(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""")
_SCRIPT = regex(r".*\.[cm]?[jt]s")
_INCLUDE = r"<!--\s*@(?:include:|content\b)"
# An include; an import; a component's tags; a bound id; an expression in a heading; a layout.
_INSTRUCTIONS = (
    rf"(?m:{_INCLUDE}[^>]*+|{mdx.IMPORT}"
    r"|^[ \t>]*+<(?:[A-Z]|[a-z]++-)[\w-]*+(?:(?:=>|[^<>])*+>\s*+</)?|</(?:[A-Z]|[a-z]++-)[\w-]*+"
    r"|\s:id=\S*+|^#.*\{\{.*|^layout: *+(?!(?:doc|home|page|false)\b)\w++)"
)
# `:name`, `:name*` and `:name(.*)` in a rewrite.
_PARAMETER = regex(r":(\w+)(\(\.\*\)|[*+])?")


def _slug(text: str) -> str:
    plain = re.sub("[\u0300-\u036f\0-\x1f]", "", unicodedata.normalize("NFKD", text))
    return re.sub(r"\A(?=[0-9])", "_", _SEPARATORS.sub("-", plain).strip("-")).lower()


def _brought_in(source: Source, site: str = "") -> Iterator[Part]:
    components = []
    for instruction in source.instructions:
        if instruction.text.startswith("<!--"):
            yield from files_of(instruction)
        elif instruction.text.startswith("layout:"):
            components.append(instruction._replace(text=f"<{instruction.text[7:].strip()}"))
        else:
            components.append(instruction)
    yield from mdx.brought_in(source._replace(instructions=components), site)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Routes(SiteRoutes):
    endings = (".md", "/index.md")
    usual_forms = ("url dotted", "url rooted")
    adds_base = True

    # Each pattern for a page's path, and what it becomes. None where a function rewrites them.
    rewrites: tuple[tuple[re.Pattern[str], str], ...] | None
    unpublished: re.Pattern[str]

    def publishes(self, page: str, files: Files) -> bool:
        return not self.unpublished.search(self.plain_url(page))

    def url_of(self, page: str, files: Files) -> str | None:
        path = self.plain_url(page)[1:]
        for pattern, rewritten in self.rewrites or ():
            if found := pattern.fullmatch(path):
                path = found.expand(rewritten)
                break
        stem = "/" + posixpath.splitext(path)[0]
        return stem.removesuffix("index") if stem.endswith("/index") else f"{stem}.html"

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        if kind not in ("image", "src"):
            return None
        if path.startswith(("@", "~")):
            return UNKNOWN
        starts = (*self.static, self.folder) if path[0] == "/" else (posixpath.dirname(page),)
        return first_file([joined(start, path) for start in starts], files)

    def by_url(self, page: str, path: str, kind: str, files: Files) -> Route:
        if kind != "href":
            path = re.sub(r"(?<![^/])index\Z|\.md\Z", lambda end: end[0] + ".html", path)
            path = path.replace(".md.html", ".html")
        route = super().by_url(page, path, kind, files)
        # A reference may be a picture's, which is imported from beside the page.
        if route.kind == "missing" and not path.endswith((".html", ".md", "/")):
            beside = joined(self.folder if path[0] == "/" else posixpath.dirname(page), path)
            return Route("file", beside) if files.kind(beside) == "file" else route
        return route

    def why_uncertain(self, page: str, path: str, missing: Route, files: Files) -> str:
        if self.rewrites is None and missing.path.endswith(".md"):
            return "a function rewrites the URLs"
        # A name such as `[package].md` stands for many pages.
        folder = self.folder
        for name in self.plain_url(missing.path).split("/")[1:]:
            if any("[" in each for each in files.names_in(folder)):
                return "a dynamic route may make that page"
            folder = f"{folder}/{name}"
        return super().why_uncertain(page, path, missing, files)


FLAVOR = Flavor(
    "vitepress",
    "VitePress",
    Anchors(
        _slug,
        pieces=frozenset({"text", "code"}),
        line_break="",
        explicit_ids=True,
        id_suffix=r" *(?<!\{)\{ *+((?:[#.]|[\w-]++=)[^{}\n]*+)\}\Z",
        ids_displace="those below",
        decodes_entities=False,
        html_headings=False,
        generated="VPContent|app|footnote.*",
        typography=lambda text: EMOJI.sub("", text),
        instructions=_INSTRUCTIONS,
        brought_in=_brought_in,
    ),
    Syntax(
        container_fence=COLON_FENCE,
        code_line=line_of(r"<<< .*|\[\[(?:toc|TOC)\]\]"),
        code_span=regex(TEMPLATE_VALUE),
        file_reference=regex(r"(?m)(?:<!--\s*@include:\s*|^<<< +)(?P<path>\.[^\s#{>]*\w)"),
        includes=_INCLUDE,
        trusts_html=True,
        loose_alerts=True,
        schemes=SCRIPT_SCHEMES,
    ),
    Spelling(admonition=":::", admonition_names=("info", "tip", "info", "warning", "danger")),
    UnmodelledRoutes(),
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    options = Literals(";\n".join(map(configuration.text, _scripts(configuration)))).outermost
    source = text_at(options, "srcDir", default="." if "srcDir" not in options else "")
    if not source:
        # Some folder below holds the pages, and nobody can tell which.
        return {configuration.folder: FLAVOR}
    folder = configuration.path(source)
    public = posixpath.join(source, text_at(options, "vite", "publicDir", default="public"))
    rewrites = _rewrites(options.get("rewrites", {}))
    excluded = [
        re.escape(glob.removeprefix("**/").removeprefix("./")).replace(r"\*", ".*")
        for glob in texts_at(options, "srcExclude")
    ]
    ignored = [re.escape(url.rstrip("/")) for url in texts_at(options, "ignoreDeadLinks")]
    routes = _Routes(
        roots=(Root(folder),),
        static=(configuration.path(public),),
        base=base_in(options, "base"),
        elsewhere=elsewhere(*configuration.redirected(public), *ignored),
        renames=bool(rewrites),
        extended_by=""
        if isinstance(at(options, "vite", "publicDir") or "", str)
        else "a script computes publicDir",
        rewrites=rewrites,
        unpublished=re.compile(
            "/(?:" + "|".join([r"_|(?:snippet|include|part|partial)s/", *excluded]) + ")"
        ),
    )
    anchors = FLAVOR.anchors._replace(brought_in=partial(_brought_in, site=configuration.folder))
    if table_at(options, "markdown", "anchor").keys() & {"slugify", "getTokensText"}:
        anchors = anchors._replace(unmodelled="the site has a slug function of its own")
    return {folder: FLAVOR._replace(anchors=anchors, routes=routes)}


def _scripts(configuration: Configuration) -> Iterator[str]:
    """The texts of the site's scripts: the files that its configuration may import, then that."""
    names = [
        f".vitepress/{folder}{name}"
        for folder in ("", "config/", "configs/", "locales/", "sidebar/", "sidebars/")
        for name in configuration.names_in(f".vitepress/{folder}")
        if _SCRIPT.fullmatch(name)
    ]
    yield from sorted(names, key=lambda name: bool(re.search(r"/(?:config|index|shared)\.", name)))


def _rewrites(written: object) -> tuple[tuple[re.Pattern[str], str], ...] | None:
    if not isinstance(written, dict):
        return None
    rewrites = []
    for old, new in written.items():
        if not isinstance(new, str) or re.search(r"[(){}\\?]", _PARAMETER.sub("", old + new)):
            return None
        parts = _PARAMETER.split(old)
        pattern = re.escape(parts[0]) + "".join(
            f"(?P<{name}>{'.*' if repeats else '[^/]+'}){re.escape(after)}"
            for name, repeats, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
        )
        try:
            rewrite = re.compile(pattern), _PARAMETER.sub(r"\\g<\1>", new)
            rewrite[0].sub(rewrite[1], "")
        except (re.error, IndexError):
            return None
        rewrites.append(rewrite)
    return tuple(rewrites)
