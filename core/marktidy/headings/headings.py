"""A document's headings with their anchors, for the TOC, the preview and the link checks alike."""

from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote

from marktidy.document import Block, Document, Span
from marktidy.document.caching.pausing import pause_point
from marktidy.document.caching.queries import depend_on, per_block, query
from marktidy.document.inline.definitions import addresses_by_label, context_for, footnote_numbers
from marktidy.document.source_map import span_in
from marktidy.document.verbatim import Place, verbatim
from marktidy.flavors.flavor import Numbering
from marktidy.headings.attribute_lines import attributes_by_line, with_attributes
from marktidy.headings.sources import HeadingSource, headings_in, title_of
from marktidy.headings.terms import terms
from marktidy.headings.titles import Title


@dataclass(slots=True)
class Heading:
    index: int
    block: Block
    written: HeadingSource
    title: Title
    # None for an HTML heading without an id, where only GitHub would give it one.
    anchor: str | None

    def __hash__(self) -> int:
        return self.index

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
    def is_listable(self) -> bool:
        """Whether a table of contents gives the heading an entry."""
        return bool(self.anchor and self.title.text) and not (
            self.written.nested or self.is_omitted
        )

    @property
    def link(self) -> tuple[str | None, str]:
        """The anchor and the label of a link to the heading."""
        return self.anchor, self.title.label

    @property
    def aliases(self) -> tuple[str, ...]:
        """The names of the HTML anchors on, in and directly above the heading."""
        preamble = self.written.preamble
        return self.written.ids + self.title.aliases + (preamble.aliases if preamble else ())

    @property
    def place(self) -> Place:
        """The first line of the heading's node, or that of its opening tag."""
        return Place(self.block, self.written.node_start)

    @property
    def lines(self) -> range:
        return range(self.block.start + self.written.start, self.block.start + self.written.end)

    @property
    def text_span(self) -> Span:
        return span_in(self.block, self.written.text)


@dataclass
class Headings:
    """The headings in document order. Their places follow edits elsewhere."""

    all: list[Heading]
    # The anchors of terms, which share the headings' numbers.
    terms: dict[str, Place]
    # The anchors on which another heading's may depend.
    contested: set[str] = field(compare=False)

    def __iter__(self) -> Iterator[Heading]:
        return iter(self.all)

    def __len__(self) -> int:
        return len(self.all)

    def __getitem__(self, index: int) -> Heading:
        return self.all[index]

    def count_above(self, line: int) -> int:
        return bisect_left(self.all, line, key=lambda each: each.block.start + each.written.start)

    def at(self, line: int) -> Heading | None:
        count = self.count_above(line + 1)
        return self.all[count - 1] if count and line in self.all[count - 1].lines else None

    def title_and_caption(self, line: int) -> set[Heading]:
        """The page's title and the last heading above `line`, which a TOC there often omits."""
        above = self.all[: self.count_above(line)]
        return {*(each for each in above[:1] if each.level == 1), *above[-1:]}

    @cached_property
    def parents(self) -> list[Heading | None]:
        """For each heading, the one that holds it, if that is exactly one level up."""
        result = []
        latest: list[Heading | None] = [None] * 7
        for heading in self.all:
            result.append(latest[heading.level - 1])
            latest[heading.level :] = [heading] + [None] * (6 - heading.level)
        return result

    @cached_property
    def by_name(self) -> dict[str, Heading]:
        """Each heading under its anchor and its aliases."""
        by_alias = {
            name: heading
            for heading in reversed(self.all)
            for alias in heading.aliases
            for name in (alias, unquote(alias))
        }
        return by_alias | {h.anchor: h for h in reversed(self.all) if h.anchor is not None}

    @cached_property
    def share_an_anchor(self) -> bool:
        anchors = [each.anchor for each in self.all if each.anchor in self.contested]
        return len(set(anchors)) < len(anchors)

    @cached_property
    def texts(self) -> Counter[str | None]:
        """How many headings have each text."""
        return Counter([heading.title.text for heading in self.all])

    @cached_property
    def wording(self) -> list[tuple[HeadingSource, Title]]:
        """The headings without their places, which stays equal when only other text changes."""
        return [(heading.written, heading.title) for heading in self.all]


@query
def headings(document: Document) -> Headings:
    """Every heading that a reader sees."""
    found = list(_visible(document))
    anchors = document.flavor.anchors
    if anchors.attribute_line and (by_line := attributes_by_line(document)):
        found = [
            (block, written, _attributed(title, block, written, by_line))
            for block, written, title in found
        ]
    numbering = Numbering(
        anchors, [title.fixed_anchor for _, _, title in found if title.fixed_anchor]
    )

    waiting = deque(terms(document) if anchors.terms else ())
    term_anchors: dict[str, Place] = {}

    def number_terms_above(line: int) -> None:
        while waiting and waiting[0][0].line < line:
            place, slug = waiting.popleft()
            term_anchors[numbering.unique(slug)] = place

    all_headings = []
    for index, (block, written, title) in enumerate(found):
        if waiting:
            number_terms_above(block.start + written.start)
        if written.is_html and not anchors.html_headings:
            anchor = next(iter(written.ids), None)
        elif title.fixed_anchor:
            anchor = numbering.fixed(title.fixed_anchor)
        else:
            anchor = numbering.unique(title.slug)
        all_headings.append(Heading(index, block, written, title, anchor))
    number_terms_above(len(document.lines))
    return Headings(all_headings, term_anchors, numbering.contested)


def _attributed(
    title: Title, block: Block, written: HeadingSource, by_line: dict[int, str]
) -> Title:
    """The title with what the lines directly above and below it set."""
    lines = (block.start + written.start, block.start + written.end - 1)
    attributes = "".join(by_line.get(line, "") for line in lines)
    return with_attributes(title, attributes) if attributes and not written.is_html else title


def _visible(document: Document) -> Iterator[tuple[Block, HeadingSource, Title]]:
    hidden = verbatim(document)
    preamble, preamble_end = None, 0
    for block, found in headings_in.everywhere(document):
        assert found
        titled = found.titled
        if "[" in found.source and (
            context := context_for(addresses_by_label(document), found.source)
        ):
            footnotes = footnote_numbers(document) if "[^" in context else None
            titled = _titled_in(block, context, footnotes)
        for written, title in titled:
            if preamble and preamble_end == block.start + written.start:
                written = written._replace(preamble=preamble)
            if not (hidden.regions and hidden.at(block.start + written.start)):
                yield block, written, title
        if preamble := found.preamble:
            # A preamble reaches over blank lines, which an edit can leave as a block of their own.
            depend_on(_is_gap, document)
            preamble_end = document.next_filled_line(block.end)


@per_block
def _titled_in(
    block: Block, context: str, footnotes: dict[str, int] | None
) -> list[tuple[HeadingSource, Title]]:
    pause_point()
    found, anchors = headings_in(block), block.flavor.anchors
    assert found
    return [(each, title_of(each, anchors, context, footnotes)) for each, _ in found.titled]


@per_block
def _is_gap(block: Block) -> bool:
    return not block.nodes
