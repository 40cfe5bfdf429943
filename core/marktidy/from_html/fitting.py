"""Writes a page so that it fits a place in a document: its line, list, quote or table cell."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile

from marktidy.document import Document, Node, Span
from marktidy.document.blocks import CONTAINERS
from marktidy.document.inline.definitions import definitions
from marktidy.document.lines import BOM, is_blank
from marktidy.document.prefixes import container_prefix, continuation_prefix, has_text
from marktidy.from_html import Conversion, write_blocks
from marktidy.from_html.emitter import joining
from marktidy.from_html.emitter.destinations import KeepPicture
from marktidy.from_html.emitter.dialect import Dialect
from marktidy.from_html.emitter.marks import EDGE, SPACES
from marktidy.from_html.emitter.place import Place
from marktidy.from_html.emitter.writer import prefixed
from marktidy.from_html.list_items import as_items
from marktidy.from_html.page import Page
from marktidy.headings.headings import headings
from marktidy.patterns import LIST_MARKER, regex
from marktidy.settings import Settings

_COULD_PAIR = regex(r"[*_~`\[\]<>]")
_LAST_ITEM_MARKER = regex(rf"{LIST_MARKER} +$")
_EMPTY_TASK = regex(r"[-+*>0-9.) \t]+\[[ xX]\] ")


def fit(
    page: Page,
    document: Document,
    span: Span,
    settings: Settings,
    *,
    as_block: bool = False,
    runs_on: bool = False,
    markdown: Mapping[str, str] | None = None,
    keep_picture: KeepPicture | None = None,
) -> Conversion:
    """The text to put in place of `span`.

    `as_block` keeps even one paragraph to itself. With `runs_on`, the first and the last of several
    join the text beside them, as plain text would.
    """
    (first, start), (last, end) = span
    prefix = prefix_at(document, span, document.flavor.spelling.list_indent)
    place = Place(
        is_nested=bool(prefix),
        opens_item=_LAST_ITEM_MARKER.search(document.lines[first], 0, start) is not None,
        labels=definitions(document),
        anchors=_anchors_above(document, first) if page.links_to_headings else (),
        markdown=markdown or {},
        keep_picture=keep_picture,
    )
    leaf = document.leaf_at(first)
    kind = leaf.kind if leaf and last < leaf.end else ""
    if kind == "table" and leaf and _is_beside_table(document, span, leaf):
        kind, as_block = "", True
    if kind == "heading" and not has_text_before(document, span):
        kind = ""
    place = replace(place, one_line=kind in ("table", "heading"))
    blocks, notes = write_blocks(page, settings, place)
    if not blocks:
        return Conversion("", notes)

    above = document.leaf_at(first - 1) if first and not leaf else None
    as_block = as_block or (above is not None and above.kind in ("table", "html_block"))
    is_prose = all(one == joining.PARAGRAPH for one, _ in blocks)
    if place.one_line or (is_prose and not as_block and (runs_on or len(blocks) == 1)):
        line = document.lines[first]
        follows_text = has_text_before(document, span)
        shares_line = place.one_line and len(blocks) > 1
        place = replace(place, crowded=shares_line or _is_crowded(document, span))
        if is_prose and len(blocks) == 1:
            place = replace(
                place,
                before=_stand_in(line[start - 1], "a ") if follows_text else "",
                after=_stand_in(document.lines[last][end : end + 1], " a"),
            )
        texts = [text for _, text in write_blocks(page, settings, place)[0]]
        text = (Dialect(document.flavor).break_tag if place.one_line else "\n\n").join(texts)
        if kind == "table":
            text = text.replace("|", "\\|")
        lead = "" if follows_text else _lead(line[:start], prefix, False)
        text = lead + prefixed(text, prefix)
    else:
        text = _as_blocks(blocks, document, span, prefix)
    return Conversion(text.replace("\n", document.line_end), notes)


def is_fenced(opening: str) -> bool:
    """Whether the code block that starts with this line has a fence."""
    return opening.startswith(("```", "~~~"), len(container_prefix(opening)))


def has_text_before(document: Document, span: Span) -> bool:
    line, column = span.start
    return column > len(container_prefix(document.lines[line]))


def prefix_at(document: Document, span: Span, least_indent: int = 0) -> str:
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
    own = own if own[-1:] in " \t" else own + " "
    marker = _LAST_ITEM_MARKER.search(own)
    return continuation_prefix(own) + " " * (least_indent - len(marker[0]) if marker else 0)


def _anchors_above(document: Document, line: int) -> list[str]:
    found = headings(document)
    return [one.anchor for one in found.all[: found.count_above(line)] if one.anchor]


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
    follows_text = container_prefix(head) != head
    if blocks[0][0] in joining.LISTS:
        size = len(list(takewhile(lambda one: one[0] == joining.STRAY_ITEM, blocks))) or 1
        following = "".join(["\n\n" + text for _, text in blocks[size:]])
        if items := as_items(joining.join_blocks(blocks[:size]), following, document, span):
            return items
    text = joining.join_blocks(blocks)
    opens_container = has_text(head)
    if follows_text:
        fills_a_task = _EMPTY_TASK.fullmatch(head) and blocks[0][0] == joining.PARAGRAPH
        text = text if fills_a_task else "\n\n" + text
    elif first and not opens_container and not _is_empty(lines[first - 1], head):
        text = "\n" + text
    elif opens_container and text.startswith(("***", "---")):
        text = "___" + text[3:] if blocks[0][0] == joining.CLOSED else text
    lead = "" if text.startswith("\n") else _lead(head, prefix, "\n" in text)
    if not is_blank(tail):
        return lead + prefixed(text + "\n", prefix) + "\n" + prefix
    if last + 1 < len(lines) and _would_run_on(lines[last + 1], prefix, blocks[-1][0]):
        text += "\n"
    return lead + prefixed(text, prefix)


def _lead(head: str, prefix: str, has_lines: bool) -> str:
    """What must follow the markers or the indentation that the line starts with."""
    head = head.removeprefix(BOM)
    if head.isspace() and not prefix:
        # Stray indentation would make code, or put the first line out of step.
        return "\n" if has_lines or len(head.expandtabs(4)) > 3 else ""
    return " " if head and head[-1] not in " \t" else ""


def _is_empty(line: str, head: str) -> bool:
    """Whether the line above is blank, or is outside a quote that opens on this one."""
    return not has_text(line) or container_prefix(line).count(">") < head.count(">")


def _would_run_on(line: str, prefix: str, kind: str) -> bool:
    own = container_prefix(line)
    if not has_text(line):
        return False
    is_next_item = has_text(own) and len(own) - len(own.lstrip(" \t>")) < len(prefix)
    return not is_next_item and (kind != joining.CLOSED or own.count(">") >= prefix.count(">"))
