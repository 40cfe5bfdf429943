"""Numbers the headings by their place in the outline, or takes the numbers off.

A lone title gets no number, nor does a section that is omitted from the table of contents.

Before:

    # Tea$0
    ## Water
    ### Heat
    ## 1. Leaves

After number_headings:

    # Tea$0
    ## 1. Water
    ### 1.1. Heat
    ## 2. Leaves
"""

from marktidy.actions.offer import Context, Offer
from marktidy.actions.sections.old_numbers import old_number_columns
from marktidy.actions.sections.section_edit import is_wanted, rewritten
from marktidy.document import Document, Edit, Span
from marktidy.headings.headings import Heading
from marktidy.headings.outline import depths, sections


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
    places = []
    for heading, columns in zip(numbered, old_number_columns(numbered), strict=True):
        line, column = heading.text_span.start
        places.append(Span.on_line(line, column + columns.start, column + columns.stop))
    return places
