"""MkDocs, whose parser is Python-Markdown."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from marktidy.flavors.configuration import Configuration, at, flag_at, table_at, text_at, texts_at
from marktidy.flavors.flavor import ANY, Anchors, Flavor, Spelling, Syntax
from marktidy.flavors.parts import Part, PossibleIds, Source, files_of, made_of
from marktidy.flavors.patterns import (
    DESCRIPTION,
    EMOJI,
    PREFIX,
    SCRIPT_SCHEMES,
    TEMPLATE_TAG,
    TEMPLATE_VALUE,
    fence,
    line_of,
)
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes
from marktidy.flavors.routes import Files, Route, is_markdown, is_within, joined
from marktidy.flavors.site_routes import Root, SiteRoutes, base_of, elsewhere, first_file, outside
from marktidy.patterns import regex

_NUMBERED = regex(r"(.*)_([0-9]{1,18})")
# `!!! note`, `??? note` and `=== "Tab"`.
_ADMONITION = regex(rf"{PREFIX}(?:(?:!!!|\?\?\?\+?) ?[\w\"]|===[+!]{{0,2}} +\").*", re.M)
_TAB = r'===[+!]* *".*"|/// *tab *\|.*'
# A snippet, an object for mkdocstrings, and the includes of three plugins.
_INCLUDE = r"-+8<-+.*|::: ?[\w./].*|\{!.*!\}|\{%.*%\}|\{\{.*\}\}"
# What hooks and plugins replace, as in `<!-- md:flag -->` and `<!-- material/tags -->`.
_PLACEHOLDER = r"<!-- *(?!markdownlint|prettier|marktidy|toc|https?:)[a-z][\w-]*[:/]\w.*?-->"
_SYMBOLS = regex(r"\((?:tm|c|r)\)|\bc/o\b|\+/-|<-->|-->|<--")
# A placeholder whose name is a path, which a plugin replaces with a whole list.
_LISTING = regex(r"<!-- *[\w-]+/")
_GENERATING_PLUGINS = regex(
    r"gen-?files|mono-?repo|multi-?repo|auto-?api|api-autonav|mkapi|mkdoxy|gallery|simple|projects"
    r"|techdocs|typedoc|.*(?:ez|auto|roam|wiki)links|pub-|obsidian|alias|nbconvert|quarto"
)
_REFERENCE_PLUGINS = frozenset({"autorefs", "mkdocstrings", "mkapi", "bibtex"})


def _slug(text: str, separator: str = "-", *, keeps_unicode: bool = False) -> str:
    if not keeps_unicode:
        text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    words = re.sub(r"[^\w\s-]", "", text).strip().lower()
    return re.sub(rf"[{re.escape(separator)}\s]+", lambda _: separator, words)


def _pymdownx_slug(text: str, separator: str, case: str) -> str:
    text = re.sub("</?[^>]*>", "", " ".join(unicodedata.normalize("NFC", text).split())).strip()
    if case == "lower-ascii":
        text = re.sub("[A-Z]+", lambda found: found[0].lower(), text)
    text = text.lower() if case == "lower" else text.casefold() if case == "fold" else text
    return re.sub(r"[^\w\- ]", "", text).replace(" ", separator)


def _numbered(slug: str, count: int) -> str:
    if not slug:
        return f"_{count + 1}"
    if count and (found := _NUMBERED.fullmatch(slug)):
        return f"{found[1]}_{int(found[2]) + count}"
    return f"{slug}_{count}" if count else slug


def _brought_in(source: Source) -> Iterator[Part]:
    for instruction in source.instructions:
        text = instruction.text.lstrip(" \t>")
        if re.fullmatch(_TAB, text):
            # A tab's id may start with that of its heading.
            yield PossibleIds(
                "a tab may have that id", made_of(re.split(r'["|]', text, maxsplit=1)[1])
            )
        elif text.startswith("<!--") and not _LISTING.match(text):
            # A hook makes an id of what it is given.
            for word in text[4:-3].split()[1:]:
                yield PossibleIds("a hook may make that id", rf"\W*{re.escape(word)}")
        else:
            yield from files_of(instruction)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Routes(SiteRoutes):
    endings = (*SiteRoutes.endings, ".markdown", ".ipynb")

    directory_urls: bool
    # Whether a link that starts with a slash names a file among the pages.
    has_rooted_files: bool
    # The folder of the posts, whose URLs a plugin makes.
    blog: str
    # The languages of mkdocs-static-i18n, each of which falls back on the others.
    languages: tuple[str, ...]
    # The pages of the site whose configuration this one inherits. A hook may fill gaps with them.
    original: str
    unpublished: re.Pattern[str]

    def publishes(self, page: str, files: Files) -> bool:
        return not self.unpublished.search(self.plain_url(page))

    def url_of(self, page: str, files: Files) -> str | None:
        if self.languages or self._is_post(page):
            return None
        stem = re.sub(r"/README\Z", "/index", posixpath.splitext(self.plain_url(page))[0])
        if stem.endswith("/index"):
            return stem.removesuffix("index")
        return stem + ("/" if self.directory_urls else ".html")

    def by_source(self, page: str, path: str, kind: str, files: Files) -> Route | None:
        is_rooted = path.startswith("/")
        if kind in ("href", "src") or (is_rooted and not self.has_rooted_files):
            return None
        target = joined(self.folder if is_rooted else posixpath.dirname(page), path)
        if not is_within(target, self.folder):
            # As a URL, the path starts one folder further down.
            is_url = not (is_markdown(path) or files.kind(target) == "file")
            return None if is_url else outside(target, files)
        route = first_file([target, *self._translations(target)], files)
        # Which translation a link leads to depends on the language being built.
        is_translated = self.languages and is_markdown(target)
        return route._replace(page="") if is_translated and route.path != page else route

    def by_url(self, page: str, path: str, kind: str, files: Files) -> Route:
        if kind == "image" and self._is_post(page) and not path.startswith("/"):
            return Route("missing", joined(posixpath.dirname(page), path))
        return super().by_url(page, path, kind, files)

    def _is_post(self, page: str) -> bool:
        return bool(self.blog) and is_within(page, self.blog)

    def _translations(self, target: str) -> Iterator[str]:
        stem, extension = posixpath.splitext(target)
        if self.original:
            yield joined(self.original, self.plain_url(target))
        below_language = self.plain_url(target)[1:].partition("/")[2]
        for language in self.languages:
            yield f"{stem}.{language}{extension}"
            yield joined(self.folder, f"{language}/{below_language}")


FLAVOR = Flavor(
    "mkdocs",
    "MkDocs",
    Anchors(
        _slug,
        _numbered,
        pieces=frozenset({"text", "code", "math"}),
        explicit_ids=True,
        html_headings=False,
        # Extensions give such ids to tabs and to lines of code.
        generated="__.*",
        instructions=(
            rf"(?m:^[ \t>]*+(?:{_TAB}|{_INCLUDE}|#.*\{{\{{)|^template: ?\S+\.html|\{{%-? *incl)"
        ),
        brought_in=_brought_in,
    ),
    Syntax(
        indented_container=_ADMONITION,
        pipes_in_code=True,
        container_fence=fence("/{3,}+", r" *+(?P<name>[\w-]++) *+(?:\| *+(?P<title>.*))?"),
        code_line=line_of(r"-+8<-+.*|::: ?[\w./].*|\{!.*!\}|\{%.*%\}|\*\[[^\]\n]++\]:.*"),
        code_span=regex(f"{TEMPLATE_TAG}|{TEMPLATE_VALUE}"),
        tag_line=line_of(r"<[a-z]++\b[^<>\n]*? markdown\b[^<>\n]*+>"),
        description=DESCRIPTION,
        tight_headings=True,
        attribute_lists=True,
        loose_definitions=True,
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
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    values = _with_inherited(configuration, configuration.mark)
    extensions, plugins = _named(values.get("markdown_extensions")), _named(values.get("plugins"))
    folder = configuration.path(text_at(values, "docs_dir", default="docs"))
    # What a broken configuration would turn on is not known.
    anchors = _anchors(extensions) if values else FLAVOR.anchors._replace(generated=ANY)
    if values.get("hooks") or plugins.keys() - {"search"}:
        anchors = anchors._replace(instructions=f"{anchors.instructions}|{_PLACEHOLDER}")
    if "tags" in plugins:
        anchors = anchors._replace(generated=f"{anchors.generated}|tag:.*")
    appended = "\n".join(
        configuration.text(f"{base}/{name}")
        for base in texts_at(extensions, "snippets", "base_path") or ["."]
        for name in texts_at(extensions, "snippets", "auto_append")
    )
    labels = "|".join(map(re.escape, re.findall(r"(?m)^ {0,3}\[([^\]]+)\]:", appended)))
    syntax = FLAVOR.syntax._replace(
        labels=ANY if _REFERENCE_PLUGINS & plugins.keys() else labels or None,
        tight_headings="saneheaders" not in extensions,
        emoji="emoji" in extensions,
    )
    routes = _routes(configuration, folder, values, plugins)
    flavor = FLAVOR._replace(anchors=anchors, syntax=syntax, routes=routes)
    # Snippets outside the pages' folder become parts of pages.
    parts = [*texts_at(extensions, "snippets", "base_path"), "includes", "snippets"]
    others = map(configuration.path, parts if "snippets" in extensions else ())
    return {
        each: flavor for each in (folder, *others) if each == folder or not is_within(folder, each)
    }


def _with_inherited(configuration: Configuration, name: str, depth: int = 0) -> dict[str, Any]:
    values = configuration.values(name)
    if depth > 8 or not (parent := text_at(values, "INHERIT")):
        return values
    parent = posixpath.join(posixpath.dirname(name), parent)
    return _merged(_with_inherited(configuration, parent, depth + 1), values)


def _merged(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    tables = [key for key in child if table_at(child, key) and table_at(parent, key)]
    return parent | child | {key: _merged(parent[key], child[key]) for key in tables}


def _named(listed: object) -> dict[str, Any]:
    """The options of each extension or plugin, by the last word of its name."""
    found: dict[str, Any] = {}
    for each in listed if isinstance(listed, list) else [listed]:
        found |= {each: None} if isinstance(each, str) else table_at(each)
    return {re.split(r"[./]", name.partition(":")[0])[-1]: found[name] for name in found}


def _anchors(extensions: dict[str, Any]) -> Anchors:
    slug = _chosen_slug(table_at(extensions, "toc"))

    def typography(text: str) -> str:
        text = EMOJI.sub("", text) if "emoji" in extensions else text
        text = _SYMBOLS.sub("", text) if "smartsymbols" in extensions else text
        return re.sub("--+", "", text) if "smarty" in extensions else text

    return FLAVOR.anchors._replace(
        slug=slug or _slug,
        generated=FLAVOR.anchors.generated if slug else ANY,
        explicit_ids=bool({"attr_list", "extra"} & extensions.keys()),
        typography=typography if {"emoji", "smarty", "smartsymbols"} & extensions.keys() else None,
    )


def _chosen_slug(toc: dict[str, Any]) -> Callable[[str], str] | None:
    """The slug function that the `toc` extension is set to use, or None if it is the site's own."""
    separator = text_at(toc, "separator") or "-"
    module, _, name = text_at(toc, "slugify", "!").partition(":")[2].rpartition(".")
    if "slugify" not in toc or module == "markdown.extensions.toc":
        return partial(_slug, separator=separator, keeps_unicode=name == "slugify_unicode")
    cases = {"slugify": text_at(toc, "slugify", "kwds", "case"), "uslugify": "lower"}
    cases |= {"uslugify_cased": "", "gfm": "lower-ascii"}
    is_encoded = flag_at(toc, "slugify", "kwds", "percent_encode")
    if module == "pymdownx.slugs" and name in cases and not is_encoded:
        return partial(_pymdownx_slug, separator=separator, case=cases[name])
    return None


def _routes(
    configuration: Configuration, folder: str, values: dict[str, Any], plugins: dict[str, Any]
) -> _Routes:
    made = list(configuration.redirected(posixpath.relpath(folder, configuration.folder)))
    for old in table_at(plugins, "redirects", "redirect_maps"):
        made.append("/" + re.escape(re.sub(r"(?:/index)?\.md\Z", "", old)) + r"(?:\.html)?")
    blog = text_at(plugins, "blog", "blog_dir", default="blog") if "blog" in plugins else None
    if blog is not None:
        made.append(re.escape(joined("/", blog).rstrip("/")) + r"(?:/[^.]*|/.*\.html)?")
    languages = at(plugins, "i18n", "languages") or ()
    locales = [each if isinstance(each, str) else text_at(each, "locale") for each in languages]
    made += [rf"/{re.escape(locale)}(?:/.*)?" for locale in locales]
    theme = text_at(values, "theme", "custom_dir")
    parent = posixpath.dirname(text_at(values, "INHERIT"))
    original = f"{parent}/{text_at(values, 'docs_dir', default='docs')}"
    has_original = bool(parent and values.get("hooks") and configuration.names_in(original))
    excluded = [
        re.escape(line.strip("/")).replace(r"\*", ".*")
        for line in text_at(values, "exclude_docs").split()
    ]
    return _Routes(
        roots=(Root(folder),),
        static=(folder, *([configuration.path(theme)] if theme else [])),
        base=base_of(url) if (url := text_at(values, "site_url")) else None,
        elsewhere=elsewhere("/search.html", *made, *([ANY] if locales or has_original else [])),
        extended_by="a plugin makes pages"
        if any(map(_GENERATING_PLUGINS.match, plugins)) or not values
        else "",
        directory_urls=flag_at(values, "use_directory_urls", default=True),
        has_rooted_files="relative_to_docs" in str(values.get("validation")),
        blog="" if blog is None else joined(folder, f"{blog}/posts"),
        languages=tuple(locales),
        original=configuration.path(original) if has_original else "",
        unpublished=re.compile(
            "/(?:" + "|".join([r"\.|_?(?:snippet|include|partial)s/", *excluded]) + ")"
        ),
    )
