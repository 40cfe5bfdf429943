"""The one mapper between offsets in a run of lines and positions."""

from bisect import bisect_right
from itertools import accumulate

from marktidy.document.blocks import Block, Node
from marktidy.document.caching.queries import per_block
from marktidy.document.lines import Position, Span


class SourceMap:
    """Converts between positions and offsets in `text`, the lines joined with line feeds."""

    __slots__ = ("starts", "text")

    def __init__(self, lines: list[str]) -> None:
        self.text = "\n".join(lines)
        # One more than there are lines, so that each line ends just before the next start.
        self.starts = list(accumulate([len(line) + 1 for line in lines], initial=0))

    def offset(self, line: int, column: int) -> int:
        return self.starts[line] + column

    def position(self, offset: int, first_line: int = 0) -> Position:
        line = bisect_right(self.starts, offset) - 1
        return Position(first_line + line, offset - self.starts[line])

    def offsets_of(self, node: Node) -> tuple[int, int]:
        """The start of the node's first line, and the end of its last."""
        return self.starts[node.start], self.starts[node.end] - 1

    def span(self, start: int, end: int, first_line: int = 0) -> Span:
        return Span(self.position(start, first_line), self.position(end, first_line))


@per_block
def source_map(block: Block) -> SourceMap:
    return SourceMap(block.lines)


def offset_in(block: Block, position: Position) -> int:
    """The offset in the block of a place in the document."""
    return source_map(block).offset(position.line - block.start, position.column)


def span_of(block: Block, start: int, end: int) -> Span:
    """The place in the document of two offsets in the block."""
    return source_map(block).span(start, end, block.start)


def span_in(block: Block, span: Span) -> Span:
    """The place in the document of a span whose lines count from the start of the block."""
    (first, start), (last, end) = span
    return Span(Position(block.start + first, start), Position(block.start + last, end))
