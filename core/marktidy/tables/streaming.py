"""Aligns the tables of a text that arrives in pieces, exactly as formatting the whole would.

A line waits for its end, since a pipe at any place can make it a table's header. Lines without
a pipe then pass at once, unless they stand under a table that has not ended.
"""

import re

from marktidy.document import Document, Position, Span
from marktidy.document.blocks import LITERAL
from marktidy.document.limits import check_size
from marktidy.document.lines import split_lines
from marktidy.document.open_tags import first_unclosed_tag, is_in_code_of_site
from marktidy.document.parsing.structure import front_matter
from marktidy.document.verbatim import verbatim
from marktidy.patterns import regex
from marktidy.settings import Settings
from marktidy.tables.aligning import alignment_edits, lines_to_keep

_BLANK_LINE = regex(r"^[ \t>]*[\r\n]|\r[ \t>]*\r", re.M)
# Text that has been passed on is context for what follows, and is dropped past this many lines.
_CONTEXT_LINES = 1000
_MAX_PASSED_SIZE = 50_000
# Lines of words, which neither open nor close anything, and the blank lines among them.
_WORDS = r"[^\W\d_][^\r\n<>${}]*+\r?\n"
_PLAIN_LINES = regex(rf"\n((?:{_WORDS}(?:\r?\n)*+){{2,}})(?={_WORDS})")
# A parse costs as much as the last block and the context are long, so long ones get fewer.
_LINES_PER_PARSE = 25


class TableAligner:
    """A stage of a stream, which holds each table back until it can be aligned."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # Whole lines, and after them the document's empty last one.
        self._document = Document("", settings)
        self._first_held_line = 0
        # Not yet in the document: lines passed on, then lines held, then the unfinished line.
        self._passed: list[str] = []
        self._waiting: list[str] = []
        self._unfinished: list[str] = []
        self._held_size = self._passed_size = 0

    @property
    def held(self) -> str:
        """All that was fed and not returned, also after `feed` has failed."""
        in_document = self._text_of(self._first_held_line, self._line_count)
        return in_document + "".join(self._waiting + self._unfinished)

    def feed(self, chunk: str, *, final: bool = False) -> str:
        """The text that can be passed on now. With `final`, that is all that is left."""
        # A carriage return at the very end may be half of a line end.
        cut = len(chunk) if final else max(chunk.rfind("\n"), chunk.rfind("\r", 0, -1)) + 1
        self._held_size += len(chunk)
        if cut or final:
            self._waiting.append("".join(self._unfinished) + chunk[:cut])
            self._unfinished.clear()
        self._unfinished.append(chunk[cut:])
        check_size(self._held_size, self._settings)
        output = self._release(final) if cut or final else ""
        if output:
            self._held_size = len(self.held)
        return output

    @property
    def _line_count(self) -> int:
        return len(self._document.lines) - 1

    def _release(self, final: bool) -> str:
        newest = self._waiting[-1]
        is_holding = self._first_held_line < self._line_count or len(self._waiting) > 1
        if not is_holding and "|" not in newest:
            if self._passed_size > _MAX_PASSED_SIZE:
                self._update_context()
            self._passed.append(self._waiting.pop())
            self._passed_size += len(newest)
            return newest
        if not (final or self._is_time_to_parse(newest)):
            return ""

        self._update_context()
        self._append("".join(self._waiting))
        self._waiting.clear()
        start = self._first_held_line
        end = len(self._document.lines) if final else max(start, self._first_open_line())
        output = self._aligned(start, end) if end > start else ""
        self._first_held_line = end
        return output

    def _is_time_to_parse(self, newest: str) -> bool:
        document = self._document
        last = document.blocks[-1]
        cost = max(len(last.lines), len(document.lines) - 2 * _CONTEXT_LINES) // _LINES_PER_PARSE
        held = self._line_count - self._first_held_line
        ends_in_table = any(
            node.kind == "table" and last.start + node.end >= self._line_count
            for node in last.nodes[-1:]
        )
        if not ends_in_table:
            return len(self._waiting) > cost
        if _BLANK_LINE.search(newest):
            return held + len(self._waiting) > cost
        # One more row releases nothing, and would have all the others parsed again.
        return "|" not in newest and len(self._waiting) > cost

    def _update_context(self) -> None:
        self._forget_old_lines()
        if self._passed:
            self._append(_PLAIN_LINES.sub(_shortened, "".join(self._passed)))
            self._first_held_line = self._line_count
            self._passed, self._passed_size = [], 0

    def _append(self, text: str) -> None:
        self._document.replace(Span.caret(self._document.span.end), text)

    def _first_open_line(self) -> int:
        """The first line that text yet to come could make, or unmake, part of a table."""
        document, count = self._document, self._line_count
        doubtful_from = self._start_of_unclosed_region()
        for block in document.blocks[document.block_index_at(self._first_held_line) :]:
            for node in block.nodes:
                end = block.start + node.end
                if node.kind == "table" and (end >= count or end > doubtful_from):
                    return block.start + node.start
        could_be_header = "|" in document.lines[count - 1] and not any(
            node.kind in LITERAL or node.kind == "heading" for node in document.nodes_at(count - 1)
        )
        return count - could_be_header

    def _start_of_unclosed_region(self) -> int:
        """The first line of unclosed front matter, display math or tag, which is still Markdown."""
        document = self._document
        opens_front_matter = front_matter(
            [document.lines[0], document.lines[0].strip("\ufeff")], document.flavor
        )
        if opens_front_matter and not document.body_start:
            return 0
        unclosed = verbatim(document).unclosed
        starts = (unclosed.line if unclosed else None, first_unclosed_tag(document))
        return min((line for line in starts if line is not None), default=len(document.lines))

    def _aligned(self, start: int, end: int) -> str:
        edits = alignment_edits(self._document, self._settings, lines=range(start, end))
        if not edits:
            return self._text_of(start, end)
        lines, line_ends = split_lines(self._document.text_after(edits))
        return "".join(map(str.__add__, lines[start:end], line_ends[start:end]))

    def _text_of(self, start: int, end: int) -> str:
        last = self._document.span.end
        return self._document.text_in(
            Span(min(Position(start, 0), last), min(Position(end, 0), last))
        )

    def _forget_old_lines(self) -> None:
        document = self._document
        if self._first_held_line < _CONTEXT_LINES:
            return
        start = document.block_at(self._first_held_line - 1).start
        if (
            start >= _CONTEXT_LINES // 2
            and start < self._start_of_unclosed_region()
            and not is_in_code_of_site(document, range(start, start + 1))
            and all(kept.stop < start for kept in lines_to_keep(document))
        ):
            # The blank line keeps a rule from being read as the start of front matter.
            kept = "\n" + self._text_of(start, self._line_count)
            self._document = Document(kept, self._settings)
            self._first_held_line -= start - 1


def _shortened(plain_lines: re.Match[str]) -> str:
    """A short stand-in for the lines, with the same effect on those that follow."""
    has_blank_line = "\n\n" in plain_lines[1] or "\n\r\n" in plain_lines[1]
    return "\nx\n\n" if has_blank_line else "\nx\n"
