"""Numbers the headings by their place in the outline, or takes the numbers off.

A lone title gets no number, nor does a section that is omitted from the table of contents.

Before:

    # Tea$0
    ## Water
    ### Heat
    ## 7. Leaves

After number_headings:

    # Tea$0
    ## 1. Water
    ### 1.1. Heat
    ## 2. Leaves
"""

import re
from collections.abc import Iterator

from marktidy.actions.offer import Context, Offer
from marktidy.actions.sections.section_edit import is_wanted, rewritten
from marktidy.document import Document, Edit, Span
from marktidy.headings.headings import Heading
from marktidy.headings.outline import depths, sections
from marktidy.patterns import regex

# Empty anchors, and then any number that has text after it. A year or `1.0` is none.
_NUMBER = regex(
    r"""(?P<anchors> (?:<a\ [^<>\n]*+></a>[ \t]*+)*+ )
    (?: (?P<number> [1-9][0-9]{0,2} (?:\.[1-9][0-9]{0,2})*+ )
        (?: (?P<dot> \\?\.(?![!-~]) | 、 ) [ \t\u3000]*+ | [ \t\u3000]++ ) (?=[^\n]) )?""",
    re.VERBOSE,
)


def number_headings(context: Context) -> Offer | None:
    return _offer(context, "Number headings", is_adding=True)


def unnumber_headings(context: Context) -> Offer | None:
    return _offer(context, "Remove heading numbers", is_adding=False)


def _offer(context: Context, title: str, *, is_adding: bool) -> Offer | None:
    if not is_wanted(context):
        return None
    document = context.document
    numbered = _numbered_headings(document)
    edits = []
    for heading, place, number in zip(numbered, _places(numbered), _numbers(numbered), strict=True):
        # Under `1. Water`, an underline would make a list item and a rule.
        is_underlined = not heading.is_html and len(heading.lines) > 1
        dot = "\\. " if is_underlined and "." not in number else ". "
        text = number + dot if is_adding else ""
        if document.text_in(place) != text:
            edits.append(Edit(place, text))
    if not (edits or (context.by_name and numbered and is_adding)):
        return None
    return Offer(title, lambda: rewritten(context, edits, {}))


def _numbered_headings(document: Document) -> list[Heading]:
    outline = sections(document)
    titles = [section for section in outline if section.heading.level == 1]
    if titles and titles == outline[:1]:
        del outline[0]
    found, omitted_to = [], -1
    for heading, _, first_line, last_line in outline:
        if heading.is_omitted:
            omitted_to = max(omitted_to, last_line)
        elif first_line > omitted_to and heading.written.source.strip():
            found.append(heading)
    return found


def _numbers(numbered: list[Heading]) -> list[str]:
    numbers: list[str] = []
    counts: list[int] = []
    for depth in depths(numbered):
        counts[depth:] = [counts[depth] + 1 if depth < len(counts) else 1]
        numbers.append(".".join(map(str, counts)))
    return numbers


def _places(numbered: list[Heading]) -> list[Span]:
    """Where each heading's number stands, or would stand."""
    matches = [
        found for heading in numbered if (found := _NUMBER.match(heading.written.source.lstrip()))
    ]
    places = []
    are_numbers = _are_numbers(matches, depths(numbered))
    for heading, found, is_number in zip(numbered, matches, are_numbers, strict=True):
        line, column = heading.text_span.start
        start = column + found.end("anchors")
        places.append(Span.on_line(line, start, column + found.end() if is_number else start))
    return places


def _are_numbers(matches: list[re.Match[str]], nesting: list[int]) -> Iterator[bool]:
    """For each heading, whether its digits are a number, and not words as in "3.5 inch disks".

    Without a final dot, they are one only where they continue their parent's, in a series that has
    a first, or where the top sections all have one, from 1 up.
    """
    numbers = [found["number"] or "" for found in matches]
    top = [number for number, depth in zip(numbers, nesting, strict=True) if not depth]
    counts_up = len(top) > 1 and set(top) == {str(count) for count in range(1, len(top) + 1)}
    series = {number.removesuffix(".1") for number in numbers if number.endswith(".1")}
    # The number of the latest heading at each depth.
    parents: list[str] = []
    for found, number, depth in zip(matches, numbers, nesting, strict=True):
        stem = number.rpartition(".")[0]
        is_expected = (stem == parents[depth - 1] and stem in series) if depth else counts_up
        is_number = found["dot"] is not None or is_expected
        parents[depth:] = [number if is_number else ""]
        yield is_number
