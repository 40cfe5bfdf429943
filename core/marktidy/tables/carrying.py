"""Where a cursor belongs once a row's padding has changed, so that typing goes on as it would have.

Left to themselves, editors push a cursor past the padding that is inserted at its place.
"""

import re
from collections.abc import Sequence

from marktidy.document import Document, Edit, Position, Span
from marktidy.document.tracking import span_after
from marktidy.patterns import regex
from marktidy.tables.rows import PADDING, PIPE

# A quote marker or a word. A row has as many before and after it is aligned.
_WORD = regex(r">|(?:\\\||[^ \t|>])+")


def carried(
    document: Document, edits: Sequence[Edit], after: list[str], cursors: Sequence[Position]
) -> list[Position]:
    """The cursors' places in the lines `after` the edits."""
    places = {cursor: _carried(document, edits, after, cursor) for cursor in set(cursors)}
    return [places[cursor] for cursor in cursors]


def _carried(
    document: Document, edits: Sequence[Edit], after: list[str], cursor: Position
) -> Position:
    moved = span_after(Span.caret(cursor), edits).start
    line = moved.line
    for (start, end), text in edits:
        # Where whole lines are replaced, as in a large table, the cursor stays on its own.
        if start.line <= cursor.line < end.line == start.line + text.count("\n") and start < cursor:
            line -= end.line - cursor.line
    old, new = document.lines[cursor.line], after[line]
    if "|" not in old:
        return moved
    old_words, new_words = [*_WORD.finditer(old)], [*_WORD.finditer(new)]
    if len(old_words) != len(new_words):
        return moved

    old_start = new_start = 0
    for old_word, new_word in zip(old_words, new_words, strict=True):
        if old_word.end() > cursor.column:
            if not old[cursor.column : old_word.start()].strip(PADDING):
                return Position(line, _near_word(new_word, cursor.column - old_word.start()))
            break
        old_start, new_start = old_word.end(), new_word.end()
    return Position(line, _after_gap(new, new_start, old[old_start : cursor.column]))


def _near_word(word: re.Match[str], offset: int) -> int:
    """The column `offset` from the word's start, but within the word and the padding before it."""
    padding_start = len(word.string[: word.start()].rstrip(PADDING))
    return max(min(word.start() + offset, word.end() - 1), padding_start)


def _after_gap(line: str, column: int, gap: str) -> int:
    """The column as many pipes on as the `gap` has, and then as many spaces as it ends in."""
    *cells, spaces = gap.split("|")
    for _ in cells:
        pipe = PIPE.search(line, column)
        column = pipe.end() if pipe else len(line)
    padding = len(line[column:]) - len(line[column:].lstrip(PADDING))
    # In an empty cell, text starts one space after the pipe.
    return column + min(max(len(spaces), bool(cells)), padding)
