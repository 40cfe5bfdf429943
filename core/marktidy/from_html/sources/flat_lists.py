"""Lists whose items stand in a row and only say how deep they are.

Word and Outlook on the web write such lists, and so do Slack and Quill, the editor of many sites.
"""

from typing import NamedTuple

from marktidy.from_html.css import style_of
from marktidy.from_html.page import (
    Page,
    child_elements,
    element_before,
    number_of,
    outermost,
    replace,
)
from marktidy.html.tree import Element
from marktidy.patterns import regex

_QUILL_INDENT = regex(r"\bql-indent-([0-9])\b")


class OpenList(NamedTuple):
    """A list that the next item may join."""

    depth: int
    name: str
    element: Element


def nest_flat_lists(page: Page) -> None:
    levels: list[OpenList] = []
    for wrapper in outermost(page.with_class(("ListContainerWrapper",))):
        _nest_office_lists(wrapper, levels)
    if any(name.startswith("ql-") for name in page.classes):
        for element in page.body.select("ul, ol"):
            _nest_quill_list(element, levels)
    for element in outermost(page.with_class(("p-rich_text_list",))):
        _nest_slack_list(element, levels)


def add_item(
    item: Element,
    depth: int,
    name: str,
    number: int | None,
    levels: list[OpenList],
    counting: str = "",
) -> None:
    """Moves the item into its list. `levels` are the lists that are open, outermost first.

    `name` tells one numbered list from the next. An item with a bullet has no `number`.
    `counting` is a value of `list-style-type`.
    """
    if levels and element_before(item) != levels[0].element:
        levels.clear()
    tag = "ul" if number is None else "ol"
    while len(levels) > 1 and levels[-2].depth >= depth:
        levels.pop()
    if levels and levels[-1].depth >= depth:
        same = levels.pop()
        counts_on = same.name == name and (same.depth == depth or bool(levels))
        if same.element.tag == tag and (tag == "ul" or counts_on):
            levels.append(same._replace(depth=depth))
    if not levels or levels[-1].depth < depth:
        element = Element(tag, None if number is None else {"start": str(number)})
        if counting:
            element.attrs["style"] = f"list-style-type: {counting}"
        if levels:
            levels[-1].element.append(element)
        else:
            item.insert_before(element)
        levels.append(OpenList(depth, name, element))
    item.tag = "li"
    levels[-1].element.append(item)


def _nest_office_lists(wrapper: Element, levels: list[OpenList]) -> None:
    lists = child_elements(wrapper, "ul", "ol")
    if not lists or wrapper.tag != "div":
        return
    replace(wrapper, *wrapper)
    for element in lists:
        start = number_of(element, "start", 1) if element.tag == "ol" else None
        for item in _release_items(element):
            depth, name = number_of(item, "data-aria-level", 1), item.attr("data-listid") or ""
            add_item(item, depth, name, start, levels, style_of(element).list_marker)


def _nest_quill_list(element: Element, levels: list[OpenList]) -> None:
    if not element.select_one(":scope > li:is([data-list], [class*=ql-indent-])"):
        return
    start = number_of(element, "start", 1)
    for item in _release_items(element):
        indent = _QUILL_INDENT.search(item.attr("class") or "")
        is_numbered = element.tag == "ol" and item.attr("data-list") in (None, "ordered")
        number = (1 if indent else start) if is_numbered else None
        add_item(item, int(indent[1]) if indent else 0, "", number, levels)


def _nest_slack_list(element: Element, levels: list[OpenList]) -> None:
    if element.tag in ("ul", "ol") and element.parent is not None:
        start = number_of(element, "start", 1) if element.tag == "ol" else None
        for item in _release_items(element):
            add_item(item, number_of(element, "data-indent", 0), "", start, levels)


def _release_items(element: Element) -> list[Element]:
    items = child_elements(element, "li")
    replace(element, *element)
    return items
