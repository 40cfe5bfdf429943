"""What one function finds in all blocks of a document, kept up as blocks come and go."""

from collections.abc import Callable, Iterable
from typing import Any

from marktidy.document.blocks import Block, Trigger
from marktidy.document.caching.pausing import pause_point

# The blocks that were removed, and those added.
Change = tuple[list[Block], list[Block]]


class BlockResults:
    """One function's results, and the blocks that it has yet to read."""

    def __init__(
        self,
        read: Callable[..., Any],
        triggers: tuple[Trigger, ...],
        arguments: tuple[object, ...],
        blocks: Iterable[Block],
    ) -> None:
        self._read, self._triggers = read, triggers
        self.arguments = arguments
        self._unread = dict.fromkeys(blocks)
        # New blocks, which have not been searched for the triggers.
        self._unchecked: dict[Block, None] = {}
        # How many of the cache's changes have been taken in.
        self.taken = 0
        self._found: dict[Block, Any] = {}
        # The last list that was given out, or None if a result has come or gone since.
        self._entries: list[tuple[Block, Any]] | None = None

    def entries(self) -> list[tuple[Block, Any]]:
        for block in self._unchecked:
            if not self._triggers or block.has_any(self._triggers):
                self._unread[block] = None
        self._unchecked.clear()
        if self._unread:
            self._read_new_blocks()
        if self._entries is None:
            self._entries = sorted(self._found.items(), key=lambda entry: entry[0].start)
        return self._entries

    def copy(self, copies: dict[Block, Block]) -> "BlockResults":
        copy = BlockResults(
            self._read, self._triggers, self.arguments, map(copies.__getitem__, self._unread)
        )
        copy._unchecked = dict.fromkeys(map(copies.__getitem__, self._unchecked))
        copy._found = {copies[old]: found for old, found in self._found.items()}
        return copy

    def take(self, changes: list[Change]) -> None:
        for removed, added in changes[self.taken :]:
            for block in removed:
                self._unread.pop(block, None)
                self._unchecked.pop(block, None)
                if self._found.pop(block, None):
                    self._entries = None
            for block in added:
                self._unchecked[block] = None
        self.taken = len(changes)

    def _read_new_blocks(self) -> None:
        for done, block in enumerate(list(self._unread)):
            # One block is always read, so that work that is often paused still ends.
            if done:
                pause_point()
            if found := self._read(block, *self.arguments):
                self._found[block], self._entries = found, None
            del self._unread[block]
