"""Removes what a reader of the page does not see, and controls that are no part of its text."""

from marktidy.from_html.page import NEVER_SHOWN, Page, replace
from marktidy.from_html.sources.css import style_of
from marktidy.html.tree import Element

_HIDING_CLASSES = (
    # For screen readers alone.
    "sr-only",
    "visually-hidden",
    "visuallyhidden",
    "screen-reader-text",
    "screen-reader-only",
    "cdk-visually-hidden",
    "show-for-sr",
    # Icon fonts draw these words as pictures.
    "material-icons",
    "material-symbols-outlined",
    "google-symbols",
    "Apple-interchange-newline",
)
_CHECKED = NEVER_SHOWN | {"select", "dialog"}


def remove_hidden(page: Page) -> None:
    for element in page.with_tag(_CHECKED):
        if element.tag == "select":
            chosen = element.select_one("option[selected]") or element.select_one("option")
            replace(element, chosen or Element("span"))
        elif element.tag != "dialog" or element.attr("open") is None:
            element.extract()
    page.remove_classes(_HIDING_CLASSES)
    for element in page.with_attribute("hidden"):
        # A tab that is not in front, or a folded section, is content all the same.
        if element.attr("hidden") != "until-found" and element.attr("role") != "tabpanel":
            _hide(element)
    for element in page.styled:
        if style_of(element).hidden:
            _hide(element)
    page.styled = [element for element in page.styled if element.parent is not None]


def _hide(element: Element) -> None:
    # A cell that is only invisible still holds its column.
    if element.tag in ("td", "th") and "visibility" in (element.attr("style") or ""):
        element.clear()
    else:
        element.extract()
