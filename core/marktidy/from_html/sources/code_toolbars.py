"""The bar above a code block, with the language's name and a Copy button."""

import re
from itertools import islice

from marktidy.from_html.page import HEADINGS, element_after, element_before, parent_of
from marktidy.from_html.sources.code_languages import KNOWN_LANGUAGES, is_same_language
from marktidy.html.tree import Element, Text
from marktidy.patterns import regex

_COPY = regex("copy|copi[aeé]|kopi|копир|复制|複製|コピー|복사", re.IGNORECASE)
_TOOLBAR_WORD = regex(
    r"copy(?: code| to clipboard| snippet)?|copied!?|edit|download|run|wrap|collapse|expand"
    r"|复制(?:代码)?|複製(?:程式碼)?|编辑|下载|运行|(?:コードを)?コピー(?:する)?|編集する|복사",
    re.IGNORECASE,
)
_PROSE = frozenset({"p", "pre", "ul", "ol", "table", *HEADINGS})
_NOT_IN_A_TOOLBAR = _PROSE | {"code", "img", "hr", "input"}
_MOST_NODES = 60


def remove_toolbars_around(code: Element, language: str, within: Element | None = None) -> str:
    """Removes the Copy buttons and the language's label, and returns the label."""
    toolbars: dict[Element, str] = {}
    inner = code
    for _ in range(8 if within else 5):
        wrapper = parent_of(inner)
        if wrapper is None or inner == within or wrapper.tag in ("li", "td", "dd", "section"):
            break
        near = (*islice(inner.previous_siblings, 5), *islice(inner.next_siblings, 5))
        siblings = [one for one in near if type(one) is Element]
        # A panel may hold a title too. Anything with more in it is the page around the panel.
        is_page = any(one.tag in _PROSE for one in siblings)
        labels = {} if is_page else {one: _toolbar_label(one, language) for one in siblings}
        if is_page or list(labels.values()).count(None) > 1:
            for one in filter(None, (element_before(inner), element_after(inner))):
                named = _toolbar_label(one, language)
                if named is not None and (_offers_copying(one) or _says_language(one)):
                    toolbars[one] = named
            break
        toolbars |= {one: label for one, label in labels.items() if label is not None}
        inner = wrapper
    label = next(filter(None, toolbars.values()), "")
    is_label = label and (is_same_language(label, language) or any(map(_says_language, toolbars)))
    if within or is_label or any(map(_offers_copying, toolbars)):
        for toolbar in toolbars:
            toolbar.extract()
        return label
    return ""


def _says_language(toolbar: Element) -> bool:
    return "lang" in (toolbar.attr("class") or "") or bool(toolbar.select_one("[class*=lang]"))


def _offers_copying(toolbar: Element) -> bool:
    has_button = toolbar.tag == "button" or toolbar.select_one("button, [role=button]")
    return bool(has_button or _COPY.search(toolbar.text))


def _toolbar_label(element: Element, language: str) -> str | None:
    """The language that a toolbar names, empty if none, or None if this is no toolbar."""
    is_box = element.tag in ("div", "span", "button", "header", "label", "small")
    return named_language(element, language) if is_box else None


def named_language(element: Element, language: str) -> str | None:
    """The language's name among the element's words, or None if others are not a toolbar's."""
    label = ""
    for count, node in enumerate(element.descendants):
        if count > _MOST_NODES or (type(node) is Element and node.tag in _NOT_IN_A_TOOLBAR):
            return None
        if type(node) is not Text or not (word := node.data.strip()):
            continue
        name = word.lower().replace("plain text", "plaintext")
        if not label and (name in KNOWN_LANGUAGES or name == language.lower()):
            label = name
        elif not (_TOOLBAR_WORD.fullmatch(word) or _labels_a_copy_button(node)):
            return None
    return label


def _labels_a_copy_button(text: Text) -> bool:
    button = text.closest("button, [role=button]")
    return button is not None and _COPY.search(button.html) is not None
