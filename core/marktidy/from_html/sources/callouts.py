"""Notes and warnings of Sphinx, MkDocs, Docusaurus, Confluence and GitHub, as GitHub's alerts."""

from marktidy.from_html.emitter.vocabulary import ALERT, ALERTS
from marktidy.from_html.page import Page, child_elements, classes_of
from marktidy.html.tree import Element

_BOXES = (
    "admonition",
    "markdown-alert",
    "theme-admonition",
    "confluence-information-macro",
    "custom-block",
    "callout",
)
_KINDS = {kind: kind for kind in ALERTS} | {
    "info": "note",
    "information": "note",
    "hint": "tip",
    "attention": "important",
    "danger": "caution",
    "error": "caution",
}
_ICONS = {"💡": "tip", "\u2139": "note", "❗": "important", "⚠": "warning", "🚨": "caution"}


def find_callouts(page: Page) -> None:
    for box in page.with_class(_BOXES):
        if box.tag not in ("div", "aside", "figure"):
            continue
        box.tag = "blockquote"
        names = (name.rpartition("-")[2] for name in classes_of(box))
        kind = next((_KINDS[name] for name in names if name in _KINDS), None)
        for icon in child_elements(box)[:1]:
            if _is_icon(icon):
                kind = kind or kind_of_icon(icon.text)
                icon.extract()
        if kind:
            box.attrs[ALERT] = kind
        for title in filter(_is_title, child_elements(box)[:1]):
            if title.text.strip().lower() == kind:
                title.extract()
            else:
                title.wrap_children(Element("b"))


def kind_of_icon(emoji: str) -> str | None:
    return _ICONS.get(emoji.strip().removesuffix("\ufe0f"))


def _is_icon(element: Element) -> bool:
    if element.text.strip():
        return kind_of_icon(element.text) is not None
    return element.matches("img[class*=icon]") or bool(element.select_one("img[class*=icon]"))


def _is_title(element: Element) -> bool:
    names = (element.attr("class") or "").lower()
    return "title" in names or "heading" in names
