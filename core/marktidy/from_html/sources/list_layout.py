"""Lists that are shown tight though each item holds a paragraph, and editors' check lists."""

import re

from marktidy.from_html.page import Page, child_elements, classes_of, element_before, number_of
from marktidy.html.tree import Element

# Sphinx's, Confluence's and ProseMirror's.
_TIGHT_LISTS = "ul.simple, ol.simple, .ak-ul, .ak-ol, [data-pm-slice], [aria-level], [data-checked]"
_EDITORS_TASKS = "li:is([data-checked], [data-list$=checked], [data-inline-task-id])"
_NO_MARKER = re.compile(r"list-style(?:-type)?\s*:\s*none")
# Lexical's.
_NESTED_ITEM = re.compile(r"\A[a-z][\w-]*nested-?listitem\Z", re.IGNORECASE)


def tighten_lists(page: Page) -> None:
    """A paragraph that Markdown made has no attribute but `dir`; an editor's have others."""
    for paragraph in page.body.select("li > p"):
        attributes = paragraph.attrs
        if (attributes and list(attributes) != ["dir"]) or paragraph.closest(_TIGHT_LISTS):
            paragraph.tag = "div"
    for item in page.body.select(_EDITORS_TASKS):
        if item.select_one("input") is None:
            state = item.attr("data-checked") or item.attr("data-list")
            item.insert(0, check_box(state in ("true", "checked") or item.has_class("checked")))


def join_sublists(page: Page) -> None:
    """Editors give a sublist an item of its own, whose marker they hide."""
    for item in page.styled + page.with_class(filter(_NESTED_ITEM.match, page.classes)):
        if item.tag != "li" or element_before(item) is None:
            continue
        is_marked = _NO_MARKER.search(item.attr("style") or "") or any(
            map(_NESTED_ITEM.match, classes_of(item))
        )
        inner = child_elements(item)
        is_only_a_list = len(inner) == 1 and inner[0].tag in ("ul", "ol")
        if is_marked and is_only_a_list and inner[0].text.strip() == item.text.strip():
            item.unwrap()


def split_renumbered_lists(page: Page) -> None:
    """Markdown counts on from a list's first number, so an item that jumps starts a new list."""
    for element in page.with_tag(("ol",)):
        if element.parent is None or not element.select_one(":scope > li ~ li[value]"):
            continue
        current, expected = element, None
        for child in list(element):
            if type(child) is Element and child.tag == "li":
                number = number_of(child, "value", expected or number_of(element, "start", 1))
                if expected not in (None, number):
                    rest = Element("ol")
                    current.insert_after(rest)
                    current = rest
                expected = number + 1
            if current is not element:
                current.append(child)


def check_box(is_checked: bool) -> Element:
    return Element("input", {"type": "checkbox"} | ({"checked": ""} if is_checked else {}))
