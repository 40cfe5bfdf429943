"""Removes what a reader of the page does not see, and controls that are no part of its text."""

from marktidy.from_html.css import style_of
from marktidy.from_html.page import NEVER_SHOWN, Page, replace
from marktidy.from_html.sources.icons import UNSEEN_LABELS
from marktidy.html.tree import Element

_HIDING_CLASSES = (*UNSEEN_LABELS, "tooltiptext", "tooltip-text", "Apple-interchange-newline")
_CHECKED = NEVER_SHOWN | {"select", "dialog"}


def remove_hidden(page: Page) -> None:
    for element in page.with_tag(_CHECKED):
        if element.tag == "select":
            chosen = element.select_one("option[selected]") or element.select_one("option")
            replace(element, chosen or Element("span"))
        elif element.tag != "dialog" or element.attr("open") is None:
            element.extract()
    for element in page.with_class(_HIDING_CLASSES):
        # Tailwind shows these again on a wide screen.
        if "not-sr-only" not in (element.attr("class") or ""):
            element.extract()
    for element in page.with_role:
        if element.attr("role") == "tooltip":
            element.extract()
    for element in page.body.select("[hidden]"):
        # A tab that is not in front, or a folded section, is content all the same.
        is_content = element.attr("hidden") == "until-found" or element.attr("role") == "tabpanel"
        if not (is_content or style_of(element).display):
            element.extract()
    for element, style in page.styled:
        if style.hidden:
            element.extract()
        elif style.visible is False:
            _remove_invisible(element)
    page.styled = [(one, style) for one, style in page.styled if one.parent is not None]


def _remove_invisible(element: Element) -> None:
    """Keeps what is made visible again further in, and cells, which still hold their column."""
    for child in list(element):
        if type(child) is not Element:
            child.extract()
        elif not style_of(child).visible:
            _remove_invisible(child)
    is_cell = element.tag in ("td", "th")
    if not is_cell and element.select_one("[style*=visible i]") is None:
        element.extract()
