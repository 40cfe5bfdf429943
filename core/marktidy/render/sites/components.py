"""A site's containers, components and shortcodes, as HTML for the sanitizer.

Nothing of a site's code runs here, so a component is a box with its name and its content.
"""

import re
from html import unescape

from marktidy.document import Block, Document
from marktidy.document.caching.queries import only_blocks_with, per_block, query
from marktidy.document.inline.inlines import Inline, site_code
from marktidy.document.prefixes import container_prefix
from marktidy.document.source_map import source_map
from marktidy.flavors.flavor import Syntax
from marktidy.html.tokens import Token
from marktidy.patterns import regex
from marktidy.render.fragments import EMPTY_SPAN
from marktidy.render.options import Options
from marktidy.render.sanitizing.embedded_html import OWN_CLASS
from marktidy.render.sanitizing.policy import TAGS
from marktidy.render.sites.callouts import Callout, callout_html
from marktidy.render.writing.titles import title_html

_NAME = regex(r"</?([\w.:-]+)")
_SHORTCODE = regex(
    r"(?s)\{\{[<%]\s*(?P<closes>/)?\s*(?P<name>[\w.-](?:[\w./-]*\w)?)"
    r"(?P<arguments>(?:(?![>%]\}\}).)*?)(?P<is_empty>/\s*+)?[>%]\}\}"
)
# `name="value"`, or a value alone.
_ARGUMENT = regex(r"""(?:([\w-]++)=)?(?:"([^"]*+)"|'([^']*+)'|`([^`]*+)`|(\S++))""")
# JSX's `label={"Tea"}`.
_STRING_VALUE = regex(r"""\s(?P<name>[\w-]++)=\{\s*+(["'`])(?P<text>[^"'`$\\]*+)\2\s*+\}""")
# Liquid's and Jinja's tags around text that they leave alone.
_RAW_MARK = regex(r"\{%-? *(?:end)?raw *-?%\}")
_TAG_OR_TEXT = regex(r"(<[^>]*+>)|[^<]++")
_LINE_END = regex(r"(?m)[ \t]*+$")
_PUNCTUATION = regex(r"[!-/:-@\[-`{-~\n]")
_TITLES = ("title", "label", "header", "tabname", "text", "summary", "file-name", "value", "name")
_DESCRIPTIONS = ("description", "subtitle", "caption")
# The components and shortcodes that are known to be callouts, in lower case, and their kind unless
# an argument says another.
_CALLOUTS = {
    **dict.fromkeys(("admonition", "alert", "aside", "callout", "hint", "notice"), "note"),
    **{name: name for name in ("note", "tip", "warning", "caution", "details")},
    **dict.fromkeys(("tab", "tabitem"), "tab"),
}
# These work only with the site's scripts, and their text is what a reader needs.
_CONTROLS = ("button", "label")
_KIND_ARGUMENTS = ("type", "color", "style")
_PICTURES = ("figure", "image", "img")
_PICTURE_ATTRIBUTES = ("title", "width", "height", "align")


def container_html(fence: re.Match[str], syntax: Syntax) -> str:
    """The HTML for a line such as `::: tip Title` or `:::`."""
    name, title = fence["name"], fence["title"]
    if not name:
        return "</section>"
    return _callout(name, title, syntax)


def component_html(written: str, tag: Token, syntax: Syntax, *, is_inline: bool) -> str | None:
    """The HTML for a component's tag, whose name has a capital or a hyphen. None for HTML."""
    name = found[1] if (found := _NAME.match(written)) else ""
    if tag.name == "template":
        # Vue's wrapper, which shows only its content.
        return f"<{'/' * tag.is_end}{'span' if is_inline else 'div'}>"
    if name in _CONTROLS:
        return "</span>" if tag.is_end else _box(name, "", True) + "</span>" * tag.self_closing
    if not (name[:1].isupper() or "-" in name) or (name.isupper() and tag.name in TAGS):
        return None
    # A callout is a box also where it is written on one line.
    end = "</span>" if is_inline and name.lower() not in _CALLOUTS else "</section>"
    if tag.is_end:
        return end
    # An expression's value is unknown, unless it is a plain string.
    given = {key: value for key, value in tag.attributes.items() if not value.startswith("{")}
    given |= {found["name"].lower(): found["text"] for found in _STRING_VALUE.finditer(written)}
    end = end if written.endswith("/>") else ""
    if name.lower() in _CALLOUTS:
        return _known_callout(name.lower(), given, syntax) + end
    return _box(as_text(name), _summary(given, syntax), is_inline) + end


def instruction_html(
    written: str, paired: frozenset[str], syntax: Syntax, *, is_inline: bool
) -> str:
    """The HTML for what the generator runs. `paired` names the shortcodes that take content."""
    if _RAW_MARK.fullmatch(written):
        return ""
    if not (shortcode := _SHORTCODE.fullmatch(written)):
        return f"<code>{as_text(written)}</code>" if is_inline else label_html(written, False)
    name, given = shortcode["name"], attributes_in(shortcode["arguments"])
    if shortcode["closes"]:
        return "</section>" if name in paired else label_html(f"/{name}", is_inline)
    has_content = name in paired and not shortcode["is_empty"]
    if has_content and name in _CALLOUTS:
        return _known_callout(name, given, syntax)
    if not has_content and name in _PICTURES and "src" in given:
        caption = as_text(given.get("caption") or given.get("title", ""))
        picture = picture_html(given)
        figure = f"<figure>{picture}<figcaption>{caption}</figcaption></figure>"
        return picture if is_inline else figure
    summary = _summary(given, syntax) if given.keys() & {"title", "subtitle"} else ""
    label = name if summary else " ".join([name, *shortcode["arguments"].split()])
    if has_content:
        return _box(as_text(label), summary, is_inline=False)
    return label_html(label, is_inline, summary)


def label_html(label: str, is_inline: bool, summary: str = "") -> str:
    """An empty box that names what the site would put there."""
    return _box(as_text(label), summary, is_inline) + ("</span>" if is_inline else "</section>")


def picture_html(given: dict[str, str]) -> str:
    """An `img` for `given["src"]`. An empty element before it keeps its line a paragraph."""
    names = ["src", "alt", *filter(given.get, _PICTURE_ATTRIBUTES)]
    attributes = "".join(f' {name}="{as_text(given.get(name, ""))}"' for name in names)
    return f"{EMPTY_SPAN}<img{attributes}>"


def attributes_in(arguments: str) -> dict[str, str]:
    """The values of a shortcode or an attribute list by name. Those without one are numbered."""
    return {
        name.lower() or str(number): "".join(spellings)
        for number, (name, *spellings) in enumerate(_ARGUMENT.findall(arguments))
    }


@query
def paired_shortcodes(document: Document) -> frozenset[str]:
    """The names of the shortcodes that hold blocks, known by a closing tag in the document."""
    return frozenset(name for _, names in _closed_in.everywhere(document) for name in names)


def stands_alone(text: str, inline: Inline) -> bool:
    """Whether an inline has its lines to itself."""
    if not _LINE_END.match(text, inline.end):
        return False
    before = text[text.rfind("\n", 0, inline.start) + 1 : inline.start]
    return before == container_prefix(before)


def as_text(text: str) -> str:
    """Text that neither HTML nor Markdown makes anything of, on one line."""
    return _PUNCTUATION.sub(lambda mark: f"&#{ord(mark[0])};", text)


@only_blocks_with("{{")
@per_block
def _closed_in(block: Block) -> list[str]:
    text = source_map(block).text
    return [
        found["name"]
        for each in site_code(block)
        if (found := _SHORTCODE.fullmatch(text, each.start, each.end))
        and found["closes"]
        and (found["name"] in _CALLOUTS or stands_alone(text, each))
    ]


def _known_callout(name: str, given: dict[str, str], syntax: Syntax) -> str:
    kind, title = _CALLOUTS[name], _first_given(given, _TITLES)
    if kind == "note":
        kind = _first_given(given, (*_KIND_ARGUMENTS, "0")) or kind
    else:
        title = title or given.get("0", "")
    return _callout(kind, title, syntax)


def _summary(given: dict[str, str], syntax: Syntax) -> str:
    """What a component's arguments say to the reader: its title, link and description."""
    title = as_text(_first_given(given, _TITLES))
    if address := as_text(_first_given(given, ("href", "link"))):
        title = f'<a href="{address}">{title or address}</a>'
    return " — ".join(filter(None, (title, line_html(_first_given(given, _DESCRIPTIONS), syntax))))


def line_html(markdown: str, syntax: Syntax) -> str:
    """A line of Markdown as HTML, of whose text a second reading as Markdown makes nothing."""
    options = Options(strict=True, syntax=syntax)
    html = title_html(markdown.replace("\n", " "), options) if markdown else ""
    return _TAG_OR_TEXT.sub(lambda found: found[1] or as_text(unescape(found[0])), html)


def _first_given(given: dict[str, str], names: tuple[str, ...]) -> str:
    return next((given[name] for name in names if given.get(name)), "")


def _callout(name: str, title: str | None, syntax: Syntax) -> str:
    callout = Callout.named(name, title or None, "-" if name == "details" else "")
    # The end tag of a `section` also ends the `details` in it, so all boxes end alike.
    return "<section" + callout_html(callout, line_html(callout.title, syntax), OWN_CLASS)


def _box(label: str, title: str, is_inline: bool) -> str:
    name = f'<span {OWN_CLASS}="component-name">{label}</span>{title and " "}{title}'
    if is_inline:
        return f'<span {OWN_CLASS}="component">{name} '
    return f'<section {OWN_CLASS}="component"><p>{name}</p>'
