"""Takes a section and its subsections one level up or down.

Before:

    # Tea
    ### Green$0
    #### Sencha

After promote_section:

    # Tea
    ## Green$0
    ### Sencha
"""

import re

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.actions.sections.section_edit import is_wanted, rewritten, selected_sections
from marktidy.document import Document, Edit, Position, Span
from marktidy.document.inline.inlines import inlines
from marktidy.document.source_map import offset_in, span_of
from marktidy.errors import MarktidyError
from marktidy.headings.headings import Heading
from marktidy.headings.outline import sections
from marktidy.patterns import regex

_HASHES = regex("#+")
# After a space, these would close a heading that starts with `#`.
_CLOSING_HASHES = regex(r"(?<![^ \t])#+$")
_HARD_BREAK = regex(r"(?:(?<!\\)(?:\\\\)*+\\|  )\Z")


def promote_section(context: Context) -> Offer | None:
    return _offer(context, "Promote section", -1)


def demote_section(context: Context) -> Offer | None:
    return _offer(context, "Demote section", 1)


def _offer(context: Context, title: str, step: int) -> Offer | None:
    if not is_wanted(context):
        return None
    document = context.document
    selected = [section.heading for section in selected_sections(context, sections(document))]
    stuck = next((heading for heading in selected if not 1 <= heading.level + step <= 6), None)
    if not selected or (stuck and not context.by_name):
        return None

    def perform() -> Outcome:
        if stuck:
            raise MarktidyError(
                f"the heading on line {stuck.lines.start + 1} is already at level {stuck.level}"
            )
        levels = {heading: heading.level + step for heading in selected}
        edits = [edit for pair in levels.items() for edit in _level_edits(document, *pair)]
        return rewritten(context, edits, levels)

    return Offer(title, perform)


def _level_edits(document: Document, heading: Heading, level: int) -> list[Edit]:
    if heading.is_html:
        return _html_edits(heading, level)
    if len(heading.lines) > 1:
        return _underlined_edits(document, heading, level)
    (line, start), (_, end) = heading.text_span
    text = document.lines[line]
    runs = [*_HASHES.finditer(text, 0, start), *_HASHES.finditer(text, end)]
    # Closing hashes follow where they mirror the opening ones.
    return [
        Edit(Span.on_line(line, *run.span()), "#" * level)
        for run in runs
        if len(run[0]) == heading.level
    ]


def _underlined_edits(document: Document, heading: Heading, level: int) -> list[Edit]:
    """Changes an underline or, from level 3 on, writes the heading with `#`."""
    last = heading.lines[-1]
    underline = document.span_of_lines(last, last + 1)
    if level <= 2:
        return [Edit(underline, re.sub("[-=]", "=-"[level - 1], document.lines[last]))]
    start, end = heading.text_span
    edits = [Edit(Span.caret(start), "#" * level + " ")]
    for line in range(start.line, end.line):
        above, below = document.lines[line].rstrip(" \t"), document.lines[line + 1]
        # A hard break stays a break, in the one spelling that fits on a line.
        is_break = _ends_in_hard_break(document, line)
        kept = len(above) - (is_break and document.lines[line].endswith("\\"))
        gap = Span(Position(line, kept), Position(line + 1, len(below) - len(below.lstrip())))
        edits.append(Edit(gap, "<br />" if is_break else " "))
    closing = " " + "#" * level if _CLOSING_HASHES.search(heading.written.source) else ""
    return [*edits, Edit(Span(end, underline.end), closing)]


def _ends_in_hard_break(document: Document, line: int) -> bool:
    text, block = document.lines[line], document.block_at(line)
    end = offset_in(block, document.end_of(line))
    literal = (each for each in inlines(block) if each.kind in ("code", "math", "html"))
    return bool(_HARD_BREAK.search(text)) and not any(e.start <= end < e.end for e in literal)


def _html_edits(heading: Heading, level: int) -> list[Edit]:
    """Changes the digit in the tags before and after the heading's text."""
    block, text = heading.block, heading.text_span
    tags = [
        (span_of(block, inline.start, inline.end), inline.token)
        for inline in inlines(block)
        if inline.token and inline.token.name == f"h{heading.level}"
    ]
    opening = [span for span, tag in tags if tag.is_start and span.end <= text.start][-1]
    digits = [(opening.start.line, opening.start.column + len("<h"))]
    following = next(((span, tag) for span, tag in tags if span.start >= text.end), None)
    if following and following[1].is_end:
        digits.append((following[0].start.line, following[0].start.column + len("</h")))
    return [Edit(Span.on_line(line, column, column + 1), str(level)) for line, column in digits]
