"""Hugo, whose parser is Goldmark.

`options` and `modules` read the configuration. `content` says which files are pages, `permalinks`
where they are published and `references` how `ref` finds them, and `routes` is the link rule.
`assembly` puts that rule together, and `unseen` and `themes` know what the project does not show.
`templates` reads Go templates, for `hooks`, `shortcodes` and `layouts`.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial

from marktidy.flavors.configuration import Configuration, at, flag_at, table_at, text_at
from marktidy.flavors.display import with_goldmark
from marktidy.flavors.flavor import Anchors, Flavor, Spelling, Syntax
from marktidy.flavors.parts import Part, Source
from marktidy.flavors.patterns import (
    DESCRIPTION,
    HEADING_ATTRIBUTES,
    SCRIPT_SCHEMES,
    line_of,
    with_dashes,
)
from marktidy.flavors.publishers.hugo.assembly import routes_of
from marktidy.flavors.publishers.hugo.hooks import changes_heading_ids
from marktidy.flavors.publishers.hugo.layouts import layout_parts
from marktidy.flavors.publishers.hugo.mentions import MENTIONS, mentions_of
from marktidy.flavors.publishers.hugo.modules import modules_of
from marktidy.flavors.publishers.hugo.options import Options, site_options
from marktidy.flavors.publishers.hugo.shortcodes import (
    INSTRUCTIONS,
    RAW_NAMES,
    SHORTCODE,
    Shortcodes,
)
from marktidy.flavors.publishers.hugo.templates import Templates
from marktidy.flavors.publishers.unmodelled import UnmodelledRoutes
from marktidy.flavors.routing.routes import is_within, relative
from marktidy.patterns import regex

_FOLDERS_OF_PARTS = ("archetypes", "includes", "templates")
# A tag of one of the raw shortcodes, or a line that opens or closes a parameter in backticks.
_RAW_TAG = (
    rf"\{{\{{[<%]\s*(?:{RAW_NAMES})(?![\w-]|[^{{}}]*/[>%]\}})|(?m:\{{\{{[<%][^`\n]*+`[^`\n]*+$)"
    rf"|(?P<closes>\{{\{{[<%]\s*/\s*(?:{RAW_NAMES})\b|(?m:^[^`{{\n]*+`\s*+/?[>%]\}}\}}))"
)


def _slug(text: str, style: str = "github") -> str:
    # Of an underlined heading of several lines, only the last counts.
    text = text.strip().rpartition("\n")[2]
    if style == "blackfriday":
        return "-".join(re.findall(r"[^\W_]+", text)).lower()
    if style == "github-ascii":
        text = unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode()
    # Go lowers each letter to one letter.
    kept = (each.lower()[0] for each in text if each in "_- " or each.isalpha() or each.isdecimal())
    return "".join(kept).replace(" ", "-") or "heading"


FLAVOR = Flavor(
    "hugo",
    "Hugo",
    Anchors(
        _slug,
        pieces=frozenset({"text", "code", "math", "description"}),
        explicit_ids=True,
        id_suffix=HEADING_ATTRIBUTES,
        ids_displace="those below",
        typography=with_dashes,
        html_headings=False,
        generated=r"TableOfContents|hl-\d+-\d+|h[\da-f]+fn(?:ref\d*)?:\d+",
        instructions=INSTRUCTIONS,
        brought_in=Shortcodes(_slug, Templates((), lacks_others=True)).parts,
    ),
    Syntax(
        table_parser="Goldmark",
        code_line=line_of(
            r"(?!\{\{[<%] *+(?:rel)?ref\b)\{\{[<%](?:(?![>%]\}\}).)*+[>%]\}\}"
            r"|\{ *+(?:[#.]|[\w-]++=)[^{}\n]*+\}"
        ),
        code_span=regex(SHORTCODE),
        raw_tag=_RAW_TAG,
        pads_header=True,
        description=DESCRIPTION,
        includes=r"\{\{% *+[\w-]*(?:include|read|insert|snippet|content)",
        trusts_html=True,
        loose_alerts=True,
        schemes=SCRIPT_SCHEMES,
    ),
    Spelling(template_in_code=(r"(?s)(\{\{[<%])((?:(?!\{\{[<%]).)*?)([>%]\}\})", r"\1/*\2*/\3")),
    routes=UnmodelledRoutes(),
    mentions=MENTIONS,
)


def site(configuration: Configuration) -> dict[str, Flavor]:
    own_options = site_options(configuration)
    if own_options is None:
        return {}
    modules = modules_of(configuration, own_options)
    options, routes = modules.options, routes_of(configuration, modules)
    parser = table_at(options, "markup", "goldmark", "parser")
    extensions = table_at(options, "markup", "goldmark", "extensions")
    style = text_at(parser, "autoheadingidtype") or text_at(parser, "autoidtype") or "github"
    slug, templates = partial(_slug, style=style), routes.hooks.templates
    has_lists = flag_at(extensions, "definitionlist", default=True)
    has_terms = has_lists and flag_at(parser, "autodefinitiontermid")
    anchors = FLAVOR.anchors._replace(
        slug=slug,
        brought_in=partial(_parts, Shortcodes(slug, templates, routes.content, has_terms)),
        typography=_typography(table_at(extensions, "typographer")),
        explicit_ids=flag_at(parser, "attribute", "title", default=True),
        terms=has_terms,
        unmodelled=_why_other_anchors(configuration, options, templates),
    )
    syntax = with_goldmark(FLAVOR.syntax, table_at(options, "markup", "goldmark"))
    syntax = syntax._replace(emoji=flag_at(options, "enableemoji"))
    allows_html = flag_at(options, "markup", "goldmark", "renderer", "unsafe")
    flavor = FLAVOR._replace(
        anchors=anchors,
        syntax=syntax,
        spelling=FLAVOR.spelling._replace(drops_html=not allows_html),
        routes=routes,
        mentions=mentions_of(routes),
    )
    # A template in Markdown is a part of pages, and its links count from theirs.
    of_templates = FLAVOR._replace(anchors=anchors._replace(unmodelled="the file is a template"))
    own_layouts = configuration.path(text_at(options, "layoutdir", default="layouts"))
    # A folder around the site is mounted for a few of its files, and the rest are GitHub's.
    folders = (root.folder for root in routes.roots)
    of_parts = (own_layouts, *map(configuration.path, _FOLDERS_OF_PARTS))
    return dict.fromkeys(of_parts, of_templates) | {
        folder: flavor
        for folder in folders
        if folder == routes.folder or not is_within(configuration.folder, folder)
    }


def _parts(shortcodes: Shortcodes, source: Source) -> Iterator[Part]:
    yield from shortcodes.parts(source)
    if shortcodes.content and source.files and source.file == source.page:
        yield from layout_parts(shortcodes.content, shortcodes.templates, source.page, source.files)


def _typography(typographer: Options) -> Callable[[str], str] | None:
    if flag_at(typographer, "disable"):
        return None
    dashes = {
        "---": html.unescape(text_at(typographer, "emdash", default="—")),
        "--": html.unescape(text_at(typographer, "endash", default="–")),
    }
    return partial(re.compile("---?").sub, lambda found: dashes[found[0]])


def _why_other_anchors(configuration: Configuration, options: Options, templates: Templates) -> str:
    if not flag_at(options, "markup", "goldmark", "parser", "autoheadingid", default=True):
        return "the site turns off autoHeadingID"
    handler = text_at(options, "markup", "defaultmarkdownhandler", default="goldmark")
    if handler.lower() != "goldmark":
        return "the site's defaultMarkdownHandler is not Goldmark"
    languages = table_at(options, "languages").values()
    if any(at(each, "markup", "goldmark", "parser") for each in languages):
        return "a language has options of its own for the parser"
    if changes_heading_ids(_Disk(configuration), templates):
        return "the site's render hook gives headings ids of its own"
    return ""


class _Disk:
    """The configuration's view of the files, by their whole paths."""

    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration

    def text(self, path: str) -> str:
        return self._configuration.text(relative(path, self._configuration.folder))

    def names_in(self, folder: str) -> list[str]:
        return self._configuration.names_in(relative(folder, self._configuration.folder))
