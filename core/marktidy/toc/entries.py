"""Reads the list that stands between two markers, and tells its entries from all other text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from marktidy.document import Block, Document, Node
from marktidy.document.inlines import inlines
from marktidy.document.source_map import source_map
from marktidy.headings.headings import Headings
from marktidy.html.tokens import COMMENT

ITEM = re.compile(r"([ \t>]*+)([-+*]|[0-9]{1,9}[.)])([ \t]++)(.*)", re.DOTALL)
# The link that opens an item. A label may hold code, escapes, and brackets of its own.
LINK = re.compile(
    r"(?P<before>[*_]{0,3}+)\[(?P<label>(?:\\.|``.*?``|`[^`]*+`|(?!\]\().)*+)\]"
    r"\((?:#(?P<bare>(?:[^\s()]|\([^\s()]*+\))*+)|<#(?P<bracketed>[^<>]*+)>)"
    r"""(?P<title> +"[^"]*+"| +'[^']*+'|)\)(?P<after>.*)""",
    re.DOTALL,
)
# Other tools copy a heading's own links and images into the label.
_LINK_AROUND_LINKS = re.compile(
    r"(?P<before>)\[(?P<label>(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+)\]"
    r"\(#(?P<bare>[^\s()]*+)(?P<bracketed>)(?P<title>)\)(?P<after>\s*)"
)
# markdown-toc gives each depth the next of these.
BULLET_CYCLE = ["-", "*", "+"]
_FENCE = re.compile(r"[ \t>]*(?:```|~~~)")
_LITERAL_TAGS = ("pre", "script", "style", "textarea")


@dataclass(slots=True)
class Entry:
    offset: int
    lead: str  # all that stands before the bullet
    bullet: str
    gap: str
    content: str
    label: str
    # As written after the "#", or None in a list without links.
    fragment: str | None
    before: str = ""
    after: str = ""
    title: str = ""  # with its quotes and the space before them
    depth: int = 0
    # False where it is indented so far that it shows as code, or as part of the line above.
    is_item: bool = True
    # The lines up to the next entry: the writer's own items and remarks, and blank lines.
    notes: list[str] = field(default_factory=list)

    @property
    def line(self) -> str:
        return f"{self.lead}{self.bullet}{self.gap}{self.content}"

    @property
    def anchor(self) -> str:
        fragment = self.fragment or ""
        return unquote(unescape(fragment)) if "%" in fragment or "&" in fragment else fragment

    @property
    def has_remark(self) -> bool:
        return bool(self.after.strip("*_ \t"))


class Listing(NamedTuple):
    entries: list[Entry]
    # Counted from the first line read. Without entries, where a list would go.
    start: int
    end: int
    linked: bool
    # A list with fewer entries would no longer be the longest between the markers.
    fewest_entries: int = 0
    # Whether there is nothing but entries, at the margin.
    is_plain: bool = True


class Landmarks(NamedTuple):
    """Which lines between the markers are no entries, whatever they look like."""

    literal: set[int]
    headings: set[int]


def read_listing(
    lines: list[str], prefix: str, marks: Landmarks, *, linked: bool = True
) -> Listing:
    """The longest list of links to headings in `lines`."""
    runs = list(_runs(lines, prefix, marks, linked))
    if not runs:
        place = _place_for_list(lines)
        return Listing([], place, place, linked)
    entries = max(runs, key=len)
    last = entries[-1]
    while last.notes and not is_empty_line(last.notes[-1]) and not _is_under(last.notes[-1], last):
        last.notes.pop()
        while last.notes and is_empty_line(last.notes[-1]):
            last.notes.pop()
    rivals = [len(run) + (run[0].offset < last.offset) for run in runs if run is not entries]
    # A list in a later section would be the next to go.
    rivals.append(any(map(entry_of, lines[last.offset + 1 + len(last.notes) :])))
    end = last.offset + 1 + len(last.notes)
    is_plain = (len(runs), entries[0].lead) == (1, prefix) and not any(
        entry.has_remark or not all(map(is_empty_line, entry.notes)) for entry in entries
    )
    return Listing(entries, entries[0].offset, end, linked, max(rivals), is_plain)


def landmarks(document: Document, body: range, headings: Headings) -> Landmarks:
    inside = headings.all[headings.count_above(body.start) : headings.count_above(body.stop)]
    offsets = {line - body.start for heading in inside for line in heading.lines}
    literal = _literal_offsets(document, body).intersection(range(len(body)))
    return Landmarks(literal | offsets, offsets)


def entry_of(line: str, offset: int = 0, *, linked: bool = True) -> Entry | None:
    item = ITEM.match(line)
    if item is None:
        return None
    lead, bullet, gap, content = item.groups()
    if not linked:
        return Entry(offset, lead, bullet, gap, content, content.rstrip(), None)
    link = LINK.match(content) or _LINK_AROUND_LINKS.fullmatch(content)
    if link is None:
        return None
    label, before, after = link.group("label", "before", "after")
    fragment = link["bare"] or link["bracketed"] or ""
    return Entry(offset, lead, bullet, gap, content, label, fragment, before, after, link["title"])


def bullets_by_depth(entries: list[Entry]) -> list[str]:
    first_at_depth = {entry.depth: entry.bullet for entry in reversed(entries)}
    return [bullet for _, bullet in sorted(first_at_depth.items())]


def cycles_bullets(entries: list[Entry]) -> bool:
    """The one sign that markdown-toc, whose markers are the same as ours, wrote the list."""
    return bullets_by_depth(entries)[:3] in (BULLET_CYCLE[:2], BULLET_CYCLE)


def width(text: str) -> int:
    return len(text.expandtabs(4)) if "\t" in text else len(text)


def is_empty_line(line: str) -> bool:
    return not line.strip(" \t>")


def _runs(lines: list[str], prefix: str, marks: Landmarks, linked: bool) -> Iterator[list[Entry]]:
    literal, headings = marks
    run: list[Entry] = []
    blanks: list[str] = []
    # For each open item: the column of its content, and the depth of an entry inside it.
    outermost = (width(prefix), 0)
    open_items = [outermost]
    has_seen_entry = False
    for offset, line in enumerate(lines):
        if offset in headings and has_seen_entry:
            break
        entry = None if offset in literal else entry_of(line, offset, linked=linked)
        item = entry or (None if offset in literal else entry_of(line, linked=False))
        if item:
            indent = width(item.lead)
            while len(open_items) > 1 and indent < open_items[-1][0]:
                open_items.pop()
            column, item.depth = open_items[-1]
            item.is_item = indent < column + 4
            content_column = width(item.lead + item.bullet + item.gap)
            open_items.append((content_column, item.depth + (entry is not None)))
        elif is_empty_line(line):
            blanks.append(line)
            continue
        elif not (run and _is_under(line, run[0])):
            if run:
                yield run
            run, open_items = [], [outermost]
        if run:
            run[-1].notes += blanks if entry else [*blanks, line]
        if entry:
            run.append(entry)
            has_seen_entry = True
        blanks.clear()
    if run:
        yield run


def _is_under(line: str, entry: Entry) -> bool:
    return width(line[: len(line) - len(line.lstrip(" \t>"))]) > width(entry.lead)


def _literal_offsets(document: Document, body: range) -> set[int]:
    """The lines in fenced code and comments, which may look like entries."""
    offsets: set[int] = set()
    first, last = document.block_index_at(body.start), document.block_index_at(body.stop)
    for block in document.blocks[first : last + 1]:
        shift = block.start - body.start
        for node in block.nodes:
            if node.kind == "code_block" and _FENCE.match(block.lines[node.start]):
                offsets.update(range(node.start + shift, node.end + shift))
            elif node.kind == "html_block":
                offsets.update(line + shift for line in _literal_html_lines(block, node))
    return offsets


def _literal_html_lines(block: Block, node: Node) -> Iterator[int]:
    source, opened = source_map(block), None
    for token in filter(None, (inline.token for inline in inlines(block))):
        first, last = (source.position(at).line for at in (token.start, token.end))
        if first not in range(node.start, node.end):
            continue
        if token.name == COMMENT:
            yield from range(first + 1, last + 1)
        elif token.name in _LITERAL_TAGS and opened is None:
            opened = first if token.is_start else None
        elif token.name in _LITERAL_TAGS and opened is not None and token.is_end:
            yield from range(opened + 1, last + 1)
            opened = None
    if opened is not None:
        yield from range(opened + 1, node.end)


def _place_for_list(lines: list[str]) -> int:
    """Below any title, and inside the `<details>` that the lines end with."""
    place = len(lines)
    while place and (
        is_empty_line(lines[place - 1])
        or lines[place - 1].strip(" \t>").lower() in ("</details", "</div", "</nav")
    ):
        place -= 1
    return place
