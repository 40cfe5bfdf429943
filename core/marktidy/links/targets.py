"""Where a `#fragment` leads in a page."""

import re
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple
from urllib.parse import unquote

from marktidy.document import Block, Document, Span
from marktidy.document.caching.queries import query
from marktidy.document.inline.definitions import definitions, footnote_references
from marktidy.document.source_map import source_map, span_in
from marktidy.flavors.flavor import Anchors
from marktidy.flavors.parts import ANY, Id, Instruction, PossibleIds, Source
from marktidy.headings.headings import Headings, headings
from marktidy.links.instructions import WrittenInstruction, instructions
from marktidy.links.written_anchors import anchors
from marktidy.patterns import regex

# The top of the page, a route of a single-page site, or a text to find.
_NEEDS_NO_ANCHOR = regex(r"|(?i:top)|[/!].*|.*:~:.*", re.DOTALL)
_FOOTNOTE = regex(r"(?:user-content-)?fn(?:ref)?(?:\d+|\d*[-:].+)")

_COMPARED_LENGTH = 100
_NO_HEADINGS = Headings([], {}, set())


class Target(NamedTuple):
    """A heading, or an anchor that the writer set."""

    anchor: str | None
    # Its place among the page's headings. None for an anchor.
    heading: int | None
    level: int
    text: str
    # The block, or None once the page's text is let go. Lines then count in the page.
    block: Block | None
    within_block: Span

    @property
    def span(self) -> Span:
        return span_in(self.block, self.within_block) if self.block else self.within_block


class Targets:
    """All that a link needs to know of the page that it leads to."""

    def __init__(
        self,
        rule: Anchors,
        outline: Headings,
        others: list[Target],
        names: dict[str, int],
        has_footnotes: bool,
        instructions: list[WrittenInstruction],
    ) -> None:
        self._outline, self._others = outline, others
        self._rule, self._other_names, self._has_footnotes = rule, names, has_footnotes
        self.instructions = instructions

    @cached_property
    def slugs(self) -> list[str]:
        """The headings' anchors before namesakes are numbered."""
        return [each.title.slug for each in self._outline if not each.title.fixed_anchor]

    @cached_property
    def all(self) -> list[Target]:
        """The headings in their order, and then the anchors."""
        return [
            Target(each.anchor, each.index, each.level, each.text, each.block, each.written.text)
            for each in self._outline
        ] + self._others

    def detached(self) -> "Targets":
        """A copy that does not hold on to the document."""
        found = [each._replace(block=None, within_block=each.span) for each in self.all]
        copy = Targets(
            self._rule, _NO_HEADINGS, found, self.names, self._has_footnotes, self.instructions
        )
        copy.slugs = self.slugs
        return copy

    def find(self, name: str) -> Target | None:
        if self._rule.has_paths and "#" in name and (found := self._along(name.split("#"))):
            return found
        index = self._index_of(name)
        if index is None and self._rule.prefix:
            # Tools disagree on zero-width joiners.
            name = name.removeprefix(self._rule.prefix)
            if (index := self._index_of(name)) is None:
                index = self._index_of(name.lower().replace("\u200d", ""))
        if index is None and self._rule.compared_as:
            index = self._names_as_compared.get(self._rule.compared_as(name))
        return None if index is None else self.all[index]

    def has(self, name: str) -> bool:
        """Whether the fragment leads somewhere in the page itself, without its parts."""
        return bool(
            self.find(name)
            or needs_no_anchor(self._rule, name)
            or (self._has_footnotes and _FOOTNOTE.fullmatch(name))
        )

    def lacks(self, name: str) -> bool:
        """Whether the page's text alone makes it certain that the fragment leads nowhere."""
        return not (
            self.has(name)
            or self._rule.unmodelled
            or any(re.fullmatch(pattern, name) for pattern in self._possible_ids)
        )

    def _index_of(self, name: str) -> int | None:
        heading = self._outline.by_name.get(name)
        return heading.index if heading else self._other_names.get(name)

    def _along(self, names: list[str]) -> Target | None:
        """The last of several headings, each of which is looked for below the one before."""
        compared_as, below, found = self._rule.compared_as or str, iter(self.all), None
        for name in map(compared_as, filter(None, names)):
            found = next((each for each in below if compared_as(each.anchor or "") == name), None)
        return found

    @cached_property
    def names(self) -> dict[str, int]:
        """Each anchor's place in `all`."""
        of_headings = {name: heading.index for name, heading in self._outline.by_name.items()}
        return self._other_names | of_headings

    @cached_property
    def _possible_ids(self) -> set[str]:
        """Patterns for the ids that the page's parts may add, as far as its own text tells."""
        source = Source("", "", [Instruction(text) for text, _ in self.instructions], None)
        patterns = set()
        for part in self._rule.brought_in(source):
            if isinstance(part, Id):
                patterns.add(re.escape(part.name))
            else:
                patterns.add(part.pattern if isinstance(part, PossibleIds) else ANY)
        return patterns

    @cached_property
    def _names_as_compared(self) -> dict[str, int]:
        compared_as = self._rule.compared_as or str
        first_last = sorted(self.names.items(), key=itemgetter(1), reverse=True)
        return {compared_as(name): index for name, index in first_last}


@query
def targets(document: Document) -> Targets:
    rule, all_headings = document.flavor.anchors, headings(document)
    found: list[Target] = []
    names: dict[str, int] = {}
    for block, inline in anchors(document):
        name = inline.label
        for spelling in (name, unquote(name), name.removeprefix(rule.prefix)):
            names.setdefault(spelling, len(all_headings) + len(found))
        found.append(Target(name, None, 0, name, block, source_map(block).span(*inline[1:3])))
    for name, (block, line) in all_headings.terms.items():
        names.setdefault(name, len(all_headings) + len(found))
        found.append(
            Target(name, None, 0, name, block, Span.on_line(line, 0, len(block.lines[line])))
        )
    defined = definitions(document) if footnote_references.everywhere(document) else ()
    has_footnotes = any(label.startswith("^") for label in defined)
    return Targets(rule, all_headings, found, names, has_footnotes, instructions(document))


def detached_targets(document: Document) -> Targets:
    return targets(document).detached()


def needs_no_anchor(rule: Anchors, name: str) -> bool:
    return bool(
        _NEEDS_NO_ANCHOR.fullmatch(name) or (rule.generated and re.fullmatch(rule.generated, name))
    )


def clearly_meant(name: str, choices: list[str], least_likeness: float = 0.6) -> str | None:
    """The choice that is like the name, and more so than any other."""
    from difflib import SequenceMatcher, get_close_matches

    wanted = name.lower()[:_COMPARED_LENGTH]
    shortened = {choice.lower()[:_COMPARED_LENGTH]: choice for choice in choices}
    best = get_close_matches(wanted, shortened, n=2, cutoff=least_likeness)
    likeness = {SequenceMatcher(None, choice, wanted).ratio() for choice in best}
    return shortened[best[0]] if best and len(likeness) == len(best) else None
