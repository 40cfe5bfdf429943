"""Builds edits that change as little as they can and keep the document's line ends."""

from collections.abc import Sequence

from marktidy.document.document import Document
from marktidy.document.lines import BOM, Edit, Position, Span, common_ends, split_lines

# difflib's time grows with the square of the number of scattered differences.
_MAX_COMPARED_LINES = 2000


def replace_lines(document: Document, start: int, end: int, new_lines: list[str]) -> Edit:
    """One edit that puts `new_lines` in place of lines `start` to `end`, exclusive.

    It inserts where `start == end`, and deletes where `new_lines` is empty. Whether the document
    ends in a line end stays as it is.
    """
    lines, line_end = document.lines, document.line_end
    if end > start and new_lines:
        # Where a file mixes line ends, each line keeps its own.
        ends = document.line_ends[start : end - 1][: len(new_lines) - 1]
        ends += [line_end] * (len(new_lines) - 1 - len(ends))
        text = "".join(map(str.__add__, new_lines, [*ends, ""]))
        return Edit(document.span_of_lines(start, end), text)
    # The byte order mark stays the first character of the file.
    first = Position(start, int(start == 0 and lines[0].startswith(BOM)))
    # Neovim adds a blank line to text that is inserted after the file's last line end.
    is_appended = 0 < start == end == len(lines) - 1 and not lines[-1]
    if end < len(lines) and not is_appended:
        span = Span(first, max(first, Position(end, 0)))
        return Edit(span, "".join(line + line_end for line in new_lines))
    if start:
        first = document.end_of(start - 1)
    last = first if is_appended else document.span.end
    return Edit(Span(first, last), "".join(line_end + line for line in new_lines))


def edit_within_line(line: int, old: str, new: str, column: int = 0) -> Edit:
    """Turns `old`, which starts at `column`, into `new`, leaving their common start and end."""
    head, tail = common_ends(old, new)
    span = Span.on_line(line, column + head, column + len(old) - tail)
    return Edit(span, new[head : len(new) - tail])


def edits_between(document: Document, start: int, end: int, new_lines: list[str]) -> list[Edit]:
    """Turns lines `start` to `end` into `new_lines`, leaving the lines that both have."""
    old_lines = document.lines[start:end]
    head, tail = common_ends(old_lines, new_lines)
    old, new = old_lines[head : len(old_lines) - tail], new_lines[head : len(new_lines) - tail]
    start += head
    if len(set(old).symmetric_difference(new)) > _MAX_COMPARED_LINES:
        return [replace_lines(document, start, start + len(old), new)]
    if len(old) == len(new):
        changed = {at: line for at, line in enumerate(new) if line != old[at]}
        if {old[at] for at in changed}.isdisjoint(changed.values()):
            # No line has moved.
            places = ((start + at, line) for at, line in changed.items())
            return [replace_lines(document, at, at + 1, [line]) for at, line in places]
    from difflib import SequenceMatcher

    changes = SequenceMatcher(None, old, new).get_opcodes()
    return [
        replace_lines(document, start + old_start, start + old_end, new[new_start:new_end])
        for change, old_start, old_end, new_start, new_end in changes
        if change != "equal"
    ]


def edits_to(document: Document, draft: Document) -> list[Edit]:
    """Turns the document into its draft. Where no line comes or goes, only words are replaced."""
    if len(document.lines) != len(draft.lines):
        return edits_between(document, 0, len(document.lines), draft.lines)
    pairs = enumerate(zip(document.lines, draft.lines, strict=True))
    return [edit_within_line(line, old, new) for line, (old, new) in pairs if old != new]


def lines_after(document: Document, edits: Sequence[Edit]) -> list[str]:
    """The lines as the edits would leave them. Only those that they touch are put together."""
    if not edits:
        return document.lines
    start = min(edit.span.start.line for edit in edits)
    end = max(edit.span.end.line for edit in edits) + 1
    changed = document.text_after(edits, document.span_of_lines(start, end))
    return [*document.lines[:start], *split_lines(changed)[0], *document.lines[end:]]
