"""Finished blocks, and what must stand between two of them."""

from collections.abc import Sequence
from itertools import pairwise

# A block is its kind and its text.
Block = tuple[str, str]

PARAGRAPH = "paragraph"
# A heading, a fence or a rule: it can interrupt anything, and nothing continues it.
CLOSED = "closed"
QUOTE = "quote"
TABLE = "table"
# Wants a blank line on both sides.
SET_OFF = "set off"
# An item that was copied without its list.
STRAY_ITEM = "item"
# A list's kind is the last character of its markers.
BULLETS = ("-", "*")
NUMBERS = (".", ")")
LISTS = (*BULLETS, *NUMBERS, STRAY_ITEM)

_INTERRUPTING_MARKERS = ("- ", "* ", "1. ", "1) ")


def join_blocks(blocks: Sequence[Block]) -> str:
    parts: list[str] = []
    previous = ""
    for kind, text in blocks:
        parts += ("\n" if kind == previous == STRAY_ITEM else "\n\n", text)
        previous = kind
    return "".join(parts[1:])


def join_tightly(blocks: Sequence[Block]) -> str | None:
    """The blocks without blank lines between them, unless some would then run together."""
    lines = [text for _, text in blocks[:1]]
    for (above, _), (kind, text) in pairwise(blocks):
        if SET_OFF in (above, kind):
            return None
        if above == QUOTE and kind in (PARAGRAPH, TABLE):
            lines.append(">")
        elif kind in LISTS:
            if above in (PARAGRAPH, TABLE) and not text.startswith(_INTERRUPTING_MARKERS):
                return None
        elif kind == QUOTE:
            if above == QUOTE:
                return None
        elif kind != CLOSED and above != CLOSED and (above, kind) != (PARAGRAPH, TABLE):
            return None
        lines.append(text)
    return "\n".join(lines)
