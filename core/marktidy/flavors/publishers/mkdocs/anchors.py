"""The ids of a page of MkDocs: its headings' slugs, and what extensions and plugins add."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from marktidy.flavors.configuration import flag_at, table_at, text_at
from marktidy.flavors.flavor import Anchors
from marktidy.flavors.parts import (
    ANY,
    Id,
    Instruction,
    Part,
    PossibleIds,
    Source,
    files_of,
    made_of,
    quoted,
)
from marktidy.flavors.publishers.mkdocs.options import Options
from marktidy.patterns import regex

_NUMBERED = regex(r"(.*)_([0-9]{1,18})")
_SYMBOLS = regex(r"\((?:tm|c|r)\)|\bc/o\b|\+/-|<-->|-->|<--")
# The theme's icons, a site's own, and the emoji that GitHub knows by other names.
_ICON = regex(
    r"(?<![\w:]):[a-z][a-z0-9]*+(?:[_-][a-z0-9]++)++:(?![\w:])"
    r"|:(?:material|fontawesome|octicons|simple|lucide)-[\w-]++:"
)
# The plugins that write numbers into the headings before those get their ids.
_NUMBERING_PLUGIN = regex(r"add-number|numbering|number-headings")

_TAB = regex(r'(?:===[+!]* *"|/// *tab *\|)(?P<title>.*)')
# `/// figure-caption | #id`, and the `attrs` among a block's options.
_BLOCK_ID = regex(
    r"/{3,} *[\w-]*caption *\|.*#(?P<id>[\w-]+).*"
    r"|attrs: *\{.*?\bid: *['\"]?(?P<key>[\w-]+)"
)
# Snippets, one to a line or several between two such lines.
_SNIPPETS = r"-+8<-+[ \t]*+\n(?:.*\n)*?[ \t>]*+-+8<-+[ \t]*+$|-+8<-+.*"
_OBJECT = regex(r"::: ?(?P<package>\w++)(?:\.\w++)*+\s*")
# A tag of Jinja's that brings nothing in.
_STATEMENT = regex(r"\{%[-+]?\s*+(?:if|el|end|for|set|raw|with|macro|import|from)")
# Besides those: an object for mkdocstrings, the includes of three plugins, a template of its own.
_INSTRUCTIONS = (
    rf"(?m:^[ \t>]*+(?:{_TAB.pattern}|{_BLOCK_ID.pattern}|{_SNIPPETS}|::: ?[\w./].*|\{{!.*!\}}"
    r"|\{\{.*\}\}|#.*\{\{.*|\[TAGS\])|^template: ?\S+\.html)|\{%(?:[^%]|%(?!\}))*+%\}"
)
# What hooks and plugins replace, as in `<!-- md:flag -->` and `<!-- material/tags -->`.
_PLACEHOLDER = r"<!-- *(?!markdownlint|prettier|marktidy|toc|https?:)[a-z][\w-]*[:/]\w.*?-->"
# A placeholder whose name is a path, which a plugin replaces with a whole list.
_LISTING = regex(r"<!-- *[\w-]+/")


def anchors_of(options: Options) -> Anchors:
    extensions, plugins = options.extensions, options.plugins
    slug = _chosen_slug(table_at(extensions, "toc"))
    unmodelled = ""
    if options.why_unread:
        unmodelled = options.why_unread
    elif not slug:
        unmodelled = "the site has a slug function of its own"
    elif any(map(_NUMBERING_PLUGIN.fullmatch, plugins)):
        unmodelled = "a plugin numbers the headings"

    def typography(text: str) -> str:
        text = _ICON.sub("", text) if "emoji" in extensions else text
        text = _SYMBOLS.sub("", text) if "smartsymbols" in extensions else text
        return re.sub("--+", "", text) if "smarty" in extensions else text

    generated = ["__.*", *(["tag:.*"] if "tags" in plugins else [])]
    for key in ("line_anchors", "line_spans"):
        if prefix := text_at(extensions, "highlight", key):
            generated.append(rf"{re.escape(prefix)}-.+-\d+")
    has_code = options.has_hooks or plugins.keys() - {"search"}
    has_attributes = bool({"attr_list", "extra"} & extensions.keys())
    return ANCHORS._replace(
        slug=slug or _slug,
        unmodelled=unmodelled,
        generated="|".join(generated),
        explicit_ids=has_attributes,
        inline_attributes=has_attributes,
        drops_emoji="emoji" in extensions,
        code_mark=r"\A(?:#!|:::)[\w#.+-]*+ ++" if "inlinehilite" in extensions else None,
        typography=typography if {"emoji", "smarty", "smartsymbols"} & extensions.keys() else None,
        instructions=f"{_INSTRUCTIONS}|{_PLACEHOLDER}" if has_code else _INSTRUCTIONS,
        brought_in=partial(_brought_in, has_mkdocstrings="mkdocstrings" in plugins),
    )


def _slug(text: str, separator: str = "-", *, keeps_unicode: bool = False) -> str:
    if not keeps_unicode:
        text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    words = re.sub(r"[^\w\s-]", "", text).strip().lower()
    return re.sub(rf"[{re.escape(separator)}\s]+", lambda _: separator, words)


def _pymdownx_slug(text: str, separator: str, case: str, form: str) -> str:
    text = " ".join(unicodedata.normalize(form, text).split())  # type: ignore[arg-type]
    text = re.sub("</?[^>]*>", "", text).strip()
    if case == "lower-ascii":
        text = re.sub("[A-Z]+", lambda found: found[0].lower(), text)
    text = text.lower() if case == "lower" else text.casefold() if case == "fold" else text
    return re.sub(r"[^\w\- ]", "", text).replace(" ", separator)


def _chosen_slug(toc: dict[str, Any]) -> Callable[[str], str] | None:
    """The slug function that the `toc` extension is set to use, or None if it is the site's own."""
    separator, chosen = text_at(toc, "separator") or "-", table_at(toc, "slugify")
    # YAML names the function in a tag, and Zensical's TOML in a key.
    dotted = text_at(chosen, "!").partition(":")[2]
    if chosen and "!" not in chosen:
        dotted = text_at(chosen, "object", default="pymdownx.slugs.slugify")
    module, _, name = dotted.rpartition(".")
    if "slugify" not in toc or module == "markdown.extensions.toc":
        return partial(_slug, separator=separator, keeps_unicode=name == "slugify_unicode")
    cases = {"slugify": text_at(chosen, "kwds", "case"), "uslugify": "lower"}
    cases |= {"uslugify_cased": "", "gfm": "lower-ascii"}
    form = text_at(chosen, "kwds", "normalize", default="NFC")
    is_known = module == "pymdownx.slugs" and name in cases and re.fullmatch("NFK?[CD]", form)
    if is_known and not flag_at(chosen, "kwds", "percent_encode"):
        return partial(_pymdownx_slug, separator=separator, case=cases[name], form=form)
    return None


def _numbered(slug: str, count: int) -> str:
    if not slug:
        return f"_{count + 1}"
    if count and (found := _NUMBERED.fullmatch(slug)):
        return f"{found[1]}_{int(found[2]) + count}"
    return f"{slug}_{count}" if count else slug


def _brought_in(source: Source, *, has_mkdocstrings: bool = False) -> Iterator[Part]:
    for written, routes in source.instructions:
        text = written.lstrip(" \t>")
        if tab := _TAB.fullmatch(text):
            yield PossibleIds("a tab may have that id", made_of(_ICON.sub("", tab["title"])))
        elif block := _BLOCK_ID.fullmatch(text):
            yield Id(block["id"] or block["key"])
        elif has_mkdocstrings and (found := _OBJECT.fullmatch(text)):
            # Each id is an object's dotted path, which may go by where the object is defined.
            yield PossibleIds("mkdocstrings makes ids", rf"{found['package']}(?:[.(-]{ANY})?")
        elif text.startswith("<!--") and not _LISTING.match(text):
            for word in text[4:-3].split()[1:]:
                reason = f"a hook may make an id of {quoted(word)}"
                yield PossibleIds(reason, rf"\W*{re.escape(word)}")
        elif not _STATEMENT.match(text):
            yield from files_of(Instruction(text, routes))


ANCHORS = Anchors(
    _slug,
    _numbered,
    pieces=frozenset({"text", "code", "math"}),
    explicit_ids=True,
    inline_attributes=True,
    html_headings=False,
    # Extensions give such ids to tabs and to lines of code.
    generated="__.*",
    instructions=_INSTRUCTIONS,
    brought_in=_brought_in,
)
