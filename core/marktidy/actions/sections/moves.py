"""Swaps a section, subsections and all, with the one of its level above or below it.

Before:

    ## Green$0

    ### Sencha

    ## Black

After move_section_down:

    ## Black

    ## Green$0

    ### Sencha
"""

from dataclasses import replace

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.actions.sections.same_reading import first_difference
from marktidy.actions.sections.section_edit import is_wanted, selected_sections, with_links
from marktidy.document import Document, Position, Span
from marktidy.document.editing import edits_between, lines_after, replace_lines
from marktidy.document.inline.definitions import definitions
from marktidy.document.lines import BOM, is_blank
from marktidy.document.wrappers import wrappers
from marktidy.errors import MarktidyError
from marktidy.headings.attribute_lines import top_with_attributes
from marktidy.headings.headings import headings
from marktidy.headings.outline import Section, sections, without_blank_lines
from marktidy.headings.sources import is_preamble


def move_section_up(context: Context) -> Offer | None:
    return _offer(context, "Move section up", is_up=True)


def move_section_down(context: Context) -> Offer | None:
    return _offer(context, "Move section down", is_up=False)


def _offer(context: Context, title: str, *, is_up: bool) -> Offer | None:
    if not is_wanted(context):
        return None
    document, outline = context.document, sections(context.document)
    selected = selected_sections(context, outline)
    if not selected:
        return None
    other = _neighbour(outline, selected, is_up=is_up)
    if not (other or context.by_name):
        return None

    def perform() -> Outcome:
        if other is None:
            raise MarktidyError(
                f"no section of the same level stands {'above' if is_up else 'below'} this one"
            )
        own = _lines_of(document, selected[0], selected[-1].last_line)
        return _swapped(context, own, _lines_of(document, other, other.last_line))

    return Offer(title, perform)


def _neighbour(outline: list[Section], selected: list[Section], *, is_up: bool) -> Section | None:
    level, first = selected[0].heading.level, outline.index(selected[0])
    if any(section.heading.level < level for section in selected):
        return None
    beyond = reversed(outline[:first]) if is_up else outline[first + len(selected) :]
    other = next((section for section in beyond if section.heading.level <= level), None)
    return other if other and other.heading.level == level else None


def _lines_of(document: Document, first: Section, last_line: int) -> range:
    """A section's lines, with the anchors and comments above its heading but not the next one."""
    lines, start = document.lines, top_with_attributes(document, first.first_line)
    while start and is_preamble(lines[start - 1]):
        start -= 1
    start = document.next_filled_line(start)
    # It ends with the container that its heading stands in.
    around = (each.lines for each in wrappers(document) if each.lines.start < first.first_line)
    closers = [each[-1] for each in around if each[-1] >= first.heading.lines.stop]
    end = limit = min([last_line + 1, *closers])
    if headings(document).at(end):
        end = top_with_attributes(document, end)
    while is_preamble(lines[end - 1]):
        end -= 1
    if not any(map(str.strip, lines[limit:])):
        end = _before_closing_definitions(document, limit)
    return range(start, end)


def _before_closing_definitions(document: Document, end: int) -> int:
    """The end of the last section, short of the definitions if the page has all at its foot."""
    for block in reversed(document.blocks):
        outer = [node for node in block.nodes if node.top_level]
        if shown := [node for node in outer if node.kind != "footnote_definition"]:
            foot = without_blank_lines(document.lines, 1, min(end, block.start + shown[-1].end))
            defined = definitions(document).values()
            return foot if all(each.start.line >= foot for each in defined) else end
    return end


def _swapped(context: Context, own: range, other: range) -> Outcome:
    document = context.document
    upper, lower = sorted((own, other), key=lambda lines: lines.start)
    draft, starts = _draft(document, upper, lower)
    shift = starts[own] - own.start

    def moved(position: Position) -> Position:
        first, last = document.span_of_lines(own.start, own.stop)
        line, column = min(max(position, first), last)
        # Only a byte order mark can make the line longer or shorter.
        column += len(draft.lines[line + shift]) - len(document.lines[line])
        return Position(line + shift, max(column, 0))

    order = _order(document, upper, lower)
    new_indexes = sorted(range(len(order)), key=order.__getitem__)
    outcome = with_links(context, draft, Span(*map(moved, context.selection)), new_indexes)
    # Whole lines come and go, so that an editor keeps the marks and folds of one section.
    result = lines_after(document, outcome.edits)
    return replace(outcome, edits=edits_between(document, 0, len(document.lines), result))


def _draft(document: Document, upper: range, lower: range) -> tuple[Document, dict[range, int]]:
    """The text with the two swapped, and the line on which each then starts."""
    lines = document.lines
    first, second = lines[upper.start : upper.stop], lines[lower.start : lower.stop]
    if upper.start == 0 and first[0].startswith(BOM):
        first[0], second[0] = first[0].removeprefix(BOM), BOM + second[0]
    between = lines[upper.stop : lower.start]
    top, bottom = _filled_line(lines, upper.start, -1), _filled_line(lines, lower.stop - 1, 1)
    # Where a heading followed text at once, other text may need a blank line before it.
    spaced = (_parting(document, upper.start - 1), between or [""], _parting(document, lower.stop))
    for above, gap, below in (([], between, []), spaced):
        new = above + second + gap + first + below
        draft = document.draft([replace_lines(document, upper.start, lower.stop, new)])
        start = upper.start + len(above)
        starts = {lower: start, upper: start + len(second + gap)}
        # The old lines of both sections and of the text around them, each with their new start.
        pieces = [
            *starts.items(),
            (range(upper.stop, lower.start), start + len(second)),
            (range(top, upper.start), top),
            (range(lower.stop, bottom + 1), upper.start + len(new)),
        ]
        origins = {line: old for piece, at in pieces for line, old in enumerate(piece, at)}
        if not (difference := first_difference(document, draft, origins)):
            return draft, starts
    raise MarktidyError(difference)


def _filled_line(lines: list[str], line: int, step: int) -> int:
    """The nearest line above or below that is not blank, or else the text's first or last."""
    while 0 <= line + step < len(lines):
        line += step
        if not is_blank(lines[line]):
            break
    return line


def _parting(document: Document, line: int) -> list[str]:
    """A blank line, unless the one with this number is blank or outside the text."""
    return [""] if 0 <= line < len(document.lines) and not is_blank(document.lines[line]) else []


def _order(document: Document, upper: range, lower: range) -> list[int]:
    """The index of each heading, in the order that the swap leaves them in."""
    found = headings(document)
    first, middle, end = map(found.count_above, (upper.start, lower.start, lower.stop))
    return [*range(first), *range(middle, end), *range(first, middle), *range(end, len(found))]
