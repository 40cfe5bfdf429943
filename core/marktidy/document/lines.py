"""Lines, positions and edits. Lines count from 0; columns count code points from 0."""

from collections.abc import Callable, Sequence
from itertools import compress, count
from operator import ne
from typing import Any, NamedTuple

from marktidy.patterns import regex

# Not str.splitlines: U+2028, U+0085 and form feed do not end a line in Markdown or in an editor.
_LINE_END = regex(r"(\r\n|\n|\r)")
BOM = "\ufeff"


class Position(NamedTuple):
    line: int
    column: int


class Span(NamedTuple):
    start: Position
    end: Position

    @classmethod
    def on_line(cls, line: int, start: int, end: int) -> "Span":
        return cls(Position(line, start), Position(line, end))

    @classmethod
    def caret(cls, position: Position) -> "Span":
        return cls(position, position)

    @property
    def is_empty(self) -> bool:
        return self.start == self.end

    @property
    def lines(self) -> range:
        """The lines selected. A selection that ends at the start of a line leaves that one out."""
        ends_before_line = self.end.column == 0 and self.end.line > self.start.line
        return range(self.start.line, self.end.line + (not ends_before_line))


class Edit(NamedTuple):
    """A new `text` for a `span`. The edits of one list all refer to the text before any."""

    span: Span
    text: str


def split_lines(text: str) -> tuple[list[str], list[str]]:
    """The lines and the end of each. The last line has no end, and may be empty."""
    if "\r" in text:
        parts = _LINE_END.split(text)
        # Shared strings: a million separate "\r\n" objects would outweigh the text.
        return parts[::2], [*("\r\n" if len(end) == 2 else end for end in parts[1::2]), ""]
    lines = text.split("\n")
    return lines, ["\n"] * (len(lines) - 1) + [""]


def is_blank(line: str) -> bool:
    return not line.strip(" \t")


def common_ends(
    old: Sequence[Any], new: Sequence[Any], differ: Callable[[Any, Any], object] = ne
) -> tuple[int, int]:
    """How many items the two share at their start, and then at their end."""
    most = min(len(old), len(new))
    head = next(compress(count(), map(differ, old, new)), most)
    tail = next(compress(count(), map(differ, reversed(old), reversed(new))), most)
    return head, min(tail, most - head)
