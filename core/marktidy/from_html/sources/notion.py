"""Notion's export, which makes a list of each item, and its clipboard.

The clipboard holds Notion's Markdown as rendered by a parser that knows no tasks, math or HTML, so
these arrive as text.
"""

import re
from itertools import islice

from marktidy.from_html.emitter.vocabulary import ALERT, DISPLAY_MATH, INLINE_MATH
from marktidy.from_html.page import Page, element_after, element_before, texts_in
from marktidy.from_html.sources.callouts import kind_of_icon
from marktidy.from_html.sources.check_lists import check_box
from marktidy.html.tree import Comment, Element, Node, Text
from marktidy.patterns import regex

_LISTS = ("bulleted-list", "numbered-list", "to-do-list", "toggle")
_TASK = regex(r"\s*\[([ xX])\]\s+")
# Prices are not math: no space stands just inside the dollars, and no digit after them.
_INLINE_MATH = regex(r"(?<![\w$])\$(?!\s)([^$\n]+)(?<!\s)\$(?![0-9$])", re.ASCII)
_INLINE = frozenset({"a", "code", "del", "em", "s", "strong", INLINE_MATH})
_CALLOUT_START = regex(
    r"\s*<aside>\s*(?:<img [^<>]*>|(?P<emoji>[^\w\s\x00-\x7f\u3000-\u303f]+|\u2139\ufe0f?))?"
)


def tidy_notion(page: Page) -> None:
    for element in page.with_class(_LISTS):
        before = element_before(element)
        is_list = element.tag in ("ul", "ol") and before is not None and before.tag == element.tag
        if is_list and before and before.attr("class") == element.attr("class"):
            before.extend(list(element))
            element.extract()
    for box in page.with_class(("checkbox-on", "checkbox-off")):
        box.replace_with(check_box(box.has_class("checkbox-on")))
    # The link to a bookmarked page says all that these do.
    page.remove_classes(("bookmark-href", "bookmark-image"))
    if _is_from_clipboard(page):
        _tidy_clipboard(page.body)


def _is_from_clipboard(page: Page) -> bool:
    """Whether Notion's comment ends a page with no `div`. Pasted pages keep the comment too."""
    ends = (*page.document, *page.body.children[-4:])
    is_signed = any(type(node) is Comment and "notionvc" in node.data for node in ends)
    return is_signed and page.body.select_one("div") is None


def _tidy_clipboard(body: Element) -> None:
    for paragraph in reversed(body.select("p")):
        if paragraph.text.lstrip().startswith("<aside>"):
            _gather_callout(paragraph)
    for line in [body, *body.select("p, li, td, th, h1, h2, h3, h4")]:
        if "$" in line.text:
            _find_math(line)
    for link in body.select("a[href]"):
        _restore_picture(link)
    for item in body.select("li"):
        for paragraph in item.select(":scope > p"):
            paragraph.tag = "div"
        first = next((text for text in texts_in(item) if text.data.strip()), None)
        if first is not None and (task := _TASK.match(first.data)):
            first.data = first.data[task.end() :]
            item.insert(0, check_box(task[1] != " "))
    for text in texts_in(body):
        if "\n" in text.data and not text.closest(f"pre, {DISPLAY_MATH}"):
            _restore_breaks(text)


def _gather_callout(opening: Element) -> None:
    """Makes a quote of the blocks from `<aside>` to `</aside>`."""
    blocks = [opening]
    while not blocks[-1].text.rstrip().endswith("</aside>"):
        following = element_after(blocks[-1])
        if following is None or _CALLOUT_START.match(following.text):
            return
        blocks.append(following)
    last = [text for text in texts_in(blocks[-1]) if text.data.strip()][-1]
    last.data = last.data.rstrip().removesuffix("</aside>")
    quote = Element("blockquote")
    opening.insert_before(quote)
    start = _CALLOUT_START.match(opening.text)
    assert start is not None
    _remove_leading_text(opening, start.end())
    if kind := kind_of_icon(start["emoji"] or ""):
        quote.attrs[ALERT] = kind
    elif start["emoji"]:
        opening.insert(0, Text(start["emoji"]))
    quote.extend(blocks)


def _remove_leading_text(element: Element, length: int) -> None:
    for node in list(element.descendants):
        if length <= 0:
            return
        if type(node) is Text:
            node.data, length = node.data[length:], length - len(node.data)
        elif type(node) is Element and node.tag == "br":
            node.extract()


def _find_math(line: Element) -> None:
    text = line.text.strip()
    if line.tag == "p" and len(text) > 4 and text.startswith("$$") and text.endswith("$$"):
        tex = "".join(map(_source_of, line)).strip()[2:-2]
        if "$$" not in tex:
            # The parser has taken one of the two backslashes that end a row.
            line.text = re.sub(r"(?<!\\)\\(?= *\n)", r"\\\\", tex)
            line.tag = DISPLAY_MATH
            return
    dollars = 0
    for child in list(line):
        is_emphasis = type(child) is Element and child.tag in ("em", "strong")
        if is_emphasis and dollars % 2 and _closes_math(child):
            child.replace_with(Text(_source_of(child)))
        dollars += child.text.count("$")
    line.normalize()
    for child in list(line):
        if type(child) is Text and len(pieces := _INLINE_MATH.split(child.data)) > 1:
            nodes: list[Node] = [Text(piece) for piece in pieces]
            nodes[1::2] = [Element(INLINE_MATH, None, [tex]) for tex in nodes[1::2]]
            child.replace_with(*nodes)


def _closes_math(emphasis: Node) -> bool:
    """Whether the next dollar ends a formula, so that the emphasis was made of its `*` or `_`."""
    rest = emphasis.text + "".join(node.text for node in islice(emphasis.next_siblings, 20))
    return _INLINE_MATH.match("$x" + rest) is not None


def _source_of(node: Node) -> str:
    if type(node) is not Element:
        return node.text
    inner = "".join(map(_source_of, node))
    if node.tag == "em":
        # A subscript opens emphasis only after punctuation, such as a brace.
        before = node.previous_sibling
        delimiter = "_" if before is not None and before.text.endswith(("}", ")", "|")) else "*"
        return delimiter + inner + delimiter
    return {"br": "\n", "strong": f"**{inner}**"}.get(node.tag, inner)


def _restore_picture(link: Element) -> None:
    before = link.previous_sibling
    if type(before) is Text and before.data.strip() == "!" and before.previous_sibling is None:
        before.extract()
        address = link.attr("href") or ""
        description = "" if link.text == address else link.text
        link.replace_with(Element("img", {"src": address, "alt": description}))


def _restore_breaks(text: Text) -> None:
    """Makes a `<br>` of each line end within a paragraph, since the writer typed it."""
    beside = (text.previous_sibling, text.next_sibling)
    has_before, has_after = (type(one) is Element and one.tag in _INLINE for one in beside)
    lines = text.data.split("\n")
    nodes: list[Node] = [Text(lines[0])]
    for number, line in enumerate(lines[1:], 1):
        follows_text = lines[number - 1].strip() or (number == 1 and has_before)
        is_within = follows_text and (has_after or line.strip())
        nodes += [Element("br") if is_within else Text("\n"), Text(line)]
    text.replace_with(*nodes)
