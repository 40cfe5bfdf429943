"""MathML for what MathJax drew with elements of its own, where the page has nothing better."""

import unicodedata
from collections.abc import Iterator

from marktidy.from_html.page import child_elements, names
from marktidy.html.tree import Element, Text
from marktidy.patterns import regex

_TOKENS = names("mi mn mo mtext ms")
# The boxes that hold the parts of each layout, in MathML's order.
_PARTS = {
    "mfrac": ("num", "den"),
    "msqrt": ("box",),
    "mroot": ("box", "root"),
    "munder": ("base", "under"),
    "mover": ("base", "over"),
    "munderover": ("base", "under", "over"),
}
# Within a line, limits are drawn as scripts.
_SCRIPTS = {"msub": "msub", "msup": "msup", "msubsup": "msubsup"}
_SCRIPTS |= {"munder": "msub", "mover": "msup", "munderover": "msubsup"}
_HOLDERS = names("mtable mtr mtd")
# Version 3 leaves each character to a style sheet, and names it in a class.
_CODE_POINT = regex(r"\bmjx-c(?!D[89A-F]..\b)(1?[0-9A-F]{2,4})\b")


def as_mathml(drawn: Element) -> Element:
    tag = drawn.tag.removeprefix("mjx-")
    if tag in _TOKENS:
        return Element(tag, None, [Text("".join(map(_upright, _characters(drawn))))])
    children = child_elements(drawn)
    if tag in _SCRIPTS and len(children) == 2 and children[1].tag == "mjx-script":
        # The upper script is drawn first.
        scripts = [one for one in child_elements(children[1]) if one.tag != "mjx-spacer"][::-1]
        return Element(_SCRIPTS[tag], None, list(map(as_mathml, (children[0], *scripts))))
    if tag in _PARTS:
        boxes = {box.tag.removeprefix("mjx-"): box for box in _boxes_of(drawn, _PARTS[tag])}
        if len(boxes) == len(_PARTS[tag]):
            return Element(tag, None, [as_mathml(boxes[name]) for name in _PARTS[tag]])
    inner = drawn.select_one("mjx-itable") if tag == "mtable" else None
    children = child_elements(inner) if inner else children
    return Element(tag if tag in _HOLDERS else "mrow", None, list(map(as_mathml, children)))


def _boxes_of(layout: Element, wanted: tuple[str, ...]) -> Iterator[Element]:
    """The outermost boxes with these names. Those further in belong to other layouts."""
    for child in child_elements(layout):
        if child.tag.removeprefix("mjx-") in wanted:
            yield child
        else:
            yield from _boxes_of(child, wanted)


def _characters(token: Element) -> str:
    classes = " ".join(one.attr("class") or "" for one in token.select("[class]"))
    return token.text or "".join(chr(int(code, 16)) for code in _CODE_POINT.findall(classes))


def _upright(character: str) -> str:
    """The plain letter for an italic one, since TeX slants letters by itself."""
    is_italic = unicodedata.name(character, "").startswith(("MATHEMATICAL ITALIC", "PLANCK"))
    return unicodedata.normalize("NFKC", character) if is_italic else character
