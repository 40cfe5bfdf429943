"""Follows a leaked tool call to its end. Its content is not Markdown, and is never filtered."""

from dataclasses import dataclass

from marktidy.document import Position, Span
from marktidy.leaks.leak import Leak
from marktidy.leaks.patterns import PARAMETER_DEPTH, Markup


@dataclass(slots=True)
class Call:
    """A tool call as far as it has been read."""

    first_tag: str
    start: Position
    # Where its line starts, if only indentation stands before it.
    line_start: Position | None
    outer_depth: int
    depth: int
    # A call that is never closed reaches to the end of the paragraph of its last tag.
    end: Position
    past_blank_line: bool = False

    def is_broken_off_by(self, tag: Markup) -> bool:
        return tag.opens and tag.depth <= self.outer_depth

    def takes_line(self, line: str) -> bool:
        """Whether the call goes on in this line. Only a parameter may hold paragraphs of text."""
        text = line.lstrip(" \t")
        self.past_blank_line |= not text
        return text[:1] in ("", "<") or not self.past_blank_line or self.depth >= PARAMETER_DEPTH

    def take(self, tag: Markup, end: Position) -> bool:
        """Adds the tag to the call, and says whether it closes the call."""
        self.end, self.past_blank_line = end, False
        self.depth = tag.depth if tag.opens else tag.depth - 1
        return self.depth < self.outer_depth

    def end_line(self, end: Position) -> None:
        if not self.past_blank_line:
            self.end = end

    def as_leak(self, *, ends_line: bool) -> Leak:
        span = removal = Span(self.start, self.end)
        if ends_line and self.line_start:
            removal = Span(self.line_start, Position(self.end.line + 1, 0))
        return Leak("call", self.first_tag, span, removal)
