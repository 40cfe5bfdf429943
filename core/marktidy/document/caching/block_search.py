"""Finds the blocks that hold a trigger, by one search of the whole text."""

from collections.abc import Callable

from marktidy.document.blocks import Block, Trigger, find


class BlockSearch:
    """Remembers the blocks in which each trigger starts. Good until an edit."""

    def __init__(self, lines: list[str]) -> None:
        self._lines, self._text = lines, "\n".join(lines)
        self._found: dict[Trigger, list[Block]] = {}

    def blocks_with(
        self, triggers: tuple[Trigger, ...], block_at: Callable[[int], Block]
    ) -> list[Block]:
        blocks = []
        for trigger in triggers:
            if trigger not in self._found:
                self._found[trigger] = self._search(trigger, block_at)
            blocks += self._found[trigger]
        return blocks

    def _search(self, trigger: Trigger, block_at: Callable[[int], Block]) -> list[Block]:
        blocks, text = [], self._text
        # The first line below the last block that was found, and its offset.
        line = offset = 0
        while offset <= len(text) and (at := find(trigger, text, offset)) >= 0:
            blocks.append(block_at(line + text.count("\n", offset, at)))
            end = blocks[-1].end
            offset += sum(map(len, self._lines[line:end])) + end - line
            line = end
        return blocks
