"""Tells code from prose by the start of each line, which is all that a stream has seen of it."""

from typing import Literal

from marktidy.patterns import regex

LineKind = Literal["code", "blank", "starts", "continues"]

# The characters of indentation, quote and list markers, fences, headings and rules.
HEAD_CHARACTERS = r" \t>*+\-0-9.)`~#=_"
HEAD = regex(rf"[{HEAD_CHARACTERS}]{{0,200}}")

_QUOTE = regex(r" {0,3}> ?")
_ITEM = regex(r" {0,3}(?:[-+*]|[0-9]{1,9}[.)])(?: {1,4}(?! |$)| |$)")
_FENCE = regex(r" {0,3}(`{3,}|~{3,})")
_HEADING = regex(r" {0,3}#{1,6} ")
_UNDERLINE = regex(r" {0,3}(?:=+|-+) *")
_RULE = regex(r" {0,3}([-*_])(?: *\1){2,} *")
_MAX_CONTAINERS = 100


class LineKinds:
    """Follows quotes and list items as CommonMark does, since a fence ends with its container."""

    def __init__(self, *, indented_code: bool = True) -> None:
        self._indented_code = indented_code
        # A list item is the width of its marker, and a quote is 0.
        self._containers: list[int] = []
        self._in_paragraph = False
        self.fence = ""

    def next_line(self, head: str, following: str) -> LineKind:
        """`head` is the line's match of `HEAD`. `following` is the next character on it, if any."""
        if not head and self.is_at_top_level:
            was_in_paragraph, self._in_paragraph = self._in_paragraph, bool(following)
            if not following:
                return "blank"
            return "continues" if was_in_paragraph and following != "|" else "starts"
        rest, matched = self._enter_containers(head.expandtabs(4) + following)
        if self.fence and matched == len(self._containers):
            if rest.startswith("    ") or not rest.lstrip(" ").startswith(self.fence):
                return "code"
            if not rest.strip(" ").strip(self.fence[0]):
                self.fence = ""
            return "code"
        self.fence = ""

        opened = []
        while (marker := _QUOTE.match(rest) or _ITEM.match(rest)) and not _RULE.fullmatch(rest):
            # An item with nothing on its first line still has a space after its marker.
            opened.append(0 if ">" in marker[0] else marker.end() + (marker[0][-1] != " "))
            rest = rest[marker.end() :]
        kind = self._leaf(rest, self._in_paragraph and not opened)
        if kind != "continues":
            self._containers[matched:] = opened[: _MAX_CONTAINERS - matched]
        return kind

    @property
    def is_at_top_level(self) -> bool:
        return not (self._containers or self.fence)

    def cancel_fence(self) -> None:
        """A further backtick on its line shows that what looked like a fence is a code span."""
        self.fence = ""
        self._in_paragraph = True

    def _enter_containers(self, line: str) -> tuple[str, int]:
        for matched, width in enumerate(self._containers):
            if width and not line[:width].strip(" "):
                line = line[width:]
            elif not width and (quote := _QUOTE.match(line)):
                line = line[quote.end() :]
            else:
                return line, matched
        return line, len(self._containers)

    def _leaf(self, rest: str, may_continue: bool) -> LineKind:
        self._in_paragraph = False
        if not rest.strip(" "):
            return "blank"
        if fence := _FENCE.match(rest):
            self.fence = fence[1]
            return "code" if self.fence[0] == "~" else "starts"
        if (
            _HEADING.match(rest)
            or _RULE.fullmatch(rest)
            or (may_continue and _UNDERLINE.fullmatch(rest))
        ):
            return "starts"
        if self._indented_code and not may_continue and rest.startswith("    "):
            return "code"
        self._in_paragraph = True
        return "continues" if may_continue and not rest.endswith("|") else "starts"
