"""Writes the converter's tree as the MathML that every browser draws, which is MathML Core.

The converter's own serializer unescapes its output, which would let `\\text{<script>}` through.
"""

import re
import unicodedata
from html import escape, unescape
from itertools import pairwise, zip_longest
from typing import TYPE_CHECKING

from marktidy.patterns import regex

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MATH_TAGS = frozenset(
    {"math", "menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mphantom", "mroot"}
    | {"mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext"}
    | {"mtr", "munder", "munderover"}
)
# Not `href`, `style` or `class`, each of which TeX can set.
MATH_ATTRIBUTES = frozenset(
    {"accent", "accentunder", "columnalign", "depth", "display", "displaystyle", "fence", "form"}
    | {"height", "largeop", "linethickness", "lspace", "mathbackground", "mathcolor", "mathsize"}
    | {"mathvariant", "maxsize", "minsize", "movablelimits", "notation", "rspace", "scriptlevel"}
    | {"separator", "stretchy", "voffset", "width", "columnlines", "rowlines"}
)
_PLAIN_VALUE = regex(r"[\w #%.+-]*")
_TOKENS = frozenset({"mi", "mn", "mo", "mtext"})
_CHILDREN = dict.fromkeys(("mfrac", "mover", "mroot", "msub", "msup", "munder"), 2)
_CHILDREN |= {"msubsup": 3, "munderover": 3}
_SCRIPTS = {"msub": 1, "msup": 1, "msubsup": 2}
_TAKES_LIMITS = frozenset({"lim", "max", "min", "sup", "inf"})
_ESCAPED_IN_TEXT = regex(r"\\([_%&#$ \xa0{}])")
# The converter passes on what it does not understand: a command, math in text, a stray `&` or `}`.
_LEFT_AS_TEX = regex(r"\\.|\$.*\$|^[&}]$")
_LINE = "&#x02015;"
_LINES = {"mover": "top", "munder": "bottom"}
_NEGATION = "\u29f8"


def mathml_of(element: "Element", has_styles: bool) -> str:
    """An element as MathML. Raises ValueError if a browser would not draw what the TeX means."""
    if element.tag in _SCRIPTS:
        _group_base(element)
    if element.get("linebreak") or len(element) != _CHILDREN.get(element.tag, len(element)):
        raise ValueError("no browser lays this out")
    if "strike" in element.get("notation", "") and not has_styles:
        raise ValueError("only our styles strike a term out")
    if element.tag in _LINES and element[1].text == _LINE and has_styles:
        # Few fonts stretch the sign, and a line over half a term means something else.
        return (
            f'<menclose notation="{_LINES[element.tag]}">{mathml_of(element[0], True)}</menclose>'
        )
    is_group = element.tag not in MATH_TAGS or (element.tag in _TOKENS and len(element))
    tag = "mrow" if is_group else element.tag
    if tag == "msub" and element[0].text in _TAKES_LIMITS:
        tag = "munder"
        element[0].set("movablelimits", "true")
    elif tag == "mtable":
        _move_rules_to_cells(element)
    _join_negations(element)
    content = [_text_of(element)]
    for child, following in zip_longest(element, element[1:]):
        content.append(mathml_of(child, has_styles))
        if tag == "mrow" and following is not None and following.tag != "mo" and _is_name(child):
            content.append('<mspace width="0.17em"></mspace>')
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.items()
        if name in MATH_ATTRIBUTES and _PLAIN_VALUE.fullmatch(value)
    )
    return f"<{tag}{attributes}>{''.join(content)}</{tag}>"


def _text_of(element: "Element") -> str:
    text = element.text or ""
    if _LEFT_AS_TEX.search(_ESCAPED_IN_TEXT.sub("", text) if element.tag == "mtext" else text):
        raise ValueError(f"{text} was not converted")
    text = unescape(_ESCAPED_IN_TEXT.sub(r"\1", text))
    variant = element.get("mathvariant", "normal")
    if variant != "normal" and element.tag in ("mi", "mn"):
        styled = "".join(_in_alphabet(character, variant) for character in text)
        if styled != text:
            del element.attrib["mathvariant"]
        text = styled
    return escape(text, quote=False)


def _in_alphabet(character: str, variant: str) -> str:
    """The character in a math alphabet, such as ℝ for R, since browsers ignore `mathvariant`."""
    alphabet = re.sub("(?<!SANS)(?<!DOUBLE)-", " ", variant.upper())
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    # The letters that Unicode had first are outside the mathematical alphabets.
    for name in (f"MATHEMATICAL {alphabet}", alphabet.replace("FRAKTUR", "BLACK-LETTER")):
        try:
            return unicodedata.lookup(f"{name} {letter}")
        except KeyError:
            continue
    return character


def _group_base(scripted: "Element") -> None:
    """Makes one base of a matrix and its brackets, which the converter leaves apart."""
    count = _SCRIPTS[scripted.tag]
    base, scripts = scripted[:-count], scripted[-count:]
    # In `x^\binom{a}{b}` it is the script that has come apart.
    if len(base) > 1 and base[0].tag in ("mo", "mspace") and all(x.tag != "mo" for x in scripts):
        row = scripted.makeelement("mrow", {})
        row.extend(base)
        scripted[:-count] = [row]


def _join_negations(row: "Element") -> None:
    """Merges each `\\not` with the symbol after it, which a slash of no width would miss."""
    for slash, sign in list(pairwise(row)):
        if slash.tag == "mpadded" and sign.text and unescape(slash.findtext("*", "")) == _NEGATION:
            sign.text = unicodedata.normalize("NFC", f"{unescape(sign.text)}\u0338")
            row.remove(slash)


def _move_rules_to_cells(table: "Element") -> None:
    """Marks each cell with the rule at its right, and each row with that above, for our styles."""
    rules = table.attrib.pop("columnlines", "").split()
    columns = max(map(len, table))
    if len(rules) >= columns:
        raise ValueError("the converter misplaces the rules of a framed table")
    for row in table:
        if row.find("mtd/*[@class='rule']") is not None:
            row.set("rowlines", "solid")
            row.extend(row.makeelement("mtd", {}) for _ in range(columns - len(row)))
        for cell, rule in zip(row, rules, strict=False):
            cell.set("columnlines", rule)


def _is_name(element: "Element") -> bool:
    """Whether the element is a name such as `sin`, which browsers would run into its argument."""
    text = element.text or ""
    return element.tag == "mi" and len(text) > 1 and text.isalpha()
