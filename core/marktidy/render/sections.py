"""A document as sections of HTML, brought up to date at a cost that follows the edit.

A section is a run of blocks whose HTML is complete in itself: usually one block, but also a whole
list, or all from `<details>` to `</details>`.
"""

from bisect import bisect_left
from collections.abc import Iterable
from operator import attrgetter, is_not
from typing import Any

from marktidy.document import Block, Document
from marktidy.document.caching.pausing import pause_point
from marktidy.document.inline.definitions import definitions
from marktidy.document.lines import common_ends
from marktidy.errors import MarktidyError
from marktidy.render.blocks import BlockRenderer
from marktidy.render.fragments import Fragment, Section, follow_tags, section_of
from marktidy.render.lists import is_loose, list_items
from marktidy.render.options import MAX_EMBEDDED_BYTES, Options
from marktidy.render.placement import footnotes_of
from marktidy.render.sites.regions import joined_blocks
from marktidy.render.writing.footnotes import footnotes_html

_START = attrgetter("start")
_AFFECTS_ALL = attrgetter("options", "context_of", "paired_shortcodes", "given_labels")
_SPARE_CHARACTERS = 50_000_000
_MAX_GROWTH = 20
_MAX_OPEN_TAGS = 10_000


class Rendering:
    """The sections of one document, kept between updates. A paused `update` changes nothing."""

    def __init__(self) -> None:
        self._inputs: _Inputs | None = None
        self._sections: list[Section] = []
        # One flag a block: whether a section starts there.
        self._starts = bytearray()
        self._footnotes = Section("", 0)

    def update(self, document: Document, options: Options) -> list[Section]:
        """All sections. The last is the footnotes, which stand for no lines and may be empty."""
        old, new = self._inputs, _Inputs(document, options)
        is_same = old and old.footnotes_key == new.footnotes_key
        footnotes = self._footnotes if is_same else new.footnotes_section()
        pause_point()
        head, tail = new.unchanged_since(old) if old else (0, 0)
        if not head == len(new.blocks) == len(self._starts):
            self._render_between(new, head, tail)
        self._inputs, self._footnotes = new, footnotes
        return [*self._sections, footnotes]

    def _render_between(self, new: "_Inputs", head: int, tail: int) -> None:
        """Renders until a new section ends where an old one starts, in the last `tail` blocks."""
        starts, total = self._starts, len(new.blocks)
        removed = len(starts) - total
        # From the section above the change, since a list in it may now go on.
        position = first = max(0, starts.rfind(1, 0, head))
        sections, new_starts = [], bytearray()
        while position < total and not (position >= total - tail and starts[position + removed]):
            section, end = new.section_from(position)
            sections.append(section)
            new_starts += b"\1".ljust(end - position, b"\0")
            position = end
        stop = position + removed
        self._sections[starts.count(1, 0, first) : starts.count(1, 0, stop)] = sections
        starts[first:stop] = new_starts


class _Inputs:
    """Everything that the HTML depends on at one moment: blocks, options and definitions."""

    def __init__(self, document: Document, options: Options) -> None:
        self.renderer = BlockRenderer.of(document, options)
        self._characters = 0
        self._most_characters = _SPARE_CHARACTERS + _MAX_GROWTH * document.size
        if options.local_image:
            self._most_characters += MAX_EMBEDDED_BYTES * 2
        defined, self._footnotes = definitions(document), footnotes_of(document)
        self._notes = {label: defined[label].block for label in self._footnotes.numbers}
        starts = [block.start for block in self._notes.values()]
        self.footnotes_key = (options, defined, self._footnotes, starts)
        self.blocks = document.blocks[:]
        for first, last, one in reversed(joined_blocks(document)):
            start, end = document.block_index_at(first.start), document.block_index_at(last.start)
            self.blocks[start : end + 1] = [one]

    def unchanged_since(self, old: "_Inputs") -> tuple[int, int]:
        """How many blocks at the start, and then at the end, will give the HTML that they gave."""
        before, now = old.renderer, self.renderer
        if _AFFECTS_ALL(before) != _AFFECTS_ALL(now):
            return 0, 0
        blocks = self.blocks
        head, tail = common_ends(old.blocks, blocks, is_not)
        if head < max(len(blocks), len(old.blocks)) and tail == 0:
            # The block that was or now is the last one renders a little differently for it.
            head = max(0, head - 1)
        for block in (
            *_differing(before.anchors, now.anchors),
            *_differing(before.references, now.references),
        ):
            position = bisect_left(blocks, block.start, key=_START)
            head, tail = min(head, position), min(tail, max(0, len(blocks) - position - 1))
        return head, tail

    def section_from(self, position: int) -> tuple[Section, int]:
        """The section that starts at a block, and the position after it."""
        blocks, start = self.blocks, position
        fragments: list[Fragment] = []
        open_tags: list[str] = []
        while position < len(blocks) and (open_tags or not fragments):
            if len(open_tags) > _MAX_OPEN_TAGS:
                line = blocks[position].start + 1
                raise MarktidyError(f"line {line} is inside more than {_MAX_OPEN_TAGS:,} HTML tags")
            if position % 16 == 0:
                pause_point()
            if (end := self.renderer.plain_end(blocks, position)) > position:
                plain = self.renderer.at_once(blocks[position:end])
                fragments.append(self._within_size_limit(plain))
            else:
                items = list_items(blocks, position)
                fragments += self._item_fragments(items, open_tags)
                end = position + len(items)
            position = end
        return section_of(fragments, blocks[position - 1].end - blocks[start].start), position

    def footnotes_section(self) -> Section:
        options = self.renderer.options
        fragments = {block: self._fragment(block) for block in set(self._notes.values())}
        notes, line = {}, 0
        for label, block in self._notes.items():
            # A note's lines count from its own block, wherever in the document that is.
            moved, line = options.line_count(block.start - line), block.start
            notes[label] = moved + fragments[block].footnotes.get(label, "")
        html = footnotes_html(notes, self._footnotes, options)
        has_html = any(fragment.has_embedded_html for fragment in fragments.values())
        return section_of([Fragment(html and html + options.line_count(-line), has_html)], 0)

    def _item_fragments(self, blocks: list[Block], open_tags: list[str]) -> Iterable[Fragment]:
        """The fragments of one block, or of all the items of a list."""
        last = len(blocks) - 1
        loose = last > 0 and is_loose(blocks)
        for index, block in enumerate(blocks):
            if index % 16 == 15:
                pause_point()
            fragment = self._fragment(
                block,
                continues_list=index > 0,
                list_goes_on=index < last,
                list_is_loose=loose,
                is_in_html=bool(open_tags),
            )
            follow_tags(fragment.tags, open_tags)
            yield fragment

    def _fragment(self, block: Block, **place: bool) -> Fragment:
        place["ends_document"] = block is self.blocks[-1]
        return self._within_size_limit(self.renderer.fragment(block, **place))

    def _within_size_limit(self, fragment: Fragment) -> Fragment:
        # A long link definition is copied into every block that uses it.
        self._characters += fragment.context_size + len(fragment.html)
        if self._characters > self._most_characters:
            raise MarktidyError(
                f"the HTML would be over the limit of {self._most_characters:,} characters"
            )
        return fragment


def _differing(old: dict[Block, Any], new: dict[Block, Any]) -> Iterable[Block]:
    return () if old is new else (block for block, _ in new.items() - old.items())
