"""Applies CSS's `display`, which decides what is a line of its own, whatever the tag."""

from itertools import islice

from marktidy.from_html.css import style_of
from marktidy.from_html.page import Page, child_elements, parent_of
from marktidy.html.tree import Element, Node, Text

_OWN_LINE = frozenset({"block", "flex", "grid", "list-item", "table", "table-row", "flow-root"})
_INLINE_TAGS = frozenset({"a", "b", "strong", "i", "em", "small", "label", "cite", "time", "font"})
# Only their own kinds of children may stand in these.
STRUCTURES = frozenset({"table", "thead", "tbody", "tfoot", "tr", "ul", "ol", "dl", "details"})


def apply_display(page: Page) -> None:
    for element, style in page.styled:
        if not (display := style.display) or (parent := parent_of(element)) is None:
            continue
        if display in _OWN_LINE and not _is_row(parent):
            _give_own_line(element)
        elif display.startswith("inline") and element.tag in ("div", "p"):
            element.tag = "span"
        if style.lays_out_children and style.is_column:
            for child in child_elements(element):
                _give_own_line(child)
    # A box within a line that holds a single piece of text does not break the line.
    for box in filter(_is_box_of_words, [one for one, style in page.styled if style.display]):
        if len(list(islice(box.stripped_strings, 2))) == 1 and not box.closest("pre"):
            for inner in box.select("div"):
                inner.tag = "span"


def _give_own_line(element: Element) -> None:
    if element.tag == "span":
        element.tag = "div"
    elif element.tag in _INLINE_TAGS:
        element.wrap(Element("div"))


def set_boxes_apart(page: Page) -> None:
    """Puts a space between boxes side by side, which have a gap but none in the source."""
    for element, style in page.styled:
        if not style.display or element.closest("pre, code"):
            continue
        if style.lays_out_children and element.tag not in STRUCTURES:
            for child in child_elements(element)[1:]:
                child.insert_before(Text(" "))
        if style.display == "table-cell":
            element.append(Text(" "))
        elif _is_box_of_words(element) and _is_box_of_words(element.previous_sibling):
            element.insert_before(Text(" "))


def _is_row(element: Element) -> bool:
    style = style_of(element)
    return style.lays_out_children and not style.is_column


def _is_box_of_words(node: Node | None) -> bool:
    """Whether the node is an inline box of more than one letter, unlike animated text."""
    is_box = type(node) is Element and style_of(node).display.startswith("inline-")
    return is_box and node is not None and len(node.text) > 1
