"""What a check reports."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from marktidy.document import Edit, Span

_LONGEST_SHOWN = 200


class Fix(NamedTuple):
    title: str
    # Called only when the fix is chosen, on the same text that the check saw.
    edits: Callable[[], Sequence[Edit]]


class Finding(NamedTuple):
    span: Span
    code: str
    message: str
    fixes: tuple[Fix, ...] = ()
    severity: str = "warning"  # or "hint"


def shown(text: str) -> str:
    """The writer's words as one short line, with nothing in it that a terminal would obey."""
    start = "".join(filter(str.isprintable, text[:_LONGEST_SHOWN]))
    return start + "…" * (len(text) > _LONGEST_SHOWN)
