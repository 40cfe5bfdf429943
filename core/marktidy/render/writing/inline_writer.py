"""Writes the HTML of what stands inside a line. `writer.py` adds the blocks around it."""

from collections.abc import Callable
from html import escape, unescape
from urllib.parse import quote

from marktidy.document.inline.syntax import normalized
from marktidy.document.parsing.markdown_parser import (
    attributes_of,
    line_of,
    verbatim_value,
)
from marktidy.html.addresses import is_allowed_link
from marktidy.patterns import regex
from marktidy.render.code.formulas import formula_html
from marktidy.render.code.highlighting import highlighted
from marktidy.render.fragments import Fragment
from marktidy.render.options import Options
from marktidy.render.placement import Placement
from marktidy.render.sanitizing.policy import BLOCK_TAGS
from marktidy.render.sites.code_blocks import without_escapes
from marktidy.render.writing.emoji import LITERAL_TAGS
from marktidy.render.writing.footnotes import reference_html
from marktidy.render.writing.images import attributes_html, image_html

_WITH_LANGUAGE = regex(r"(?:#!|:::)([\w#.+-]+) +(.+)")
_NOT_AN_ELEMENT = regex(r"<[^>]*>")


class InlineWriter:
    """The handlers of inline nodes.

    Each writes an element's start and returns its end, or a function that writes the end.
    """

    def __init__(self, first_line: int, options: Options, placement: Placement) -> None:
        self._first_line, self._options = first_line, options
        self._fragment = Fragment()
        self._parts = ["\n"]
        self._references = {label: (number, seen) for label, number, seen in placement.references}
        self._html_anchors = (anchor for _, anchor, is_html in placement.anchors if is_html)
        # How many images, and how many footnotes, are open.
        self._images = self._footnotes = 0
        # Whether a tag such as `<code>` is open in this item or cell.
        self._is_literal = False
        self._marked_line = -1
        # For each open element: its name and its end.
        self._open: list[tuple[str, str | Callable[[], None]]] = [("document", "")]
        # For each embedded table that is still open: how many of those elements are around it.
        self._table_depths: list[int] = []

    def _line(self, position: str) -> int:
        return line_of(position) - self._first_line

    def _mark_line(self, position: str, below: int = 0) -> None:
        """Shows the live page where a line starts that no element starts on."""
        if self._options.marks_lines and (line := self._line(position) + below) > self._marked_line:
            self._parts.append(f"<span{self._options.line_mark(line)}></span>")

    def _take_from(self, start: int) -> str:
        html = "".join(self._parts[start:])
        del self._parts[start:]
        return html

    def softbreak(self, position: str, _attributes: str, _text: str) -> None:
        self._parts.append("<br />\n" if self._options.syntax.line_breaks else "\n")
        self._mark_line(position, below=1)

    def linebreak(self, position: str, _attributes: str, _text: str) -> None:
        self._parts.append("<br />\n")
        self._mark_line(position, below=1)

    def footnote_reference(self, _position: str, attributes: str, _text: str) -> None:
        label = "^" + verbatim_value(attributes)
        if normalized(label) not in self._references:
            self._parts.append(escape(f"[{label}]"))
            return
        number, seen = self._references[normalized(label)]
        self._references[normalized(label)] = (number, seen + 1)
        self._parts.append(reference_html(number, seen, self._options))

    def code(self, _position: str, _attributes: str, text: str) -> None:
        text = without_escapes(text, self._options.syntax)
        if self._options.syntax.code_span_languages and (found := _WITH_LANGUAGE.fullmatch(text)):
            text = found[2] if self._options.strict else highlighted(unescape(found[2]), found[1])
        self._parts.append(f"<code>{text}</code>")

    def math(self, position: str, attributes: str, text: str) -> None:
        if self._options.strict or self._images:
            self.code(position, attributes, text)
        else:
            self._parts.append(self._formula(text, "display" in attributes))

    def _formula(self, text: str, display: bool) -> str:
        return formula_html(unescape(text), display=display, has_styles=self._options.has_styles)

    def link(self, _position: str, attributes: str, _text: str) -> str:
        address, title = _address_and_title(attributes)
        if not is_allowed_link(address):
            return ""
        self._parts.append(f"<a{attributes_html({'href': _encoded(address), **title})}>")
        return "</a>"

    def image(self, _position: str, attributes: str, _text: str) -> Callable[[], None]:
        address, title = _address_and_title(attributes)
        start = len(self._parts)
        self._images += 1

        def end() -> None:
            self._images -= 1
            if not self._images:
                alt = unescape(_NOT_AN_ELEMENT.sub("", self._take_from(start))).replace("\n", " ")
                source = _encoded(address) if is_allowed_link(address) else address
                self._parts.append(image_html({"src": source, "alt": alt, **title}, self._options))

        return end

    def html_inline(self, _position: str, _attributes: str, text: str) -> None:
        is_text = self._options.strict or self._images
        self._parts.append(text if is_text else self._embedded(text, None, holds_blocks=False))

    def _close_inner_tables(self) -> None:
        """Ends the embedded tables of the last item or cell, which would swallow the next one."""
        while self._table_depths and self._table_depths[-1] > len(self._open):
            self._parts.append(self._embedded("</table>", None, holds_blocks=False))

    def _embedded(self, text: str, line: int | None, *, holds_blocks: bool) -> str:
        from marktidy.render.sanitizing.embedded_html import sanitized

        tags: list[tuple[str, bool]] = []
        html = sanitized(unescape(text), self._options, self._html_anchors, tags, line)
        for tag, opens in tags:
            if tag in LITERAL_TAGS:
                self._is_literal = opens
            elif tag == "table" and opens:
                self._table_depths.append(len(self._open))
            elif tag == "table":
                del self._table_depths[-1:]
        self._fragment.has_embedded_html |= bool(tags)
        if not self._footnotes:
            self._fragment.tags += [
                (tag, opens)
                for tag, opens in tags
                if holds_blocks or tag in BLOCK_TAGS or not opens
            ]
        return html


def _address_and_title(attributes: str) -> tuple[str, dict[str, str]]:
    found = attributes_of(attributes)
    return found.get("destination", ""), {"title": found["title"]} if found.get("title") else {}


def _encoded(address: str) -> str:
    return quote(address, safe="!#$%&'()*+,/:;=?@~")
