"""Refuses, before comrak sees them, the shapes that cost it minutes or gigabytes."""

import re

from marktidy.document.limits import (
    MAX_BLOCK_MARKS,
    MAX_LINES,
    MAX_NESTING,
    MAX_TABLE_CELLS,
    check_table_area,
)
from marktidy.document.prefixes import CONTAINER_MARKER
from marktidy.errors import MarktidyError
from marktidy.patterns import regex
from marktidy.settings import Settings

_TOO_DEEP = regex(rf"(?:[ \t]*+(?:{CONTAINER_MARKER})){{{MAX_NESTING + 1}}}")
# A delimiter row and the lines up to the next blank one.
_TABLE = regex(r"^([ \t>|:]*+-[ \t|:-]*+)((?:\n[ \t>]*+[^\n]++)*+)$", re.MULTILINE)
# Each of these can make a node or two, and comrak ends the process when memory runs out.
_MARKS = (*"*`[>|", "- ", " _")


def may_be_refused(text: str, settings: Settings) -> bool:
    """False where a text is certainly within the limits on size, lines, marks and nesting."""
    if len(text) > min(MAX_LINES, MAX_BLOCK_MARKS, settings.max_bytes // 4):
        return True
    start = 0
    while start + MAX_NESTING < len(text):
        # Only a long line can nest that deep, and this skips all the short ones within reach.
        short_end = text.rfind("\n", start, start + MAX_NESTING)
        if short_end >= 0:
            start = short_end + 1
            continue
        end = text.find("\n", start) + 1 or len(text)
        if any(map(_TOO_DEEP.match, text[start:end].split("\r"))):
            return True
        start = end
    return False


def check_window(lines: list[str], source: str, first_line: int) -> None:
    """`source` is `lines` joined."""
    longest = max(map(len, lines), default=0)
    if longest > MAX_NESTING:
        for number, line in enumerate(lines, first_line + 1):
            if _TOO_DEEP.match(line):
                raise MarktidyError(
                    f"line {number} nests quotes or lists more than {MAX_NESTING} deep"
                )
    if longest * len(lines) > MAX_TABLE_CELLS:
        for delimiter, body in _TABLE.findall(source):
            check_table_area(body.count("\n") + 1, delimiter.strip(" \t>|").count("|") + 1)


def check_marks(source: str, first_line: int) -> None:
    """Only a block that is huge by itself makes a window this long."""
    if sum(map(source.count, _MARKS)) > MAX_BLOCK_MARKS:
        raise MarktidyError(
            f"a block at or below line {first_line + 1} is too large to read: it has more than "
            f"{MAX_BLOCK_MARKS:,} Markdown characters such as *, [ and |"
        )
