"""Converts the HTML that stands in a Markdown document, and leaves the Markdown as it is."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from marktidy.document import Document, Edit, Position, Span
from marktidy.document.lines import BOM
from marktidy.document.prefixes import container_prefix
from marktidy.document.verbatim import verbatim
from marktidy.from_html import plain_page
from marktidy.from_html.emitter.vocabulary import MARKDOWN_BLOCK, MARKDOWN_INLINE
from marktidy.from_html.fitting import fit, prefix_at
from marktidy.from_html.stretches import BLANK_LINE, Stretch, find_stretches, is_all_html
from marktidy.settings import Settings

_INLINE_MARKDOWN = re.compile(
    r"""\\[!-/:-@\[-`{-~]
      | (`++)[^`\n]++\1
      | !?\[[^\[\]\n]*+\](?:\([^()\n]*+\)|\[[^\[\]\n]*+\]) | \[\^[^\[\]\s]++\]
      | (\*{1,3}+|~~)(?!\s)[^*~\n]++(?<!\s)\2
      | (?<!\w)(_{1,3}+)(?!\s)[^_\n]++(?<!\s)\3(?!\w)
      | \$(?!\s)[^$\n]++(?<!\s)\$(?![0-9])
      | <https?://[^\s<>]++>""",
    re.VERBOSE,
)
_HOLD_ONLY_TEXT = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt"})
_CODE_TAGS = frozenset({"code", "tt", "samp", "kbd", "math", "svg"})
_FENCE = re.compile("```|~~~")


class HtmlInMarkdown:
    """The stretches of HTML within a span, or in the whole document if the span is empty."""

    def __init__(self, document: Document, selection: Span) -> None:
        self._document = document
        self._span = document.span if selection.is_empty else selection
        (first, start), (last, end) = self._span
        lines = [self._without_quote_marks(number) for number in range(first, last + 1)]
        lines[-1] = lines[-1][:end]
        lines[0] = lines[0][start:]
        self._text = "\n".join(lines)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._verbatim = verbatim(document)
        # HTML that was selected with its indentation is not meant as code.
        self._indented = "indented"
        if not selection.is_empty and self._text.lstrip(BOM + " \t\n").startswith("<"):
            is_indented = self._kind_at(self._text.index("<")) == "indented"
            self._indented = "html" if is_indented else "indented"
        self.stretches = find_stretches(self._text, self._kind_at, join=not selection.is_empty)

    def span_of(self, stretch: Stretch) -> Span:
        return Span(self._position(stretch.start), self._position(stretch.end))

    def convert(self, stretches: list[Stretch], settings: Settings) -> tuple[list[Edit], list[str]]:
        """The edits, and notes for the user."""
        edits: list[Edit] = []
        notes: dict[str, None] = {}
        is_mixed = not is_all_html(self.stretches, self._text)
        for stretch in stretches:
            span = self._with_stray_indentation(self.span_of(stretch))
            kept: dict[str, str] = {}
            html = self._html_of(stretch, span, is_mixed, kept, settings)
            leaf = self._document.leaf_at(span.start.line)
            if leaf and leaf.kind == "table":
                html = html.replace("\\|", "|")
            elif stretch.is_block and not (leaf and leaf.kind == "heading"):
                span = self._with_spaces_beside(span)
            page = plain_page(html, settings)
            text, own_notes = fit(
                page, self._document, span, settings, as_block=stretch.is_block, markdown=kept
            )
            notes |= dict.fromkeys(own_notes)
            if text or stretch.is_block:
                # Two stretches may both have claimed the spaces between them.
                start = max(span.start, edits[-1].span.end) if edits else span.start
                edits.append(self._edit(Span(start, span.end), text))
            elif stretch.tags[0].name == "br":
                edits += self._edit_for_break(span)
        return edits, list(notes)

    def _edit(self, span: Span, text: str) -> Edit:
        line, column = span.start
        if text.startswith("[") and self._document.lines[line].endswith("!", 0, column):
            return Edit(Span(Position(line, column - 1), span.end), "\\!" + text)
        return Edit(span, text)

    def _edit_for_break(self, span: Span) -> Iterator[Edit]:
        """At the end of a line, a break is a backslash. Elsewhere the tag is the best there is."""
        line, column = span.end
        leaf = self._document.leaf_at(line)
        is_last = not self._document.lines[line][column:]
        if leaf and leaf.kind == "paragraph" and is_last and line + 1 < leaf.end:
            yield Edit(span, "\\")

    def _html_of(
        self, stretch: Stretch, span: Span, is_mixed: bool, kept: dict[str, str], settings: Settings
    ) -> str:
        """The stretch without its lines' prefix, and with stand-ins for the Markdown in it."""
        indent = re.compile(rf"(?<=\n)[ \t]{{0,{len(prefix_at(self._document, span))}}}")

        def keep(tag: str, markdown: str) -> str:
            kept[key := str(len(kept))] = markdown
            return f'<{tag} key="{key}"></{tag}>'

        is_block = stretch.is_block
        tags = [tag for tag in stretch.tags if tag.is_block or not is_block]
        has_markdown = is_mixed and _CODE_TAGS.isdisjoint(tag.name for tag in tags)
        parts: list[str] = []
        done = stretch.start
        for above, below in pairwise(tags):
            between = indent.sub("", self._text[above.end : below.start])
            if not is_block and has_markdown:
                between = _INLINE_MARKDOWN.sub(lambda one: keep(MARKDOWN_INLINE, one[0]), between)
            elif is_block and (above.is_end or above.name not in _HOLD_ONLY_TEXT):
                html, markdown = _split_at_markdown(between)
                if markdown:
                    between = html + keep(MARKDOWN_BLOCK, _convert_text(markdown, settings))
            parts += (indent.sub("", self._text[done : above.end]), between)
            done = below.start
        return "".join(parts) + indent.sub("", self._text[done : stretch.end])

    def _with_spaces_beside(self, span: Span) -> Span:
        """Blocks get lines of their own, and the spaces that set them off are left over."""
        (first, start), (last, end) = span
        head, tail = self._document.lines[first], self._document.lines[last]
        content = len(container_prefix(head))
        while start > content and head[start - 1] == " ":
            start -= 1
        while tail.startswith(" ", end):
            end += 1
        return Span(Position(first, start), Position(last, end))

    def _with_stray_indentation(self, span: Span) -> Span:
        line, column = span.start
        text = self._document.lines[line]
        indentation = container_prefix(text)
        if column != len(indentation) or indentation.strip(BOM + " \t"):
            return span
        if prefix_at(self._document, span):
            return span
        return Span(Position(line, int(text.startswith(BOM))), span.end)

    def _without_quote_marks(self, number: int) -> str:
        """The line with spaces for the `>` of its quotes, which would end a tag that is wrapped."""
        line = self._document.lines[number]
        if not line.lstrip(" \t").startswith(">"):
            return line
        leaf = self._document.leaf_at(number)
        opening = self._document.lines[leaf.start] if leaf else line
        return line.replace(
            ">", " ", min(container_prefix(one).count(">") for one in (opening, line))
        )

    def _position(self, offset: int) -> Position:
        index = bisect_right(self._line_starts, offset) - 1
        first, start = self._span.start
        return Position(first + index, offset - self._line_starts[index] + (0 if index else start))

    def _kind_at(self, offset: int) -> str:
        line = self._position(offset).line
        leaf = self._document.leaf_at(line)
        if leaf is None or leaf.kind == "html_block":
            return "html" if leaf else "markdown"
        if leaf.kind == "code_block":
            opening = self._document.lines[leaf.start]
            is_fenced = _FENCE.match(opening, len(container_prefix(opening)))
            return "literal" if is_fenced else self._indented
        return "literal" if leaf.kind == "front_matter" or self._verbatim.at(line) else "markdown"


def _split_at_markdown(text: str) -> tuple[str, str]:
    """Between block tags, whole lines after a blank one are Markdown, as in `<details>`."""
    blank = BLANK_LINE.search(text)
    if blank is None or not text.rstrip(" \t").endswith("\n"):
        return text, ""
    markdown = text[blank.end() :].lstrip("\n").rstrip()
    return (text, "") if markdown.startswith(("    ", "\t")) else (text[: blank.start()], markdown)


def _convert_text(markdown: str, settings: Settings) -> str:
    if "<" not in markdown:
        return markdown
    document = Document(markdown, settings)
    found = HtmlInMarkdown(document, document.span)
    return document.text_after(found.convert(found.stretches, settings)[0])
