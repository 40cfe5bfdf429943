"""The edits that take leaks out of a document."""

from collections.abc import Iterable

from marktidy.document import Document, Edit, Position, Span
from marktidy.leaks.in_document import leaks_in
from marktidy.leaks.leak import Leak
from marktidy.settings import Settings

_FOLLOWS_WITHOUT_SPACE = ("", *" .,;:!?)。，、；：！？）")


def strip_edits(document: Document, settings: Settings) -> list[Edit]:
    """Removes stray tags and citation residue. A whole call has content, so it stays."""
    return removal_edits(document, (leak for leak in leaks_in(document) if leak.kind != "call"))


def removal_edits(document: Document, leaks: Iterable[Leak]) -> list[Edit]:
    edits = []
    done = Position(0, 0)
    for leak in leaks:
        start, end = _with_space_before(document, leak.removal)
        end = min(end, document.span.end)
        edits.append(Edit(Span(max(start, done), end), ""))
        done = end
    return edits


def _with_space_before(document: Document, removal: Span) -> Span:
    """The removal, with the space before it where that would be left dangling."""
    (line, start), (last_line, end) = removal
    if line != last_line:
        return removal
    text = document.lines[line]
    follows_word = start > 1 and text[start - 1] == " " and text[start - 2] not in " \t>-*+#|"
    if follows_word and text[end : end + 1] in _FOLLOWS_WITHOUT_SPACE:
        return Span.on_line(line, start - 1, end)
    return removal
