"""Follows quotes, list items and fences line by line, where the parser cannot be asked.

That is in a stream, whose end has not arrived, and in MDX, before it is shown to the parser.
Lines must have spaces for their tabs.
"""

from marktidy.document.prefixes import FOOTNOTE_MARKER
from marktidy.patterns import LIST_MARKER, regex

RULE = regex(r" *+([-*_])(?: *+\1){2,}+ *+$")
CODE_FENCE = regex(r"`{3,}+(?!.*`)|~{3,}+")
UNDERLINE = regex(r" *+(?:=++|-++) *+$")
# An open container is the width by which it indents its content, or this for a quote.
QUOTE = 0

_FOOTNOTE = regex(rf" *+({FOOTNOTE_MARKER}) *+")


class Containers:
    """The open containers, outermost first. Without `indented_code`, any indentation may do."""

    def __init__(self, *, indented_code: bool) -> None:
        self.widths: list[int] = []
        indent = " {0,3}" if indented_code else " *+"
        gap = " {1,4}(?! |$)| |$" if indented_code else r" ++(?=\S)|(?= *+$)"
        self._quote = regex(f"{indent}> ?")
        self._item = regex(f"{indent}({LIST_MARKER})(?:{gap})")

    def continued_by(self, line: str) -> tuple[int, int]:
        """How many of the containers the line stays in, and the column where their markers end."""
        at = 0
        for count, width in enumerate(self.widths):
            if width == QUOTE and (quote := self._quote.match(line, at)):
                at = quote.end()
            elif width != QUOTE and not line[at : at + width].strip(" "):
                at += width
            else:
                return count, at
        return len(self.widths), at

    def opened_by(
        self, line: str, at: int, *, interrupts: bool = False
    ) -> tuple[list[int], list[str], int]:
        """The containers that open at `at`: their widths, a plain marker for each, and their end.

        `interrupts` says that the line is under a paragraph, which not every item can end.
        """
        widths: list[int] = []
        markers: list[str] = []
        while True:
            if found := self._quote.match(line, at):
                width, marker = QUOTE, "> "
            elif found := _FOOTNOTE.match(line, at):
                width, marker = 4, found[1] + " "
            elif (found := self._item.match(line, at)) and not RULE.match(line, at):
                is_empty = not line[found.end() :].strip(" ")
                if interrupts and not widths and (is_empty or int(found[1][:-1] or 1) != 1):
                    break
                # An item with nothing on its first line still has a space after its marker.
                width, marker = len(found[0]) + (found[0][-1] != " "), "+ "
            else:
                break
            widths.append(width)
            markers.append(marker)
            at = found.end()
        return widths, markers, at


def closes_fence(text: str, fence: str) -> bool:
    marks = text.strip(" ")
    return marks.startswith(fence) and not marks.strip(fence[0])
