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
_LONG_LINE = regex(rf"\n(.{{{MAX_NESTING + 1},}}+)")
# A delimiter row and the lines up to the next blank one.
_TABLE = regex(r"^([ \t>|:]*+-[ \t|:-]*+)((?:\n[ \t>]*+[^\n]++)*+)$", re.MULTILINE)
# Each of these can make a node or two, and comrak ends the process when memory runs out.
_MARKS = (*"*`[>|", "- ", " _")


def may_be_refused(text: str, settings: Settings) -> bool:
    """Whether a text may be over a limit on size, lines, marks or nesting."""
    if len(text) > min(MAX_LINES, MAX_BLOCK_MARKS, settings.max_bytes // 4):
        return True
    return any(map(_TOO_DEEP.match, _LONG_LINE.findall("\n" + text.replace("\r", "\n"))))


def check_window(lines: list[str], first_line: int) -> None:
    """Refuses lines that nest too deeply or hold too large a table."""
    longest = max(map(len, lines), default=0)
    if longest > MAX_NESTING:
        for number, line in enumerate(lines, first_line + 1):
            if _TOO_DEEP.match(line):
                raise MarktidyError(
                    f"line {number} nests quotes or lists more than {MAX_NESTING} deep"
                )
    if longest * len(lines) > MAX_TABLE_CELLS:
        for delimiter, body in _TABLE.findall("\n".join(lines)):
            check_table_area(body.count("\n") + 1, delimiter.strip(" \t>|").count("|") + 1)


def check_marks(source: str, first_line: int) -> None:
    """Refuses a window with too many Markdown characters, which takes one huge block."""
    if sum(map(source.count, _MARKS)) > MAX_BLOCK_MARKS:
        raise MarktidyError(
            f"a block at or below line {first_line + 1} is too large to read: it has more than "
            f"{MAX_BLOCK_MARKS:,} Markdown characters such as *, [ and |"
        )
