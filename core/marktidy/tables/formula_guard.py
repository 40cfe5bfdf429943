"""The `'` that keeps a spreadsheet from running a cell as a formula."""

from marktidy.patterns import regex

# Spreadsheets skip leading white space, and East Asian ones take the full-width forms too. Text
# that already has a `'` is guarded again, so that it comes back as it was.
_FORMULA = regex(r"'*+(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_PLAIN_NUMBER = regex(r"'*+(?:[-+]?(?:\d[\d,]*+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?%?|-)")


def needs_guard(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _PLAIN_NUMBER.fullmatch(text)


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and needs_guard(text) else text
