"""What the searches give, and what they all ask about the text around a name."""

from collections.abc import Sequence
from typing import NamedTuple

from marktidy.document import Span
from marktidy.patterns import regex

_LONGEST_PATH = 400
# Matched against reversed text, from a name back to where its path starts.
_PATH_BEFORE = regex(r"(?:[\w.@~%+/\\-]|(?<=//):)*+")
# An address of one commit or release stays right.
PINNED = regex(r"/(?:[0-9a-f]{7,40}|v?\d[\w.-]*+|release[\w.-]*+)/")


class Hit(NamedTuple):
    """An offset in the text, and why the writer should look there."""

    start: int
    reason: str


def path_before(text: str, end: int) -> str:
    """The start of the path or the URL that goes on at that offset."""
    found = _PATH_BEFORE.match(text[max(0, end - _LONGEST_PATH) : end][::-1])
    return found[0][::-1] if found else ""


def starts_a_value(text: str, start: int) -> bool:
    """Whether the offset follows a quote, a bracket or a key."""
    return text.endswith(('"', "'", "(", "=", ": "), 0, max(start, 0))


def blanked(text: str, spans: Sequence[Span]) -> str:
    """The text with spaces in those places."""
    if not spans:
        return text
    lines = text.split("\n")
    for start, end in spans:
        for number in range(start.line, min(end.line + 1, len(lines))):
            line = lines[number]
            first = start.column if number == start.line else 0
            last = end.column if number == end.line else len(line)
            lines[number] = line[:first] + " " * (last - first) + line[last:]
    return "\n".join(lines)
