"""A page's sections in one version of its text, and which of them continues one of another."""

from collections import Counter
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from marktidy.document import Document
from marktidy.document.caching.pausing import pause_point
from marktidy.document.lines import BOM
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.headings.headings import headings
from marktidy.workspace.history.likeness import likeness, wording_of

# How much of a section's text must be left under a new heading: one that stands in the old one's
# place and has some of its words, one that only stands in its place, and any other.
_LEAST_UNDER_LIKE_HEADING = 0.15
_LEAST_IN_PLACE = 0.4
_LEAST_ELSEWHERE = 0.55
# Shorter texts are alike by chance: "Default: false".
_FEWEST_WORDS_ELSEWHERE = 8
_MOST_SECTIONS_COMPARED = 300


class Section(NamedTuple):
    anchor: str | None
    # The anchor and its aliases.
    names: frozenset[str]
    level: int
    title: str
    # The text up to the next heading or, where there is none, that of the first subsection.
    body: str
    # The heading's first line, as it is written.
    line: str = ""


@lru_cache(maxsize=128)
def sections_in(content: bytes | None, flavor: Flavor) -> list[Section]:
    pause_point()
    try:
        document = Document((content or b"").decode(errors="replace").removeprefix(BOM))
        document.use_flavor(flavor)
        return sections_of(document)
    except MarktidyError:
        return []


def sections_of(document: Document) -> list[Section]:
    """One section for each of the document's `headings`."""
    sections: list[Section] = []
    end = len(document.lines)
    for heading in reversed(headings(document).all):
        pause_point()
        body = "\n".join(document.lines[heading.lines.stop : end]).strip()
        if not body and sections and sections[-1].level > heading.level:
            body = sections[-1].body
        names = frozenset(filter(None, (heading.anchor, *heading.aliases)))
        line = document.lines[heading.lines.start]
        sections.append(Section(heading.anchor, names, heading.level, heading.text, body, line))
        end = heading.lines.start
    return sections[::-1]


def successor(old: Section, before: list[Section], after: list[Section]) -> Section | None:
    """The section that `old` became, where one change turned a page's `before` into `after`."""
    old_namesakes, new_namesakes = (
        [each for each in side if each.title == old.title] for side in (before, after)
    )
    # Where one of several namesakes went, the others' numbers shift.
    kept = likest(old, new_namesakes)
    if kept and likest(kept, old_namesakes) is old and body_likeness(old, kept) >= _LEAST_ELSEWHERE:
        return kept
    fresh = arrivals([each for each in before if each is not old], after)
    if namesakes := [each for each in fresh if each.title == old.title]:
        return namesakes[0] if len(namesakes) == 1 else likest(old, namesakes)
    gone = arrivals(after, before)
    if max(len(fresh), len(gone)) > _MOST_SECTIONS_COMPARED:
        return None
    new = likest(old, fresh)
    if not (new and is_continued_by(old, new) and likest(new, gone) is old):
        new = _in_place_of(old, before, after)
        if new is None or new not in fresh or not _may_replace(old, new, gone):
            return None
    # Where one new heading has the old one's text and another its words, either may be meant.
    is_divided = len(fresh) > len(gone) and any(have_like_titles(old, each) for each in fresh)
    return None if is_divided and not have_like_titles(old, new) else new


def _may_replace(old: Section, new: Section, gone: list[Section]) -> bool:
    """Whether a section that stands in the old one's place has enough of its text."""
    # Where headings were reworded and reordered at once, the text says which is which.
    if any(body_likeness(each, new) > body_likeness(old, new) for each in gone):
        return False
    least = _LEAST_UNDER_LIKE_HEADING if have_like_titles(old, new) else _LEAST_IN_PLACE
    return old.body == new.body or body_likeness(old, new) >= least


def arrivals(before: list[Section], after: list[Section]) -> list[Section]:
    """The sections of `after` whose title is new, or there more often than before."""
    more = Counter(each.title for each in after) - Counter(each.title for each in before)
    return [each for each in after if each.title in more]


def likest(section: Section, others: list[Section]) -> Section | None:
    """The one of the others whose text is most like the section's."""
    scores = [body_likeness(section, each) for each in others]
    best = max(scores, default=0)
    return others[scores.index(best)] if best and scores.count(best) == 1 else None


def is_continued_by(old: Section, new: Section) -> bool:
    """Whether their text alone shows that they are one section."""
    is_long = len(_wording(old.body)) >= _FEWEST_WORDS_ELSEWHERE
    return is_long and body_likeness(old, new) >= _LEAST_ELSEWHERE


def body_likeness(one: Section, other: Section) -> float:
    pause_point()
    return likeness(_wording(one.body), _wording(other.body))


_wording = lru_cache(maxsize=4 * _MOST_SECTIONS_COMPARED)(wording_of)


def _in_place_of(old: Section, before: list[Section], after: list[Section]) -> Section | None:
    index = next(index for index, each in enumerate(before) if each is old)
    old_titles, new_titles = ([each.title for each in side] for side in (before, after))
    changes = SequenceMatcher(None, old_titles, new_titles).get_opcodes()
    for _, start, end, new_start, new_end in changes:
        if start <= index < end:
            if end - start == new_end - new_start:
                return after[new_start + index - start]
            alike = [each for each in after[new_start:new_end] if have_like_titles(old, each)]
            return alike[0] if len(alike) == 1 else None
    return None


def have_like_titles(one: Section, other: Section) -> bool:
    return SequenceMatcher(None, one.title.lower(), other.title.lower()).ratio() >= 0.6
