"""Tells a table from what exports put around it: titles, details and empty margins."""

from itertools import zip_longest
from typing import NamedTuple

from marktidy.patterns import regex

_MAX_TITLES = 20
_COMMENT = "# "
# A year may well name a column.
_VALUE = regex(r"(?!(?:19|20)\d\d$)[-+$€£¥]?\d[\d.,]*%?")


class ReadTable(NamedTuple):
    """All text here is Markdown. `rows` starts with the header."""

    titles: list[str]
    rows: list[list[str]]
    alignments: list[str]
    notes: list[str]


def count_titles(rows: list[list[str]]) -> int:
    """How many rows stand above the header. Empty rows count too."""
    rows = rows[: _MAX_TITLES + 1]
    width = max(map(_reach, rows), default=0)
    # The header is the first row that is mostly filled, unless a wider one follows an empty row.
    header = next((at for at, row in enumerate(rows) if _is_mostly_filled(row, width)), 0)
    for at in range(header + 1, len(rows)):
        if not any(rows[at - 1]) and _is_wider(rows[at], rows[:at]) and _has_only_names(rows[at]):
            return at
    above = rows[:header]
    if not above or any(_filled(row) > 1 and not row[0].startswith(_COMMENT) for row in above):
        return 0
    if not any(above[-1]):
        return header
    # `Name,,` above a row of values is a header that names one column.
    may_be_header = len(above[-1]) > 1 and not _has_only_names(rows[header])
    return header if any(map(any, rows[header + 1 :])) and not may_be_header else 0


def notes_on(titles: list[str], rows: list[list[str]]) -> list[str]:
    """What the user should know about the choice of the header."""
    if len(titles) == 1:
        return ["the first line is no full row, so it stands above the table as its title"]
    if titles:
        return [f"the first {len(titles)} lines are no full rows, so they stand above the table"]
    if len(rows) > 2 and any(rows[0]) and _reach(rows[0]) < _reach(rows[1]):
        return ["the first row is taken for the header, though the second has more cells"]
    return []


def without_empty_margins(rows: list[list[str]]) -> list[list[str]]:
    """Drops empty rows, and the columns at either side that have neither a name nor a value."""
    used = [at for at, column in enumerate(zip_longest(*rows)) if any(column)]
    return [row[used[0] : used[-1] + 1] for row in rows if any(row)]


def is_value(cell: str) -> bool:
    return _VALUE.fullmatch(cell) is not None


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _reach(row: list[str]) -> int:
    """The number of the last column with text in it."""
    return max((column for column, cell in enumerate(row, 1) if cell), default=0)


def _is_mostly_filled(row: list[str], width: int) -> bool:
    """Whether most cells have text, not counting the corner. `# By: A, B` is a comment."""
    is_comment = len(row) < width and "".join(row).startswith(_COMMENT)
    return not is_comment and any(row[1:]) and (_filled(row[1:]) + 1) * 2 > width


def _is_wider(row: list[str], others: list[list[str]]) -> bool:
    return _reach(row) > max(map(_reach, others))


def _has_only_names(row: list[str]) -> bool:
    return not any(map(is_value, row))
