"""VitePress, whose parser is markdown-it and whose pages are Vue components."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from marktidy.flavors.configuration import Configuration, at, table_at, text_at, texts_at
from marktidy.flavors.display import SHIKI_COMMENT, TITLE_IN_BRACKETS
from marktidy.flavors.exclusions import as_globs
from marktidy.flavors.flavor import Anchors, Flavor, Spelling, Syntax
from marktidy.flavors.mentions.vitepress import MENTIONS, mentions_of
from marktidy.flavors.parts import Part, PossibleIds, Source, files_of, made_of
from marktidy.flavors.patterns import (
    COLON_FENCE,
    HEADING_ATTRIBUTES,
    SCRIPT_SCHEMES,
    TEMPLATE_VALUE,
    line_of,
)
from marktidy.flavors.publishers import mdx
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes
from marktidy.flavors.routing.host_redirects import redirected
from marktidy.flavors.routing.routes import Files, Route, first_file, is_markdown, joined, unknown
from marktidy.flavors.routing.site_routes import BUNDLERS_ALIAS, Root, SiteRoutes
from marktidy.flavors.routing.urls import base_in, elsewhere
from marktidy.flavors.scripts.literals import Literals
from marktidy.flavors.scripts.slugs import slug_in_script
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
_PART = regex(r"/(?:_|(?:snippet|include|part|partial)s/)")
# The emoticons that become emoji, of those with a letter or a digit in them.
_EMOTICON = regex(r"(?<![^\W_])(?:[:=]-?[DoOPsSzZ]|[xX]-[D)]|</?3|8-\)|[oO0]:-?\))(?![^\W_])")
_COPIES_FILES = regex(r"static-?[cC]opy|plugin-copy|\b(?:cp|copy|copyFile)(?:Sync)?\(")
_IGNORED_LINKS = regex(r"ignoreDeadLinks: *\[((?:[^\[\]]|\[[^\[\]]*\])*+)\]")
# A regular expression in a script that is only words, at the start of a URL or anywhere in it.
_PLAIN_EXPRESSION = regex(r"(?<![^\s,])/(\^?)((?:[\w-]|\\[/.])++)(?:\.\*)?\$?/")
_SLUG_OPTIONS = frozenset({"slugify", "slugifyWithState", "getTokensText", "uniqueSlugStartIndex"})
_NOT_COPIED = "copies a linked file only from its public folder"


def _without_emoticons(text: str) -> str:
    return _EMOTICON.sub("", text)


def _slug(text: str) -> str:
    plain = re.sub("[\u0300-\u036f\0-\x1f]", "", unicodedata.normalize("NFKD", text))
    return re.sub(r"\A(?=[0-9])", "_", _SEPARATORS.sub("-", plain).strip("-")).lower()


def _brought_in(source: Source, site: str = "") -> Iterator[Part]:
    components = []
    for instruction in source.instructions:
        if instruction.text.startswith("<!--"):
            yield from files_of(instruction)
        elif instruction.text.startswith("#"):
            # The anchor is made before Vue fills in the expression.
            yield PossibleIds("an expression stands in a heading", made_of(instruction.text))
        elif instruction.text.startswith("layout:"):
            components.append(instruction._replace(text=f"<{instruction.text[7:].strip()}"))
        else:
            components.append(instruction)
    yield from mdx.brought_in(source._replace(instructions=components), site)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Routes(SiteRoutes):
    endings = (".md", "/index.md")
    usual_forms = ("url dotted", "url rooted")
    omits_html = True
    adds_base = True

    # Each pattern for a page's path, and what it becomes.
    rewrites: tuple[tuple[re.Pattern[str], str], ...]
    is_excluded: Callable[[str], bool]
    # Whether a plugin or a hook copies files into the site.
    copies_files: bool

    def publishes(self, page: str, files: Files) -> bool:
        return not (_PART.search(self.plain_url(page)) or self.why_unpublished(page, files))

    def why_unpublished(self, page: str, files: Files) -> str:
        is_excluded = is_markdown(page) and self.is_excluded(self.plain_url(page)[1:])
        return "leaves out the pages under srcExclude" if is_excluded else ""

    def url_of(self, page: str, files: Files) -> str | None:
        path = self.plain_url(page)[1:]
        for pattern, rewritten in self.rewrites:
            if found := pattern.fullmatch(path):
                path = found.expand(rewritten)
                break
        stem = "/" + posixpath.splitext(path)[0]
        return stem.removesuffix("index") if stem.endswith("/index") else f"{stem}.html"

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        if kind not in ("image", "src"):
            return None
        if path.startswith(("@", "~")):
            return BUNDLERS_ALIAS
        starts = (*self.static, self.folder) if path[0] == "/" else (posixpath.dirname(page),)
        route = first_file([joined(start, path) for start in starts], files)
        if route.kind == "file" and "'" in path:
            # Vue writes the decoded path into an import, between such quotes and unescaped.
            return unknown("its apostrophe may stop the build", route.path)
        return route

    def by_url(self, page: str, path: str, kind: str, files: Files) -> Route:
        if kind in ("image", "src") and path.startswith(("./", "../")):
            # It is imported, so no file of the public folder answers it.
            return Route("missing", joined(posixpath.dirname(page), path))
        if kind != "href":
            path = re.sub(r"(?<![^/])index\Z|\.md\Z", lambda end: end[0] + ".html", path)
            path = path.replace(".md.html", ".html")
        route = super().by_url(page, path, kind, files)
        # A reference may be a picture's, which is imported from beside the page.
        if route.kind == "missing" and not path.endswith((".html", ".md", "/")):
            beside = joined(self.folder if path[0] == "/" else posixpath.dirname(page), path)
            if files.kind(beside) == "file":
                is_copied = kind not in ("link", "href") or self.copies_files
                return Route("file", beside, reason="" if is_copied else _NOT_COPIED)
        return route

    def spellings(self, page: str, target: str, kind: str, files: Files) -> dict[str, str]:
        forms = super().spellings(page, target, kind, files)
        # In a tag's `src`, a path that starts with a name is imported as a package.
        return {name: path for name, path in forms.items() if kind != "src" or path[:1] in "./"}

    def why_may_be_built(self, missing: Route, files: Files) -> str:
        # A name such as `[package].md` stands for many pages.
        folder = self.folder
        for name in self.plain_url(missing.path).split("/")[1:]:
            if any("[" in each for each in files.names_in(folder)):
                return "a dynamic route may make that page"
            folder = f"{folder}/{name}"
        return super().why_may_be_built(missing, files)


FLAVOR = Flavor(
    "vitepress",
    "VitePress",
    Anchors(
        _slug,
        pieces=frozenset({"text", "code"}),
        line_break="",
        explicit_ids=True,
        id_suffix=HEADING_ATTRIBUTES,
        ids_displace="those below",
        decodes_entities=False,
        html_headings=False,
        generated="VPContent|app|footnote.*",
        inline_attributes=True,
        drops_emoji=True,
        typography=_without_emoticons,
        instructions=_INSTRUCTIONS,
        brought_in=_brought_in,
    ),
    Syntax(
        table_parser="markdown-it",
        container_fence=COLON_FENCE,
        code_line=line_of(r"<<< .*|\[\[(?:toc|TOC)\]\]"),
        code_span=regex(TEMPLATE_VALUE),
        includes=_INCLUDE,
        trusts_html=True,
        loose_alerts=True,
        attribute_lists=True,
        strike_marks=("~~",),
        code_title=TITLE_IN_BRACKETS,
        code_comment=SHIKI_COMMENT,
        schemes=SCRIPT_SCHEMES,
    ),
    Spelling(admonition=":::", admonition_names=("info", "tip", "info", "warning", "danger")),
    UnmodelledRoutes(),
    MENTIONS,
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    script = ";\n".join(map(configuration.text, _scripts(configuration)))
    literals = Literals(script)
    options = literals.outermost
    anchors = _anchors(script, literals, configuration.folder)
    # Since version 2, the fragment in a link is slugged as a heading is.
    if not re.match(r"\D?[01]\.|\Z", configuration.version_of("vitepress")):
        anchors = anchors._replace(compared_as=anchors.slug)
    flavor = FLAVOR._replace(anchors=anchors)
    source = text_at(options, "srcDir", default="." if "srcDir" not in options else "")
    if not source:
        # Some folder below holds the pages, and nobody can tell which.
        return {configuration.folder: flavor}
    folder, public = configuration.path(source), at(options, "vite", "publicDir") or "public"
    static = posixpath.join(source, public if isinstance(public, str) else "public")
    rewrites = _rewrites(options.get("rewrites", {}))
    routes = _Routes(
        roots=(Root(folder),),
        static=(configuration.path(static),),
        base=base_in(options, "base"),
        elsewhere=elsewhere(*redirected(configuration, static), *_ignored_links(script, options)),
        renames=bool(rewrites),
        extended_by="" if isinstance(public, str) else "a script computes publicDir",
        unmodelled="a script rewrites the URLs" if rewrites is None else "",
        rewrites=rewrites or (),
        is_excluded=as_globs(texts_at(options, "srcExclude")),
        copies_files=bool(_COPIES_FILES.search(script)),
    )
    mentions = mentions_of(routes, script, table_at(options, "locales"))
    return {folder: flavor._replace(routes=routes, mentions=mentions)}


def _anchors(script: str, literals: Literals, folder: str) -> Anchors:
    anchors = FLAVOR.anchors._replace(brought_in=partial(_brought_in, site=folder))
    markdown = table_at(literals.outermost, "markdown")
    attributes = markdown.get("attrs")
    if attributes is False or at(attributes, "disable") is True:
        anchors = anchors._replace(explicit_ids=False, inline_attributes=False)
    elif opener := text_at(attributes, "left") or text_at(attributes, "leftDelimiter"):
        closer = text_at(attributes, "right") or text_at(attributes, "rightDelimiter") or "}"
        suffix = rf" *{re.escape(opener)} *+((?:[#.]|[\w-]++=)[^\n]*?) *{re.escape(closer)}\Z"
        anchors = anchors._replace(id_suffix=suffix, inline_attributes=False)
    if markdown.get("emoji") is False:
        anchors = anchors._replace(drops_emoji=False, typography=None)
    # The options of `anchor` may stand in an object of their own, or in a call of the plugin.
    keys = {key for each in literals.objects for key in each} & _SLUG_OPTIONS
    keys -= table_at(markdown, "toc").keys() - table_at(markdown, "anchor").keys()
    # From level 2 on, only the page's title lacks its anchor.
    keys |= set() if at(markdown, "anchor", "level") in (None, 1, 2) else {"level"}
    keys |= table_at(markdown, "attrs").keys() & {"allowed", "allowedAttributes"}
    keys |= table_at(markdown, "emoji").keys() & {"defs", "enabled"}
    keys |= {"typographer"} if markdown.get("typographer") else set()
    if "slugify" in keys and (slug := slug_in_script(script)):
        anchors, keys = anchors._replace(slug=slug), keys - {"slugify"}
    if keys:
        return anchors._replace(unmodelled=f"the option {min(keys)} changes the site's anchors")
    return anchors


def _ignored_links(script: str, options: dict[str, object]) -> Iterator[str]:
    """Patterns for the URLs that the site vouches for."""
    yield from (re.escape(url.rstrip("/")) for url in texts_at(options, "ignoreDeadLinks"))
    for listed in _IGNORED_LINKS.findall(script):
        for start, words in _PLAIN_EXPRESSION.findall(listed):
            yield ".*" * (not start) + words.removesuffix(r"\/") + ".*"


def _scripts(configuration: Configuration) -> Iterator[str]:
    """The paths of the site's scripts: the files that its configuration may import, then that."""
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
        if not isinstance(new, str) or re.search(r"[(){}\\?^]", _PARAMETER.sub("", old + new)):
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
