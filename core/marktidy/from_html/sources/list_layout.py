"""Lists that are shown otherwise than their tags say: tight, nested, lettered or counting down."""

import re
from string import ascii_lowercase

from marktidy.from_html.css import style_of
from marktidy.from_html.page import (
    Page,
    child_elements,
    element_before,
    enclosing,
    insert_at_start,
    number_of,
    parent_of,
)
from marktidy.html.tree import Element, Text
from marktidy.patterns import regex

# Sphinx's, Confluence's and ProseMirror's.
_TIGHT_LISTS = "ul.simple, ol.simple, .ak-ul, .ak-ol, [data-pm-slice], [aria-level], [data-checked]"
_RENUMBERED = ":scope > li ~ li[value]"
_LETTERS = regex(r"(lower|upper)-?(alpha|latin|roman)")
# The names of markers. A picture's address may hold the same words.
_COUNTS = regex(r"(?<!\S)(?:decimal|(?:lower|upper|cjk|japanese|simp|trad|korean)-)")
_BULLETS = regex(r"(?<!\S)(?:disc|circle|square)(?!\S)")
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
# Lexical's.
_NESTED_ITEM = regex(r"\A[a-z][\w-]*nested-?listitem\Z", re.IGNORECASE)


def tighten_lists(page: Page) -> None:
    """Keeps an editor's lists tight. Unlike Markdown's, their paragraphs have attributes."""
    for paragraph in page.document.select("li > p"):
        attributes = paragraph.attrs
        if (attributes and list(attributes) != ["dir"]) or paragraph.closest(_TIGHT_LISTS):
            paragraph.tag = "div"


def join_sublists(page: Page) -> None:
    """Unwraps the item without a marker that an editor puts around a sublist."""
    unmarked = [one for one, style in page.styled if style.list_marker.startswith("none")]
    nesting = set(filter(_NESTED_ITEM.match, page.classes))
    for item in unmarked + page.with_class(nesting):
        if item.tag != "li" or element_before(item) is None:
            continue
        inner = child_elements(item)
        is_only_a_list = len(inner) == 1 and inner[0].tag in ("ul", "ol")
        if is_only_a_list and inner[0].text.strip() == item.text.strip():
            item.unwrap()


def apply_marker_styles(page: Page) -> None:
    """Numbers a `ul` that a style numbers, and takes the numbers off an `ol` with bullets."""
    for element, style in page.styled:
        if not style.list_marker:
            continue
        # An item's style is the list's if the list starts with it.
        is_first_item = element.tag == "li" and element_before(element) is None
        owner = parent_of(element) if is_first_item else element
        if owner is None or owner.tag not in ("ul", "ol"):
            continue
        if _COUNTS.search(style.list_marker):
            owner.tag = "ol"
        elif _BULLETS.search(style.list_marker):
            owner.tag = "ul"


def split_renumbered_lists(page: Page) -> None:
    """Starts a new list at each item whose number jumps, since Markdown only counts on."""
    for element in page.with_tag(("ol",)):
        if element.tag != "ol" or not element.parent or not element.select_one(_RENUMBERED):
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


def spell_out_markers(page: Page) -> None:
    """Turns a lettered or reversed list into bullets, each of which starts with its label."""
    for element in page.document.select("ol"):
        counting, is_reversed = _counting_of(element), element.attr("reversed") is not None
        if counting == "1" and not is_reversed:
            continue
        items = child_elements(element, "li")
        number = number_of(element, "start", len(items) if is_reversed else 1)
        for item in items:
            number = number_of(item, "value", number)
            insert_at_start(item, Text(_label(number, counting) + ". "))
            number += -1 if is_reversed else 1
        element.tag = "ul"


def _counting_of(element: Element) -> str:
    """How the list counts, as the `type` attribute would say it."""
    if (stated := element.attr("type")) in ("a", "A", "i", "I"):
        return stated
    styled = _LETTERS.search(style_of(element).list_marker or element.attr("class") or "")
    # Style sheets and editors letter a sublist by its depth alone, as the new page's will.
    if styled is None or enclosing(element, "ol, ul"):
        return "1"
    first = "i" if styled[2] == "roman" else "a"
    return first.upper() if styled[1] == "upper" else first


def _label(number: int, counting: str) -> str:
    if counting == "1" or not 0 < number < 4000:
        return str(number)
    label = ""
    if counting in "aA":
        while number:
            number, letter = divmod(number - 1, 26)
            label = ascii_lowercase[letter] + label
    else:
        for numeral, value in _ROMAN.items():
            count, number = divmod(number, value)
            label += numeral * count
    return label.upper() if counting.isupper() else label
