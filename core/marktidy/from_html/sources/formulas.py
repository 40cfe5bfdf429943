"""Finds the TeX behind KaTeX, MathJax and MathML, and drops the copies that were drawn from it."""

import re

from marktidy.from_html.emitter.vocabulary import DISPLAY_MATH, INLINE_MATH
from marktidy.from_html.page import (
    Page,
    classes_of,
    element_before,
    names,
    outermost,
    replace,
    texts_in,
)
from marktidy.from_html.sources.mathjax import as_mathml
from marktidy.from_html.sources.mathml import mathml_to_tex
from marktidy.html.tree import Element, Text
from marktidy.patterns import regex

_WRAPPER_CLASSES = names(
    """katex-display katex mwe-math-element math math-inline math-block math-display ztext-math
    arithmatex"""
)
_FORMULA_TAGS = ("math", "mjx-container", "math-renderer", "script")
_TEX_ATTRIBUTES = ("data-math", "data-tex", "data-latex", "alttext")
_DISPLAY = (
    ".katex-display, .math-block, .math-display, .math.display, .js-display-math, div.math, "
    "div.arithmatex, math[display=block], mjx-container[display=true], [data-math-style=display], "
    ".mwe-math-fallback-image-display"
)
_DELIMITED = regex(
    r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$`(.*)`\$|\$(.*)\$|(\\begin\{.*\})", re.DOTALL
)
_FORMULAS = f"{DISPLAY_MATH}, {INLINE_MATH}"
_EQUATION_NUMBER = regex(r"(?:\(([\w.]{1,10})\))?")
_WIKIPEDIA_STYLE = regex(r"\{\\(?:display|text)style\s(.*)\}", re.DOTALL)


def find_formulas(page: Page) -> None:
    tagged = page.with_tag(_FORMULA_TAGS)
    for script in tagged:
        if script.tag == "script" and (kind := script.attr("type") or "").startswith("math/tex"):
            # MathJax 2 keeps the source after what it drew.
            while (drawn := element_before(script)) and "MathJax" in (drawn.attr("class") or ""):
                drawn.extract()
            replace(script, _formula(script.text, is_display="mode=display" in kind))
    for wrapper in outermost(page.with_class(_WRAPPER_CLASSES)):
        _replace_with_tex(wrapper)
    for element in outermost(one for one in tagged if one.tag != "script"):
        if page.body in element.ancestors:
            drawn = element.closest(".MathJax_Display, .MathJax, .MathJax_CHTML, .MathJax_SVG")
            _replace_with_tex(drawn or element)
    if any(one.tag != "script" for one in tagged):
        for table in page.with_tag(("table",)):
            _unwrap_equations(table)


def _unwrap_equations(table: Element) -> None:
    """Makes formulas of a table with which a paper centres, aligns and numbers equations."""
    is_named = "equation" in (table.attr("class") or "")
    if not (is_named or table.select_one(DISPLAY_MATH)) or table.select_one("th, table, img"):
        return
    equations = []
    for row in table.select("tr"):
        parts = row.select(_FORMULAS)
        rest = "".join(text.data for text in texts_in(row) if not text.closest(_FORMULAS))
        number = _EQUATION_NUMBER.fullmatch(rest.strip())
        if number is None or (number[1] and not parts) or not (is_named or len(parts) <= 1):
            return
        tex = " ".join(part.text.removeprefix("\\displaystyle").strip() for part in parts)
        equations.append(tex + (f" \\tag{{{number[1]}}}" if number[1] else ""))
    replace(table, *[_formula(tex, is_display=True) for tex in equations])


def _replace_with_tex(element: Element) -> None:
    # A section of a page may well have the class `math`.
    if element.select_one("p, li, h1, h2, h3, table") or (tex := _tex_of(element)) is None:
        return
    is_display = element.matches(_DISPLAY) or element.select_one(_DISPLAY) is not None
    is_display = is_display or "MathJax_Display" in classes_of(element)
    number = element.select_one(".eqno")
    if number is not None:
        tex += f" \\tag{{{number.text.strip('()¶ ')}}}"
    replace(element, _formula(tex, is_display=is_display))


def _tex_of(element: Element) -> str | None:
    if tex := _attribute_with_tex(element):
        return tex
    formulas = [element] if element.tag == "math" else element.select("math")
    if len(formulas) > 1:
        return None
    if annotation := element.select_one("annotation[encoding*=tex i]"):
        return annotation.text
    for inner in (*formulas, *element.select("mjx-math")):
        if tex := _attribute_with_tex(inner):
            return tex
    if formulas:
        return mathml_to_tex(formulas[0])
    if len(drawn := element.select("mjx-math")) == 1:
        return mathml_to_tex(as_mathml(drawn[0])) or None
    if element.tag == "img" or element.select_one("img"):
        return (element.select_one("img") or element).attr("alt")
    source = "".join(
        node.text for node in element if not (type(node) is Element and node.has_class("eqno"))
    ).strip()
    if delimited := _DELIMITED.fullmatch(source):
        return delimited[delimited.lastindex or 0]
    is_bare_source = element.tag == "code" or "math-inline" in classes_of(element)
    return source if is_bare_source else None


def _attribute_with_tex(element: Element) -> str | None:
    return next(filter(None, map(element.attr, _TEX_ATTRIBUTES)), None)


def _formula(tex: str, *, is_display: bool) -> Element:
    tex = tex.strip()
    if styled := _WIKIPEDIA_STYLE.fullmatch(tex):
        tex = styled[1]
    return Element(DISPLAY_MATH if is_display else INLINE_MATH, None, [Text(tex)])
