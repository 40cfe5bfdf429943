"""Blocks: the runs of lines that parse the same whatever stands before them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from marktidy.document.lines import BOM, is_blank
from marktidy.flavors import Flavor

CONTAINERS = frozenset({"block_quote", "item", "footnote_definition", "admonition", "description"})
# The leaves that hold inline Markdown, and those whose text is not Markdown at all.
PROSE = frozenset({"paragraph", "heading", "table"})
LITERAL = frozenset({"code_block", "html_block", "front_matter", "site_code"})
# What an indented line can still continue after a blank one.
_OPEN_ENDED = frozenset({"item", "footnote_definition", "admonition", "description", "code_block"})

# A string or pattern that a block must hold for a function to find anything in it.
Trigger = str | re.Pattern[str]


class Node(NamedTuple):
    """One block-level element: a container, a prose or literal leaf, or a `thematic_break`.

    A `container_fence` is a leaf too: a line such as `::: tip` or `:::`. See `site_syntax.py`.

    Lists have no node, only their items do. A paragraph or setext heading includes the link
    definitions directly above it.
    """

    kind: str
    start: int
    end: int  # exclusive
    top_level: bool
    level: int = 0  # of a heading

    def shifted(self, lines: int) -> "Node":
        return Node(self.kind, self.start + lines, self.end + lines, self.top_level, self.level)


class Block:
    """One or a few top-level nodes with the blank lines and link definitions after them.

    Each item of a top-level list is a block of its own. Only `start` ever changes: an edit
    replaces the block, so whatever was computed from it stays true. `nodes` are in document
    order, containers before their content, with lines counted from the start of the block.
    """

    __slots__ = (
        "absent_triggers",
        "flavor",
        "last_table_drawing",
        "lines",
        "nodes",
        "parsed_links",
        "results",
        "start",
    )

    def __init__(
        self,
        start: int,
        lines: list[str],
        nodes: list[Node],
        flavor: Flavor,
        parsed_links: Sequence[tuple[str, str]] = (),
    ) -> None:
        self.start = start
        self.lines = lines
        self.nodes = nodes
        self.flavor = flavor
        # The kind and address of each link and image that the parser met while it found the nodes.
        self.parsed_links = parsed_links
        # What `per_block` keeps.
        self.results: dict[object, tuple[object, Any]] | None = None
        # How a long table was last aligned. The block that an edit puts in its place inherits it.
        self.last_table_drawing: Any = None
        # The triggers that it has been searched for in vain.
        self.absent_triggers: tuple[Trigger, ...] = ()

    def with_line(self, offset: int, text: str) -> "Block":
        """A copy with another text in one line, which must leave the nodes as they are."""
        block = Block(self.start, self.lines.copy(), self.nodes, self.flavor)
        block.lines[offset] = text
        # A trigger may run over a paragraph's lines, and into the next line.
        node = self.innermost_at(offset)
        start, end = (
            (node.start, node.end) if node and node.kind == "paragraph" else (offset, offset + 1)
        )
        around = "\n".join(["", *block.lines[max(start - 1, 0) : end + 1]])
        block.absent_triggers = tuple(
            [trigger for trigger in self.absent_triggers if find(trigger, around) < 0]
        )
        return block

    def innermost_at(self, offset: int) -> Node | None:
        """The last node to have started by that line, unless it has ended."""
        index = bisect_right(self.nodes, offset, key=attrgetter("start")) - 1
        return self.nodes[index] if index >= 0 and offset < self.nodes[index].end else None

    def text_of(self, kind: str) -> str:
        """The lines of its nodes of one kind."""
        return "\n".join(
            line
            for node in self.nodes
            if node.kind == kind
            for line in self.lines[node.start : node.end]
        )

    def has_any(self, triggers: tuple[Trigger, ...]) -> bool:
        if unknown := [trigger for trigger in triggers if trigger not in self.absent_triggers]:
            text = "\n".join(self.lines)
            for trigger in unknown:
                if find(trigger, text) >= 0:
                    return True
            self.absent_triggers += tuple(unknown)
        return False

    @property
    def end(self) -> int:
        return self.start + len(self.lines)

    @property
    def source(self) -> str:
        """The text to hand to a parser: LF line ends and no byte order mark."""
        source = "\n".join(self.lines)
        return source.removeprefix(BOM) if self.start == 0 else source

    @property
    def is_front_matter(self) -> bool:
        """Whether it is the front matter, which is a block by itself."""
        return bool(self.nodes) and self.nodes[0].kind == "front_matter"

    @property
    def is_closed(self) -> bool:
        """Whether the next line starts afresh, whatever is written on it."""
        last = next((node for node in reversed(self.nodes) if node.top_level), None)
        if last and last.kind in ("heading", "front_matter") and last.end == len(self.lines):
            return True
        return is_blank(self.lines[-1]) and not (last and last.kind in _OPEN_ENDED)


def find(trigger: Trigger, text: str, start: int = 0) -> int:
    if isinstance(trigger, str):
        # One character is found many times as quickly as two.
        start = text.find(trigger[0], start)
        return start if start < 0 else text.find(trigger, start)
    return found.start() if (found := trigger.search(text, start)) else -1
