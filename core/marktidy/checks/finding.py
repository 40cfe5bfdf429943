"""What a check reports."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from marktidy.document import Edit, Span

_LONGEST_SHOWN = 200


class Fix(NamedTuple):
    title: str
    # Called only when the fix is chosen, on the same text that the check saw.
    edits: Callable[[], Sequence[Edit]]
    # Whether it rests on evidence, and so may be applied without a look at it.
    is_certain: bool = False
    # What `check --fix` says once it has applied it.
    account: str = ""


class LinkTarget(NamedTuple):
    """What a link names, however it is spelled."""

    file: str
    fragment: str | None
    # Whether the project's files alone leave the link in doubt.
    is_doubted: bool


class Finding(NamedTuple):
    span: Span
    code: str
    message: str
    fixes: tuple[Fix, ...] = ()
    severity: str = "warning"  # or "hint"
    target: LinkTarget | None = None


def certain_edits(found: Iterable[Finding]) -> list[Edit]:
    """The edits of all of a page's fixes that rest on evidence. No two of them overlap."""
    edits = {edit for each in found for fix in each.fixes if fix.is_certain for edit in fix.edits()}
    return sorted(edits)


def shown(text: str) -> str:
    """The writer's words as one short line, with nothing in it that a terminal would obey."""
    start = "".join(filter(str.isprintable, text[:_LONGEST_SHOWN]))
    return start + "…" * (len(text) > _LONGEST_SHOWN)
