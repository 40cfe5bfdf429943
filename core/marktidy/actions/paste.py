"""What to insert for the HTML on a clipboard."""

import re

from marktidy.document import Document, Position, Span
from marktidy.document.verbatim import is_literal
from marktidy.from_html import Conversion, plain_page
from marktidy.from_html.emitter import HANDLERS
from marktidy.from_html.fitting import fit
from marktidy.from_html.page import Page
from marktidy.from_html.stretches import LITERAL_INLINE, TAG
from marktidy.html.tree import Element
from marktidy.settings import Settings

# The plain text has all that these say.
_MARKUP = frozenset(HANDLERS) - {"p", "br", "q", "button", "textarea", "option", "text"}
_CANNOT_HOLD_MARKDOWN = re.compile(rf"{LITERAL_INLINE}|{TAG}", re.DOTALL | re.VERBOSE)
# Links cannot nest, or hold blocks.
_ENDS_LINK_TEXT = re.compile(r"\n\s*\n|(?<!!)\[[^\[\]]*+\]\(|<https?:")
_REST_OF_LINK_TEXT = re.compile(r"[^\[\]]*+\]\(")


def paste(
    document: Document, span: Span, html: str, settings: Settings, *, automatic: bool = False
) -> Conversion | None:
    """The text to put in place of `span`, or None where the clipboard's plain text is better.

    `automatic` is for an ordinary paste, where the user has not asked for a conversion.
    """
    if _is_in_literal_text(document, span):
        return None
    page = plain_page(html, settings)
    if automatic and not _adds_to_plain_text(page):
        return None
    text, notes = fit(page, document, span, settings)
    if not text:
        return None
    line, column = span.start
    if _ENDS_LINK_TEXT.search(text) and _is_in_link_text(document.lines[line], column):
        return None
    if text.startswith("[") and document.lines[line].endswith("!", 0, column):
        # Together they would be a picture.
        text = " " + text
    return Conversion(text, notes)


def _is_in_literal_text(document: Document, span: Span) -> bool:
    (line, column), end = span
    leaf = document.leaf_at(line)
    if is_literal(document, line):
        is_all_selected = (
            leaf is not None
            and span.start <= (leaf.start, 0)
            and (end >= (leaf.end - 1, len(document.lines[leaf.end - 1])) and not span.is_empty)
        )
        return not is_all_selected or (leaf is not None and leaf.kind == "paragraph")
    if leaf is None:
        return _continues_open_fence(document, line)
    first, last = (line, line + 1) if leaf.kind == "table" else (leaf.start, leaf.end)
    if leaf.kind == "table" and line == leaf.start + 1:
        return True
    text = document.text_in(document.span_of_lines(first, last))
    offset = len(document.text_in(Span(Position(first, 0), Position(line, column))))
    # An editor that pairs backticks leaves the cursor between two of them.
    if text[offset - 1 : offset + 1] in ("``", "$$"):
        return True
    for found in _CANNOT_HOLD_MARKDOWN.finditer(text):
        if found.end() > offset:
            return found.start() < offset
    return False


def _is_in_link_text(line: str, column: int) -> bool:
    is_open = line.rfind("[", 0, column) > line.rfind("]", 0, column)
    return is_open and _REST_OF_LINK_TEXT.match(line, column) is not None


def _continues_open_fence(document: Document, line: int) -> bool:
    """The parser does not count the empty last line of a document as part of anything."""
    if not line or line != len(document.lines) - 1:
        return False
    above = document.leaf_at(line - 1)
    if above is None or above.kind != "code_block" or not above.top_level:
        return False
    fence = re.match(r" {0,3}(`{3,}|~{3,})", document.lines[above.start])
    is_closed = line - 1 > above.start and fence and fence[1] in document.lines[line - 1]
    return bool(fence) and not is_closed


def _adds_to_plain_text(page: Page) -> bool:
    markup = [one for one in page.body.iter_elements(_MARKUP) if _says_something(one)]
    is_only_code = all(one.tag in ("pre", "code") for one in markup)
    if page.is_from_code_editor and is_only_code and page.body.select_one("p") is None:
        return False
    return bool(markup)


def _says_something(element: Element) -> bool:
    if element.tag == "a":
        address = element.attr("href") or ""
        text = element.text.strip()
        return bool(address and text) and address.rstrip("/") != text.rstrip("/")
    return element.tag in ("img", "hr", "input") or bool(
        element.text.strip() or element.attr("label")
    )
