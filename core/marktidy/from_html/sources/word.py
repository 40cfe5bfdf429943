"""Word and Outlook, which write a list as paragraphs that start with a drawn marker."""

import re
from itertools import pairwise
from unicodedata import numeric

from marktidy.from_html.page import HEADINGS, Page, classes_of
from marktidy.from_html.sources.flat_lists import OpenList, add_item
from marktidy.html.tree import Comment, Element, Node, Text
from marktidy.patterns import regex

_LIST_LEVEL = regex(r"mso-list:\s*(l\d+)\s+level(\d{1,2})(?:\s+(lfo\d+))?", re.IGNORECASE)
_IGNORED = regex(r"mso-list:\s*ignore", re.IGNORECASE)
# `o`, `l`, `n` and the like are bullets in Word's symbol fonts.
_NUMBERED = regex(r"\d|\w+[.)、.)]|[①-⒛一二三四五六七八九十]")
_LAST_NUMBER = regex(r"(\d{1,9})\D*$")
_ROMAN = {"i": 1, "v": 5, "x": 10}
_STYLES = {"MsoTitle": "h1", "MsoSubtitle": "h2"}
_QUOTES = ("MsoQuote", "MsoIntenseQuote")
_DELETIONS = ("msoDel", "msocomanchor", "MsoCommentReference")


def tidy_word(page: Page) -> None:
    # On the web, this no-break space draws the end of each paragraph.
    page.remove_classes(("EOP",))
    if "OutlineElement" in page.classes:
        page.word_processor_text = [page.body]
        _apply_web_styles(page)
    is_from_word = any(name.startswith("Mso") for name in page.classes)
    if not is_from_word and not any("mso-" in (one.attr("style") or "") for one, _ in page.styled):
        return
    page.word_processor_text = [page.body]
    page.remove_classes(_DELETIONS)
    for paragraph in page.with_class((*_STYLES, *_QUOTES)):
        if paragraph.tag == "p":
            _apply_style(paragraph, classes_of(paragraph))
    levels: list[OpenList] = []
    for paragraph in page.body.select("[style*=mso-list i]"):
        found = _LIST_LEVEL.search(paragraph.attr("style") or "")
        if found is None or paragraph.tag not in ("p", "div", *HEADINGS):
            continue
        marker = _take_marker(paragraph)
        if paragraph.tag.startswith("h"):
            # A numbered heading is a heading, and its number is part of its text.
            if _NUMBERED.search(marker):
                paragraph.insert(0, Text(marker + " "))
        elif paragraph.closest("li") is None:
            number = _number(marker) if _NUMBERED.search(marker) else None
            depth, name = int(found[2]), found[3] or found[1]
            add_item(paragraph, depth, name, number, levels, _counting(marker))


def _apply_web_styles(page: Page) -> None:
    """Applies the paragraph styles that Word on the web names on each run of text."""
    runs = page.body.select("p [data-ccp-parastyle]")
    styles = {run.closest("p"): (run.attr("data-ccp-parastyle") or "").title() for run in runs}
    for paragraph, style in styles.items():
        if paragraph is not None:
            _apply_style(paragraph, ["Mso" + style.replace(" ", "")])


def _apply_style(paragraph: Element, names: list[str]) -> None:
    for name in names:
        if name in _STYLES:
            paragraph.tag = _STYLES[name]
        elif name in _QUOTES:
            paragraph.wrap(Element("blockquote"))


def _take_marker(paragraph: Element) -> str:
    """Removes the bullet or the number that Word drew for other programs, and returns it."""
    drawn: list[Node] = []
    for node in paragraph.descendants:
        if type(node) is Comment and "supportLists" in node.data:
            for sibling in node.next_siblings:
                if type(sibling) is Comment and "endif" in sibling.data:
                    break
                drawn.append(sibling)
            else:
                drawn.clear()
            break
        if type(node) is Element and _IGNORED.search(node.attr("style") or ""):
            drawn.append(node)
            break
    return "".join([node.extract().text for node in drawn]).strip()


def _counting(marker: str) -> str:
    letters = marker.strip("().")
    if not (letters.isascii() and letters.isalpha()):
        return ""
    case = "upper" if letters.isupper() else "lower"
    return f"{case}-alpha" if letters.lower().strip("ivx") else f"{case}-roman"


def _number(marker: str) -> int:
    if found := _LAST_NUMBER.search(marker[-20:]):
        return int(found[1])
    letters = marker.strip("().").lower()[:10]
    if letters and not letters.strip("ivx"):
        values = [_ROMAN[letter] for letter in letters]
        return sum(-one if one < after else one for one, after in pairwise([*values, 0]))
    if len(letters) == 1 and "a" <= letters <= "z":
        return ord(letters) - ord("a") + 1
    # Circled numbers, and Chinese ones in which a digit before ten multiplies it.
    number = 0
    for value in (int(numeric(character, 0)) for character in marker[:5]):
        number = (number or 1) * 10 if value == 10 else number + value
    return max(number, 1)
