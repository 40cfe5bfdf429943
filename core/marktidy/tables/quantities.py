"""Reads a column of numbers, sizes or durations, in the notation that its cells agree on."""

import re
from decimal import Decimal
from math import prod

from marktidy.patterns import regex

_AMOUNT = regex(
    r"""[~≈<>≤≥]?=? \ ? (?P<sign> [-+]? (?:[a-z]{0,2}[$€£¥₩₹]\ ?-?)? )
    (?P<digits> \d{1,3}(?:[ '’]\d{3})++(?!\d)(?:[.,]\d++)? | \d++(?:[.,]\d++)*+ | \.\d++ )
    (?P<exponent> e[-+]?\d{1,3}(?!\w) )?
    (?P<myriads> [百千万萬亿億]{0,2} )
    \ ? (?P<unit> [a-zμ\u4e00-\u9fff]*+ )""",
    re.VERBOSE | re.ASCII,
)
_CLOCK = regex(r"(?:(\d{1,9}):)?(\d{1,9}):(\d\d(?:\.\d{1,9})?)(?!\d)", re.ASCII)
_NOT_DIGIT = regex("[^0-9]")
# `1,200` and `1.200` are a thousand and more in one notation, and about one in the other.
_is_ambiguous = re.compile(r"[1-9]\d{0,2}[.,]\d{3}").fullmatch
_MYRIADS = {"百": 100, "千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}


def _units(factors: dict[str, int]) -> dict[str, int]:
    return {name: factor for names, factor in factors.items() for name in names.split()}


_COUNTS = _units({"k": 10**3, "m million": 10**6, "b bn g billion": 10**9, "t": 10**12})
_SIZES = {"b": 1, "byte": 1, "bytes": 1, "bps": 1} | {
    prefix + ending: base**power
    for power, prefix in enumerate("kmgtp", 1)
    for ending, base in (("b", 1000), ("bps", 1000), ("ib", 1024), ("i", 1024), ("", 1024))
}
_SECOND = 10**9
_DAY = 86_400 * _SECOND
_DURATIONS = _units(
    {
        "ns": 1,
        "μs us": 10**3,
        "ms 毫秒": 10**6,
        "s sec secs second seconds 秒": _SECOND,
        "m min mins minute minutes 分 分钟 分鐘 分間": 60 * _SECOND,
        "h hr hrs hour hours 小时 小時 時間": 3600 * _SECOND,
        "d day days 天 日 日間": _DAY,
        "w wk week weeks 周 週 週間": 7 * _DAY,
        "mo month months": 30 * _DAY,
        "y yr yrs year years": 365 * _DAY,
    }
)


def quantities(texts: list[str]) -> list[tuple[Decimal, str] | None]:
    """For each text in lower case that starts with a quantity, its value and the text after it."""
    amounts = [_AMOUNT.match(text) for text in texts]
    marks = [_decimal_mark(amount["digits"]) for amount in amounts if amount]
    mark = "," if marks.count(",") > marks.count(".") else "."
    units = _units_of([amount["unit"] for amount in amounts if amount and amount["unit"]])
    return [amount and _quantity(amount, mark, units) for amount in amounts]


def _decimal_mark(digits: str) -> str | None:
    """The mark that the number's own notation has before a fraction, where that can be told."""
    marks = [character for character in digits if character in ".,"]
    if not marks or _is_ambiguous(digits):
        return None
    if marks.count(marks[-1]) > 1:
        return "," if marks[-1] == "." else "."
    return marks[-1]


def _units_of(names: list[str]) -> dict[str, int]:
    """The units that explain most of the column: `5m` is a count, a size or a time."""
    known = max(_COUNTS, _SIZES, _DURATIONS, key=lambda units: sum(name in units for name in names))
    return known if 2 * sum(name in known for name in names) > len(names) else {}


def _quantity(first: re.Match[str], mark: str, units: dict[str, int]) -> tuple[Decimal, str]:
    text = first.string
    sign = -1 if "-" in first["sign"] else 1
    if clock := _CLOCK.match(text, first.start("digits")):
        hours, minutes, seconds = map(Decimal, clock.groups("0"))
        return sign * ((hours * 60 + minutes) * 60 + seconds) * _SECOND, text[clock.end() :]
    if first["unit"] not in units:
        return sign * _value(first, mark), text[first.end("myriads") :]
    # A duration may have several parts, as `1h 30m` has.
    total, end = _value(first, mark) * units[first["unit"]], first.end()
    while (part := _AMOUNT.match(text, end)) and part["unit"] in units and not part["sign"]:
        total, end = total + _value(part, mark) * units[part["unit"]], part.end()
    return sign * total, text[end:]


def _value(amount: re.Match[str], usual_mark: str) -> Decimal:
    mark = _decimal_mark(amount["digits"]) or usual_mark
    whole, _, fraction = amount["digits"].partition(mark)
    number = f"{_NOT_DIGIT.sub('', whole)}.{_NOT_DIGIT.sub('', fraction)}{amount['exponent'] or ''}"
    return Decimal(number) * prod(_MYRIADS[character] for character in amount["myriads"])
