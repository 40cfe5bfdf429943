"""A unified diff of edits. Left to itself, difflib takes minutes over thousands of tables."""

import os
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import Any

from marktidy.document import Edit
from marktidy.document.lines import split_lines

_NO_LINE_END = "\n\\ No newline at end of file\n"


def unified_diff(name: str, old: str, new: str, edits: Sequence[Edit]) -> str:
    """The diff from `old` to `new`, given the edits between them."""
    before, after = ([*filter(None, map(str.__add__, *split_lines(text)))] for text in (old, new))
    lines = [f"{mark} {_header_name(name)}\n" for mark in ("---", "+++")]
    for hunk in _KnownChanges(_changes(before, after, edits)).get_grouped_opcodes():
        first, last = hunk[0], hunk[-1]
        lines.append(f"@@ -{_range(first[1], last[2])} +{_range(first[3], last[4])} @@\n")
        for change, start, end, new_start, new_end in hunk:
            lines += [(" " if change == "equal" else "-") + line for line in before[start:end]]
            if change != "equal":
                lines += ["+" + line for line in after[new_start:new_end]]
    return "".join(line if line.endswith(("\n", "\r")) else line + _NO_LINE_END for line in lines)


def _header_name(name: str) -> str:
    """The name as `patch` and Git read it: a tab ends one with spaces, and an odd one is quoted."""
    name = name.replace(os.sep, "/")
    if name.isprintable() and name == name.strip() and not name.startswith('"'):
        return name + "\t" if " " in name else name
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(name)) + '"'


class _KnownChanges(SequenceMatcher[str]):
    """A matcher that is told the changes, and only groups them into hunks."""

    def __init__(self, changes: Iterator[tuple[bool, int, int]]) -> None:
        super().__init__()
        self._opcodes: list[Any] = []
        start = new_start = 0
        for is_equal, group in groupby(changes, key=lambda change: change[0]):
            *_, (_, end, new_end) = group
            self._opcodes.append(
                ("equal" if is_equal else "replace", start, end, new_start, new_end)
            )
            start, new_start = end, new_end

    def get_opcodes(self) -> list[Any]:
        return self._opcodes


def _changes(
    before: list[str], after: list[str], edits: Sequence[Edit]
) -> Iterator[tuple[bool, int, int]]:
    """Whether each stretch is the same in both, and where it ends in each."""
    cuts, shift = [(0, 0)], 0
    for (start, end), text in sorted(edits):
        if added := len(split_lines(text)[0]) - 1 - (end.line - start.line):
            for cut in (
                (start.line, start.line + shift),
                (end.line + 1, end.line + 1 + shift + added),
            ):
                if cuts[-1][0] <= cut[0] <= len(before) and cuts[-1][1] <= cut[1] <= len(after):
                    cuts.append(cut)
            shift += added
    for (first, new_first), (stop, new_stop) in pairwise([*cuts, (len(before), len(after))]):
        old, new = before[first:stop], after[new_first:new_stop]
        if len(old) == len(new):
            for done, (one, other) in enumerate(zip(old, new, strict=True), 1):
                yield one == other, first + done, new_first + done
        else:
            for change, _, done, _, new_done in SequenceMatcher(None, old, new).get_opcodes():
                yield change == "equal", first + done, new_first + new_done


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
