"""Turns inline styles into the elements that mean the same."""

from collections.abc import Iterable

from marktidy.from_html.css import Style, is_monospace, style_of
from marktidy.from_html.page import (
    HEADINGS,
    Page,
    check_element_count,
    child_elements,
    element_before,
    enclosing,
    parent_of,
)
from marktidy.from_html.sources.display import STRUCTURES
from marktidy.html.tree import Element, Text
from marktidy.patterns import regex

_ALREADY = {
    "b": ("b", "strong", "th", "dt", *HEADINGS),
    "i": ("i", "em", "cite", "dfn", "var"),
    "s": ("s", "del", "strike"),
}
_ALREADY_BOLD = ", ".join(("th", *HEADINGS))
_TEXT_COLOUR = regex(r"\b(?:highlight|block-color)-[a-z]+(?!\S)")
_NO_BACKGROUND = regex(r"background(?:-color)?\s*:\s*(?:transparent|none|rgba\(0, ?0, ?0, ?0\))")


def apply_styles(page: Page) -> None:
    # Browsers copy a space beside an element as a no-break space in a span of its own.
    for element in page.with_class(("Apple-converted-space", "Apple-tab-span")):
        element.text = element.text.replace("\xa0", " ")
    for element in page.with_tag(("font",)):
        if is_monospace(element.attr("face") or "") and not element.select_one("p, div, table"):
            element.tag = "code"
    styled = [(one, style) for one, style in page.styled if not one.closest("pre")]
    if any(style.is_computed for _, style in styled):
        for element in page.body.select("span:not([class], [style])"):
            if len(element) == 1 and type(element[0]) is Text and element.text == "\xa0":
                element.text = " "
        # Sites set this on every cell, and it is what a column does anyway.
        for cell in page.body.select("td[style], th[style]"):
            cell.attrs["style"] = (cell.attr("style") or "").replace("text-align: left", "")
    _break_kept_lines(styled)
    for element, style in styled:
        if element.tag in ("span", "font"):
            _apply_font(element, style)
    _tidy_highlights(page)
    if not page.styled:
        return
    # Later wrappers go around earlier ones.
    _wrap("s", [one for one, style in styled if style.struck], [])
    _wrap(
        "b",
        [one for one, style in styled if style.bold and not one.closest(_ALREADY_BOLD)],
        [one for one, style in styled if style.bold is False and not style.is_computed],
    )
    _wrap(
        "i",
        [one for one, style in styled if style.italic],
        [one for one, style in styled if style.italic is False and not style.is_computed],
    )
    for element, style in styled:
        if style.bold and style.italic:
            _keep_bold_going(element)
    # Editors pile these up. Without the span, they would seem nested on purpose.
    for element in page.document.select("strong > span > strong"):
        element.tag = "b"


def remove_spans(page: Page) -> None:
    """Drops the spans, most of a page's elements, far more quickly than a walk would."""
    page.body.strip_tags("span, font")


def _apply_font(element: Element, style: Style) -> None:
    if style.monospace and not style.is_computed and element.text.strip():
        element.wrap_children(Element("code"))
    if style.shift and not element.closest("sub, sup"):
        element.wrap_children(Element(style.shift))


def _tidy_highlights(page: Page) -> None:
    """Unmarks what is no highlight: Notion's coloured text, and marks with no background."""
    for mark in page.with_tag(("mark",)):
        is_colour = _TEXT_COLOUR.search(mark.attr("class") or "")
        is_clear = _NO_BACKGROUND.search(mark.attr("style") or "")
        if is_colour or is_clear or enclosing(mark, "mark"):
            mark.tag = "span"


def _break_kept_lines(styled: list[tuple[Element, Style]]) -> None:
    """Makes a `<br>` of each line end that `white-space: pre-wrap` shows, as in a chat."""
    breaks = 0
    for element, style in styled:
        if not style.keeps_line_ends:
            continue
        pending = [element]
        while pending:
            parent = pending.pop()
            if parent.tag in STRUCTURES or parent.tag in ("pre", "li", "svg"):
                continue
            for child in list(parent):
                if type(child) is Element and not style_of(child).white_space:
                    pending.append(child)
                elif type(child) is Text and "\n" in child.data:
                    breaks += child.data.count("\n")
                    check_element_count(breaks)
                    first, *lines = child.data.split("\n")
                    rest = (node for line in lines for node in (Element("br"), Text(line)))
                    child.replace_with(Text(first), *rest)


def _wrap(tag: str, turned_on: list[Element], turned_off: list[Element]) -> None:
    """Puts the content of each element in a `tag`, except where a style turns that off again."""
    off = set(turned_off)
    around_off = _ancestors(turned_off)
    is_emphasis = frozenset(_ALREADY[tag][:2])
    pending = [one for one in turned_on if one.tag not in _ALREADY[tag]]
    for element in off | around_off:
        if element.tag in is_emphasis:
            element.tag = "span"
            if element not in off:
                pending.append(element)
    done = set()
    while pending:
        element = pending.pop()
        if element in done or element.tag == "pre":
            continue
        done.add(element)
        if element not in around_off and element.tag not in STRUCTURES:
            element.wrap_children(Element(tag))
            continue
        for child in list(element):
            if type(child) is Text:
                child.wrap(Element(tag))
            elif type(child) is Element and child not in off:
                pending.append(child)


def _ancestors(elements: Iterable[Element]) -> set[Element]:
    found: set[Element] = set()
    for element in elements:
        parent = parent_of(element)
        while parent is not None and parent not in found:
            found.add(parent)
            parent = parent_of(parent)
    return found


def _keep_bold_going(element: Element) -> None:
    """Moves italics inside bold where the text before is bold, so that the two can merge."""
    before = element_before(element)
    inner = element.select_one(":scope > i > b")
    if inner and before and (first := child_elements(before)) and first[0].tag == "b":
        outer = parent_of(inner)
        if outer and len(outer) == 1:
            outer.tag, inner.tag = "b", "i"
