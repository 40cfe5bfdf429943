"""Follows an open page's headings through its edits, to find the links that a retyped one left.

The page is kept as it was before each change to its headings. A link that is dead now, and led to
a heading in one of those versions, belongs to the heading that continues that one.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from marktidy.document import Document, Span
from marktidy.document.caching.pausing import pause_point
from marktidy.document.editing import replace_lines
from marktidy.document.lines import common_ends, split_lines
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.headings.headings import headings
from marktidy.links.anchor_change import heading_as_read, heading_reached
from marktidy.links.index import index_of
from marktidy.links.resolving import LinkResolver
from marktidy.links.targets import targets
from marktidy.mending.sections import Section, sections_of, successor
from marktidy.mending.stranded_links import StrandedLink, stranded_links
from marktidy.settings import Settings
from marktidy.workspace.stamps import Stamp, stamp_of

# A wording that lasted less was most likely passed through on the way to another.
_BRIEF_SECONDS = 5.0
# Versions to which no link leads any more are kept for an undo, up to this number.
_MOST_IDLE_VERSIONS = 5


class Retyped(NamedTuple):
    """A heading, and the links that still lead to an anchor that it had."""

    # Its place among the page's headings, and in the text.
    heading: int
    span: Span
    old_anchors: list[str]
    links: list[StrandedLink]


@dataclass(eq=False)
class _Version:
    """The page as it was before a change to its headings."""

    document: Document
    is_brief: bool
    # For each heading, its place and all sections, in the last text that was seen to have it.
    followed: dict[int, tuple[int, list[Section]]] = field(default_factory=dict)
    sections: list[Section] | None = None

    def heading_for(self, link: StrandedLink) -> int | None:
        """The heading that the link led to."""
        heading = heading_reached(
            link.fragment, self.document.in_flavor(link.flavor), self.document
        )
        return heading.index if heading else None

    def successor_of(self, heading: int, sections: list[Section]) -> int | None:
        """The place of the heading that continues it among today's sections."""
        self.sections = self.sections or sections_of(self.document)
        index, before = self.followed.get(heading) or (heading, self.sections)
        old = before[index]
        if len(before) != len(sections) or sections[index].body != old.body:
            if (new := successor(old, before, sections)) is None:
                return None
            index = next(index for index, each in enumerate(sections) if each is new)
        self.followed[heading] = index, sections
        return index


class HeadingTrail:
    """One page's earlier headings."""

    def __init__(self) -> None:
        # Each page in which a link was ever found that a retyped heading left.
        self.linking_pages: set[str] = set()
        self._versions: list[_Version] = []
        # Of those pages, when the disk was last read. None if it must be read.
        self._stamps: dict[str, Stamp] | None = None
        # The text that was last seen, its headings if known, and since when it has had those.
        self._lines: list[str] | None = None
        self._wording: object = None
        self._worded_at = -_BRIEF_SECONDS

    def note_opened(self, text: str) -> None:
        """Takes the text with which the editor opened the page, and may since have changed."""
        self._lines, self._wording = split_lines(text)[0], None
        self._worded_at = -_BRIEF_SECONDS

    def retyped(
        self, resolver: LinkResolver, settings: Settings, *, to_mend: bool = False
    ) -> list[Retyped]:
        """The headings that have left links behind. Call it whenever the page has changed."""
        document = resolver.document
        self._advance(document)
        if not self._versions:
            return []
        self._refresh_index(resolver)
        links = stranded_links(resolver, settings, to_mend=to_mend)
        by_heading, in_use = self._by_new_heading(document, links)
        self._keep(in_use)
        self.linking_pages.update(link.page for found in by_heading.values() for link in found)
        return list(_as_retyped(document, by_heading))

    def _by_new_heading(
        self, document: Document, links: list[StrandedLink]
    ) -> tuple[dict[int, list[StrandedLink]], set[_Version]]:
        """The links by the heading that continues their old one, and the versions they led to."""
        by_heading: defaultdict[int, list[StrandedLink]] = defaultdict(list)
        in_use = set()
        sections = sections_of(document) if links else []
        latest_first = self._versions[::-1]
        for version in sorted(latest_first, key=lambda version: version.is_brief):
            # A brief version counts only for a heading that no other link leads to.
            taken = set(by_heading) if version.is_brief else set()
            unexplained = []
            for old, alike in _by_old_heading(version, links).items():
                new = None if old is None else version.successor_of(old, sections)
                if new is None or new in taken:
                    unexplained += alike
                else:
                    by_heading[new] += alike
                if old is not None and new not in taken:
                    in_use.add(version)
            links = unexplained
        return by_heading, in_use

    def _advance(self, document: Document) -> None:
        """Notes the present text, and keeps the last one as a version if its headings differ."""
        wording = headings(document).wording
        if self._lines is not None and wording != self._wording and self._lines != document.lines:
            before = _with_lines(document, self._lines)
            if headings(before).wording != wording:
                now = time.monotonic()
                self._versions.append(_Version(before, now < self._worded_at + _BRIEF_SECONDS))
                self._worded_at = now
                self._stamps = None
        self._lines, self._wording = document.lines[:], wording

    def _refresh_index(self, resolver: LinkResolver) -> None:
        """Reads the disk after a change to a heading or to a linking page, and at no other key."""
        stamps = {page: stamp_of(page) for page in self.linking_pages - {resolver.page}}
        if (snapshot := resolver.snapshot) and stamps != self._stamps:
            if self._stamps is not None:
                index_of(snapshot).distrust()
            # In a project past the limits, the page's own links still count.
            with suppress(MarktidyError):
                index_of(snapshot).refresh(snapshot, resolver.page)
            self._stamps = stamps

    def _keep(self, in_use: set[_Version]) -> None:
        """Drops all other versions, but for the latest few that lasted a while."""
        idle = [each for each in self._versions if not (each in in_use or each.is_brief)]
        kept = in_use.union(idle[-_MOST_IDLE_VERSIONS:])
        self._versions = [each for each in self._versions if each in kept]
        for version in self._versions:
            version.is_brief = False


def anchor_of(document: Document, index: int, flavor: Flavor) -> str | None:
    """The anchor that leads to one of the document's headings when it is read in that flavor."""
    page = document.in_flavor(flavor)
    heading = heading_as_read(index, page, document)
    if heading is None or not heading.anchor:
        return None
    # Where namesakes get no numbers, their anchor leads to the first.
    reached = targets(page).find(heading.anchor)
    return heading.anchor if reached and reached.heading == heading.index else None


def _by_old_heading(
    version: _Version, links: list[StrandedLink]
) -> dict[int | None, list[StrandedLink]]:
    found: dict[int | None, list[StrandedLink]] = {}
    for link in links:
        pause_point()
        found.setdefault(version.heading_for(link), []).append(link)
    return found


def _as_retyped(document: Document, links: dict[int, list[StrandedLink]]) -> Iterator[Retyped]:
    for index, found in sorted(links.items()):
        heading = headings(document)[index]
        span = heading.text_span
        if span.is_empty:
            span = document.span_of_lines(heading.lines.start, heading.lines.stop)
        yield Retyped(index, span, list(dict.fromkeys(each.fragment for each in found)), found)


def _with_lines(document: Document, lines: list[str]) -> Document:
    """A draft with other lines, in which only those that differ are parsed."""
    head, tail = common_ends(lines, document.lines)
    differing = lines[head : len(lines) - tail]
    return document.draft([replace_lines(document, head, len(document.lines) - tail, differing)])
