"""A label or a toolbar that stands inside the `pre`, before or after the code."""

from marktidy.from_html.css import style_of
from marktidy.from_html.page import element_after, element_before, has_substance
from marktidy.from_html.sources.code_languages import is_same_language
from marktidy.from_html.sources.code_toolbars import named_language
from marktidy.html.tree import Element, Node, Text
from marktidy.patterns import regex

_BLOCK_TAGS = frozenset({"div", "p", "header", "footer", "figcaption", "section", "aside", "nav"})
# `code-lang` and `languageLabel` name a label. `language-css` and `language_` are on code.
_LANGUAGE_CLASS = regex(
    r"(?:(?<![a-z])lang|Lang)(?i:(?:uage)?(?:[-_]*(?:label|name|tag|badge|id))?(?![a-z_-]))"
)
_BAR_CLASS = regex(r"(?i)toolbar|header|banner|badge|title|caption|file-?name|code[-_]*label")
# What highlighters call a function's name, a diff's first line and the like.
_TOKEN_CLASS = regex(r"(?:^| )(?:hljs-|cm-|token\b)")
_ONE_NAME = regex(r"[a-z][\w+#.-]{0,20}")
# Words, such as "Shell session" or a file's name. A prompt or a line of code has other signs.
_TITLE = regex(r"\w[\w ./+#-]{0,60}")
# How many elements are examined at each end of a block.
_MOST_STEPS = 6


def remove_labels_inside(block: Element, language: str) -> str:
    """Takes out of the block what is not its code, and returns the language that this named."""
    found = ""
    for at_end in (False, True):
        parent = block
        for _ in range(_MOST_STEPS):
            if (edge := _edge_of(parent, at_end)) is None:
                break
            label = _label_of(edge, block, language)
            if label is not None:
                found = found or label
                _take_out(edge)
            elif not at_end and _is_title(edge, block):
                _take_out(edge)
                edge.tag = "div"
                block.insert_before(edge)
            else:
                parent = edge
    return found


def _edge_of(parent: Element, at_end: bool) -> Element | None:
    """The element that the parent starts or ends with. Empty ones do not count."""
    for node in reversed(parent.children) if at_end else parent:
        if type(node) is not Element:
            if has_substance(node):
                return None
        elif next(iter(node.stripped_strings), None):
            return node
    return None


def _label_of(element: Element, block: Element, language: str) -> str | None:
    """The language that a label names, empty if none, or None if the element may be code."""
    if element.tag in ("code", "pre") or _TOKEN_CLASS.search(element.attr("class") or ""):
        return None
    label = named_language(element, language)
    says_language = _LANGUAGE_CLASS.search(element.attr("class") or "") is not None
    if label is None and says_language and _ONE_NAME.fullmatch(element.text.strip().lower()):
        is_apart = element.tag in _BLOCK_TAGS or _is_beside_code(element, block)
        label = element.text.strip().lower() if is_apart else None
    if label is None or element.text.strip() == block.text.strip():
        return None
    style = style_of(element)
    is_marked = says_language or (label and _has_bar_class(element)) or element.select_one("button")
    if is_marked or style.is_out_of_flow or not style.is_selectable:
        return label
    if _is_beside_code(element, block):
        return label
    repeats_language = bool(label) and is_same_language(label, language)
    is_set_off = element.tag in _BLOCK_TAGS and not _is_one_of_the_lines(element)
    return label if repeats_language and is_set_off else None


def _has_bar_class(element: Element) -> bool:
    return element.tag in _BLOCK_TAGS and bool(_BAR_CLASS.search(element.attr("class") or ""))


def _is_beside_code(element: Element, block: Element) -> bool:
    """Whether a `code` holds the code, and the element is no part of a line with it."""
    if block.select_one("code") is None or element.closest("code"):
        return False
    before, after = element.previous_sibling, element.next_sibling
    follows_space = before is not None and before.text.endswith((" ", "\xa0"))
    precedes_space = after is not None and after.text.startswith((" ", "\xa0"))
    return element.tag in _BLOCK_TAGS or not (follows_space or precedes_space)


def _is_one_of_the_lines(element: Element) -> bool:
    def is_alike(node: Node) -> bool:
        if type(node) is not Element or node.tag != element.tag:
            return False
        return node.attr("class") == element.attr("class")

    return element.parent is not None and sum(map(is_alike, element.parent)) > 1


def _is_title(element: Element, block: Element) -> bool:
    """Whether the element is a heading above the code, such as a file's name."""
    is_named = element.tag == "figcaption" or _BAR_CLASS.search(element.attr("class") or "")
    is_line = element.tag in _BLOCK_TAGS and not _is_one_of_the_lines(element)
    if not (is_named or (is_line and _TITLE.fullmatch(element.text.strip()))):
        return False
    return element.select_one("code, pre") is None and _is_beside_code(element, block)


def _take_out(label: Element) -> None:
    """Removes the label with the space around it, which would become part of the code."""
    after = label.next_sibling
    if type(after) is Text:
        after.data = after.data.removeprefix("\n")
    elif type(after) is Element and after.tag == "br":
        after.extract()
    if label.parent and label.parent.select_one("code"):
        for space in [one for one in label.parent if type(one) is Text and one.data.isspace()]:
            if element_before(space) == label or element_after(space) == label:
                space.extract()
    label.extract()
