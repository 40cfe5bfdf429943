"""The `'` that keeps a spreadsheet from running a cell as a formula."""

import re

from marktidy.patterns import regex

# Spreadsheets skip leading white space, and East Asian ones take the full-width forms too. Text
# that already has a `'` is guarded again, so that it comes back as it was.
_FORMULA = regex(r"'*+(?:\s*[=+\-@＝＋－＠]|[\t\r])")
# Digits in any notation, with a currency or a unit. Without an operator, a bracket or a `!`,
# they can call nothing.
_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥￥₩₹₽₺₫฿¢]|[A-Z]{3}\s)"
_AMOUNT = regex(
    rf"""'*+ (?: [-+－＋] (?:\s?{_CURRENCY}\s?)? [.,]? \d (?:[\d.,]|[ \xa0\u202f'’](?=\d))*+
        (?:[eE][-+]?\d++)? (?:[ \xa0\u202f]?(?:{_CURRENCY}|[%‰]|°?[^\W\d_]{{1,4}}|°))? | - )""",
    re.VERBOSE,
)


def needs_guard(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _AMOUNT.fullmatch(text)


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and needs_guard(text) else text
