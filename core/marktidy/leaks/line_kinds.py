"""Tells code from prose by the start of each line, which is all that a stream has seen of it."""

from typing import Literal

from marktidy.document.containers import RULE, UNDERLINE, Containers, closes_fence
from marktidy.document.prefixes import container_prefix
from marktidy.patterns import regex

LineKind = Literal["code", "blank", "starts", "continues"]

# The characters of indentation, quote and list markers, fences, headings and rules.
HEAD = regex(r"[ \t>*+\-0-9.)`~#=_]{0,200}")

_FENCE = regex(r" {0,3}(`{3,}|~{3,})")
_HEADING = regex(r" {0,3}#{1,6} ")
_MAX_CONTAINERS = 100


def starts_line(head: str, column: int) -> bool:
    """Whether only the markers of containers stand before `column`. `head` is a match of `HEAD`."""
    return column == len(container_prefix(head))


class LineKinds:
    """Gives each line of a stream its kind. A fence ends with its quote or list item."""

    def __init__(self) -> None:
        self._containers = Containers(indented_code=True)
        self._in_paragraph = False
        self.fence = ""

    def next_line(self, head: str, following: str) -> LineKind:
        """The kind of the next line, by its match of `HEAD` and the character after that."""
        line, widths = head.expandtabs(4) + following, self._containers.widths
        kept, at = self._containers.continued_by(line)
        if self.fence and kept == len(widths):
            if not line.startswith("    ", at) and closes_fence(line[at:], self.fence):
                self.fence = ""
            return "code"
        self.fence = ""
        opened, _, at = self._containers.opened_by(line, at)
        kind = self._leaf(line[at:], self._in_paragraph and not opened)
        if kind != "continues":
            widths[kept:] = opened[: _MAX_CONTAINERS - kept]
        return kind

    def cancel_fence(self) -> None:
        """Takes the fence for a code span after all, since its line has a further backtick."""
        self.fence = ""
        self._in_paragraph = True

    def _leaf(self, rest: str, may_continue: bool) -> LineKind:
        self._in_paragraph = False
        if not rest.strip(" "):
            return "blank"
        if fence := _FENCE.match(rest):
            self.fence = fence[1]
            return "code" if self.fence[0] == "~" else "starts"
        if rest.startswith("    "):
            if not may_continue:
                return "code"
        elif _HEADING.match(rest) or RULE.match(rest) or (may_continue and UNDERLINE.match(rest)):
            return "starts"
        self._in_paragraph = True
        return "continues" if may_continue and not rest.endswith("|") else "starts"
