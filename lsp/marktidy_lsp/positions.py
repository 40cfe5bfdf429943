"""The one mapper between the core's positions, in code points, and the client's."""

import codecs
from collections.abc import Iterable, Mapping
from typing import Any

from lsprotocol import types

from marktidy.document import Edit, Position, Span

# Plain dicts serialize several times as fast as lsprotocol's objects.
Json = dict[str, Any]


class Positions:
    """Converts positions in one document. `lines` is its own list, which edits change."""

    def __init__(self, lines: list[str] | Mapping[int, str], encoding: str) -> None:
        self._lines = lines
        self._encoding = encoding
        # A line, a column and its units, so that many positions along one line cost one pass.
        self._counted = ("", 0, 0)

    def position(self, position: types.Position) -> Position:
        """The core's position for the client's. One past a line's or the text's end is that end."""
        if position.line >= len(self._lines):
            return Position(len(self._lines) - 1, len(self._lines[len(self._lines) - 1]))
        text, units = self._lines[position.line], position.character
        if text.isascii() or self._encoding == "utf-32":
            return Position(position.line, min(units, len(text)))
        # Decoding that is not final leaves out a character that the position cuts in two.
        if self._encoding == "utf-8":
            before = text[:units].encode("utf-8", "surrogatepass")[:units]
            return Position(position.line, len(codecs.utf_8_decode(before, "surrogatepass")[0]))
        before = text[: units + 1].encode("utf-16-le", "surrogatepass")
        column = len(before[: 2 * units].decode("utf-16-le", "surrogatepass"))
        return Position(position.line, column - (self._units(text[:column]) > units))

    def span(self, range: types.Range) -> Span:
        start = self.position(range.start)
        end = start if range.end == range.start else self.position(range.end)
        return Span(start, end) if start <= end else Span(end, start)

    def lsp_position(self, position: Position) -> Json:
        line, column = position
        text = self._lines[line]
        if text.isascii():
            return {"line": line, "character": column}
        counted, done, units = self._counted
        if counted is not text or done > column:
            done = units = 0
        units += self._units(text[done:column])
        self._counted = (text, column, units)
        return {"line": line, "character": units}

    def lsp_range(self, span: Span) -> Json:
        start = self.lsp_position(span.start)
        return {"start": start, "end": start if span.is_empty else self.lsp_position(span.end)}

    def text_edits(self, edits: Iterable[Edit]) -> list[Json]:
        return [{"range": self.lsp_range(span), "newText": text} for span, text in edits]

    def _units(self, text: str) -> int:
        if self._encoding == "utf-8":
            return len(text.encode("utf-8", "surrogatepass"))
        if self._encoding == "utf-16":
            return len(text.encode("utf-16-le", "surrogatepass")) // 2
        return len(text)
