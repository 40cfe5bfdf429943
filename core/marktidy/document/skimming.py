"""What is certain of a plainly written page without parsing it, for work that can then be skipped.

Only code, HTML and MDX's scripts can make a line something other than it looks. The skim steps over
their plain forms, whose ends are certain in any container, and stops at the first that is not.
"""

import re
from functools import cache
from typing import NamedTuple

from marktidy.document.caching.queries import query
from marktidy.document.document import Document
from marktidy.document.inline.syntax import normalized
from marktidy.document.lines import BOM
from marktidy.document.parsing.structure import front_matter_closer
from marktidy.patterns import regex

# Quotes are left out: what opens in one ends with the first line that has no `>`.
_PREFIX = r"[ \t]*+(?:(?:[-+*:]|[0-9]++[.)])[ \t]++|\[\^[^\]\n]++\]:[ \t]*+)*+"
_FENCE = "```|~~~"
_AT_BLANK_LINE = r"(?=\n[ \t]*+$|\Z)"
# No line is indented less than the first, and only the last could close it.
_CODE = (
    r"(?P<indent>[ \t]*+)(?P<fence>`{3,}+|~{3,}+)[^`\n]*+"
    r"(?:\n(?:(?P=indent)(?![ \t]*+(?P=fence)).*+|[ \t]*+$))*+\n(?P=indent)(?P=fence)[ \t]*+$"
)
_HEADING = r"\#{1,6}[ \t]++(?P<heading>.*+)"
_LABEL = r"\[(?!\^)[^\[\]\\\n{<%|]{1,200}+\]"
_DEFINITION = rf"\n[ ]{{0,3}}+{_LABEL}:[ ]++(?:[^\0- <>()\\{{%]++|%(?!%))++[ ]*+$"
_DEFINITIONS = (
    rf"(?P<defined>(?:{_DEFINITION})++{_AT_BLANK_LINE}|\n\[\^[\w-]{{1,200}}+\]:(?=[ ]\w))"
)
_DEFINED_LABEL = regex(r"\n *\[([^\]]++)")

# These kinds of HTML go on past a blank line.
_LONG_HTML = r"<(?:[?!]|(?i:pre|script|style|textarea)\b)"
_COMMENT = rf"<!--(?:[^-\n]++|-(?!->)|\n(?!{_PREFIX}(?:{_FENCE}|<)))*+-->.*+"
_IN_HTML = rf"{_PREFIX}(?:<!--(?=.*-->)|(?!{_FENCE}|{_LONG_HTML})).*+"
_HTML = rf"{_COMMENT}|(?!{_LONG_HTML})<.*+(?:\n(?![ \t]*+$){_IN_HTML})*+{_AT_BLANK_LINE}"

_STRING = r"""(?:"[^"\\\n]*+"|'[^'\\\n]*+')"""
_EXPRESSION = r"\{(?:/\*[^*\n]*+\*/|[^{}\"'`/\\\n]*+)\}"
_TAG = rf"</?[A-Za-z][\w.]*+(?:\s++[\w:-]++(?:={_STRING}|={_EXPRESSION})?+)*+\s*+/?>"
_JSX = rf"(?:(?:{_TAG}|{_EXPRESSION})[ \t]*+)++(?![<{{])|<!--(?=.*-->)"
_IMPORT = rf"import[ ](?:[\w ,*]++|\{{[\w\s,]*+\}})*+{_STRING};?$"
# As one pattern, they would be found ten times as slowly.
_RAW_TAG_SIGNS = (regex(r"\{[{%].*"), regex(r"%%.*"))


class Skimmed(NamedTuple):
    # The page's lines, joined with line feeds, and with spaces for what is certainly code.
    text: str
    # Where some of its headings end, with their source.
    headings: list[tuple[int, str]]
    # The labels of some of its definitions.
    labels: set[str]


def skim(document: Document) -> Skimmed:
    return _skim(document, document.revision)


@query
def _skim(document: Document, _revision: int) -> Skimmed:
    lines, syntax = document.lines, document.flavor.syntax
    # Every line starts with a line feed, which makes the search quick.
    text = "\n" + "\n".join(lines)
    closer = front_matter_closer(lines, 1, len(lines))
    start = 0 if closer is None else sum(map(len, lines[: closer + 1])) + closer
    parts: list[str] = []
    labels: set[str] = set()
    done, headings = 1, []
    for found in _steps(syntax.mdx).finditer(text, start):
        kind = found.lastgroup
        if kind == "heading":
            headings.append((found.end(), found["heading"].rstrip(" \t")))
        # Outside MDX, a fence that is indented further may go on with a paragraph.
        elif kind == "fence" and (syntax.mdx or "   ".startswith(found["indent"])):
            first, last = found.span()
            parts += (text[done : first + 1], " " * (last - first - 1))
            done = last
        elif kind == "defined":
            labels.update(map(normalized, _DEFINED_LABEL.findall(found["defined"])))
        elif kind == "doubt":
            break
    return Skimmed("".join(parts) + text[done:], headings, labels)


def certain_headings(document: Document) -> list[str]:
    """The source of some of the headings that a reader sees."""
    text, headings, _ = skim(document)
    limit = _first_raw_tag(text, document.flavor.syntax.raw_tag)
    above = (source for end, source in headings if end <= limit)
    return [source for source in above if not (source.endswith("#") or "$$" in source)]


def _first_raw_tag(text: str, raw_tag: str) -> int:
    """From there on, a heading may be in what `verbatim` finds. A code span may hide a closer."""
    signs = (sign for pattern in _RAW_TAG_SIGNS for sign in pattern.finditer(text))
    for sign in sorted(signs, key=re.Match.start):
        line = text[text.rfind("\n", 0, sign.start()) + 1 : sign.end()]
        if re.search(raw_tag, line) or ("`" in line and "%%" in line):
            return sign.start()
    return len(text) + 1


@cache
def _steps(is_mdx: bool) -> re.Pattern[str]:
    """Finds the next code, heading or definitions, what is stepped over, or a line in doubt."""
    if is_mdx:
        passed = rf"{_PREFIX}(?:{_JSX})|{_IMPORT}(?:\n{_IMPORT})*+{_AT_BLANK_LINE}"
        doubt = rf"{_PREFIX}(?:{_FENCE}|[<{{])|(?:import|export)[ \t{{]"
    else:
        passed, doubt = rf"{_PREFIX}(?:{_HTML})", rf"{_PREFIX}(?:{_FENCE}|<)"
    # Most lines start with a letter, and only those of an import or an export count.
    line = rf"(?![\na-df-hj-zA-Z])(?:{_HEADING}|{_CODE}|{passed}|(?P<doubt>{doubt}|{BOM}))"
    return re.compile(rf"\n(?:{_DEFINITIONS}|{line})", re.MULTILINE)
