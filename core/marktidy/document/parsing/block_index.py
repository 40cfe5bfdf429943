"""The list of a document's blocks, re-parsed only around edits."""

from bisect import bisect_right
from collections.abc import Callable
from operator import attrgetter

from marktidy.document.blocks import Block
from marktidy.document.limits import MAX_BLOCK_MARKS, check_line_count
from marktidy.document.parsing.lazy_blocks import LazyBlocks
from marktidy.document.parsing.plain_edits import keeps_structure
from marktidy.document.parsing.structure import front_matter, front_matter_closer, parse_window
from marktidy.flavors import Flavor

# comrak's XML is many times the size of its input, so long stretches are parsed in windows.
_WINDOW_LINES = 2000
_START = attrgetter("start")


class BlockIndex:
    """Blocks that cover `lines` without gaps. A stretch not yet parsed is one stale block."""

    def __init__(
        self,
        lines: list[str],
        flavor: Flavor,
        on_replace: Callable[[list[Block], list[Block]], None],
    ) -> None:
        self._lines = lines
        self._flavor = flavor
        self._on_replace = on_replace
        self._blocks = [Block(0, [], [], flavor)]
        self._stale = set(self._blocks)
        self._is_unedited = True
        # Stands for `_blocks` until all of them are needed.
        self.lazy: LazyBlocks | None = None
        # An edited block is likely to stay one, and is then parsed at once however long it is.
        self._longest_edited = 0

    def blocks(self) -> list[Block]:
        self.refresh()
        if self.lazy:
            self._blocks, self.lazy = self.lazy.all(), None
        return self._blocks

    def block_at(self, line: int) -> Block:
        if self._stale:
            self.refresh()
        return self.lazy.block_at(line) if self.lazy else self._blocks[self.position_of(line)]

    def refresh(self) -> None:
        """Parses what is stale, and tells of the blocks that were replaced."""
        if not self._stale:
            return
        if self._is_unedited and self._is_short():
            self.lazy, self._stale = LazyBlocks(self._lines, self._flavor), set()
            return
        self._notice_new_front_matter()
        for block in sorted(self._stale, key=_START):
            if block in self._stale:
                self._parse_from(self.position_of(block.start))
        self._longest_edited = 0

    def _is_short(self) -> bool:
        """Whether the text is one window, whose parse may wait since no limit can refuse it."""
        lines = self._lines
        return len(lines) <= _WINDOW_LINES and sum(map(len, lines)) < MAX_BLOCK_MARKS // 2

    def take_blocks_of(self, other: "BlockIndex") -> dict[Block, Block]:
        """Copies the blocks of an index of the same text, and returns each original's copy."""
        copies = {}
        for block in other.blocks():
            copy = copies[block] = Block(block.start, block.lines, block.nodes, block.flavor)
            copy.results = block.results
        self._blocks, self._stale = list(copies.values()), set()
        return copies

    def position_of(self, line: int) -> int:
        return bisect_right(self._blocks, line, key=_START) - 1

    def note_edit(self, first_line: int, last_line: int, added_lines: int) -> None:
        """Notes that the lines `first_line` to `last_line` changed, and grew by `added_lines`."""
        self._is_unedited = False
        if self.lazy:
            self.blocks()
        first = self.position_of(first_line)
        if first_line == last_line and not added_lines and self._swap_line(first, first_line):
            return
        last = self.position_of(last_line)
        if added_lines:
            for block in self._blocks[last + 1 :]:
                block.start += added_lines
        self._make_stale(first, last + 1)

    def _swap_line(self, position: int, line: int) -> bool:
        """Replaces the line without parsing, if that keeps the structure. Says whether it did."""
        block, text = self._blocks[position], self._lines[line]
        if not keeps_structure(block, line - block.start, text):
            return False
        swapped = [block.with_line(line - block.start, text)]
        self._splice(position, position + 1, swapped, swapped)
        return True

    def _make_stale(self, first: int, stop: int) -> None:
        stale = Block(self._blocks[first].start, [], [], self._flavor)
        self._longest_edited = max(self._longest_edited, len(self._blocks[first].lines))
        self._splice(first, stop, [stale], [])
        self._stale.add(stale)

    def _splice(self, first: int, stop: int, blocks: list[Block], parsed: list[Block]) -> None:
        removed = self._blocks[first:stop]
        self._blocks[first:stop] = blocks
        for block in removed:
            if block.last_table_drawing and blocks:
                longest = max(blocks, key=lambda new: len(new.lines))
                longest.last_table_drawing = block.last_table_drawing
        self._stale.difference_update(removed)
        self._on_replace(removed, parsed)

    def _end_of(self, position: int) -> int:
        following = position + 1
        return self._blocks[following].start if following < len(self._blocks) else len(self._lines)

    def _notice_new_front_matter(self) -> None:
        # A closing line typed anywhere turns all that is above it into front matter.
        head = self._blocks[0]
        if head in self._stale or head.is_front_matter:
            return
        for block in self._stale:
            end = self._end_of(self.position_of(block.start))
            if front_matter_closer(self._lines, block.start, end):
                self._make_stale(0, 1)
                return

    def _parse_from(self, stale: int) -> None:
        """Parses until a new block ends where an old one starts: from there on nothing differs."""
        blocks, lines = self._blocks, self._lines
        first = stale - 1 if stale and not blocks[stale - 1].is_closed else stale
        line, stop = blocks[first].start, stale + 1
        head = front_matter(lines, self._flavor) if line == 0 else None
        complete = [head] if head else []
        parsed = []
        # One line more shows whether the next block still starts there.
        size = min(self._end_of(stale) + 1 - line, _WINDOW_LINES + self._longest_edited)
        while True:
            for block in complete:
                parsed.append(block)
                line = block.end
                while stop < len(blocks) and blocks[stop].start < line:
                    stop += 1
                if line == self._end_of(stop - 1):
                    self._keep(first, stop, parsed)
                    return
            end = self._window_end(line, size)
            complete = parse_window(lines, line, end, self._flavor)
            unfinished = len(complete.pop().lines) if end < len(lines) else 0
            size = max(min(2 * size, _WINDOW_LINES), 2 * unfinished)

    def _window_end(self, start: int, size: int) -> int:
        end = start + size
        if size >= _WINDOW_LINES:
            # Only a paste can bring a document far past the limit, and that is parsed here.
            check_line_count(len(self._lines) - 1)
            # Doubling would run past a long table's end, and count what follows against its limit.
            if end < len(self._lines) and self._lines[end].startswith("|"):
                try:
                    end = self._lines.index("", end) + 2
                except ValueError:
                    end = len(self._lines)
        return min(end, len(self._lines))

    def _keep(self, first: int, stop: int, parsed: list[Block]) -> None:
        # The block parsed only for context keeps its caches if it came out the same.
        if self._blocks[first].lines == parsed[0].lines and self._blocks[first] not in self._stale:
            first, parsed = first + 1, parsed[1:]
        self._splice(first, stop, parsed, parsed)
