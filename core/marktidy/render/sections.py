"""A document as sections of HTML, brought up to date at a cost that follows the edit.

A section is a run of blocks whose HTML is complete in itself: usually one block, but also a whole
list, or all from `<details>` to `</details>`.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from operator import attrgetter, is_not
from typing import Any, NamedTuple

from marktidy.document import Block, Document
from marktidy.document.definitions import addresses_by_label, context_for, definitions
from marktidy.document.lines import common_ends
from marktidy.document.pausing import pause_point
from marktidy.errors import MarktidyError
from marktidy.render.blocks import fragment_of
from marktidy.render.display_math import joined_blocks
from marktidy.render.footnotes import footnotes_html
from marktidy.render.givens import Givens, anchors_by_block, footnotes_of
from marktidy.render.lists import is_loose, list_end
from marktidy.render.options import MAX_EMBEDDED_BYTES, Options
from marktidy.render.policy import SELF_ENDING_TAGS
from marktidy.render.writer import Fragment
from marktidy.settings import Settings

_TICKED_TASK = re.compile(r"(?<=[-+*.)] )\[[xX]\](?= )")
_START = attrgetter("start")
_SPARE_CHARACTERS = 50_000_000
_MAX_GROWTH = 20
_MAX_OPEN_TAGS = 10_000
# Browsers nest no deeper than this.
_DEEPEST_END_TAG = 512


class Section(NamedTuple):
    html: str
    lines: int


class Rendering:
    """One reader's view of a document. A paused `update` leaves it as it was."""

    def __init__(self) -> None:
        self._snapshot: _Snapshot | None = None
        self._sections: list[Section] = []
        # One flag a block: whether a section starts there.
        self._starts = bytearray()
        self._footnotes = Section("", 0)

    def update(self, document: Document, settings: Settings, options: Options) -> list[Section]:
        """All sections. The last is the footnotes, which stand for no lines and may be empty."""
        old, new = self._snapshot, _Snapshot(document, settings, options)
        is_same = old and old.footnotes_key == new.footnotes_key
        footnotes = self._footnotes if is_same else new.footnotes_section()
        head, tail = new.unchanged_since(old) if old else (0, 0)
        if not head == len(new.blocks) == len(self._starts):
            self._render_between(new, head, tail)
        self._snapshot, self._footnotes = new, footnotes
        return [*self._sections, footnotes]

    def _render_between(self, new: "_Snapshot", head: int, tail: int) -> None:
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


class _Snapshot:
    """All that the HTML depends on, as of one moment."""

    def __init__(self, document: Document, settings: Settings, options: Options) -> None:
        self.options = options
        self._characters = 0
        self._most_characters = _SPARE_CHARACTERS + _MAX_GROWTH * document.size
        if options.local_image:
            self._most_characters += MAX_EMBEDDED_BYTES * 2
        self.definitions = definitions(document)
        self.anchors = anchors_by_block(document)
        self.footnotes = footnotes_of(document)
        self.targets = addresses_by_label(document)
        self.footnotes_key = (options, self.definitions, self.footnotes)
        self.blocks = document.blocks[:]
        self._originals: dict[Block, Block] = {}
        for first, last, joined in reversed(joined_blocks(document)):
            start, end = document.block_index_at(first.start), document.block_index_at(last.start)
            self.blocks[start : end + 1] = [joined]
            self._originals[joined] = first

    def unchanged_since(self, old: "_Snapshot") -> tuple[int, int]:
        """How many blocks at the start, and then at the end, will give the HTML that they gave."""
        if (old.options, old.targets) != (self.options, self.targets):
            return 0, 0
        blocks = self.blocks
        head, tail = common_ends(old.blocks, blocks, is_not)
        if head < max(len(blocks), len(old.blocks)) and tail == 0:
            # The block that was or now is the last one renders a little differently for it.
            head = max(0, head - 1)
        for block in (
            *_differing(old.anchors, self.anchors),
            *_differing(old.footnotes.by_block, self.footnotes.by_block),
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
            end = list_end(blocks, position)
            loose = end > position + 1 and is_loose(blocks[position:end])
            for index in range(position, end):
                if index % 16 == 0:
                    pause_point()
                fragment = self._fragment(blocks[index], index > position, index < end - 1, loose)
                fragments.append(fragment)
                if fragment.tags:
                    _follow(fragment.tags, open_tags)
            position = end
        return _section(fragments, blocks[position - 1].end - blocks[start].start), position

    def footnotes_section(self) -> Section:
        blocks = {label: self.definitions[label].block for label in self.footnotes.numbers}
        fragments = {block: self._fragment(block) for block in set(blocks.values())}
        notes = {
            label: fragments[block].footnotes.get(label, "") for label, block in blocks.items()
        }
        html = footnotes_html(notes, self.footnotes, self.options)
        has_html = any(fragment.has_embedded_html for fragment in fragments.values())
        return _section([Fragment(html, has_html)], 0)

    def _fragment(
        self, block: Block, continues: bool = False, goes_on: bool = False, loose: bool = False
    ) -> Fragment:
        original = self._originals.get(block, block)
        givens = Givens(
            self.anchors.get(original, ()),
            self.footnotes.by_block.get(original, ()),
            continues,
            goes_on,
            loose,
            ends_document=block is self.blocks[-1],
        )
        context = self._context(block) if self.targets else ""
        fragment = fragment_of(block, context, givens, self.options)
        # A long link definition is copied into every block that uses it.
        self._characters += len(context) + len(fragment.html)
        if self._characters > self._most_characters:
            raise MarktidyError(
                f"the HTML would be over the limit of {self._most_characters:,} characters"
            )
        return fragment

    def _context(self, block: Block) -> str:
        source = block.source
        if "x" in self.targets:
            # Given a definition of `[x]`, comrak would make a link of a ticked task.
            source = _TICKED_TASK.sub("", source)
        return context_for(self.targets, source)


def _section(fragments: list[Fragment], lines: int) -> Section:
    html = "".join([fragment.html for fragment in fragments])
    if any(fragment.has_embedded_html for fragment in fragments):
        from marktidy.render.embedded_html import balanced

        html = balanced(html)
    return Section(html, lines)


def _follow(tags: list[tuple[str, bool]], open_tags: list[str]) -> None:
    for tag, opens in tags:
        if opens and tag not in SELF_ENDING_TAGS:
            open_tags.append(tag)
        elif not opens and tag in open_tags[-_DEEPEST_END_TAG:]:
            while open_tags.pop() != tag:
                pass


def _differing(old: dict[Block, Any], new: dict[Block, Any]) -> Iterable[Block]:
    return () if old is new else (block for block, _ in new.items() - old.items())
