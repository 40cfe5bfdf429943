"""Finds the blocks that hold a trigger, by one search of the whole text."""

from bisect import bisect_right
from itertools import accumulate

from marktidy.document.blocks import Block, Trigger, find


class BlockSearch(dict[Trigger, list[Block]]):
    """For each trigger that is asked for, the blocks in which it starts. Good until an edit."""

    def __init__(self, blocks: list[Block]) -> None:
        texts = ["\n".join(block.lines) for block in blocks]
        self._blocks, self._text = blocks, "\n".join(texts)
        self._ends = list(accumulate([len(text) + 1 for text in texts]))

    def __missing__(self, trigger: Trigger) -> list[Block]:
        found = self[trigger] = []
        at = 0
        while (at := find(trigger, self._text, at)) >= 0:
            index = bisect_right(self._ends, at)
            found.append(self._blocks[index])
            at = self._ends[index]
        return found
