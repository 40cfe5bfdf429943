"""TeX for MathML that came without its source, as KaTeX does when Chromium copies it.

As bare text, x² would read "x2".
"""

from marktidy.from_html.page import has_substance
from marktidy.html.tree import Element
from marktidy.patterns import regex

_LAYOUTS = {
    "msup": "{0}^{1}",
    "msub": "{0}_{1}",
    "msubsup": "{0}_{1}^{2}",
    "munderover": "{0}_{1}^{2}",
    "munder": "\\underset{1}{0}",
    "mover": "\\overset{1}{0}",
    "mfrac": "\\frac{0}{1}",
    "mroot": "\\sqrt[{1}]{0}",
}
_ACCENTS = {"^": "hat", "ˉ": "bar", "‾": "overline", "¯": "bar", "\u20d7": "vec", "~": "tilde"}
_ACCENTS |= {"˙": "dot", "¨": "ddot", "→": "vec"}
_ENCLOSURES = {"top": "overline", "bottom": "underline", "box": "boxed", "radical": "sqrt"}
_ENCLOSURES |= {"updiagonalstrike": "cancel", "downdiagonalstrike": "bcancel"}
# A binomial coefficient is a fraction without its line.
_NO_LINE = regex(r"0(?:\.0+)?[a-z]*")
_FONTS = {"bold": "mathbf", "double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}
# Renderers take other symbols as they are.
_SYMBOLS = {"∑": "sum", "∏": "prod", "∫": "int", "⋃": "bigcup", "⋂": "bigcap", "∞": "infty"}
_FUNCTIONS = frozenset({"sin", "cos", "tan", "log", "ln", "exp", "det", "lim", "max", "min"})
_TAKE_LIMITS = frozenset({*_SYMBOLS.values(), "lim", "max", "min"})
_COMMAND = regex(r"\\[a-z]+(?: |\{.\})")
_SPECIAL = regex(r"[{}%#&_$\\]")
# Function application and the other operators that are not drawn.
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065)) | {0x2212: "-"}


def mathml_to_tex(element: Element) -> str:
    tag = element.tag
    if tag in ("annotation", "annotation-xml", "mphantom", "script", "style"):
        return ""
    parts = [
        mathml_to_tex(child) if type(child) is Element else _token(tag, child.text)
        for child in filter(has_substance, element)
    ]
    if tag in ("munder", "mover") and len(parts) == 2:
        if tag == "mover" and parts[1] in _ACCENTS:
            return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
        if parts[0].strip("\\ ") in _TAKE_LIMITS:
            tag = "msub" if tag == "munder" else "msup"
    if (
        tag == "mfrac"
        and len(parts) == 2
        and _NO_LINE.fullmatch(element.attr("linethickness") or "")
    ):
        return f"{{{parts[0]} \\atop {parts[1]}}}"
    if tag == "menclose" and (enclosure := _ENCLOSURES.get(element.attr("notation") or "")):
        return f"\\{enclosure}{{{''.join(parts)}}}"
    if (layout := _LAYOUTS.get(tag)) and layout.count("{") == len(parts):
        groups = [f"{{{part}}}" for part in parts]
        if layout.startswith("{0}"):
            groups = [part if len(part) == 1 else f"{{{part}}}" for part in parts]
            if _COMMAND.fullmatch(parts[0]):
                groups[0] = parts[0].strip()
        return layout.format(*groups)
    if tag == "msqrt":
        return f"\\sqrt{{{''.join(parts)}}}"
    if tag == "mfenced":
        opening, closing = element.attr("open", "("), element.attr("close", ")")
        return _token("mo", opening or "") + ",".join(parts) + _token("mo", closing or "")
    if tag == "mtable":
        return "\\begin{matrix}" + " \\\\ ".join(parts) + "\\end{matrix}"
    if font := _FONTS.get(element.attr("mathvariant") or ""):
        return f"\\{font}{{{''.join(parts)}}}"
    return (" & " if tag == "mtr" else "").join(parts)


def _token(tag: str, text: str) -> str:
    text = " ".join(text.translate(_INVISIBLE).split())
    text = _SPECIAL.sub(lambda found: "\\backslash " if found[0] == "\\" else "\\" + found[0], text)
    if text in _FUNCTIONS or text in _SYMBOLS:
        return f"\\{_SYMBOLS.get(text, text)} "
    if text and (tag in ("mtext", "ms") or (tag == "mi" and len(text) > 1)):
        return f"\\{'mathrm' if tag == 'mi' else 'text'}{{{text}}}"
    return text
