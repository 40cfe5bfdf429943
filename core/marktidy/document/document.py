"""The document: its text, its blocks and what has been worked out from them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from marktidy.document.blocks import CONTAINERS, Block, Node
from marktidy.document.caching.queries import Cache, per_block, query
from marktidy.document.limits import MAX_LINES, check_line_count, check_size, utf8_size
from marktidy.document.lines import Edit, Position, Span, common_ends, is_blank, split_lines
from marktidy.document.parsing.block_index import BlockIndex
from marktidy.flavors import Flavor
from marktidy.settings import DEFAULTS, Settings, flavor_of

_FEW_NODES = 16


class Document:
    """A Markdown text. An edit only splices lines: parsing waits until blocks are asked for."""

    def __init__(self, text: str, settings: Settings = DEFAULTS, path: Path | None = None) -> None:
        # Absolute. None for text that is in no file.
        self.path = path
        # Counts the edits.
        self.revision = 0
        self.size = utf8_size(text)
        check_size(self.size, settings)
        if self.size > MAX_LINES:
            check_line_count(max(text.count("\n"), text.count("\r")))
        self.lines, self.line_ends = split_lines(text)
        # One flag a line: whether it has changed since the document was opened.
        self.edited = bytearray(len(self.lines))
        # Where the user last was, as far as is known: edits there must keep the cursor.
        self.cursor_line = 0
        self._start_index(flavor_of(settings))

    def _start_index(self, flavor: Flavor) -> None:
        self.flavor = flavor
        self.cache = Cache()
        self._index = BlockIndex(self.lines, flavor, self.cache.note_replaced)

    def use_flavor(self, flavor: Flavor) -> None:
        if flavor != self.flavor:
            self._start_index(flavor)

    def in_flavor(self, flavor: Flavor) -> "Document":
        """The text as another site would read it. Ask again after an edit."""
        return self if flavor == self.flavor else _in_flavor(self, flavor, self.revision)

    def _copy(self, flavor: Flavor) -> "Document":
        # Imported here because it would slow the start of every command.
        from copy import copy

        twin = copy(self)
        twin.lines, twin.line_ends, twin.edited = self.lines[:], self.line_ends[:], self.edited[:]
        twin._start_index(flavor)
        return twin

    def draft(self, edits: Iterable[Edit] = ()) -> "Document":
        """A copy with the edits made, which keeps all that is known about its other blocks."""
        draft = self._copy(self.flavor)
        draft.cache.take_block_results_of(self.cache, draft._index.take_blocks_of(self._index))
        draft.apply(edits)
        return draft

    @property
    def line_end(self) -> str:
        """The line end for new lines."""
        return self.line_ends[0] or "\n"

    @property
    def span(self) -> Span:
        return self.span_of_lines(0, len(self.lines))

    @property
    def text(self) -> str:
        return self.text_in(self.span)

    def span_of_lines(self, start: int, end: int) -> Span:
        """The span of the lines from `start` up to `end`, less the last one's line end."""
        return Span(Position(start, 0), self.end_of(end - 1))

    def end_of(self, line: int) -> Position:
        return Position(line, len(self.lines[line]))

    def next_filled_line(self, line: int) -> int:
        """The first line from this one on that is not blank, or else the number of lines."""
        while line < len(self.lines) and is_blank(self.lines[line]):
            line += 1
        return line

    def text_in(self, span: Span) -> str:
        (first, start), (last, end) = span
        if first == last:
            return self.lines[first][start:end]
        parts = [""] * (2 * (last - first) + 1)
        parts[::2] = self.lines[first : last + 1]
        parts[1::2] = self.line_ends[first:last]
        parts[0], parts[-1] = parts[0][start:], parts[-1][:end]
        return "".join(parts)

    def text_after(self, edits: Iterable[Edit], within: Span | None = None) -> str:
        """The text as the edits would leave it. The document itself does not change."""
        parts: list[str] = []
        done, stop = within or self.span
        for (start, end), text in sorted(edits, key=lambda edit: edit.span):
            if start < done:
                raise ValueError(f"edits overlap at line {start.line + 1}")
            parts += (self.text_in(Span(done, start)), text)
            done = end
        parts.append(self.text_in(Span(done, stop)))
        return "".join(parts)

    def inherit_edited(self, earlier: "Document") -> None:
        """Marks the lines that differ from an earlier text, for editors that send it all anew."""
        head, tail = common_ends(earlier.lines, self.lines)
        changed = len(self.lines) - head - tail
        self.edited = earlier.edited[:head] + b"\1" * changed
        self.edited += earlier.edited[len(earlier.lines) - tail :]
        self.cursor_line = head

    def apply(self, edits: Iterable[Edit]) -> None:
        for edit in sorted(edits, key=lambda edit: edit.span)[::-1]:
            self.replace(*edit)

    def replace(self, span: Span, text: str) -> None:
        (first, start), (last, end) = span
        lines, ends = self.lines, self.line_ends
        self.revision += 1
        self.size += utf8_size(text) - utf8_size(self.text_in(span))
        # Line ends are split again with the text, since an edit can bring "\r" and "\n" together.
        text = lines[first][:start] + text + lines[last][end:] + ends[last]
        if first and ends[first - 1] == "\r":
            first -= 1
            text = f"{lines[first]}\r{text}"
        new_lines, new_ends = split_lines(text)
        if ends[last]:
            del new_lines[-1], new_ends[-1]
        added = len(new_lines) - (last + 1 - first)
        edited = bytearray(b"\1" * len(new_lines))
        # Opening a line above or below one does not edit it.
        if added > 0 and new_lines[0] == lines[first]:
            edited[0] = self.edited[first]
        elif added > 0 and new_lines[-1] == lines[last]:
            edited[-1] = self.edited[last]
        replaced = slice(first, last + 1)
        lines[replaced], ends[replaced], self.edited[replaced] = new_lines, new_ends, edited
        self.cursor_line = first + len(new_lines) - 1
        self._index.note_edit(first, last, added)

    @property
    def blocks(self) -> list[Block]:
        """The blocks, in order and without gaps. Do not keep the list across an edit."""
        return self._index.blocks()

    def block_index_at(self, line: int) -> int:
        self._index.blocks()
        return self._index.position_of(line)

    def block_at(self, line: int) -> Block:
        return self._index.block_at(line)

    def blocks_in(self, start: int, end: int | None = None) -> Iterator[Block]:
        """The blocks that hold the lines from `start` up to `end`, or up to the last."""
        end = len(self.lines) if end is None else min(end, len(self.lines))
        while start < end:
            yield (block := self.block_at(start))
            start = block.end

    @property
    def body_start(self) -> int:
        """The first line below the front matter, or 0 if there is none."""
        return head.end if (head := self.block_at(0)).is_front_matter else 0

    def unbuilt_headings(self) -> list[tuple[int, int]] | None:
        """Each top-level `#` heading's line and level. None once all blocks have been built."""
        self._index.refresh()
        return self._index.lazy.hash_headings() if self._index.lazy else None

    def refresh(self) -> None:
        """Tells the cache of the blocks that edits have replaced."""
        self._index.refresh()

    def nodes_at(self, line: int) -> list[Node]:
        """The nodes around `line`, outermost first, with lines counted in the document."""
        block = self.block_at(line)
        offset = line - block.start
        if len(block.nodes) > _FEW_NODES:
            around = _nodes_by_line(block).get(offset, [])
        else:
            around = [node for node in block.nodes if node.start <= offset < node.end]
        return [node.shifted(block.start) for node in around]

    def leaf_at(self, line: int) -> Node | None:
        """The node on `line` that holds no other, with lines counted in the document."""
        nodes = self.nodes_at(line)
        return nodes[-1] if nodes and nodes[-1].kind not in CONTAINERS else None


@query
def _in_flavor(document: Document, flavor: Flavor, _revision: int) -> Document:
    return document._copy(flavor)


@per_block
def _nodes_by_line(block: Block) -> dict[int, list[Node]]:
    # A conversion asks about every line of a block, and a quote can be one huge block.
    found: dict[int, list[Node]] = {}
    for node in block.nodes:
        for line in range(node.start, node.end):
            found.setdefault(line, []).append(node)
    return found
