"""A site's containers, components and shortcodes, as HTML for the sanitizer.

Nothing of a site's code runs here, so a component is a box with its name and its content.
"""

import re

from marktidy.document import Block, Document
from marktidy.document.caching.queries import only_blocks_with, per_block, query
from marktidy.html.tokens import Token
from marktidy.patterns import regex
from marktidy.render.sanitizing.embedded_html import OWN_CLASS
from marktidy.render.sanitizing.policy import TAGS
from marktidy.render.sites.callouts import Callout, callout_html
from marktidy.render.writing.writer import title_html

_NAME = regex(r"</?([\w.:-]+)")
_SHORTCODE = regex(
    r"(?s)\{\{[<%]\s*(?P<closes>/)?\s*(?P<label>(?P<name>[\w.-][\w./-]*).*?)\s*(?P<is_empty>/)?[>%]\}\}"
)
_PUNCTUATION = regex(r"[!-/:-@\[-`{-~\n]")
_TITLES = ("title", "label", "text", "summary", "value", "name")
# The components that are known to be callouts, and their kind unless a `type` says another.
_CALLOUTS = {
    "Admonition": "note",
    "Aside": "note",
    "Callout": "note",
    "Tab": "tab",
    "TabItem": "tab",
}


def container_html(fence: re.Match[str]) -> str:
    """The HTML for a line such as `::: tip Title` or `:::`."""
    name, title = fence["name"], fence["title"]
    if not name:
        return "</section>"
    return _callout(Callout.named(name, title or None, "-" if name == "details" else ""))


def component_html(written: str, tag: Token, *, is_inline: bool) -> str | None:
    """The HTML for a component's tag, whose name has a capital. None for a tag of plain HTML."""
    name = found[1] if (found := _NAME.match(written)) else ""
    if not name[:1].isupper() or (name.isupper() and tag.name in TAGS):
        return None
    end = "</span>" if is_inline else "</section>"
    if tag.is_end:
        return end
    # An expression's value is unknown.
    given = {key: value for key, value in tag.attributes.items() if not value.startswith("{")}
    title = next((given[key] for key in _TITLES if given.get(key)), "")
    end = end if written.endswith("/>") else ""
    if name in _CALLOUTS and not is_inline:
        return _callout(Callout.named(given.get("type", _CALLOUTS[name]), title or None)) + end
    shown = as_text(title)
    if href := given.get("href"):
        shown = f'<a href="{as_text(href)}">{shown or as_text(href)}</a>'
    if description := given.get("description"):
        shown += f" {as_text(description)}"
    return _box(as_text(name), shown, is_inline) + end


def instruction_html(written: str, paired: frozenset[str]) -> str:
    """The box for a line that the generator runs. `paired` names the shortcodes with content."""
    shortcode = _SHORTCODE.fullmatch(written)
    if shortcode and shortcode["closes"]:
        return "</section>"
    if shortcode and shortcode["name"] in paired and not shortcode["is_empty"]:
        return _box(as_text(shortcode["label"]), "", is_inline=False)
    return f"{_box(as_text(written), '', is_inline=False)}</section>"


@query
def paired_shortcodes(document: Document) -> frozenset[str]:
    """The names of the shortcodes that take content, known by a closing tag in the document."""
    return frozenset(name for _, names in _closed_in.everywhere(document) for name in names)


def as_text(text: str) -> str:
    """Text that neither HTML nor Markdown makes anything of, on one line."""
    return _PUNCTUATION.sub(lambda mark: f"&#{ord(mark[0])};", text)


@only_blocks_with("{{")
@per_block
def _closed_in(block: Block) -> list[str]:
    lines = (block.lines[node.start] for node in block.nodes if node.kind == "site_code")
    return [
        found["name"] for line in lines if (found := _SHORTCODE.search(line)) and found["closes"]
    ]


def _callout(callout: Callout) -> str:
    # The end tag of a `section` also ends the `details` in it, so all boxes end alike.
    return "<section" + callout_html(callout, title_html(callout.title), OWN_CLASS)


def _box(label: str, title: str, is_inline: bool) -> str:
    name = f'<span {OWN_CLASS}="component-name">{label}</span>{title and " "}{title}'
    if is_inline:
        return f'<span {OWN_CLASS}="component">{name} '
    return f'<section {OWN_CLASS}="component"><p>{name}</p>'
