"""The lines that database shells and grid tables draw between rows."""

from marktidy.patterns import regex

_STROKE = r":?(?:-++|=++):?"
# `+---+===+`, `|---+---|` or `---+---`. With a space or a doubled plus, it is a row of signs.
_GRID_LINE = regex(
    rf"\+(?:{_STROKE}\+)++|\|(?:{_STROKE}\+)++{_STROKE}\||(?:{_STROKE}\+)++{_STROKE}"
)


def is_grid_line(line: str) -> bool:
    return _GRID_LINE.fullmatch(line.strip(" \t")) is not None
