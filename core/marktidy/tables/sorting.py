"""The order of a column. Its cells together decide whether it holds dates, versions or numbers."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal

from marktidy.document.inline.syntax import LABEL, LINK_TAIL, unescaped
from marktidy.html.tokens import tokens
from marktidy.patterns import regex
from marktidy.tables.quantities import quantities

_LINK_TARGET = regex(rf"{LINK_TAIL.pattern}|\]\[{LABEL}\]")
_MARKUP = regex(r"[*_`~\[\]]")
_DIGITS = regex(r"([0-9]+)")
_DATE = regex(
    r"\d{4}-\d\d-\d\d(?:[t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[-+]\d\d(?::?\d\d)?)?)?", re.ASCII
)
_VERSION = regex(
    r"""[~^<>≤≥=]{0,2} \ ? (?P<v> v\.?\ ? )? (?P<numbers> \d++(?:\.\d++)*+ ) (?!,\d)
    (?P<early> (?= [-.]? (?:alpha|beta|rc|pre|dev|canary|next|nightly|snapshot|[ab]\d) ) )?""",
    re.VERBOSE | re.ASCII,
)
_is_grouped_number = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+").fullmatch
_VERSION_HEADER = regex(r"\b(?:ver|versions?|releases?)\b|版本|バージョン|버전")

# A cell's value, and the text after it. None where the cell is only text.
_Reading = tuple[object, str] | None
SortKey = tuple[bool, object, list[str | Decimal]]


def sort_keys(header: str, cells: Sequence[str]) -> list[SortKey]:
    """A key for each cell. Values come before text; markup, case and full width do not count."""
    texts = list(map(_plain, cells))
    readings = _dates(texts) or _versions(_plain(header), texts) or quantities(texts)
    return [
        (False, reading[0], _natural(reading[1])) if reading else (True, 0, _natural(text))
        for text, reading in zip(texts, readings, strict=True)
    ]


def _plain(cell: str) -> str:
    text = _LINK_TARGET.sub("", cell)
    if "<" in text:
        edges = [0, *(edge for tag in tokens(text) for edge in (tag.start, tag.end)), len(text)]
        text = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    text = _MARKUP.sub("", unescaped(text)).strip()
    return unicodedata.normalize("NFKC", text).casefold().replace("−", "-")


def _dates(texts: list[str]) -> list[_Reading]:
    """The cells as dates, or an empty list unless all are whole dates, unlike `2024-03`."""
    readings = list(map(_date, texts))
    numeric = [reading for text, reading in zip(texts, readings, strict=True) if text[:1].isdigit()]
    return readings if numeric and all(numeric) else []


def _date(text: str) -> _Reading:
    if not (found := _DATE.match(text)):
        return None
    try:
        moment = datetime.fromisoformat(found[0].upper())
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC), text[found.end() :]


def _versions(header: str, texts: list[str]) -> list[_Reading]:
    """The cells as versions, or an empty list. A pre-release comes before its release."""
    versions = [_VERSION.match(text) for text in texts]
    if not (any(versions) and _are_versions(header, [found for found in versions if found])):
        return []
    return [found and (_version_value(found), found.string[found.end() :]) for found in versions]


def _version_value(version: re.Match[str]) -> tuple[list[Decimal], bool]:
    numbers = list(map(Decimal, version["numbers"].split(".")))
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers, version["early"] is None


def _are_versions(header: str, versions: list[re.Match[str]]) -> bool:
    if _VERSION_HEADER.search(header) or any(map(_is_plainly_a_version, versions)):
        return True
    # Nobody writes the fraction 3.10 beside 3.9, though 3.10 beside 3.05 or 3.10 GB is common.
    parts = [version["numbers"].partition(".") for version in versions]
    if any(len(minor) > 1 and minor.startswith("0") for _, _, minor in parts) or any(
        version.string[version.end() :].strip(" +")[:1] not in ("", "(") for version in versions
    ):
        return False
    short = {major for major, _, minor in parts if len(minor) == 1}
    return any(major in short and minor in ("10", "20") for major, _, minor in parts)


def _is_plainly_a_version(version: re.Match[str]) -> bool:
    numbers = version["numbers"]
    return (
        version["v"] is not None
        or version.string.startswith(".x", version.end())
        or (numbers.count(".") > 1 and not _is_grouped_number(numbers))
    )


def _natural(text: str) -> list[str | Decimal]:
    # Decimal, because int refuses very long runs of digits.
    return [Decimal(part) if index % 2 else part for index, part in enumerate(_DIGITS.split(text))]
