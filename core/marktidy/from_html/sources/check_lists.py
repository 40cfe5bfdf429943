"""Check lists that have no `input`: those of rich text editors, OneNote and Apple's Notes."""

from marktidy.from_html.css import style_of
from marktidy.from_html.page import Page, child_elements, element_before, enclosing
from marktidy.from_html.sources.flat_lists import OpenList, add_item
from marktidy.html.tree import Element
from marktidy.patterns import regex

_EDITORS_TASKS = (
    "li:is([data-checked], [data-list$=checked], [data-inline-task-id], [aria-checked])"
)
_LIST_CLASS = regex(r"(?i)[\w-]*(?:(?:check|task|to-?do)[-_]?list|listtype-task)[\w-]*")
_EVERNOTES = regex(r"--en-todo: ?true")
# Joplin's, TinyMCE's, Dropbox Paper's and Evernote's.
_EDITORS_LIST = regex(r"(?:joplin|tox)-checklist|listtype-task|--en-todo")
_DONE = regex(
    r"(?<![a-z])(?<!not-)(?<!un-)(?:checked|(?:task)?done|completed?)(?![\w:-])|--en-checked: ?true"
)
_INDENT = regex(r"margin-left\s*:\s*([0-9]{1,4})")


def find_tasks(page: Page) -> None:
    for item in page.document.select(_EDITORS_TASKS):
        if item.select_one("input") is None:
            states = map(item.attr, ("data-checked", "data-list", "aria-checked"))
            is_done = item.has_class("checked") or not {"true", "checked"}.isdisjoint(states)
            item.insert(0, check_box(is_done))
    _find_styled_tasks(page)
    _find_onenote_tasks(page)
    if page.generator.startswith("Cocoa"):
        _find_apple_tasks(page)


def check_box(is_checked: bool) -> Element:
    return Element("input", {"type": "checkbox"} | ({"checked": ""} if is_checked else {}))


def _find_styled_tasks(page: Page) -> None:
    """Finds the lists whose boxes a style sheet draws, by what their classes or styles say."""
    lists = page.with_class(set(filter(_LIST_CLASS.fullmatch, page.classes)))
    lists += [one for one, _ in page.styled if one.tag == "ul" and _EVERNOTES.search(_marks(one))]
    for element in dict.fromkeys(lists):
        items = child_elements(element, "li")
        if any(item.select_one(":scope > input, :scope > :not(ul, ol) input") for item in items):
            continue
        is_all_done = _DONE.search(_marks(element)) is not None
        states = [is_all_done or _DONE.search(_marks(item)) is not None for item in items]
        # On a web page, a "checklist" with nothing ticked is as often a list of selling points.
        if any(states) or _EDITORS_LIST.search(_marks(element)):
            for item, is_done in zip(items, states, strict=True):
                item.insert(0, check_box(is_done))


def _marks(element: Element) -> str:
    return f"{element.attr('class') or ''} {element.attr('style') or ''}"


def _find_onenote_tasks(page: Page) -> None:
    levels: list[OpenList] = []
    for element in page.body.select("[data-tag*=to-do]"):
        tags = (element.attr("data-tag") or "").replace(" ", "").split(",")
        task = next((tag for tag in tags if tag.startswith("to-do")), None)
        if task is None:
            continue
        element.insert(0, check_box(task.endswith(":completed")))
        if element.tag == "p" and not element.closest("li"):
            indent = _INDENT.search(element.attr("style") or "")
            add_item(element, int(indent[1]) if indent else 0, "", None, levels)


def _find_apple_tasks(page: Page) -> None:
    """Joins the lists that Notes starts at each change between a tick and an empty circle."""
    tasks: set[Element] = set()
    for element in page.body.select("ul"):
        marker, outer = style_of(element).list_marker, enclosing(element, "ul, ol")
        # Under a bullet, a circle is only the next bullet.
        is_open = marker in ("circle", "'◦'") and (outer is None or outer in tasks)
        if not (is_open or "✓" in marker):
            continue
        for item in child_elements(element, "li"):
            item.insert(0, check_box(not is_open))
        before = element_before(element)
        if before in tasks:
            before.extend(list(element))
            element.extract()
        else:
            tasks.add(element)
