"""Finds and removes leaks in text that arrives in pieces.

No step is taken until more text could not change it, so the result is the same however the text
is cut. Waiting is not holding back: only what may be removed is kept from the output.
"""

import re
from collections.abc import Callable

from marktidy.document import Position
from marktidy.document.lines import BOM
from marktidy.leaks.calls import Call
from marktidy.leaks.leak import Leak
from marktidy.leaks.line_kinds import HEAD, LineKinds, starts_line
from marktidy.leaks.patterns import (
    CODE_ELEMENTS,
    FIRST_CHARACTERS,
    Markup,
    markup_at,
    may_become_markup,
)
from marktidy.leaks.verdicts import LOOKAHEAD, MAX_GAP, Neighbours, judge, stray_leak
from marktidy.patterns import regex, skip

# The characters at which the scan has to stop.
_IN_PROSE = regex(rf"[\r\n`\\{FIRST_CHARACTERS}]")
_IN_CODE_SPAN = regex(r"[\r\n`]")
_IN_CODE_BLOCK = regex(r"[\r\n]")
_IN_MARKUP = regex(r"[\r\n<]")
_CODE_TAG = regex(rf"<(/?)({'|'.join(CODE_ELEMENTS)})[\s>]", re.IGNORECASE)
_BEGUN_TAG = regex(r"</?[a-zA-Z]{0,4}\Z")
_BACKTICKS = regex(r"`{1,200}")
_LINE_ENDS = ("\r", "\n")
# As much of the past as a verdict looks at.
_CONTEXT = 2


class Scanner:
    """A stage of a stream, which removes stray markup and reports each leak to `on_leak`."""

    def __init__(self, on_leak: Callable[[Leak], object]) -> None:
        self._on_leak = on_leak
        self._kinds = LineKinds()
        self._final = False
        self._output: list[str] = []
        self._text = ""
        # Offsets into `_text`: how far it is understood, passed on, and free to be passed on.
        self._scanned = self._sent = self._safe = 0
        self._line = self._line_offset = 0
        self._line_is_new = True
        # Columns: where the line's indentation starts (after a byte order mark), and its head.
        self._first_column, self._head = 0, ""
        self._stops = _IN_PROSE
        self._open_backticks = 0
        self._after_mention = False
        self._line_under_stray_tag = -1
        self._call: Call | None = None
        # The open HTML element that holds code, and whether it may hold blank lines too.
        self._element, self._element_is_block = "", False

    @property
    def held(self) -> str:
        """All that was fed and neither returned nor removed, also after `feed` has failed."""
        return "".join(self._output) + self._text[self._sent :]

    def feed(self, chunk: str, *, final: bool = False) -> str:
        """The text that can be passed on now. With `final`, that is all that is left."""
        if done := max(0, min(self._scanned, self._sent) - _CONTEXT):
            self._scanned -= done
            self._sent -= done
            self._line_offset -= done
        text = self._text = self._text[done:] + chunk
        self._final, self._safe = final, len(text)
        while self._scanned < len(text) and self._step():
            pass
        if final and self._call:
            if not self._line_is_new:
                self._call.end_line(self._position(len(text)))
            self._end_call(ends_line=True)
        output = "".join(self._output) + text[self._sent : self._safe]
        self._output.clear()
        self._sent = max(self._sent, self._safe)
        return output

    def _step(self) -> bool:
        """Scans to the next stop. Each step returns False where it has to wait for more text."""
        if self._line_is_new and not self._start_line():
            return False
        stop = self._stops.search(self._text, self._scanned)
        if stop is None:
            self._scanned = len(self._text)
            return True
        at = self._scanned = stop.start()
        character = stop[0]
        if character in _LINE_ENDS:
            return self._end_line(at)
        if character == "`":
            return self._backticks(at)
        if character == "\\":
            if self._is_unfinished(at + 1):
                return False
            self._scanned += 2 if self._text.startswith(("`", "\\", "<"), at + 1) else 1
            return True
        if self._element:
            return self._code_tag(at)
        markup = markup_at(self._text, at)
        if markup and self._call:
            return self._tag_in_call(self._call, at, markup)
        if markup:
            return self._markup(at, markup)
        if not self._final and may_become_markup(self._text, at):
            return self._hold(at)
        return self._code_tag(at)

    def _code_tag(self, at: int) -> bool:
        """Steps over the character, which may begin the start or end tag of code in HTML."""
        if not self._final and _BEGUN_TAG.match(self._text, at):
            return False
        self._scanned += 1
        tag = None if self._call else _CODE_TAG.match(self._text, at)
        if tag and tag[1] and tag[2].lower() == self._element:
            self._element, self._stops = "", _IN_PROSE
        elif tag and not (tag[1] or self._element):
            self._element, self._stops = tag[2].lower(), _IN_MARKUP
            is_first = at - self._line_offset - self._first_column <= len(self._head)
            self._element_is_block = is_first or self._element == "pre"
        return True

    def _start_line(self) -> bool:
        text, start = self._text, self._scanned
        self._first_column = int(self._line == 0 and text[start] == BOM)
        start += self._first_column
        end = skip(HEAD, text, start)
        head = self._head = text[start:end]
        if self._is_unfinished(end):
            return self._hold(end)
        following = text[end : end + 1].strip("\r\n")
        self._line_is_new, self._after_mention = False, False
        if self._call:
            if self._call.takes_line(head + following):
                return True
            self._end_call(ends_line=True)
        kind = self._kinds.next_line(head, following)
        if kind == "blank" and not self._element_is_block:
            self._element = ""
        if kind != "continues" and not self._element:
            self._open_backticks = 0
            self._stops = _IN_CODE_BLOCK if kind == "code" else _IN_PROSE
        return True

    def _end_line(self, at: int) -> bool:
        if self._text[at] == "\r" and self._is_unfinished(at + 1):
            return False
        if self._call:
            self._call.end_line(self._position(at))
        self._scanned = self._line_offset = at + 1 + self._text.startswith("\r\n", at)
        self._line += 1
        self._line_is_new = True
        return True

    def _backticks(self, at: int) -> bool:
        """An unclosed run counts as code to the end of its paragraph: its closer may yet come."""
        end = skip(_BACKTICKS, self._text, at)
        if self._is_unfinished(end):
            return False
        self._scanned = end
        if not self._open_backticks:
            self._open_backticks, self._stops = end - at, _IN_CODE_SPAN
            return True
        if self._kinds.fence:
            self._kinds.cancel_fence()
        if self._open_backticks == end - at:
            self._open_backticks, self._stops = 0, _IN_PROSE
        return True

    def _markup(self, at: int, markup: Markup) -> bool:
        ahead = self._text[at : at + LOOKAHEAD]
        is_short = len(ahead) < LOOKAHEAD
        column = at - self._line_offset - self._first_column
        is_first = starts_line(self._head, column)
        before = "" if is_first else self._text[at - min(column, _CONTEXT) : at]
        around = Neighbours(
            before,
            self._after_mention,
            under_stray_tag=self._line == self._line_under_stray_tag,
            input_ends=is_short and self._final,
            more_may_come=is_short and not self._final,
        )
        first = markup._replace(end=markup.end - at)
        verdict = judge(ahead, first, around)
        if verdict.kind == "wait":
            return self._hold(at)
        self._scanned = at + verdict.length
        start, line_offset = self._position(at), self._start_of_indented_line(at)
        line_start = None if line_offset is None else self._position(line_offset)
        if verdict.kind == "mention":
            self._after_mention = True
        elif verdict.kind == "call":
            tag, end = ahead[: first.end], self._position(markup.end)
            self._call = Call(tag, start, line_start, first.depth, first.depth, end)
            self._stops = _IN_MARKUP
        elif verdict.kind != "keep":
            self._remove(stray_leak(ahead, verdict, start, line_start))
            if verdict.kind == "tag" and verdict.ends_line:
                self._line_under_stray_tag = self._line + 1
        return True

    def _remove(self, leak: Leak) -> None:
        """Reports the leak that was just scanned, and leaves it out of the output."""
        self._on_leak(leak)
        text, end = self._text, self._scanned
        if leak.removal.end.line > self._line:
            end += 2 if text.startswith("\r\n", end) else text.startswith(_LINE_ENDS, end)
        self._output.append(text[self._sent : self._line_offset + leak.removal.start.column])
        self._sent = end

    def _tag_in_call(self, call: Call, at: int, tag: Markup) -> bool:
        if self._is_unfinished(tag.end):
            return self._hold(at)
        if call.is_broken_off_by(tag):
            self._end_call(ends_line=call.end.line < self._line)
            return True
        self._scanned = tag.end
        if tag.depth and call.take(tag, self._position(tag.end)):
            self._end_call(ends_line=self._text[tag.end : tag.end + 1] in ("", *_LINE_ENDS))
        return True

    def _end_call(self, *, ends_line: bool) -> None:
        call, self._call, self._stops = self._call, None, _IN_PROSE
        if call:
            self._on_leak(call.as_leak(ends_line=ends_line))

    def _hold(self, at: int) -> bool:
        """Keeps the text from `at` on, with the indentation before it, out of the output."""
        line_start = self._start_of_indented_line(at)
        self._safe = at if line_start is None else line_start
        return False

    def _start_of_indented_line(self, at: int) -> int | None:
        """The offset of the line's start, where only a little indentation precedes `at`."""
        start = self._line_offset + self._first_column
        width = at - start
        is_indent = width == len(self._head) <= MAX_GAP and not self._head.strip(" \t")
        return start if is_indent else None

    def _is_unfinished(self, end: int) -> bool:
        return end >= len(self._text) and not self._final

    def _position(self, offset: int) -> Position:
        return Position(self._line, offset - self._line_offset)
