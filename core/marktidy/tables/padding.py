"""Turns a table's old lines into its new ones with edits that leave the cursor on its character."""

import re
from collections.abc import Iterator

from marktidy.document import Document, Edit, Span
from marktidy.document.editing import edit_within_line, replace_lines
from marktidy.document.lines import common_ends
from marktidy.patterns import regex

# A pipe, a quote marker, or a cell's text: what stays while the padding around it changes.
_ANCHOR = regex(r"[|>]|[^ \t|](?:[^|]*[^ \t|])?")
_DELIMITER_ANCHOR = regex(r"\|")

# Editors take a moment for every edit, so of more lines only those near the cursor get exact ones.
_MAX_EXACT_LINES = 2000
_NEAR = 100


def exact_lines(document: Document, changed: int, cursor_line: int) -> range:
    """The lines that get exact edits when `changed` lines change at once."""
    if changed <= _MAX_EXACT_LINES:
        return range(len(document.lines))
    return range(cursor_line - _NEAR, cursor_line + _NEAR)


def table_edits(document: Document, start: int, lines: list[str], exact: range) -> list[Edit]:
    """Puts `lines` in place of as many lines from `start` on."""
    end = start + len(lines)
    if end <= exact.start or start >= exact.stop:
        return [replace_lines(document, start, end, lines)]
    near = range(max(start, exact.start), min(end, exact.stop))
    edits = one_edit(document, start, near.start, lines[: near.start - start])
    for number in near:
        if document.lines[number] != lines[number - start]:
            anchor = _DELIMITER_ANCHOR if number == start + 1 else _ANCHOR
            edits += _line_edits(number, document.lines[number], lines[number - start], anchor)
    return edits + one_edit(document, near.stop, end, lines[near.stop - start :])


def one_edit(document: Document, start: int, end: int, lines: list[str]) -> list[Edit]:
    """Puts `lines` in place of those from `start` to `end`, sparing equal ones at either end."""
    old = document.lines[start:end]
    if old == lines:
        return []
    head, tail = common_ends(old, lines)
    return [replace_lines(document, start + head, end - tail, lines[head : len(lines) - tail])]


def _line_edits(line: int, old: str, new: str, anchor: re.Pattern[str]) -> Iterator[Edit]:
    """Replaces what lies between anchors, which gives `new` however the anchors pair up."""
    old_done = new_done = 0
    for found in anchor.finditer(old):
        text = found[0]
        new_start = new.find(text, new_done)
        if new_start < 0:
            break
        old_start = found.start()
        old_gap, new_gap = old[old_done:old_start], new[new_done:new_start]
        if old_gap != new_gap:
            yield _gap_edit(line, old_done, old_gap, new_gap)
            if len(old) - old_start == len(new) - new_start and old.endswith(new[new_start:]):
                return
        old_done, new_done = old_start + len(text), new_start + len(text)
    if old[old_done:] != new[new_done:]:
        yield _gap_edit(line, old_done, old[old_done:], new[new_done:])


def _gap_edit(line: int, column: int, old: str, new: str) -> Edit:
    if new.startswith(old) or old.startswith(new):
        kept = min(len(old), len(new))
        return Edit(Span.on_line(line, column + kept, column + len(old)), new[kept:])
    return edit_within_line(line, old, new, column)
