"""One line of a table: its cells, and the pipes that its writer did not mean as borders."""

import re
from typing import NamedTuple

from marktidy.document.inline.syntax import CODE_SPAN, FORMULA
from marktidy.document.inline.syntax import PIPE as PIPE
from marktidy.patterns import regex

# No-break and ideographic spaces are content.
PADDING = " \t"

_DELIMITER_CELL = regex(r":?-+:?")
_ALIGNMENTS = {"--": "", ":-": "left", "::": "center", "-:": "right"}

# Code binds tighter than math, and the dollars of "Cost ($)" are no formula.
_FORMULA = rf"(?=\$\$?[^$`]++\$)(?!\$[)\],/])(?:{FORMULA})(?<![(\[]\$)"
_SPAN = regex(
    r"""
    (?=[\\`$\[\]{<hs])(?:
      (?P<tex> \\\( (?:[^\\`]|\\[^()])++ \\\) )
    | \\.
    | (?P<element> <(?P<tag>code|kbd)> [^<>]++ </(?P=tag)> )
    """
    rf"| (?P<code> {CODE_SPAN} ) | `+ | (?P<math> {_FORMULA} )"
    r"""
    | (?P<wiki> \[\[ [^\[\]]++ \]\] )
    | (?P<link> \[ [^\[\]`${<]*+ \]\( [^()\s${<]++ \) )
    | (?P<address> \]\( [^()\s${<]++ \) | <https?://[^\s<>]++> | (?:href|src)="[^\s"${<]++" )
    | (?P<query> (?<=\ ) https?:// [^\s|?`${<]++ \? [^\s|`${<]++
        (?: \| [^\s|`${<]++ )++ (?=\ \||$) )
    | (?P<template>
          \{\{ (?:[^{}]|\{[^{}]*+\})++ \}\}
        | (?:\{[%\#]|\$\{(?!\{)) (?:[^{}]|\{[^{}]*+\})++ \}
        | <% [^<%]++ %> )
    )""",
    re.VERBOSE | re.ASCII,
)
_SAME_KIND = {"tex": "math", "query": "address"}
_TIGHT_PIPE = regex(r"(?<![\\ \t])\||(?<!\\)\|(?![ \t])")


class SplitSpan(NamedTuple):
    """Code, math, a link or a template tag that a bare pipe cuts in two."""

    kind: str
    start: int
    end: int


def split_cells(row: str) -> list[str]:
    """The cells of a line without its container prefix, less their padding."""
    cells = [part.strip(PADDING) for part in split_at_pipes(row)]
    if len(cells) > 1 and not cells[-1]:
        del cells[-1]
    if len(cells) > 1 and not cells[0]:
        del cells[0]
    return cells


def split_at_pipes(row: str) -> list[str]:
    return PIPE.split(row) if "\\" in row else row.split("|")


def closed(row: str) -> str:
    """The row with a pipe after its last cell."""
    return row.rstrip(PADDING) + ("" if ends_with_pipe(row) else " |")


def ends_with_pipe(row: str) -> bool:
    row = row.rstrip(PADDING)
    return bool(PIPE.match(row, len(row) - 1))


def read_alignments(row: str) -> list[str] | None:
    """Each column's alignment, if the line is a delimiter row."""
    cells = split_cells(row)
    if not all(map(_DELIMITER_CELL.fullmatch, cells)):
        return None
    return [_ALIGNMENTS[cell[0] + cell[-1]] for cell in cells]


def split_spans(row: str, *, fits: bool) -> list[SplitSpan]:
    """The spans that a bare pipe cuts. `fits` says that the row has no cells too many."""
    return [
        SplitSpan(_SAME_KIND.get(found.lastgroup, found.lastgroup), *found.span())
        for found in _SPAN.finditer(row)
        if "|" in found[0]
        and found.lastgroup
        and PIPE.search(found[0])
        and not _is_coincidence(found, fits)
    ]


def without_spans(row: str) -> str:
    """The text outside escapes and closed spans. Backticks that close nothing stay."""
    return _SPAN.sub(lambda found: "" if found[0].strip("`") else found[0], row)


def escape_pipes(text: str) -> str:
    return PIPE.sub(r"\\|", text)


def escape_spans(row: str, spans: list[SplitSpan]) -> str:
    parts: list[str] = []
    done = 0
    for _, start, end in spans:
        parts += (row[done:start], escape_pipes(row[start:end]))
        done = end
    return "".join(parts) + row[done:]


def _is_coincidence(span: re.Match[str], fits: bool) -> bool:
    """Whether stray backticks or dollar signs in different cells merely happen to pair up."""
    if span.lastgroup == "link":
        # In a row that fits, a pipe in the link's text may really be a border.
        return fits and not PIPE.search(span[0], span[0].index("]("))
    if span.lastgroup == "query":
        # Nothing closes a bare address, so only padding elsewhere tells its pipe from a border.
        return " |" not in span.string
    inside = span[0][2:-2] if span.lastgroup == "tex" else span[0].strip("`$")
    if span.lastgroup in ("math", "tex") and not inside.strip("| \t"):
        return True
    if not fits or span.lastgroup not in ("code", "math", "tex") or _TIGHT_PIPE.search(inside):
        return False
    before = span.string[span.start() - 1 : span.start()]
    return (
        inside != inside.strip(PADDING)
        or (before.isascii() and before.isalnum())
        or (span.lastgroup == "math" and inside[0].isdigit())
    )
