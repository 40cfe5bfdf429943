"""Code that is only a font: copied from an editor, or typed in a word processor or a mail."""

from marktidy.from_html.css import Style, is_monospace, style_of
from marktidy.from_html.page import (
    Page,
    element_after,
    has_substance,
    outermost,
    parent_of,
    texts_in,
)
from marktidy.html.tree import Element, Node

_NOT_IN_CODE = "img, table, ul, ol, pre, h1, h2, h3, h4, h5, h6, blockquote, p, div, a[href]"


def find_monospace_blocks(page: Page) -> None:
    fonts = [one for one, style in page.styled if style.monospace or one.tag == "font"]
    fonts = list(filter(_says_monospace, (*fonts, *page.with_tag(("font",)))))
    # Whatever font VS Code is set to, it copies this.
    panels = [one for one, style in page.styled if _is_editors_panel(style) and one.tag == "div"]
    for element in outermost(fonts) + panels:
        style = style_of(element)
        is_block = element.tag in ("div", "pre") or "\n" in element.text.strip()
        if (element.tag == "pre" or style.keeps_line_ends) and is_block and not _is_prose(element):
            # Editors write colours and fonts and nothing else; a web page has classes.
            page.is_from_code_editor = not (page.classes or style.is_computed)
            if not element.closest("pre") and not element.select_one("pre"):
                element.tag = "pre"
    candidates = (one.closest("p, div, pre") for one in fonts if not style_of(one).is_computed)
    paragraphs = filter(_is_line_of_code, dict.fromkeys(filter(None, candidates)))
    lines = dict.fromkeys(map(_with_wrappers, paragraphs))
    for line in list(lines):
        if line in lines:
            _gather_block(line, lines)


def _says_monospace(element: Element) -> bool | None:
    face = element.attr("face") if element.tag == "font" else None
    return is_monospace(face) if face else style_of(element).monospace


def _is_editors_panel(style: Style) -> bool:
    return style.white_space == "pre" and style.monospace is False and not style.is_computed


def _is_prose(element: Element) -> bool:
    has_blocks = element.select_one("p, h1, h2, h3, table, ul, ol") is not None
    return has_blocks or element.tag not in ("div", "pre", "span", "code")


def _is_line_of_code(line: Element) -> bool:
    if line.parent is None or line.tag == "pre":
        return False
    if line.select_one(_NOT_IN_CODE) or line.closest("li, td, th"):
        return False
    texts = [text for text in texts_in(line) if text.data.strip()]
    return bool(texts) and all(map(_is_in_monospace, texts))


def _with_wrappers(line: Element) -> Element:
    """The line with the `div`s that hold nothing else, as Word on the web writes them."""
    while (parent := parent_of(line)) and parent.tag == "div":
        if any(one != line and has_substance(one) for one in parent):
            break
        line = parent
    return line


def _is_in_monospace(node: Node) -> bool:
    stated = (_says_monospace(one) for one in node.ancestors if type(one) is Element)
    return next((value for value in stated if value is not None), False)


def _gather_block(first: Element, lines: dict[Element, None]) -> None:
    """Moves the line and those after it, with the blank lines between them, into one `pre`."""
    block = Element("pre")
    first.insert_before(block)
    blanks: list[Element] = []
    following: Element | None = first
    while following is not None:
        current, following = following, _next_line(following, lines)
        if current in lines:
            del lines[current]
            for blank in blanks:
                blank.extract()
                block.append(Element("br"))
            blanks.clear()
            unwrap_source_lines(current)
            block.append(current)
        elif _is_blank(current):
            blanks.append(current)
        else:
            break


def _next_line(line: Element, lines: dict[Element, None]) -> Element | None:
    """The line below, which may be in the next of the `div`s that group a page's paragraphs."""
    while not any(map(has_substance, line.next_siblings)):
        if (parent := parent_of(line)) is None or parent.tag != "div":
            return None
        line = parent
    following = element_after(line)
    while following is not None and following.tag == "div" and following not in lines:
        first = next(filter(has_substance, following), None)
        if type(first) is not Element or first.tag not in ("div", "p"):
            break
        following = first
    return following


def _is_blank(element: Element) -> bool:
    is_line = element.tag in ("br", "p", "div")
    return is_line and not element.text.strip() and element.select_one("img, hr") is None


def unwrap_source_lines(line: Element) -> None:
    """Turns the source's line ends into spaces, or into nothing at the edge of a line."""
    for text in texts_in(line):
        if "\n" in text.data:
            data = " ".join(part.strip(" \t") for part in text.data.split("\n"))
            if text.parent == line and _is_line_edge(text.previous_sibling):
                data = data.lstrip(" ")
            if text.parent == line and _is_line_edge(text.next_sibling):
                data = data.rstrip(" ")
            text.data = data


def _is_line_edge(neighbour: Node | None) -> bool:
    return neighbour is None or (type(neighbour) is Element and neighbour.tag == "br")
