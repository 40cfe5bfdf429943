"""Applies CSS's `display`, which decides what is a line of its own, whatever the tag."""

from itertools import islice

from marktidy.from_html.css import style_of
from marktidy.from_html.page import HEADINGS, Page, child_elements, element_before, names, parent_of
from marktidy.html.tree import Element, Node, Text

_OWN_LINE = frozenset({"block", "flex", "grid", "list-item", "table", "table-row", "flow-root"})
_INLINE_TAGS = frozenset({"a", "b", "strong", "i", "em", "small", "label", "cite", "time", "font"})
# Blocks that mean nothing in Markdown but a new line.
_BOXES = names("div p section article aside header footer figure figcaption address center form")
# Only their own kinds of children may stand in these.
STRUCTURES = frozenset({"table", "thead", "tbody", "tfoot", "tr", "ul", "ol", "dl", "details"})
_ANY_BLOCK = _BOXES | STRUCTURES | names("li dt dd td th blockquote").union(HEADINGS)


def apply_display(page: Page) -> None:
    for element, style in page.styled:
        if not (display := style.display) or (parent := parent_of(element)) is None:
            continue
        if display in _OWN_LINE and not _is_row(parent):
            _give_own_line(element)
        elif display.startswith("inline") and element.tag in _BOXES:
            element.tag = "span"
        if style.lays_out_children and style.is_column:
            for child in child_elements(element):
                _give_own_line(child)
    for box, style in page.styled:
        is_in_line = style.display.startswith("inline-")
        if (is_in_line or style.is_out_of_flow) and not box.closest("pre"):
            _keep_line_whole(box, is_in_line)


def _keep_line_whole(box: Element, is_in_line: bool) -> None:
    """Makes spans of the blocks in a box beside which the line goes on."""
    pieces = len(list(islice(box.stripped_strings, 2)))
    fits = pieces == 0 or (is_in_line and (pieces == 1 or _is_in_sentence(box)))
    # A floating picture is a block of its own.
    if not fits or (not is_in_line and box.select_one("img")):
        return
    is_badge = pieces < 2 and _is_in_sentence(box)
    blocks = _ANY_BLOCK if is_badge else _BOXES
    for inner in (box, *box.iter_elements(blocks)):
        if inner.tag in blocks:
            inner.tag = "span"
            if pieces > 1 and inner != box and element_before(inner) is not None:
                inner.insert_before(Text(" "))


def _is_in_sentence(box: Element) -> bool:
    neighbours = (box.previous_sibling, box.next_sibling)
    return any(type(one) is Text and one.data.strip() for one in neighbours)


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
