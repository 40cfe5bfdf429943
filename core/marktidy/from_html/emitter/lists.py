"""Lists, their items and their check boxes."""

from functools import partial

from marktidy.from_html.emitter.joining import (
    BULLETS,
    LISTS,
    NUMBERS,
    PARAGRAPH,
    STRAY_ITEM,
    Block,
    join_blocks,
    join_tightly,
)
from marktidy.from_html.emitter.writer import Item, Writer
from marktidy.from_html.page import number_of
from marktidy.html.tree import Element
from marktidy.patterns import regex

_LARGEST_NUMBER = 999_999_999
_ONLY_BULLETS = regex(r"[-*](?: [-*])+(?:\n|$)")
_SHOWS_ITS_VALUE = frozenset({"text", "email", "url", "number"})


def whole_list(writer: Writer, element: Element) -> None:
    writer.end_run()
    outer = writer.items, writer.loose, writer.blocks
    items: list[Item] = []
    # What stands between items joins the item above: a sublist often does.
    leading = writer.blocks = []
    writer.items, writer.loose = items, False
    writer.lists_in_line += writer.one_line
    writer.walk(element)
    writer.end_run()
    writer.lists_in_line -= writer.one_line
    loose = writer.loose
    writer.items, writer.loose, writer.blocks = outer
    writer.blocks += leading
    if not items:
        return
    writer.keep_apart_from(*LISTS)
    # Two lists in a row stay two only if their markers differ.
    if element.tag == "ol":
        kind = NUMBERS[writer.follows(NUMBERS[0])]
        start = min(_start(element), _LARGEST_NUMBER + 1 - len(items))
        markers = [f"{number}{kind} " for number in range(start, start + len(items))]
    else:
        kind = BULLETS[writer.follows(BULLETS[0], STRAY_ITEM)]
        markers = [kind + " "] * len(items)
    if writer.one_line:
        writer.blocks += map(partial(_in_one_line, writer), markers, items)
        return
    if writer.dialect.spelling.items_need_blank_lines:
        loose = loose or not all(map(_needs_no_blank_line, items))
    tight = [] if loose else [join_tightly(one.blocks) for one in items]
    if loose := loose or None in tight:
        texts = [join_blocks(one.blocks) for one in items]
    else:
        texts = [text or "" for text in tight]
    drawn = map(partial(_draw, writer), markers, items, texts)
    writer.blocks.append((kind, ("\n\n" if loose else "\n").join(drawn)))


def item(writer: Writer, element: Element) -> None:
    writer.end_run()
    items, outer_item = writer.items, writer.item
    gathered = writer.item = Item(writer.depth + 1)
    blocks = gathered.blocks = writer.blocks_of(element)
    writer.item = outer_item
    # An item that only held an icon or a script goes.
    if not (blocks or gathered.task) and (element.attrs or element.select_one(":not(p, br)")):
        return
    if items is not None:
        items.append(gathered)
        writer.blocks = blocks
    elif writer.one_line:
        writer.blocks.append(_in_one_line(writer, "- ", gathered))
    else:
        text = join_tightly(gathered.blocks) or join_blocks(gathered.blocks)
        writer.blocks.append((STRAY_ITEM, _draw(writer, "- ", gathered, text)))


def form_field(writer: Writer, element: Element) -> None:
    kind = (element.attr("type") or "text").lower()
    if kind == "checkbox":
        box = "[ ] " if element.attr("checked") is None else "[x] "
        current = writer.item
        if current and not (current.task or writer.blocks) and writer.run_is_empty():
            current.task = box
        elif writer.one_line or writer.in_paragraph or current:
            writer.parts.append(" \u2610 " if box == "[ ] " else " \u2611 ")
    elif kind in _SHOWS_ITS_VALUE and (value := element.attr("value")) and value.isprintable():
        writer.parts.append(f" {value} ")


def _needs_no_blank_line(gathered: Item) -> bool:
    """Whether the item holds only its first paragraph and tight sublists."""
    return all(
        (kind in LISTS or (kind == PARAGRAPH and not index)) and "\n\n" not in text
        for index, (kind, text) in enumerate(gathered.blocks)
    )


def _start(element: Element) -> int:
    first = element.select_one("li")
    start = number_of(element, "start", 1)
    return number_of(first, "value", start) if first else start


def _draw(writer: Writer, marker: str, gathered: Item, text: str) -> str:
    indent = " " * max(len(marker), writer.dialect.spelling.list_indent)
    is_paragraph = not gathered.blocks or gathered.blocks[0][0] == PARAGRAPH
    if not is_paragraph:
        # The lines of any other block must stay in step with its first.
        marker = marker.ljust(len(indent))
    if gathered.task:
        text = gathered.task + ("" if is_paragraph else "\n") + text
    elif not text:
        return marker.rstrip()
    elif _ONLY_BULLETS.match(text):
        # Three bullets on a line would be a rule.
        return marker.rstrip() + writer.indented("\n" + text, indent)
    return marker + writer.indented(text, indent)


def _in_one_line(writer: Writer, marker: str, gathered: Item) -> Block:
    # A line has no indentation but this.
    indent = "&emsp;" * writer.lists_in_line
    return PARAGRAPH, indent + marker + gathered.task + writer.in_one_line(gathered.blocks)
