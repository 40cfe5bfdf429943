"""Where a place in the text is once edits have been made."""

from collections.abc import Iterable

from marktidy.document.lines import Edit, Position, Span, split_lines


def span_after(span: Span, edits: Iterable[Edit]) -> Span:
    """The span of the same text. An end at or inside an edit comes to lie after the new text."""
    ordered = sorted(edits, key=lambda edit: edit.span)
    return Span(_position_after(span.start, ordered), _position_after(span.end, ordered))


def _position_after(position: Position, edits: list[Edit]) -> Position:
    # The end of the last edit passed, before and after.
    old = new = Position(0, 0)
    for (start, end), text in edits:
        if position < start or (position == start and start != end):
            break
        *above, last = split_lines(text)[0]
        line, column = _carried(start, old, new)
        old, new = end, Position(line + len(above), len(last) + (0 if above else column))
    return _carried(max(position, old), old, new)


def _carried(position: Position, old: Position, new: Position) -> Position:
    """Where `position` goes when `old`, at or before it, goes to `new`."""
    if position.line == old.line:
        return Position(new.line, new.column + position.column - old.column)
    return Position(new.line + position.line - old.line, position.column)
