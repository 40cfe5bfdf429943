"""TeX as MathML, which browsers draw without a script or a web font.

A formula is drawn rightly or shown as written, and never half of each.
"""

import re
from collections import Counter
from functools import lru_cache
from html import escape
from typing import TYPE_CHECKING

from marktidy.document.caching.pausing import pause_point
from marktidy.patterns import regex

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_FORMULA_CHARACTERS = 20_000
_MAX_EXPANDED_TOKENS = 100_000

_ENVIRONMENT = regex(r"\\(begin|end)\s*\{([^{}]*)\}")
_KNOWN_ENVIRONMENT = regex(r"[pbBvV]?matrix\*?|smallmatrix|array|cases|split|align\*?")
_NEAREST_ENVIRONMENT = {
    "aligned": "align*",
    "dcases": "cases",
    **dict.fromkeys(("gathered", "gather", "gather*", "equation", "equation*"), "displaylines"),
}
_COMMAND = regex(r"\\label\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.")
# What the converter does not know, or draws wrongly, in terms that it does.
_SPELLINGS = {
    r"\arg": r"\operatorname{arg}",
    r"\hline": r"\class{rule}{}",
    r"\tag": r"\qquad\tag",
    r"\mathbbm": r"\mathbb",
    r"\mathds": r"\mathbb",
    r"\setminus": r"\smallsetminus",
    r"\nobreak": "",
    r"\allowbreak": "",
}
# The converter takes only letters for an operator's name.
_SPACED_OPERATOR = regex(r"(\\operatorname\*?\s*\{)([^{}]*[^{}a-zA-Z ][^{}]*)\}")
_UNNUMBERED = {r"\notag": "", r"\nonumber": ""}


@lru_cache(maxsize=1024)
def formula_html(tex: str, *, display: bool, has_styles: bool = False) -> str:
    """A formula as MathML, or else its TeX as code. Struck-out terms need `has_styles`."""
    from marktidy.render.code.mathml import mathml_of

    pause_point()
    if tex.strip() and len(tex) <= MAX_FORMULA_CHARACTERS:
        try:
            return mathml_of(_converted(_respelled(tex), display), has_styles)
        except Exception:  # Half-typed TeX raises anything from StopIteration to IndexError.
            pass
    return f'<code class="math-source">{escape(tex, quote=False)}</code>'


def _respelled(tex: str) -> str:
    from latex2mathml.commands import LOCAL_FONTS, MATH_NON_FONT_COMMANDS

    def environment(found: re.Match[str]) -> str:
        name = _NEAREST_ENVIRONMENT.get(found[2], found[2])
        is_own = re.search(rf"newenvironment\s*\{{{re.escape(name)}\}}", tex)
        if not (is_own or name == "displaylines" or _KNOWN_ENVIRONMENT.fullmatch(name)):
            raise ValueError(f"unknown environment {name}")
        return rf"\{found[1]}{{{name}}}"

    # Only `align` has numbers to leave out.
    spellings = _SPELLINGS if "{align}" in tex else _SPELLINGS | _UNNUMBERED

    def command(found: re.Match[str]) -> str:
        name = spellings.get(found[0], found[0])
        # The converter takes any such command for a font, and ignores one that it does not know.
        if name.startswith(r"\math") and name not in (*LOCAL_FONTS, *MATH_NON_FONT_COMMANDS):
            raise ValueError(f"unknown font {name}")
        is_label = found[0].startswith(r"\label") and found[0].endswith("}")
        return " " if is_label else name or " "

    def operator(found: re.Match[str]) -> str:
        return rf"\mathop{{\mathrm{{{found[2]}}}}}" + (r"\limits " if "*" in found[1] else "")

    tex = _SPACED_OPERATOR.sub(operator, _ENVIRONMENT.sub(environment, tex))
    return _COMMAND.sub(command, tex)


def _converted(tex: str, display: bool) -> "Element":
    from latex2mathml.converter import Converter
    from latex2mathml.symbols_parser import convert_symbol

    def convert(tex: str) -> "Element":
        converter = Converter(display="block" if display else "inline")
        converter.macros = _BoundedMacros(len(tex))
        return converter.convert_to_element(tex)

    math = convert(tex)
    # After `\big` and its like, the converter leaves a delimiter's name unconverted.
    for sign in math.iter("mo"):
        if sign.text and sign.text.startswith("\\") and (code := convert_symbol(sign.text)):
            sign.text = f"&#x{code};"
    # Browsers break a formula's lines only between the rows of a table.
    if math.find("mrow/mspace[@linebreak]") is not None:
        return convert(f"\\begin{{displaylines}}{tex}\n\\end{{displaylines}}")
    return math


class _BoundedMacros(dict[str, tuple[list[str], int]]):
    """Stops macros that would expand without end, by the most that each use can add."""

    def __init__(self, size: int) -> None:
        self._size = size

    def __getitem__(self, name: str) -> tuple[list[str], int]:
        macro = body, _ = super().__getitem__(name)
        copies = Counter(re.findall(r"#\d", "".join(body)))
        self._size = self._size * max(copies.values(), default=1) + len(body) + 1
        if self._size > _MAX_EXPANDED_TOKENS:
            raise OverflowError
        return macro
