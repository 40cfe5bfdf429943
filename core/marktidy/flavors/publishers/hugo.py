"""Hugo, whose parser is Goldmark. Its link rule is in `hugo_routes.py`."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from typing import Any

from marktidy.flavors.configuration import (
    Configuration,
    at,
    flag_at,
    list_at,
    table_at,
    text_at,
    texts_at,
)
from marktidy.flavors.flavor import Anchors, Flavor, Syntax
from marktidy.flavors.parts import Part, PossibleIds, Source, quoted
from marktidy.flavors.patterns import DESCRIPTION, MEDIA, SCRIPT_SCHEMES, line_of, with_dashes
from marktidy.flavors.publishers.hugo_routes import HugoRoutes
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes
from marktidy.flavors.site_routes import Root, base_of, elsewhere, with_slashes
from marktidy.patterns import regex

_SHORTCODE = r"""\{\{[<%](?:"(?:[^"\\\n]|\\.)*+"|`[^`]*+`|(?![>%]\}\}|\{\{)(?s:.))*+[>%]\}\}"""
_SHORTCODE_NAME = regex(r"\{\{[<%]\s*(/?)\s*([\w./-]*)")
# The shortcodes that add no ids to a page.
_PLAIN_SHORTCODES = f"{MEDIA}|gist|instagram|param|qr|ref|relref|tweet|x"
_RAW_SHORTCODES = (
    r"highlight|code[\w-]*|mermaid|goat|math|katex|plantuml|chart|(?:raw)?html|comment"
)
# A tag of one of the raw shortcodes, or a line that opens or closes a parameter in backticks.
_RAW_TAG = (
    rf"\{{\{{[<%]\s*(?:{_RAW_SHORTCODES})(?![\w-]|[^{{}}]*/[>%]\}})|(?m:\{{\{{[<%][^`\n]*+`[^`\n]*+$)"
    rf"|(?P<closes>\{{\{{[<%]\s*/\s*(?:{_RAW_SHORTCODES})\b|(?m:^[^`{{\n]*+`\s*+/?[>%]\}}\}}))"
)
# What may add ids: a shortcode that starts a line, closes another or is in a heading; a layout.
_INSTRUCTIONS = (
    rf"(?m:^(?:[ \t>]*+|#.*?)(?!\{{\{{[<%]\s*+(?:/\*|(?:{_PLAIN_SHORTCODES}|{_RAW_SHORTCODES})\s))"
    + _SHORTCODE
    + r"""|\{\{[<%]\s*+/(?!\*)[\w ./-]++|^layout *[:=] *["']?\w)"""
)
_CONFIGURATION = regex(r"(?:hugo|config)\.(?:toml|ya?ml|json)")


def _slug(text: str, style: str = "github") -> str:
    if style == "blackfriday":
        return "-".join(re.findall(r"[^\W_]+", text)).lower()
    text = text.strip()
    if style == "github-ascii":
        text = unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode()
    # Go lowers each letter to one letter.
    kept = (each.lower()[0] for each in text if each in "_- " or each.isalpha() or each.isdecimal())
    return "".join(kept).replace(" ", "-") or "heading"


def _brought_in(source: Source, style: str = "github") -> Iterator[Part]:
    """Patterns for the ids that shortcodes may add: their parameters if around Markdown, or any."""
    parts = [each.text for each in source.instructions]
    names = [found.groups() for found in map(_SHORTCODE_NAME.search, parts) if found]
    closed = {name for closes, name in names if closes}
    for part in parts:
        found = _SHORTCODE_NAME.search(part)
        has_content = found and (found[2] in closed or re.search(r"/\s*.\}\}", part))
        if part.startswith("#") or not has_content:
            yield PossibleIds(f"the site fills in {quoted(part)}")
        else:
            values = re.findall(r'"([^"]+)"', part)
            ids = (re.escape(name) for each in values for name in (each, _slug(each, style)))
            yield from (PossibleIds("a shortcode may make that id", each) for each in ids)


FLAVOR = Flavor(
    "hugo",
    "Hugo",
    Anchors(
        _slug,
        pieces=frozenset({"text", "code", "math", "description"}),
        explicit_ids=True,
        id_suffix=r" *(?<!\{)\{ *+((?:[#.]|[\w-]++=)[^{}\n]*+)\}\Z",
        ids_displace="those below",
        typography=with_dashes,
        html_headings=False,
        generated=r"TableOfContents|hl-\d+-\d+",
        instructions=_INSTRUCTIONS,
        brought_in=_brought_in,
    ),
    Syntax(
        code_line=line_of(
            r"(?!\{\{[<%] *+(?:rel)?ref\b)\{\{[<%](?:(?![>%]\}\}).)*+[>%]\}\}"
            r"|\{ *+(?:[#.]|[\w-]++=)[^{}\n]*+\}"
        ),
        code_span=regex(_SHORTCODE),
        page_reference=regex(
            r"""\{\{[<%]\s*+(?:rel)?ref\s++(?:path=)?["`]?"""
            r"""(?P<path>(?<=["`])[^"`]++|[^\s"`=>%]++)["`]?\s*+[>%]\}\}(?P<fragment>#[\w%-]++)?"""
        ),
        raw_tag=_RAW_TAG,
        pads_header=True,
        description=DESCRIPTION,
        includes=r"\{\{% *+[\w-]*(?:include|read|insert|snippet|content)",
        trusts_html=True,
        loose_alerts=True,
        schemes=SCRIPT_SCHEMES,
    ),
    routes=UnmodelledRoutes(),
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    values = _values(configuration)
    if values is None:
        return {}
    parser = table_at(values, "markup", "goldmark", "parser")
    extensions = table_at(values, "markup", "goldmark", "extensions")
    style = text_at(parser, "autoidtype") or text_at(parser, "autoheadingidtype") or "github"
    anchors = FLAVOR.anchors._replace(
        slug=partial(_slug, style=style),
        brought_in=partial(_brought_in, style=style),
        typography=None if flag_at(extensions, "typographer", "disable") else with_dashes,
        explicit_ids=flag_at(parser, "attribute", "title", default=True),
        terms=flag_at(parser, "autodefinitiontermid"),
    )
    routes = _routes(configuration, values)
    syntax = FLAVOR.syntax._replace(emoji=flag_at(values, "enableemoji"))
    flavor = FLAVOR._replace(anchors=anchors, syntax=syntax, routes=routes)
    return {root.folder: flavor for root in routes.roots}


def _values(configuration: Configuration) -> dict[str, Any] | None:
    """Hugo's configuration with its keys in lower case, or None if the file is another tool's."""
    beside, mark = configuration.names_in("."), configuration.mark
    has_folders = {"content", "archetypes", "layouts"}.intersection(beside)
    if not (mark.startswith("hugo") or has_folders):
        return None
    # Of the two names, `hugo` is the newer and wins.
    own = sorted(filter(_CONFIGURATION.fullmatch, beside))[-1:]
    values = _in_lower_case(configuration.values(own[0])) if own else {}
    split = configuration.names_in("config/_default")
    for name in split:
        part, key = _in_lower_case(configuration.values(f"config/_default/{name}")), name.lower()
        key = key.partition(".")[0]
        values |= part if _CONFIGURATION.fullmatch(name) else {key: part.get(key, part)}
    is_named = split or any(name.startswith("hugo") for name in own)
    has_keys = values.keys() & {"baseurl", "languagecode", "contentdir", "markup", "permalinks"}
    is_likely = own and {"archetypes", "layouts"} & has_folders and "base_url" not in values
    return values if is_named or has_keys or is_likely else None


def _in_lower_case(values: Any) -> Any:
    if isinstance(values, dict):
        return {str(key).lower(): _in_lower_case(value) for key, value in values.items()}
    return list(map(_in_lower_case, values)) if isinstance(values, list) else values


def _routes(configuration: Configuration, values: dict[str, Any]) -> HugoRoutes:
    languages = table_at(values, "languages")
    default = text_at(values, "defaultcontentlanguage", default="en").lower()
    has_subfolder = flag_at(values, "defaultcontentlanguageinsubdir")
    prefixes = {
        name: with_slashes(name if name != default or has_subfolder else "")
        for name in (default, *languages)
    }
    # Each language on a host of its own is at that host's root.
    if any(at(each, "baseurl") for each in languages.values()):
        prefixes = dict.fromkeys(prefixes, "/")
    mounts = list_at(values, "module", "mounts")
    content = dict(_content_folders(configuration, values, default))
    themes = [
        f"{text_at(values, 'themesdir', default='themes')}/{name}"
        for name in texts_at(values, "theme")
    ]
    is_extended = bool(at(values, "module", "imports")) or not all(
        map(configuration.names_in, themes)
    )
    static = texts_at(values, "staticdir") or ["static"]
    static += [text_at(each, "source") for each in mounts if at(each, "target") == "static"]
    static += [f"{theme}/static" for theme in themes]
    hooks = [
        name
        for start in (".", *themes)
        for folder in ("_markup", "_default/_markup")
        for name in configuration.names_in(f"{start}/layouts/{folder}")
        if name.startswith(("render-link", "render-image"))
    ]
    has_own_hooks = is_extended or bool(hooks)
    taxonomies = table_at(values, "taxonomies").values() or ("tags", "categories")
    listed = "|".join(re.escape(str(name)) for name in taxonomies)
    # A theme's pages, and what is mounted below the top, have no source in the content folders.
    mounted = [text_at(each, "target").partition("/") for each in mounts]
    made = [rf"/{re.escape(rest)}(?:/.*)?" for top, _, rest in mounted if top == "static" and rest]
    return HugoRoutes(
        roots=tuple(
            Root(folder, with_slashes(prefixes.get(language, language), below))
            for folder, (language, below) in content.items()
        ),
        static=tuple(map(configuration.path, static)),
        base=base_of(text_at(values, "baseurl")),
        elsewhere=elsewhere(
            rf"|(?:/[\w-]+)?/(?:{listed})(?:/.*)?|.*/page/\d+|.*/index\.\w+",
            *(re.escape(f"/{name}") for name in prefixes),
            *configuration.redirected(*static),
            *made,
        ),
        renames=True,
        extended_by="a module or a theme is not in the project" if is_extended else "",
        assets=configuration.path(text_at(values, "assetdir", default="assets")),
        languages={folder: language for folder, (language, _) in content.items()},
        prefixes=prefixes,
        permalinks=None
        if any(at(each, "permalinks") for each in languages.values())
        else values.get("permalinks", {}),
        ugly_urls=flag_at(values, "uglyurls"),
        keeps_case=flag_at(values, "disablepathtolower"),
        has_hooks=has_own_hooks
        or len(languages) > 1
        or bool(at(values, "markup", "goldmark", "renderhooks")),
        has_own_hooks=has_own_hooks,
    )


def _content_folders(
    configuration: Configuration, values: dict[str, Any], default: str
) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each content folder, with its language and where among the content it is mounted."""
    mounts = [
        each
        for each in list_at(values, "module", "mounts")
        if text_at(each, "target").split("/")[0] == "content"
    ]
    for mount in mounts:
        language = (*texts_at(mount, "lang"), *texts_at(mount, "sites", "matrix", "languages"))
        below = text_at(mount, "target").partition("/")[2]
        if not posixpath.splitext(below)[1]:
            yield configuration.path(text_at(mount, "source")), ((*language, default)[0], below)
    if any("/" not in text_at(each, "target").strip("/") for each in mounts):
        return
    usual = text_at(values, "contentdir", default="content")
    others = [name for name in table_at(values, "languages") if name != default]
    own = text_at(values, "languages", default, "contentdir", default=usual)
    yield configuration.path(own), (default, "")
    for name in others:
        if (folder := text_at(values, "languages", name, "contentdir", default=own)) != own:
            yield configuration.path(folder), (name, "")
