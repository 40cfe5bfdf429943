"""Tells a heading's old number from digits that are its writer's words, as in "3. Oktober 1990".

Digits are a number only if they count the sections, allowing for a few that were added, moved or
removed since.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from marktidy.headings.headings import Heading
from marktidy.headings.outline import depths
from marktidy.patterns import regex

# A year or `1.0` is no number.
_DIGITS = r"(?:0[1-9]|[1-9１-９]\d{0,2}(?:\.[1-9][0-9]{0,2})*+)"
_HAN = "[二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九]"
_ROMAN = "(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})"
_SIGN = "[①-⒛❶-➓㈠-㈩㊀-㊉]"
_NUMERAL = f"(?:{_DIGITS}|{_HAN}|{_ROMAN}|[Ⅰ-Ⅻ])"
_SPACE = r"[ \t\u3000]"
# Empty anchors, and then any number that has text after it.
_NUMBER = regex(
    rf"""(?P<anchors> (?:<a\ [^<>\n]*+></a>[ \t]*+)*+ )
    (?: (?P<emphasis> \*{{0,2}} | _{{1,2}} )
        (?: (?P<marked> {_NUMERAL} (?: \\?[.)](?![!-~]) | [、．）] )
                      | [(（] {_NUMERAL} [)）]
                      | 第\ ?{_NUMERAL}\ ?(?:部分|[章节節部篇]) (?: [、:：] | {_SPACE} )
                      | {_SIGN} [.、]?+ ) {_SPACE}*+
          | (?P<bare> {_DIGITS} ) {_SPACE}++ (?:[-–—]\ ++)? )
        (?=[^\n]) )?""",
    re.VERBOSE,
)
_ANY_NUMERAL = regex(f"({_DIGITS})|({_HAN})|({_ROMAN})|({_SIGN}|[Ⅰ-Ⅻ])")
# Where ordinals have a dot, a day looks like a section's number.
_MONTH = regex(
    r"(?i)(?:jan(?:uar[iy]?)?|jänner|feb(?:ruar[iy]?)?|märz|mar(?:s|ts|ch)|april|ma[ijy]|ju[nl]i"
    r"|june|july|august|september|o[ck]tober|november|de[csz]ember)\b"
)
# In any language: a word in lower case, an abbreviation or digits for the month, and then a year.
_MONTH_AND_YEAR = regex(r"(?:[a-zà-ž]++|\w{1,5}\.) ?(?:1[5-9]|20)\d\d\b")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


class _Candidate(NamedTuple):
    heading: int
    # (2, 1) for `2.1`.
    number: tuple[int, ...]
    # Whether more than a space sets it off, such as a dot or a bracket.
    is_marked: bool
    words: str


def old_number_columns(headings: list[Heading]) -> list[range]:
    """Where in its text each heading's number stands, or would stand."""
    matches = [found for each in headings if (found := _NUMBER.match(each.written.source.lstrip()))]
    candidates = {
        index: _Candidate(index, _value(number), bool(found["marked"]), found.string[found.end() :])
        for index, found in enumerate(matches)
        if (number := found["marked"] or found["bare"])
    }
    top, *deeper = _siblings(headings)
    counting = _counting(top, candidates, demoted=_demoted(deeper, candidates))
    for siblings in deeper:
        counting |= _counting(siblings, candidates, demoted=[])
    counting |= _counting_subsections(candidates, counting)
    # A lone `I.` is an initial.
    romans = {index for index in counting if re.match("[IVX]", matches[index]["marked"] or "")}
    counting -= romans if len(romans) == 1 else set()
    return [
        range(found.end("emphasis"), found.end())
        if index in counting
        else range(found.end("anchors"), found.end("anchors"))
        for index, found in enumerate(matches)
    ]


def _value(number: str) -> tuple[int, ...]:
    digits, han, roman, sign = _ANY_NUMERAL.findall(number)[0]
    if digits:
        return tuple(map(int, digits.split(".")))
    if roman:
        units = roman.lstrip("X")
        return (10 * (len(roman) - len(units)) + _ROMAN_UNITS.index(units),)
    if "十" in han:
        tens, units = han.split("十")
        return (int(10 * unicodedata.numeric(tens or "一") + unicodedata.numeric(units or "〇")),)
    return (int(unicodedata.numeric(han or sign)),)


def _siblings(headings: list[Heading]) -> list[list[int]]:
    """The indexes of the top sections, and then of each section's subsections."""
    groups: dict[int, list[int]] = {-1: []}
    path = [-1]
    for index, depth in enumerate(depths(headings)):
        path[depth + 1 :] = [index]
        groups.setdefault(path[depth], []).append(index)
    return list(groups.values())


def _demoted(deeper: list[list[int]], candidates: dict[int, _Candidate]) -> list[_Candidate]:
    """Plain numbers among subsections that start no count of their own, and so came from above."""
    found = []
    for siblings in deeper:
        own = [each for each in _plain(siblings, candidates) if each.is_marked]
        found += own if all(each.number != (1,) for each in own) else []
    return found


def _plain(siblings: list[int], candidates: dict[int, _Candidate]) -> list[_Candidate]:
    return [each for each in map(candidates.get, siblings) if each and len(each.number) == 1]


def _counting(
    siblings: list[int], candidates: dict[int, _Candidate], demoted: list[_Candidate]
) -> set[int]:
    """The headings among these siblings whose plain number, such as `2.`, counts them."""
    places = {index: place for place, index in enumerate(siblings, 1)}
    own = _plain(siblings, candidates)
    marked = [each for each in own if each.is_marked]
    if not marked and not any(_has_numbered_subsection(each, candidates) for each in own):
        return _counting_without_dots(own, len(siblings))
    own = marked or own
    taken = {each.number for each in own}
    moved = [each for each in demoted if each.number not in taken and not _is_date(each)]
    # Where every number is its heading's place, even "1. Mai" is taken for numbered.
    if any(each.number != (places[each.heading],) for each in own):
        own = _without_ordinals([each for each in own if not _is_date(each)])
    in_place = {each.heading for each in own if each.number == (places[each.heading],)}
    highest = _highest_count(each.number[0] for each in own + moved)
    in_count = {each.heading for each in own + moved if each.number[0] <= highest}
    # One `1.` among many headings without a number is "1. FC Köln".
    is_lone = len(in_count) == 1 and len(siblings) > 2
    return in_place if is_lone else in_place | in_count


def _without_ordinals(own: list[_Candidate]) -> list[_Candidate]:
    """Leaves out the digits that tell namesakes apart, as in "1. Weltkrieg" and "2. Weltkrieg".

    Those are numbers only if they fit into a count that other titles have too.
    """
    titles = Counter(each.words for each in own)
    others = [each for each in own if titles[each.words] == 1]
    is_one_count = bool(others) and len({each.number for each in own}) == len(own)
    return own if is_one_count else others


def _has_numbered_subsection(parent: _Candidate, candidates: dict[int, _Candidate]) -> bool:
    below = candidates.get(parent.heading + 1)
    return below is not None and below.number == (*parent.number, 1)


def _counting_without_dots(own: list[_Candidate], siblings: int) -> set[int]:
    """All or none. To differ from "2 players", they must be in order and start different titles."""
    is_in_order = [each.number[0] for each in own] == [*range(1, len(own) + 1)]
    are_distinct = len({each.words.rstrip("s") for each in own}) == len(own)
    are_most = len(own) > max(1, siblings // 2)
    are_amounts = all(each.words[0].islower() for each in own) or all(map(_is_date, own))
    do_count = is_in_order and are_distinct and are_most and not are_amounts
    return {each.heading for each in own} if do_count else set()


def _counting_subsections(candidates: dict[int, _Candidate], counting: set[int]) -> set[int]:
    """The numbers of several parts, such as `2.1`, that count what stands or stood in a section."""
    series: dict[tuple[int, ...], list[_Candidate]] = defaultdict(list)
    for each in candidates.values():
        if len(each.number) > 1:
            series[each.number[:-1]].append(each)
    known = {candidates[index].number for index in counting}
    found = set()
    for stem in sorted(series, key=len):
        lasts = {each.number[-1] for each in series[stem]}
        highest = _highest_count(lasts)
        for each in series[stem]:
            counts = each.number[-1] <= highest
            if each.is_marked and stem in known:
                is_number = each.number[-1] <= highest + 2
            elif each.is_marked:
                # Among "4.2" and "4.3", a "4.1." is one more version.
                is_number = counts and all(other.is_marked for other in series[stem])
            else:
                # Without a final dot it may be "1.5 litres", or a version.
                is_number = counts and stem in known and 1 in lasts
            if is_number:
                found.add(each.heading)
                known.add(each.number)
    return found


def _highest_count(numbers: Iterable[int]) -> int:
    """The highest number up to which more of 1, 2, 3 and so on are there than are missing."""
    counted = enumerate(sorted(set(numbers)), 1)
    return max((number for there, number in counted if number - there < there), default=0)


def _is_date(candidate: _Candidate) -> bool:
    return bool(_MONTH.match(candidate.words) or _MONTH_AND_YEAR.match(candidate.words))
