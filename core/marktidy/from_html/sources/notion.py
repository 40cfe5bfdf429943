"""Notion, whose export makes a list of each item and whose clipboard has tasks as text."""

import re

from marktidy.from_html.page import Page, element_before, texts_in
from marktidy.from_html.sources.list_layout import check_box
from marktidy.html.tree import Comment

_LISTS = ("bulleted-list", "numbered-list", "to-do-list", "toggle")
_TASK = re.compile(r"\s*\[([ xX])\]\s+")


def tidy_notion(page: Page) -> None:
    for element in page.with_class(_LISTS):
        before = element_before(element)
        is_list = element.tag in ("ul", "ol") and before is not None and before.tag == element.tag
        if is_list and before and before.attr("class") == element.attr("class"):
            before.extend(list(element))
            element.extract()
    for box in page.with_class(("checkbox-on", "checkbox-off")):
        box.replace_with(check_box(box.has_class("checkbox-on")))
    ends = (*page.document, *page.body.children[-3:])
    if not any(type(node) is Comment and "notionvc" in node.data for node in ends):
        return
    for item in page.body.select("li"):
        for paragraph in item.select(":scope > p"):
            paragraph.tag = "div"
        first = next((text for text in texts_in(item) if text.data.strip()), None)
        if first is not None and (task := _TASK.match(first.data)):
            first.data = first.data[task.end() :]
            item.insert(0, check_box(task[1] != " "))
