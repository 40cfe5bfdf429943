"""The blocks of a page that has not been edited, each built when it is first asked for.

A check reads only the blocks that hold a trigger. A page that has none is not even parsed.
"""

from marktidy.document.blocks import Block
from marktidy.document.parsing.structure import Window, front_matter
from marktidy.flavors import Flavor


class LazyBlocks:
    def __init__(self, lines: list[str], flavor: Flavor) -> None:
        head = front_matter(lines, flavor)
        self._head = [head] if head else []
        start = head.end if head else 0
        self._rest = Window(lines, start, len(lines), flavor) if start < len(lines) else None
        # For each line, its block if that has been built.
        self._built: list[Block | None] = self._head * start + [None] * (len(lines) - start)

    def block_at(self, line: int) -> Block:
        if self._built[line] is None and self._rest:
            for block in self._rest.blocks_around(line):
                count = len(block.lines)
                self._built[block.start : block.start + count] = [block] * count
        found = self._built[line]
        assert found
        return found

    def hash_headings(self) -> list[tuple[int, int]]:
        return self._rest.hash_headings() if self._rest else []

    def all(self) -> list[Block]:
        """Every block. Those that were handed out stay the same objects."""
        rest = self._rest.blocks() if self._rest else []
        return self._head + [self._built[block.start] or block for block in rest]
