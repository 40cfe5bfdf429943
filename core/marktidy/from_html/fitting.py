"""Writes a page so that it fits a place in a document: its line, list, quote or table cell."""

import re
from collections.abc import Mapping
from dataclasses import replace

from marktidy.document import Document, Node, Span
from marktidy.document.blocks import CONTAINERS
from marktidy.document.definitions import definitions
from marktidy.document.lines import BOM, is_blank
from marktidy.document.prefixes import container_prefix, continuation_prefix
from marktidy.from_html import Conversion, write_blocks
from marktidy.from_html.emitter import joining
from marktidy.from_html.emitter.marks import EDGE, SPACES
from marktidy.from_html.emitter.place import Place
from marktidy.from_html.emitter.writer import check_copied
from marktidy.from_html.page import Page
from marktidy.settings import Settings

_COULD_PAIR = re.compile(r"[*_~`\[\]<>]")
_LAST_MARKER = re.compile(r"(?:[-+*]|(?P<number>[0-9]{1,9})[.)]) $")
_EMPTY_TASK = re.compile(r"[-+*>0-9.) \t]+\[[ xX]\] ")
_ITEM_START = re.compile(r"^(?:[-*]|[0-9]+[.)])(?: |$)", re.MULTILINE)


def fit(
    page: Page,
    document: Document,
    span: Span,
    settings: Settings,
    *,
    as_block: bool = False,
    markdown: Mapping[str, str] | None = None,
) -> Conversion:
    """The text to put in place of `span`. `as_block` keeps even one paragraph to itself."""
    (first, start), (last, end) = span
    place = Place(labels=definitions(document), markdown=markdown or {})
    leaf = document.leaf_at(first)
    kind = leaf.kind if leaf and last < leaf.end else ""
    if kind == "table" and leaf and _is_beside_table(document, span, leaf):
        kind, as_block = "", True
    if kind == "heading" and start <= len(container_prefix(document.lines[first])):
        kind = ""
    place = replace(place, one_line=kind in ("table", "heading"))
    blocks, notes = write_blocks(page, settings, place)
    if not blocks:
        return Conversion("", notes)

    above = document.leaf_at(first - 1) if first and not leaf else None
    as_block = as_block or (above is not None and above.kind in ("table", "html_block"))
    is_one_paragraph = len(blocks) == 1 and blocks[0][0] == joining.PARAGRAPH
    prefix = prefix_at(document, span)
    if place.one_line or (is_one_paragraph and not as_block):
        line = document.lines[first]
        has_text_before = start > len(container_prefix(line))
        place = replace(place, crowded=len(blocks) > 1 or _is_crowded(document, span))
        if is_one_paragraph:
            place = replace(
                place,
                before=_stand_in(line[start - 1], "a ") if has_text_before else "",
                after=_stand_in(document.lines[last][end : end + 1], " a"),
            )
        text = "<br>".join([text for _, text in write_blocks(page, settings, place)[0]])
        if kind == "table":
            text = text.replace("|", "\\|")
        lead = _lead(line[:start], prefix, False) if not has_text_before else ""
        text = lead + _prefixed(text, prefix)
    else:
        text = _as_blocks(blocks, document, span, prefix)
    return Conversion(text.replace("\n", document.line_end), notes)


def prefix_at(document: Document, span: Span) -> str:
    """What keeps a new line in the quotes and list items around the start of the span."""
    number, column = span.start
    line = document.lines[number]
    own = container_prefix(line)
    leaf = document.leaf_at(number)
    if leaf and leaf.kind == "paragraph" and column >= len(own):
        # A paragraph's later lines may be lazy about their prefix.
        number, own = leaf.start, container_prefix(document.lines[leaf.start])
    else:
        own = container_prefix(line[:column])
    if not own.strip(BOM + " \t"):
        while number and is_blank(document.lines[number]):
            number -= 1
        if not any(node.kind in CONTAINERS for node in document.nodes_at(number)):
            return ""
    return continuation_prefix(own if own[-1:] in " \t" else own + " ")


def _is_beside_table(document: Document, span: Span, table: Node) -> bool:
    (first, start), (last, end) = span
    head, tail = document.lines[first], document.lines[last]
    if first == table.start and start <= len(container_prefix(head)):
        return head.startswith("|", start)
    return last == table.end - 1 and end == len(tail) and head[:start].rstrip().endswith("|")


def _stand_in(neighbour: str, space: str) -> str:
    """A harmless character that emphasis treats as it would the neighbour."""
    if not neighbour:
        return ""
    if neighbour in SPACES + "\t":
        return space
    return EDGE if neighbour in "*_~" else "a" if neighbour.isalnum() else ","


def _is_crowded(document: Document, span: Span) -> bool:
    (first, start), (last, end) = span
    lines, leaf = document.lines, document.leaf_at(first)
    if _COULD_PAIR.search(lines[first], len(container_prefix(lines[first])), start):
        return True
    if _COULD_PAIR.search(lines[last], end):
        return True
    if leaf is None or leaf.kind != "paragraph":
        return False
    others = (number for number in range(leaf.start, leaf.end) if not first <= number <= last)
    return any(_COULD_PAIR.search(lines[number].lstrip("> ")) for number in others)


def _as_blocks(blocks: list[joining.Block], document: Document, span: Span, prefix: str) -> str:
    (first, start), (last, end) = span
    lines = document.lines
    head, tail = lines[first][:start].removeprefix(BOM), lines[last][end:]
    has_text_before = container_prefix(head) != head
    marker = None if has_text_before else _LAST_MARKER.search(head)
    is_one_list = len(blocks) == 1 and blocks[0][0] in joining.LISTS
    is_numbered = blocks[0][0] in joining.NUMBERS
    if marker and not tail and is_one_list and is_numbered == bool(marker["number"]):
        outer = continuation_prefix(head[: marker.start()])
        return _prefixed(_as_siblings(blocks[0][1], marker), outer)
    text = joining.join_blocks(blocks)
    opens_container = bool(head.strip(" \t>"))
    if has_text_before:
        fills_a_task = _EMPTY_TASK.fullmatch(head) and blocks[0][0] == joining.PARAGRAPH
        text = text if fills_a_task else "\n\n" + text
    elif first and not opens_container and not _is_empty(lines[first - 1], head):
        text = "\n" + text
    elif marker and text.startswith(("***", "---")):
        text = "___" + text[3:] if blocks[0][0] == joining.CLOSED else text
    lead = "" if text.startswith("\n") else _lead(head, prefix, "\n" in text)
    if not is_blank(tail):
        return lead + _prefixed(text + "\n", prefix) + "\n" + prefix
    if last + 1 < len(lines) and _would_run_on(lines[last + 1], prefix, blocks[-1][0]):
        text += "\n"
    return lead + _prefixed(text, prefix)


def _lead(head: str, prefix: str, has_lines: bool) -> str:
    """What must follow the markers or the indentation that the line starts with."""
    head = head.removeprefix(BOM)
    if head.isspace() and not prefix:
        # Stray indentation would make code, or put the first line out of step.
        return "\n" if has_lines or len(head.expandtabs(4)) > 3 else ""
    return " " if head and head[-1] not in " \t" else ""


def _is_empty(line: str, head: str) -> bool:
    """Whether the line above is blank, or is outside a quote that opens on this one."""
    return not line.strip(" \t>") or container_prefix(line).count(">") < head.count(">")


def _would_run_on(line: str, prefix: str, kind: str) -> bool:
    own = container_prefix(line)
    if not line.strip(" \t>"):
        return False
    is_next_item = bool(own.strip(" \t>")) and len(own) - len(own.lstrip(" \t>")) < len(prefix)
    return not is_next_item and (kind != joining.CLOSED or own.count(">") >= prefix.count(">"))


def _as_siblings(text: str, marker: re.Match[str]) -> str:
    """A list as further items of the one whose empty item has `marker`, less its first marker."""
    items = []
    bodies = _ITEM_START.split(text)[1:]
    for index, (old, body) in enumerate(zip(_ITEM_START.findall(text), bodies, strict=True)):
        new = marker[0]
        if marker["number"]:
            new = f"{int(marker['number']) + index}{new[-2:]}"
        items.append(new + body.replace("\n" + " " * len(old.strip() + " "), "\n" + " " * len(new)))
    return "".join(items)[len(marker[0]) :]


def _prefixed(text: str, prefix: str) -> str:
    if not prefix:
        return text
    check_copied(text.count("\n") * len(prefix))
    first, *others = text.split("\n")
    return "\n".join([first, *[prefix + line if line else prefix.rstrip() for line in others]])
