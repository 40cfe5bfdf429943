"""Converts the HTML that stands in a Markdown document, and leaves the Markdown as it is."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from marktidy.document import Block, Document, Edit, Node, Position, Span
from marktidy.document.blocks import CONTAINERS
from marktidy.document.inline.inlines import inlines, unprefixed
from marktidy.document.inline.syntax import ESCAPE
from marktidy.document.lines import BOM
from marktidy.document.prefixes import container_prefix
from marktidy.document.source_map import SourceMap, source_map
from marktidy.document.verbatim import verbatim
from marktidy.from_html import elements, plain_page
from marktidy.from_html.fitting import fit, is_fenced, prefix_at
from marktidy.from_html.own_html import InnerMarkdown, PreparedHtml
from marktidy.from_html.stretches import (
    BLANK_LINE,
    Stretch,
    Tag,
    TagContext,
    find_stretches,
    is_blank_between,
)
from marktidy.html.tokens import COMMENT, DECLARATION, Token, tokens
from marktidy.patterns import regex
from marktidy.settings import Settings

# The inline Markdown that the document does not list.
_ESCAPE_OR_EMPHASIS = regex(
    rf"""{ESCAPE}
      | (\*{{1,3}}+|~~)(?!\s)[^*~<\n]++(?<!\s)\1
      | (?<!\w)(_{{1,3}}+)(?!\s)[^_<\n]++(?<!\s)\2(?!\w)""",
    re.VERBOSE,
)
_TEMPLATE = regex(r"\{\{[^{}\n]*+\}\}|\{%[^{}\n]*%\}")
_JSX_EXPRESSION = regex(r"\{[^{}\n]*+\}")
_LEADING_BLANK_LINES = regex(r"\A\s*\n")
_HOLD_ONLY_TEXT = elements.HOLD_TEXT - {"li", "dd", "td", "th"}
_START = attrgetter("start")
_PACKAGING = regex(r"<!--(?:Start|End)Fragment-->|<!doctype", re.IGNORECASE)


class _LineContext(NamedTuple):
    """What the tags of a line, or of a whole block of HTML, have in common."""

    end: int
    is_html: bool
    is_verbatim: bool
    container: Node | None


class HtmlInMarkdown:
    """The stretches of HTML within a span, or in the whole document if the span is empty."""

    def __init__(self, document: Document, selection: Span) -> None:
        self._document = document
        self._is_selection = not selection.is_empty
        self._span = selection if self._is_selection else document.span
        self._first_line = document.block_at(self._span.start.line).start
        last_block = document.block_at(self._span.end.line)
        self._map = SourceMap(document.lines[self._first_line : last_block.end])
        self._start = self._offset(self._span.start)
        self._text = self._map.text[: self._offset(self._span.end)]
        # What `convert` has left out, by name, and how many stretches it has left as they are.
        self.presentation: dict[str, None] = {}
        self.left_alone = 0

    @cached_property
    def stretches(self) -> list[Stretch]:
        return find_stretches(list(self.tags()), self._text, self._start, join=self._is_selection)

    def span_of(self, stretch: Stretch) -> Span:
        return self._map.span(stretch.start, stretch.end, self._first_line)

    def tags(self) -> Iterator[Tag]:
        done, place = self._start, _LineContext(0, False, False, None)
        for block, offset in self._blocks_in(self._span):
            for token, context in self._tokens_in(block):
                if offset + token.start >= place.end:
                    place = self._place_at(offset + token.start)
                if place.is_verbatim:
                    continue
                tag = self._tag(token, offset, context, place)
                if done <= tag.start and tag.end <= len(self._text):
                    done = tag.end
                    yield tag

    def convert(self, stretches: list[Stretch], settings: Settings) -> list[Edit]:
        edits: list[Edit] = []
        ends = [self._start, *(stretch.end for stretch in self.stretches)]
        starts = [*(stretch.start for stretch in self.stretches), len(self._text)]
        is_mixed = not all(
            is_blank_between(self._text, *gap) for gap in zip(ends, starts, strict=True)
        )
        converted_lines = set()
        for stretch in stretches:
            span = self._with_stray_indentation(self.span_of(stretch))
            leaf = self._document.leaf_at(span.start.line)
            kind, is_block = leaf.kind if leaf else "", stretch.is_block
            if leaf and kind == "html_block":
                prefix = container_prefix(self._document.lines[leaf.start])
                opening = Position(leaf.start, len(prefix))
                if span.start <= opening:
                    converted_lines.add(leaf.start)
                # Markdown is not read within a block that stays HTML.
                is_block |= self._span.start <= opening and leaf.start not in converted_lines
            if is_block and kind not in ("table", "heading"):
                span = self._with_spaces_beside(span)
            text = self._markdown_for(stretch, span, is_block, is_mixed, settings)
            if text is None:
                self.left_alone += 1
            elif text or stretch.is_block:
                # Two stretches may both have claimed the spaces between them.
                start = max(span.start, edits[-1].span.end) if edits else span.start
                edits.append(self._edit(Span(start, span.end), text))
            elif stretch.tags[0].name == "br":
                edits += self._edit_for_break(span)
        return edits

    def _markdown_for(
        self, stretch: Stretch, span: Span, as_block: bool, is_mixed: bool, settings: Settings
    ) -> str | None:
        """The stretch as Markdown, or None where something that the writer wrote would be lost."""
        source = self._unprefixed_source(span)
        markdown = [
            *self._blocks_of_markdown(stretch, source, settings),
            *self._inline_markdown(stretch, source, is_mixed),
        ]
        for styled in (True, False):
            own = PreparedHtml(stretch, markdown, self._text, source, styled=styled)
            page = plain_page(own.html, settings, is_own=True)
            text, _ = fit(
                page, self._document, span, settings, as_block=as_block, markdown=own.kept
            )
            if own.is_whole_in(text):
                self.presentation |= own.presentation
                return text
        return None

    def _unprefixed_source(self, span: Span) -> Callable[[int, int], str]:
        """A function that gives the text between two offsets, without its containers' prefix."""
        leaf = self._document.leaf_at(span.start.line)
        if leaf and leaf.kind == "table":
            return lambda start, end: self._text[start:end].replace("\\|", "|")
        indents = prefix_at(self._document, span).split(">")
        prefix = re.compile("\n" + ">?".join(rf"[ \t]{{0,{len(one)}}}" for one in indents))
        return lambda start, end: prefix.sub("\n", self._text[start:end])

    def _blocks_of_markdown(
        self, stretch: Stretch, source: Callable[[int, int], str], settings: Settings
    ) -> Iterator[InnerMarkdown]:
        """The Markdown between block tags: whole lines after a blank one, as in `<details>`."""
        for above, below in pairwise(tag for tag in stretch.tags if tag.is_block):
            blank = BLANK_LINE.search(self._text, above.end, below.start)
            if blank is None or (above.name in _HOLD_ONLY_TEXT and not above.is_end):
                continue
            lines = source(blank.start(), below.start)
            text = _LEADING_BLANK_LINES.sub("", lines).rstrip()
            if text and lines.rstrip(" \t").endswith("\n") and not text.startswith(("    ", "\t")):
                yield InnerMarkdown(
                    blank.start(), below.start, self._converted(text, settings), True
                )

    def _converted(self, markdown: str, settings: Settings) -> str:
        if "<" not in markdown:
            return markdown
        document = Document(markdown, settings)
        document.use_flavor(self._document.flavor)
        inner = HtmlInMarkdown(document, document.span)
        text = document.text_after(inner.convert(inner.stretches, settings))
        self.presentation |= inner.presentation
        self.left_alone += inner.left_alone
        return text

    def _inline_markdown(
        self, stretch: Stretch, source: Callable[[int, int], str], is_mixed: bool
    ) -> Iterator[InnerMarkdown]:
        for block, offset in self._blocks_in(self.span_of(stretch)):
            found = inlines(block)
            first, last = (bisect_left(found, at - offset, key=_START) for at in stretch[:2])
            for inline in found[first:last]:
                start, end = offset + inline.start, offset + inline.end
                is_bare = inline.kind == "autolink" and self._text[start] != "<"
                is_markdown = inline.kind not in ("html", "comment", "dollar") and not is_bare
                if is_markdown and end <= stretch.end:
                    yield InnerMarkdown(start, end, source(start, end))
        patterns = [_JSX_EXPRESSION if self._document.flavor.syntax.mdx else _TEMPLATE]
        if is_mixed and not stretch.is_block:
            patterns.append(_ESCAPE_OR_EMPHASIS)
        for pattern in patterns:
            for marked in pattern.finditer(self._text, stretch.start, stretch.end):
                yield InnerMarkdown(*marked.span(), source(*marked.span()))

    def _blocks_in(self, span: Span) -> Iterator[tuple[Block, int]]:
        """The blocks that the span touches, each with the offset at which it starts."""
        first, last = (self._document.block_index_at(line) for line, _ in span)
        for block in self._document.blocks[first : last + 1]:
            yield block, self._offset(Position(block.start, 0))

    def _tokens_in(self, block: Block) -> list[tuple[Token, TagContext]]:
        if not any("<" in line for line in block.lines):
            return []
        found: list[tuple[Token, TagContext]] = [
            (inline.token, "markdown") for inline in inlines(block) if inline.token
        ]
        for node in block.nodes:
            if node.kind == "code_block" and not is_fenced(block.lines[node.start]):
                start, end = source_map(block).offsets_of(node)
                code = unprefixed(block)[start:end]
                found += [(token, self._indented) for token in tokens(code, start)]
        return sorted(found, key=lambda one: one[0].start)

    @cached_property
    def _indented(self) -> TagContext:
        """The context of indented tags. HTML selected with its indentation is not meant as code."""
        first = self._text.find("<", self._start)
        leaf = self._document.leaf_at(self._map.position(max(first, 0), self._first_line).line)
        is_code = leaf is not None and leaf.kind == "code_block"
        starts_indented = is_code and is_blank_between(self._text, self._start, first)
        return "html" if self._is_selection and starts_indented else "indented"

    def _place_at(self, offset: int) -> _LineContext:
        line = self._map.position(offset, self._first_line).line
        nodes = self._document.nodes_at(line)
        is_html = bool(nodes) and nodes[-1].kind == "html_block"
        return _LineContext(
            self._offset(Position(nodes[-1].end if is_html else line + 1, 0)),
            is_html,
            not is_html and bool(verbatim(self._document).at(line)),
            next((node for node in reversed(nodes) if node.kind in CONTAINERS), None),
        )

    def _tag(self, token: Token, offset: int, context: TagContext, place: _LineContext) -> Tag:
        name, start, end = token.name, offset + token.start, offset + token.end
        if name in (COMMENT, DECLARATION) and _PACKAGING.match(self._text, start):
            name = elements.PACKAGING
        elif name == COMMENT and not self._map.text.endswith("-->", start, end):
            # A blank line has ended the block of HTML, but not the comment.
            end = max(end, self._map.text.find("-->", start) + len("-->"))
        elif name == DECLARATION:
            name = COMMENT
        is_tag = token.is_start or token.is_end
        is_whole = not is_tag or token.self_closing or name in elements.VOID
        context, container = "html" if place.is_html else context, place.container
        return Tag(name, start, end, token.attributes, token.is_end, is_whole, context, container)

    def _offset(self, position: Position) -> int:
        return self._map.offset(position.line - self._first_line, position.column)

    def _edit(self, span: Span, text: str) -> Edit:
        line, column = span.start
        if text.startswith("[") and self._document.lines[line].endswith("!", 0, column):
            return Edit(Span(Position(line, column - 1), span.end), "\\!" + text)
        return Edit(span, text)

    def _edit_for_break(self, span: Span) -> Iterator[Edit]:
        """Makes a backslash of a `<br>` that ends a line. Anywhere else the tag stays."""
        line, column = span.end
        leaf = self._document.leaf_at(line)
        is_last = not self._document.lines[line][column:]
        has_backslash = self._document.flavor.spelling.hard_break == "\\"
        if has_backslash and leaf and leaf.kind == "paragraph" and is_last and line + 1 < leaf.end:
            yield Edit(span, "\\")

    def _with_spaces_beside(self, span: Span) -> Span:
        """The span with the spaces on either side, which a block on its own lines does not need."""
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
