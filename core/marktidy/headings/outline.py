"""The sections of a document, and how deep each is nested."""

from collections.abc import Iterable
from typing import NamedTuple

from marktidy.document import Document
from marktidy.document.lines import is_blank
from marktidy.headings.headings import Heading, headings


class Section(NamedTuple):
    heading: Heading
    depth: int
    first_line: int
    last_line: int

    @property
    def name(self) -> str:
        """The heading's text, or its `#` marks: editors refuse a blank name."""
        return self.heading.text.strip() or "#" * self.heading.level


def sections(document: Document) -> list[Section]:
    """The sections in document order. Each runs up to the next heading of its level or above."""
    found = [heading for heading in headings(document) if not heading.written.nested]
    result = []
    # By depth: where the next section that is no deeper starts.
    following = [len(document.lines)] * 6
    for heading, depth in zip(reversed(found), reversed(depths(found)), strict=True):
        own = heading.lines
        end = without_blank_lines(document.lines, own.stop, following[depth])
        result.append(Section(heading, depth, own.start, end - 1))
        following[depth:] = [own.start] * (6 - depth)
    return result[::-1]


def depths(headings: Iterable[Heading]) -> list[int]:
    """How deep each heading is nested. A skipped level adds nothing, or its entry would be code."""
    result = []
    open_levels: list[int] = []
    for heading in headings:
        level = heading.written.level
        while open_levels and open_levels[-1] >= level:
            open_levels.pop()
        result.append(len(open_levels))
        open_levels.append(level)
    return result


def parents_among(listed: set[Heading], others: list[Heading]) -> dict[Heading, Heading | None]:
    """For the headings of both kinds, the listed one that each would be nested in."""
    parents = {}
    path: list[Heading] = []
    for heading in sorted(listed.union(others), key=lambda each: each.index):
        outer = [each for each in path if each.level < heading.level]
        parents[heading] = outer[-1] if outer else None
        if heading in listed:
            path = [*outer, heading]
    return parents


def without_blank_lines(lines: list[str], least: int, end: int) -> int:
    end = min(end, len(lines))
    while end > least and is_blank(lines[end - 1]):
        end -= 1
    return max(end, least)
