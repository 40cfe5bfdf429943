"""A document's headings with their anchors, for the TOC, the preview and the link checks alike."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from marktidy.document import Block, Document, Span
from marktidy.document.definitions import definitions, footnote_numbers
from marktidy.document.lines import is_blank
from marktidy.document.markup import span_in
from marktidy.document.pausing import pause_point
from marktidy.document.verbatim import Place, Verbatim, verbatim
from marktidy.headings.anchors import Numbering
from marktidy.headings.titles import Title, html_title, markdown_title
from marktidy.headings.written import BlockHeadings, Extent, Written, headings_in
from marktidy.settings import Settings

_Whereabouts = list[tuple[Block, Extent]]


@dataclass(slots=True, eq=False)
class Heading:
    index: int
    written: Written
    title: Title
    # None for an HTML heading without an id, where only GitHub would give it one.
    anchor: str | None
    _whereabouts: _Whereabouts = field(repr=False)

    @property
    def level(self) -> int:
        return self.written.level

    @property
    def text(self) -> str:
        return self.title.text

    @property
    def is_html(self) -> bool:
        return self.written.is_html

    @property
    def is_omitted(self) -> bool:
        preamble = self.written.preamble
        return self.title.omitted or bool(preamble and preamble.omits)

    @property
    def aliases(self) -> tuple[str, ...]:
        """The names of the HTML anchors on, in and directly above the heading."""
        preamble = self.written.preamble
        return self.written.ids + self.title.aliases + (preamble.aliases if preamble else ())

    @property
    def extent(self) -> Extent:
        return self._whereabouts[self.index][1]

    @property
    def place(self) -> Place:
        """The first line of the heading's node, or that of its opening tag."""
        block, extent = self._whereabouts[self.index]
        return Place(block, extent.node_start)

    @property
    def lines(self) -> range:
        block, extent = self._whereabouts[self.index]
        return range(block.start + extent.start, block.start + extent.end)

    @property
    def text_span(self) -> Span:
        block, extent = self._whereabouts[self.index]
        return span_in(block, extent.text)


class Headings:
    """In document order. Places follow edits, as of the last call of `headings`."""

    def __init__(
        self, written: list[Written], titles: list[Title], style: str, whereabouts: _Whereabouts
    ) -> None:
        self.style = style
        self._whereabouts = whereabouts
        numbering = Numbering(style, (title.fixed_anchor for title in titles if title.fixed_anchor))
        self.all = [
            Heading(
                index,
                heading,
                title,
                next(iter(heading.ids), None)
                if heading.is_html and style != "github"
                else title.fixed_anchor or numbering.unique(title.slug),
                whereabouts,
            )
            for index, (heading, title) in enumerate(zip(written, titles, strict=True))
        ]

    def __iter__(self) -> Iterator[Heading]:
        return iter(self.all)

    def __len__(self) -> int:
        return len(self.all)

    def __getitem__(self, index: int) -> Heading:
        return self.all[index]

    def count_above(self, line: int) -> int:
        return bisect_left(self._whereabouts, line, key=lambda at: at[0].start + at[1].start)

    def at(self, line: int) -> Heading | None:
        count = self.count_above(line + 1)
        return self.all[count - 1] if count and line in self.all[count - 1].lines else None

    @cached_property
    def by_name(self) -> dict[str, Heading]:
        """Each heading under its anchor and its aliases."""
        names = {
            name: heading
            for heading in reversed(self.all)
            for alias in heading.aliases
            for name in (alias, unquote(alias))
        }
        return names | {h.anchor: h for h in reversed(self.all) if h.anchor is not None}

    def with_heading(self, index: int, written: Written, title: Title) -> "Headings":
        """The headings as they would be with one of them rewritten."""
        all_written = [heading.written for heading in self.all]
        titles = [heading.title for heading in self.all]
        all_written[index], titles[index] = written, title
        return Headings(all_written, titles, self.style, self._whereabouts)


class _Located(NamedTuple):
    written: list[Written]
    whereabouts: _Whereabouts
    uses_definitions: bool
    uses_footnotes: bool


def headings(document: Document, settings: Settings) -> Headings:
    """Every heading that a reader sees. It is the same object for as long as none changes."""
    found, hidden = document.survey(headings_in), verbatim(document)
    has_preambles = document.remember(
        "preambles",
        found.revision,
        lambda: any(each and each.preamble for _, each in found.entries),
    )
    # A preamble reaches over blank lines, which an edit can leave as a block of their own.
    gaps = document.survey(_is_gap).revision if has_preambles else None
    revision = (found.revision, hidden.revision, gaps)
    located = document.remember(
        "heading places", revision, lambda: _locate(document.lines, found.entries, hidden)
    )
    context = (
        settings.toc.anchors,
        definitions(document).revision if located.uses_definitions else None,
        footnote_numbers(document) if located.uses_footnotes else None,
    )
    return document.remember(
        "headings", (revision, context), lambda: _read(document, located, context)
    )


def title_of(document: Document, written: Written, style: str) -> Title:
    source = written.source
    if written.is_html:
        return html_title(source, style)
    context = definitions(document).context_for(source) if "[" in source else ""
    return markdown_title(
        source, style, context, footnote_numbers(document) if "[^" in source else None
    )


def _is_gap(block: Block) -> bool:
    return not block.nodes


def _locate(
    lines: list[str], entries: list[tuple[Block, BlockHeadings | None]], hidden: Verbatim
) -> _Located:
    all_written: list[Written] = []
    whereabouts: _Whereabouts = []
    preamble, preamble_end = None, 0
    # Several times as quick as asking `hidden` about each heading.
    edges = [line for _, first, last in hidden.regions for line in (first.line, last.line + 1)]
    for block, found in entries:
        written, extents, next_preamble = found or ([], [], None)
        for heading, extent in zip(written, extents, strict=True):
            if edges and bisect_right(edges, block.start + extent.start) % 2:
                continue
            if preamble and preamble_end == block.start + extent.start:
                heading = heading._replace(preamble=preamble)
            all_written.append(heading)
            whereabouts.append((block, extent))
        if preamble := next_preamble:
            following = range(block.end, len(lines))
            preamble_end = next((line for line in following if not is_blank(lines[line])), -1)
    sources = "".join([heading.source for heading in all_written])
    return _Located(all_written, whereabouts, "[" in sources, "[^" in sources)


def _read(document: Document, located: _Located, context: tuple[str, object, object]) -> Headings:
    style = context[0]
    own: dict[Written, Title] = document.remember("titles", style, dict)
    borrowing: dict[Written, Title] = document.remember("titles with links", context, dict)
    titles = []
    for written in located.written:
        known = borrowing if "[" in written.source else own
        if (title := known.get(written)) is None:
            pause_point()
            title = known[written] = title_of(document, written, style)
        titles.append(title)
    if len(own) + len(borrowing) > 2 * len(titles) + 100:
        # Each keystroke in a heading leaves a title behind.
        for known in (own, borrowing):
            for written in known.keys() - located.written:
                del known[written]
    result = document.remember(
        "anchors",
        (style, located.written, titles),
        lambda: Headings(located.written, titles, style, []),
    )
    result._whereabouts[:] = located.whereabouts
    return result
