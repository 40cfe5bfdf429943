"""Readies a writer's own HTML for the converter, which drops what a paste is better without.

What Markdown cannot say is set aside as it is written, and a stand-in takes its place.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from html import escape, unescape
from typing import NamedTuple

from marktidy.from_html import elements
from marktidy.from_html.emitter.vocabulary import MARKDOWN_BLOCK, MARKDOWN_INLINE
from marktidy.from_html.stretches import Stretch, Tag, end_tags, stays_whole
from marktidy.html.tokens import COMMENT
from marktidy.patterns import regex

_WORD = regex(r"[^\W_]+")
_LINE_BREAK = regex(r"[ \t]*\n\s*")
# Quotes, tables and list items put these into the lines that they take in.
_LAYOUT = regex(r"[\s>\\]+")


class InnerMarkdown(NamedTuple):
    """Markdown that stands within HTML."""

    start: int
    end: int
    text: str
    is_block: bool = False


class PreparedHtml:
    """A stretch as `html` for the converter, with what its stand-ins stand for in `kept`.

    `source(start, end)` gives a part of `text` without its lines' prefix. Without `styled`, the
    converter sees no classes and styles, by which it takes some text for a site's controls.
    """

    def __init__(
        self,
        stretch: Stretch,
        markdown: list[InnerMarkdown],
        text: str,
        source: Callable[[int, int], str],
        *,
        styled: bool,
    ) -> None:
        self.kept: dict[str, str] = {}
        # The names of the attributes and elements that go.
        self.presentation: dict[str, None] = {}
        self._text, self._source, self._styled = text, source, styled
        self._closers = end_tags(stretch.tags)
        self._parts: list[str] = []
        self._wording: list[str] = []
        self._addresses: list[str] = []
        self._waiting_anchors: list[str] = []
        self._kept_closers: set[int] = set()
        self._open: Counter[str] = Counter()
        self._line_is_empty = stretch.is_block
        self._splits_list_or_table = False

        pieces: list[Tag | InnerMarkdown] = [*markdown, *stretch.tags]
        pieces.sort(key=lambda piece: piece.start)
        done = stretch.start
        for index, piece in enumerate(pieces):
            if piece.start < done or (isinstance(piece, InnerMarkdown) and self._is_in_code()):
                continue
            if done < piece.start:
                self._add_text(source(done, piece.start))
            if isinstance(piece, InnerMarkdown):
                self._keep(piece.text, piece.is_block)
                done = piece.end
            else:
                done = self._add_tag(piece, pieces, index)
        self._add_text(source(done, stretch.end))
        self._place_anchors()
        self.html = "".join(self._parts)

    def is_whole_in(self, markdown: str) -> bool:
        """Whether the conversion has every word, and all that was set aside."""
        if self._splits_list_or_table:
            return False
        bare, at = _LAYOUT.sub("", markdown), 0
        for kept in (_LAYOUT.sub("", one) for one in self.kept.values()):
            # Most are in order, but what stood between a table's rows has moved above it.
            if (at := bare.find(kept, at)) < 0 and (at := bare.find(kept)) < 0:
                return False
        words = _WORD.findall(markdown.casefold())
        # Where a tag between two words has gone, they are one.
        letters = "".join(words)
        # A link whose text is its address is written once.
        written = _words_in(self._wording) | _words_in(self._addresses)
        return all(letters.count(word) >= written[word] for word in written - Counter(words))

    def _is_in_code(self) -> bool:
        return any(self._open[name] > 0 for name in ("pre", "code", "tt", "samp", "kbd"))

    def _add_text(self, html: str) -> None:
        if html.strip():
            self._place_anchors()
            self._line_is_empty = False
            self._wording.append(unescape(html))
        self._parts.append(html)

    def _add_tag(self, tag: Tag, pieces: list[Tag | InnerMarkdown], index: int) -> int:
        """Converts or keeps the tag, and returns the offset at which the text goes on."""
        if tag.name == elements.PACKAGING:
            return tag.end
        closer = self._closers.get(tag.start)
        keeps_tags = not tag.is_end and elements.keeps_its_tags(tag.name, tag.attributes)
        inside = _tags_inside(pieces, index, closer) if keeps_tags or tag.name == "pre" else []
        if (
            stays_whole(tag, closer, self._text)
            or (keeps_tags and any(one.is_block for one in inside))
            or (tag.name == "pre" and not all(map(_fits_in_fence, inside)))
        ):
            self._keep_whole(tag, end := (closer or tag).end)
            return end
        if keeps_tags or tag.start in self._kept_closers:
            self._keep(_LINE_BREAK.sub(" ", self._source(tag.start, tag.end)), is_block=False)
            self._kept_closers.add((closer or tag).start)
        else:
            self._convert(tag)
        return tag.end

    def _convert(self, tag: Tag) -> None:
        name, is_block = tag.name, tag.is_block
        written = self._attributes_of(tag)
        # An anchor goes before the first thing that shows, and after a task's box.
        if tag.is_end or name in ("pre", "hr") or not (is_block or name == "input"):
            self._place_anchors()
        self._parts.append(f"</{name}>" if tag.is_end else f"<{name}{written}>")
        if name in elements.HOLD_ONE_LINE or name in ("tr", "table"):
            # End tags may be left out, so these are not counted.
            self._open["line"] = not tag.is_end and name in elements.HOLD_ONE_LINE
        elif not tag.is_whole:
            self._open[name] = max(0, self._open[name] + (-1 if tag.is_end else 1))
        if is_block or name in ("br", "img"):
            self._line_is_empty = name != "img"

    def _attributes_of(self, tag: Tag) -> str:
        """The attributes that the converter is to see. Notes what becomes of the others."""
        name, attributes = tag.name, dict(tag.attributes)
        for naming in ("id", "name") if name == "a" else ("id",):
            if anchor := attributes.pop(naming, ""):
                self._waiting_anchors.append(f'<a {naming}="{escape(anchor)}"></a>')
        self.presentation |= dict.fromkeys(elements.presentation_of(name, attributes))
        self._wording += (attributes.get(key, "") for key in ("src", "alt", "title"))
        self._addresses.append(attributes.get("href", ""))
        return "".join(
            f' {key}="{escape(value)}"'
            for key, value in attributes.items()
            if self._styled or elements.is_needed(name, key, value)
        )

    def _keep_whole(self, tag: Tag, end: int) -> None:
        # A row or an item cannot stay HTML by itself.
        self._splits_list_or_table |= tag.name in elements.PARTS
        html = self._source(tag.start, end)
        has_lines = "\n" in html
        needs_lines = tag.name in elements.RAW and (has_lines or not self._open["line"])
        # At the start of a line it would make HTML of the Markdown after it.
        opens_block = self._line_is_empty and (tag.is_block or tag.name == COMMENT or has_lines)
        may_be_block = not (self._open["line"] or self._open["a"])
        if needs_lines or (may_be_block and (opens_block or (has_lines and tag.name == COMMENT))):
            self._keep(html, is_block=True)
        else:
            self._keep(_LINE_BREAK.sub(" ", html), is_block=False)

    def _keep(self, markdown: str, is_block: bool) -> None:
        self._place_anchors()
        self.kept[key := str(len(self.kept))] = markdown
        self._wording.append(markdown)
        name = MARKDOWN_BLOCK if is_block else MARKDOWN_INLINE
        self._parts.append(f'<{name} key="{key}"></{name}>')
        self._line_is_empty = is_block

    def _place_anchors(self) -> None:
        if self._waiting_anchors:
            anchors, self._waiting_anchors = "".join(self._waiting_anchors), []
            self._keep(anchors, is_block=False)


def _words_in(texts: list[str]) -> Counter[str]:
    return Counter(_WORD.findall(" ".join(texts).casefold()))


def _tags_inside(pieces: list[Tag | InnerMarkdown], index: int, closer: Tag | None) -> list[Tag]:
    last = bisect_left(pieces, closer.start, key=lambda one: one.start) if closer else index
    return [one for one in pieces[index + 1 : last] if isinstance(one, Tag)]


def _fits_in_fence(tag: Tag) -> bool:
    return tag.name in elements.IN_CODE and "id" not in tag.attributes
