"""Reads the lists between two markers as trees of items, and finds each item's link."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from marktidy.document import Document
from marktidy.document.inline.definitions import addresses_by_label
from marktidy.document.inline.inlines import inlines
from marktidy.document.inline.reading import Inline, read_prose
from marktidy.document.lines import BOM
from marktidy.document.prefixes import width
from marktidy.document.source_map import span_of
from marktidy.headings.headings import Heading, Headings
from marktidy.headings.titles import label_text
from marktidy.links.addresses import parse_address
from marktidy.patterns import LIST_MARKER, regex

_ITEM = regex(rf"([ \t>]*+)({LIST_MARKER})([ \t]++)(.*)", re.DOTALL)
_OPENS_LITERAL = regex(r"[ \t>]*(?:```|~~~|<(?:pre|script|style|textarea)\b)", re.IGNORECASE)
_is_plain_fragment = re.compile(r"[^\s()&\\]++\)").fullmatch
# Finds a word that is not a task box, a number or an `:emoji:`.
_has_word = re.compile(r"(?<![:\w])[^\W\d]{2,}+(?!:\s*\Z)").search
# markdown-toc gives each depth the next of these.
BULLET_CYCLE = ["-", "*", "+"]
# Deeper items are kept as text, which bounds the recursion over a tree.
_MAX_DEPTH = 32


class Link(NamedTuple):
    """A link within the page."""

    label: str
    fragment: str  # decoded
    # Whether it is `[label](#fragment)`, with no title and nothing else on its line.
    is_alone: bool = False
    follows_words: bool = False


@dataclass(slots=True, eq=False)
class Item:
    """A list item or, without a bullet, a line of text in one. A whole list is an item too."""

    line: int  # -1 for a new entry
    lead: str  # all that stands before the bullet
    bullet: str = ""
    gap: str = ""
    content: str = ""
    blanks_above: tuple[str, ...] = ()
    content_column: int = 0
    children: list["Item"] = field(default_factory=list)
    # The first makes the item an entry.
    links: tuple[Link, ...] = ()
    # Set for entries only: the entry that this one is nested in, the heading that its link leads
    # to, the one that it stands for, and whether a refresh could have written its line.
    parent: "Item | None" = None
    depth: int = 0
    target: Heading | None = None
    heading: Heading | None = None
    is_generated: bool = False
    # Whether its label has the words of its target or, without a target, of any heading.
    is_named: bool = False
    # Whether it is the writer's, and a namesake has taken over the anchor in its link.
    is_relinked: bool = False

    @property
    def text(self) -> str | None:
        return label_text(self.links[0].label)

    @property
    def is_right(self) -> bool:
        """Whether the entry opens with a link to a heading, in that heading's words."""
        return self.target is not None and self.is_named and not self.links[0].follows_words

    @property
    def is_dead(self) -> bool:
        return self.is_generated and not (self.heading or self.target)

    @property
    def is_aside(self) -> bool:
        """Whether it is a link in the writer's own words under an entry, with nothing under it."""
        has_headings_words = self.target is not None and self.is_named
        return bool(self.parent) and not (self.is_generated or self.children or has_headings_words)

    @property
    def is_remark(self) -> bool:
        """Whether the line may just refer to its target, in a note under another entry."""
        return self.is_aside or bool(self.parent and self.links[0].follows_words)

    @property
    def enclosing_heading(self) -> Heading | None:
        return (self.parent.heading or self.parent.enclosing_heading) if self.parent else None

    @property
    def opens_with_link(self) -> bool:
        link = self.links[0]
        return not link.follows_words and f"[{link.label}](#" in self.content

    @property
    def end(self) -> int:
        return self.children[-1].end if self.children else self.line + 1

    @property
    def holds_writing(self) -> bool:
        """Whether the writer's own text would go with it. Other headings' entries would not."""
        return not self.is_generated or any(
            child.heading is None and child.holds_writing for child in self.children
        )

    def descendants(self) -> Iterator["Item"]:
        for child in self.children:
            yield child
            if child.children:
                yield from child.descendants()


# The entries that a refresh keeps in order together, by the list or the caption that holds them.
Groups = dict[Item, list[Item]]


def entries_in(groups: Groups) -> list[Item]:
    return [entry for group in groups.values() for entry in group]


def read_lists(document: Document, found: Headings, lines: range, prefix: str) -> list[Item]:
    """The lists on these lines, nested by indentation, so that one shown as code can be mended."""
    lists: list[Item] = []
    items: list[Item] = []
    # The list that is being read, and its items that are still open.
    path: list[Item] = []
    blanks: tuple[str, ...] = ()
    literal = _literal_lines(document, lines)
    for number in lines:
        text = document.lines[number].removeprefix(BOM)
        match = number not in literal and len(path) < _MAX_DEPTH and _ITEM.match(text)
        if match:
            lead, bullet, gap, content = match.groups()
            item = Item(number, lead, bullet, gap, content, blanks, width(lead + bullet + gap))
        elif content := text.lstrip(" \t>"):
            item = Item(number, text[: -len(content)], content=content, blanks_above=blanks)
        else:
            blanks += (text,)
            continue
        if match or blanks or not _continues_paragraph(document, number):
            indent = width(item.lead)
            while len(path) > 1 and indent < path[-1].content_column:
                path.pop()
        if match and path and item.lead.count(">") != path[0].lead.count(">"):
            match, item.bullet, item.content = None, "", text[len(item.lead) :]
        if match and not path:
            lead = prefix if item.lead.count(">") == prefix.count(">") else item.lead
            path, item.blanks_above = [Item(number, lead, content_column=width(lead))], ()
            lists.append(path[0])
        if match:
            items.append(item)
            path[-1].children.append(item)
            path.append(item)
        elif len(path) > 1:
            path[-1].children.append(item)
        else:
            path = []
        blanks = ()
    _read_links(document, found, items)
    return lists


def _link_alone(content: str) -> Link | None:
    """Takes apart an entry as a refresh writes it. The caller must vouch for the label."""
    label, _, rest = content.rpartition("](#")
    is_entry = label[:1] == "[" and _is_plain_fragment(rest)
    return Link(label[1:], unquote(rest[:-1]), is_alone=True) if is_entry else None


def bullets_by_depth(entries: list[Item]) -> list[str]:
    first_at_depth = {entry.depth: entry.bullet for entry in reversed(entries)}
    return [bullet for _, bullet in sorted(first_at_depth.items())]


def is_cycle(bullets: list[str]) -> bool:
    """Whether these are the bullets of markdown-toc, whose markers are the same as ours."""
    return bullets[:3] in (BULLET_CYCLE[:2], BULLET_CYCLE)


def _read_links(document: Document, found: Headings, items: list[Item]) -> None:
    # Most items are a link around a heading's own source, and need no parser. Other tools write
    # that even where the heading has a link of its own, so that a parser would find no entry.
    sources = {heading.written.source for heading in found}
    others, runs, start = [], [], 0
    for item in items:
        if (link := _link_alone(item.content)) and link.label in sources:
            item.links = (link,)
        else:
            others.append(item)
            runs.append((start, start + len(item.content.rstrip())))
            start += len(item.content) + 1
    text = "\n".join(item.content for item in others)
    index = 0
    for inline in sorted(
        read_prose(text, runs, document.flavor.syntax), key=lambda each: each.start
    ):
        while inline.start >= runs[index][1]:
            index += 1
        if link := _link(document, text, inline, *runs[index]):
            others[index].links += (link,)


def _link(document: Document, text: str, inline: Inline, start: int, end: int) -> Link | None:
    if inline.kind in ("reference", "shortcut"):
        written = addresses_by_label(document).get(inline.label, ("",))[0]
    elif inline.token:
        written = inline.token.attributes.get("href") or ""
    else:
        written = inline.address if inline.kind in ("link", "wiki") else ""
    address = parse_address(written, inline.kind)
    page = document.path.name if document.path else ""
    if not (address and address.fragment) or address.path.removeprefix("./") not in ("", page):
        return None
    is_bare = inline.kind == "link" and not (inline.title or address.path)
    return Link(
        text[inline.start + 1 : inline.text_end] if inline.text_end else address.fragment,
        address.fragment,
        is_bare and (inline.start, inline.end) == (start, end),
        bool(_has_word(text[start : inline.start].rpartition(">")[2])),
    )


def _continues_paragraph(document: Document, line: int) -> bool:
    leaf = document.leaf_at(line)
    return leaf is not None and leaf.kind == "paragraph" and leaf.start < line


def _literal_lines(document: Document, lines: range) -> set[int]:
    """The lines in fenced code, comments and underlined headings, which may resemble items."""
    found: set[int] = set()
    for block in document.blocks_in(lines.start, lines.stop):
        for node in block.nodes:
            is_literal = node.kind in ("code_block", "html_block")
            is_heading = node.kind == "heading" and node.top_level
            if is_heading or (is_literal and _OPENS_LITERAL.match(block.lines[node.start])):
                found.update(range(block.start + node.start, block.start + node.end))
            elif node.kind == "html_block" and node.end - node.start > 1:
                spans = (span_of(block, each.start, each.end) for each in inlines(block))
                found.update(n for a, b in spans for n in range(a.line + 1, b.line + 1))
    return found
