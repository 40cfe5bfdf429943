"""Line numbers, which are known by counting the lines beside them, whatever their class."""

from itertools import chain, islice, pairwise

from marktidy.from_html.css import style_of
from marktidy.from_html.page import element_before, has_substance
from marktidy.html.tree import Element, Node

_BOXES = ("div", "td", "pre", "code")


def remove_gutter_beside(code: Element) -> None:
    """Removes a column of numbers that stands before the code, or before a wrapper of it."""
    for column in islice(chain([code], code.ancestors), 4):
        if (gutter := element_before(column)) is not None:
            if _counts_lines_of(gutter, column):
                gutter.extract()
            return


def remove_numbers_in_lines(block: Element) -> None:
    """Removes a number that starts each line, where it cannot be the start of the code."""
    parent = block
    while len(lines := _shown_children(parent)) == 1 and type(lines[0]) is Element:
        parent = lines[0]
    starts = [_shown_children(line)[:2] for line in lines]
    if len(lines) == 2 and type(lines[0]) is Element and _counts_lines_of(lines[0], lines[1]):
        lines[0].extract()
    elif (
        len(lines) > 1
        and all(start and type(start[0]) is Element for start in starts)
        and _counts_up([start[0].text.strip() for start in starts])
        and any(map(_is_set_apart, starts))
    ):
        for start in starts:
            start[0].extract()


def _shown_children(node: Node) -> list[Node]:
    return list(filter(has_substance, node))


def _is_set_apart(start: list[Node]) -> bool:
    number, *code = start
    has_box = any(type(one) is Element and one.tag in _BOXES for one in start)
    has_layout = type(number) is Element and bool(style_of(number).display)
    return has_box or has_layout or any(one.text[:1].isalpha() for one in code)


def _counts_lines_of(gutter: Element, code: Node) -> bool:
    if not next(iter(gutter.stripped_strings), "")[:1].isdecimal():
        return False
    numbers = " ".join(gutter.strings).split()
    if gutter.tag == "td":
        # A table of data may number its examples.
        table = gutter.closest("table") or gutter
        is_alone = len(list(islice(table.iter_elements(("td", "th")), 3))) == 2
        return is_alone and _counts_up(numbers) and (len(numbers) > 1 or bool(gutter.select("pre")))
    lines = len(code.text.strip("\n").split("\n"))
    is_row = type(code) is Element and code.tag == "div" and gutter.closest("pre") is not None
    # Two blocks in a row may be a program's input and its output.
    is_column = gutter.tag != "pre" and (lines > 1 or (is_row and gutter.tag == "span"))
    return is_column and len(numbers) == lines and _counts_up(numbers)


def _counts_up(numbers: list[str]) -> bool:
    are_numbers = all(number.isdecimal() and len(number) < 9 for number in numbers)
    return are_numbers and all(int(a) + 1 == int(b) for a, b in pairwise(numbers))
