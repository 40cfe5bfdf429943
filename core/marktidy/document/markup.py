"""Finds HTML tags and link destinations in a block, at their exact places."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from html import unescape
from itertools import accumulate

from marktidy.document import Block, Node, Position, Span
from marktidy.document.markdown_parser import to_xml
from marktidy.document.prefixes import container_prefix

_VALUE = r"""(?:"[^"]*+"|'[^']*+'|[^\s"'<>`]++)"""
_ATTRIBUTE = re.compile(rf"""([^\s"'<>/=]++)(?:\s*+=\s*+({_VALUE}))?""")
_ATTRIBUTES = rf"""(?:\s*+[^\s"'<>/=]++(?:\s*+=\s*+{_VALUE})?+)*+"""
# A comment, an element whose content is not HTML, or one tag.
TAG = re.compile(
    r"<!--(?:-?>|(?P<comment>.*?)(?:-->|\Z))"
    r"|<(?P<raw>script|style|textarea)(?=[\s>]).*?(?:</(?P=raw)\s*>|\Z)"
    rf"|<(?P<closes>/)?(?P<name>[a-z][a-z0-9-]*+)(?=[\s/>])(?P<attributes>{_ATTRIBUTES})\s*+/?>",
    re.IGNORECASE | re.DOTALL,
)

# Noncharacters, which no text may hold, set off the number that is planted at each candidate.
_PLANTED = re.compile(
    r'<link [^>]* destination="#\ufdd0(\d{1,9})\ufdd1([^"]*)"'
    r"|<html_inline [^>]*>&lt;[\w-]+ data-mark=\ufdd0(\d{1,9})\ufdd1"
)
_TAG_NAME = re.compile(r"<[\w-]+")


class NodeText:
    """A node's lines as one string, and the way back from an index to a place in the block."""

    def __init__(self, block: Block, node: Node) -> None:
        self.node = node
        self._lines = block.lines[node.start : node.end]
        self.text = "\n".join(self._lines)
        self._starts: list[int] = []

    def position(self, index: int) -> Position:
        if not self._starts:
            self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        line = bisect_right(self._starts, index) - 1
        return Position(self.node.start + line, index - self._starts[line])

    def span(self, start: int, end: int) -> Span:
        return Span(self.position(start), self.position(end))

    def opening_tags(self, wanted: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """The tags that hold `wanted`, but for those which are only shown, as in a code span."""
        if not wanted.search(self.text):
            return
        if self.node.kind == "html_block":
            yield from (tag for tag in TAG.finditer(self.text) if _opens(tag, wanted))
            return
        candidates = {
            name.end(): tag
            for name in _TAG_NAME.finditer(self.text)
            # Only a whole tag can follow, so that no match runs on to the end of the text.
            if name[0].lower() not in ("<script", "<style", "<textarea")
            and (tag := TAG.match(self.text, name.start()))
            and _opens(tag, wanted)
        }
        for found in self._parsed_with_marks(list(candidates), " data-mark=\ufdd0{}\ufdd1 "):
            if found[3] and int(found[3]) in candidates:
                yield candidates[int(found[3])]

    def link_fragments(self, candidates: list[int]) -> dict[int, str]:
        """Of these indexes after a `#`, those that are in a link, each with its fragment."""
        return {
            int(found[1]): unescape(found[2])
            for found in self._parsed_with_marks(candidates, "\ufdd0{}\ufdd1")
            if found[1]
        }

    def _parsed_with_marks(self, indexes: list[int], mark: str) -> Iterator[re.Match[str]]:
        """comrak's columns are off in tables and below definitions, so marks stand in for them."""
        if not indexes:
            return iter(())
        ends = [*indexes[1:], len(self.text)]
        marked = self.text[: indexes[0]] + "".join(
            mark.format(start) + self.text[start:end]
            for start, end in zip(indexes, ends, strict=True)
        )
        return _PLANTED.finditer(to_xml(_without_containers(marked, self.node)))


def span_in(block: Block, span: Span) -> Span:
    """The place in the document of a span whose lines count from the start of `block`."""
    (first, start), (last, end) = span
    return Span(Position(block.start + first, start), Position(block.start + last, end))


def attributes(tag: re.Match[str]) -> Iterator[tuple[str, str, int]]:
    """Each attribute's name, its value as written, and the index at which the value starts."""
    for found in _ATTRIBUTE.finditer(tag.string, *tag.span("attributes")):
        if value := found[2]:
            quoted = value[0] in "\"'"
            yield found[1].lower(), value[1:-1] if quoted else value, found.start(2) + quoted


def anchor_names(tag: re.Match[str]) -> list[str]:
    """The names under which a link reaches this element."""
    if not tag["attributes"]:
        return []
    naming = ("id", "name") if tag["name"].lower() == "a" else ("id",)
    return [unescape(value) for name, value, _ in attributes(tag) if name in naming and value]


def _opens(tag: re.Match[str], wanted: re.Pattern[str]) -> bool:
    return bool(tag["name"] and not tag["closes"] and wanted.search(tag[0]))


def _without_containers(text: str, node: Node) -> str:
    first, *rest = text.split("\n")
    rest = [line.lstrip(" \t" if node.top_level else " \t>") for line in rest]
    if node.kind != "table":
        # Indented, a line stays in its paragraph whatever it starts with.
        rest = ["    " + line for line in rest]
    return "\n".join([first[len(container_prefix(first)) :], *rest])
