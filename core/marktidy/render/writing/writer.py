"""Writes the HTML of one block's events."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from html import escape

from marktidy.document.caching.pausing import pause_point
from marktidy.document.inline.syntax import normalized
from marktidy.document.parsing.markdown_parser import (
    Event,
    attributes_of,
    verbatim_value,
)
from marktidy.patterns import regex
from marktidy.render.code.highlighting import language_of
from marktidy.render.fragments import Fragment
from marktidy.render.options import Options
from marktidy.render.placement import Placement
from marktidy.render.sanitizing.folding import with_blocked_folded
from marktidy.render.sites.callouts import Callout, callout_html
from marktidy.render.sites.code_blocks import site_code_html, title_of
from marktidy.render.writing.emoji import with_emoji
from marktidy.render.writing.images import attributes_html
from marktidy.render.writing.inline_writer import InlineWriter

_EVENTS_BETWEEN_PAUSES = 512
# The events that always give the same HTML.
_FIXED = {
    "emph": "<em>",
    "/emph": "</em>",
    "strong": "<strong>",
    "/strong": "</strong>",
    "strikethrough": "<del>",
    "/strikethrough": "</del>",
}
_FIXED_STRICT = _FIXED | {"strikethrough": "~~", "/strikethrough": "~~"}
_NOTE = Callout.named("note")
_BARE_FENCE = regex(r"(`{3,}|~{3,})\s*$")
_AROUND_TEXT = regex(r'<span (?:class="blocked[^>]*|data-line="\d+")>|</span>')


class Writer(InlineWriter):
    """The handlers of block nodes. `callouts` are by their line, with their titles as HTML."""

    def __init__(
        self,
        source: str,
        first_line: int,
        options: Options,
        placement: Placement,
        callouts: Mapping[int, Callout],
    ) -> None:
        super().__init__(first_line, options, placement)
        self._source, self._placement, self._callouts = source, placement, callouts
        self._tight: list[bool] = []
        self._alignments: list[str] = []
        self._row = self._column = 0
        self._has_seen_list = False
        self._checkbox = ""
        self._anchors = {line: anchor for line, anchor, is_html in placement.anchors if not is_html}

    def write(self, events: list[Event]) -> Fragment:
        parts, opened = self._parts, self._open
        options = self._options
        fixed, emoji = _FIXED_STRICT if options.strict else _FIXED, options.syntax.emoji
        for index, (name, position, attributes, text, is_empty) in enumerate(events):
            if index % _EVENTS_BETWEEN_PAUSES == 0:
                pause_point()
            if name == "text":
                has_names = ":" in text and emoji and not (self._is_literal or self._images)
                parts.append(with_emoji(text, options) if has_names else text)
            elif name in fixed:
                parts.append(fixed[name])
            elif name in _HANDLERS:
                end = _HANDLERS[name](self, position, attributes, text)
                if end is not None:
                    opened.append((name, end))
                    if is_empty:
                        self._close()
            elif name[1:] == opened[-1][0] != "document":
                self._close()
            elif name != "document" and not name.startswith("/"):
                raise NotImplementedError(f"the renderer has no handler for {name}")
        while len(opened) > 1:
            self._close()
        self._fragment.html = with_blocked_folded("".join(parts)[1:])
        return self._fragment

    def _close(self) -> None:
        _, end = self._open.pop()
        if isinstance(end, str):
            self._parts.append(end)
        else:
            end()

    @cached_property
    def _lines(self) -> list[str]:
        return self._source.split("\n")

    def _start_block(self, tag: str, position: str, rest: str = ">", below: int = 0) -> None:
        self._start_line()
        if self._options.marks_lines:
            self._marked_line = self._line(position) + below
            rest = self._options.line_mark(self._marked_line) + rest
        self._parts.append(f"<{tag}{rest}")

    def _start_line(self) -> None:
        if not next(filter(None, reversed(self._parts))).endswith("\n"):
            self._parts.append("\n")

    def paragraph(self, position: str, _attributes: str, _text: str) -> str:
        is_bare = self._open[-1][0] in ("item", "taskitem") and self._tight[-1:] == [True]
        if is_bare:
            self._mark_line(position)
        else:
            self._start_block("p", position)
        self._parts.append(self._checkbox)
        self._checkbox = ""
        return "" if is_bare else "</p>\n"

    def heading(self, position: str, attributes: str, _text: str) -> str:
        tag = f"h{min(6, int(re.sub('[^1-6]', '', attributes) or 1))}"
        anchor = self._anchors.get(self._line(position))
        self._start_block(tag, position, f' id="{escape(anchor)}">' if anchor else ">")
        return f"</{tag}>\n"

    def thematic_break(self, position: str, _attributes: str, _text: str) -> None:
        if self._line(position) not in self._callouts:
            self._start_block("hr", position, " />\n")

    def block_quote(self, position: str, _attributes: str, _text: str) -> str:
        self._start_block("blockquote", position, ">\n")
        return "</blockquote>\n"

    def alert(self, position: str, _attributes: str, _text: str) -> str:
        return self._callout(position, self._callouts.get(self._line(position), _NOTE))

    def _callout(self, position: str, callout: Callout) -> str:
        if self._options.strict:
            self._start_block("blockquote", position, f">\n<p><strong>{callout.title}</strong></p>")
            return "</blockquote>\n"
        self._start_block("div", position, callout_html(callout, callout.title) + "\n")
        return "</details></div>\n" if callout.fold else "</div>\n"

    def list_(self, position: str, attributes: str, _text: str) -> Callable[[], None]:
        placement = self._placement
        is_shared = len(self._open) == 1 and not self._has_seen_list
        self._has_seen_list |= is_shared
        found = attributes_of(attributes)
        tag = "ol" if found.get("type") == "ordered" else "ul"
        if not (is_shared and placement.continues_list):
            start = found.get("start", "1")
            self._start_line()
            self._parts.append(
                f"<{tag}{attributes_html({'start': start} if start != '1' else {})}>\n"
            )
        self._tight.append(
            found.get("tight") == "true" and not (is_shared and placement.list_is_loose)
        )

        def end() -> None:
            self._tight.pop()
            if is_shared and placement.list_goes_on:
                self._close_inner_tables()
            else:
                self._parts.append(f"</{tag}>\n")

        return end

    def item(self, position: str, _attributes: str, _text: str) -> str:
        self._close_inner_tables()
        self._start_block("li", position)
        self._is_literal = False
        return "</li>\n"

    def taskitem(self, position: str, attributes: str, _text: str) -> Callable[[], None]:
        is_done = 'completed="true"' in attributes
        self.item(position, attributes, "")
        if self._options.strict:
            self._checkbox = "☑ " if is_done else "☐ "
        else:
            checked = ' checked=""' if is_done else ""
            self._checkbox = f'<input type="checkbox"{checked} disabled="" /> '

        def end() -> None:
            self._parts.append(f"{self._checkbox}</li>\n")
            self._checkbox = ""

        return end

    def code_block(self, position: str, attributes: str, text: str) -> None:
        info = verbatim_value(attributes)
        language = "" if self._options.strict else info.partition(" ")[0].lower()
        if language == "math":
            self._start_block("div", position, f' class="math">{self._formula(text, True)}</div>\n')
        elif language == "mermaid":
            # `diagrams.py` and the live page put a picture in the code's place.
            code = f'<pre><code class="language-mermaid">{text}</code></pre>'
            self._start_block("div", position, f' class="diagram">{code}</div>\n', below=1)
        else:
            is_fenced = bool(info) or (
                self._options.marks_lines and self._has_bare_fence(position, text)
            )
            if title := title_of(info, self._options.syntax):
                self._start_block("p", position, f' class="code-title">{title}</p>\n')
            code = site_code_html(text, info, self._options)
            # In a code group, our styles name a block without a title by its language.
            is_named = language and self._options.has_styles and self._options.syntax.code_title
            name = attributes_html({"data-language": language_of(info)} if is_named else {})
            self._start_block("pre", position, f"{name}>{code}</pre>\n", below=int(is_fenced))

    def _has_bare_fence(self, position: str, code: str) -> bool:
        fence = _BARE_FENCE.search(self._lines[self._line(position)])
        return fence is not None and not code.partition("\n")[0].endswith(fence[0])

    def table(self, position: str, _attributes: str, _text: str) -> Callable[[], None]:
        self._start_block("table", position, ">\n")
        self._alignments, self._row = [], -1
        return lambda: self._parts.append("</tbody>\n</table>\n" if self._row else "</table>\n")

    def table_row(self, position: str, _attributes: str, _text: str) -> str:
        self._row, self._column = self._row + 1, 0
        if self._row < 2:
            self._parts.append("<tbody>\n" if self._row else "<thead>\n")
        self._start_block("tr", position, ">\n")
        return "</tr>\n" if self._row else "</tr>\n</thead>\n"

    def table_cell(self, _position: str, attributes: str, _text: str) -> Callable[[], None]:
        column, self._column = self._column, self._column + 1
        self._is_literal = False
        if self._row:
            self._parts.append(f"<td{''.join(self._alignments[column : column + 1])}>")
            return partial(self._end_cell, "</td>\n")
        alignment = attributes_of(attributes).get("align")
        self._alignments.append(f' align="{escape(alignment)}"' if alignment else "")
        self._parts.append(f"<th{self._alignments[-1]}>")
        return partial(self._end_cell, "</th>\n")

    def _end_cell(self, end_tag: str) -> None:
        self._close_inner_tables()
        self._parts.append(end_tag)

    def footnote_definition(
        self, position: str, attributes: str, _text: str
    ) -> str | Callable[[], None]:
        if callout := self._callouts.get(self._line(position)):
            return self._callout(position, callout)
        start = len(self._parts)
        self._parts.append("\n")
        self._footnotes += 1

        def end() -> None:
            self._footnotes -= 1
            label = "^" + normalized(verbatim_value(attributes))
            self._fragment.footnotes.setdefault(label, self._take_from(start))

        return end

    def html_block(self, position: str, _attributes: str, text: str) -> None:
        is_top_level = len(self._open) == 1
        line = self._line(position) if self._options.marks_lines else None
        html = (
            text if self._options.strict else self._embedded(text, line, holds_blocks=is_top_level)
        )
        if not html.strip():
            return
        html = with_blocked_folded(html)
        shown = _AROUND_TEXT.sub("", html)
        if shown.lstrip().startswith("&lt;") and "<" not in shown:
            tag = "pre" if "\n" in html.rstrip("\n") else "p"
            self._start_block(tag, position, f">{html.rstrip()}</{tag}>\n")
        else:
            self._start_line()
            self._parts.append(html)


# Every node that comrak can give, but for text and those of `_FIXED`.
_HANDLERS: dict[str, Callable[[Writer, str, str, str], str | Callable[[], None] | None]] = {
    "alert": Writer.alert,
    "block_quote": Writer.block_quote,
    "code": Writer.code,
    "code_block": Writer.code_block,
    "footnote_definition": Writer.footnote_definition,
    "footnote_reference": Writer.footnote_reference,
    "heading": Writer.heading,
    "html_block": Writer.html_block,
    "html_inline": Writer.html_inline,
    "image": Writer.image,
    "item": Writer.item,
    "linebreak": Writer.linebreak,
    "link": Writer.link,
    "list": Writer.list_,
    "math": Writer.math,
    "paragraph": Writer.paragraph,
    "softbreak": Writer.softbreak,
    "table": Writer.table,
    "table_cell": Writer.table_cell,
    "table_row": Writer.table_row,
    "taskitem": Writer.taskitem,
    "thematic_break": Writer.thematic_break,
}
