"""The document: its text, its blocks and what has been worked out from them."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from marktidy.document.blocks import Block, Node
from marktidy.document.index import BlockIndex
from marktidy.document.limits import MAX_LINES, check_line_count, check_size, utf8_size
from marktidy.document.lines import Edit, Position, Span, common_ends, split_lines
from marktidy.document.survey import Survey
from marktidy.settings import DEFAULTS, Settings

Result = TypeVar("Result")

# A survey that nobody reads must not keep replaced blocks alive.
_MAX_WAITING_CHANGES = 8


class Document:
    """Editing only splices lines. Parsing waits until somebody asks for the blocks."""

    def __init__(self, text: str, settings: Settings = DEFAULTS) -> None:
        self.size = utf8_size(text)
        check_size(self.size, settings)
        if self.size > MAX_LINES:
            check_line_count(max(text.count("\n"), text.count("\r")))
        self.lines, self.line_ends = split_lines(text)
        # One flag a line: whether it has changed since the document was opened.
        self.edited = bytearray(len(self.lines))
        # Where the user last was, as far as is known: edits there must keep the cursor.
        self.cursor_line = 0
        self._start_index(settings.flavor)

    def _start_index(self, flavor: str) -> None:
        surveys: dict[object, Survey[Any]] = {}

        def on_replace(removed: list[Block], added: list[Block]) -> None:
            change = (removed, added)
            for survey in surveys.values():
                survey.changes.append(change)
                if len(survey.changes) > _MAX_WAITING_CHANGES:
                    survey.take_changes()

        self.flavor = flavor
        self._surveys = surveys
        self._remembered: dict[object, tuple[object, Any]] = {}
        self._index = BlockIndex(self.lines, flavor, on_replace)

    def use_flavor(self, flavor: str) -> None:
        if flavor != self.flavor:
            self._start_index(flavor)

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
        """From the start of line `start` to the end of the line before `end`, less its line end."""
        return Span(Position(start, 0), Position(end - 1, len(self.lines[end - 1])))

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
        self.size += utf8_size(text) - utf8_size(self.text_in(span))
        if first == last and text.isprintable() and ends[first - 1] != "\r":
            # A keystroke, which moves no line end.
            lines[first] = lines[first][:start] + text + lines[first][end:]
            self.edited[first], self.cursor_line = 1, first
            self._index.note_edit(first, last, 0)
            return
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
        """In order and without gaps. Do not keep the list across an edit."""
        return self._index.blocks()

    def block_index_at(self, line: int) -> int:
        self._index.blocks()
        return self._index.position_of(line)

    def block_at(self, line: int) -> Block:
        return self.blocks[self._index.position_of(line)]

    def nodes_at(self, line: int) -> list[Node]:
        """The nodes around `line`, outermost first, with lines counted in the document."""
        block = self.block_at(line)
        offset = line - block.start
        return [
            node.shifted(block.start) for node in block.nodes if node.start <= offset < node.end
        ]

    def survey(
        self, read: Callable[..., Result], *arguments: object, needs: tuple[str, ...] = ()
    ) -> Survey[Result]:
        """What `read(block, *arguments)` finds, where it returns anything but a false value.

        `read` must depend on nothing but the block's lines and nodes, and the arguments. Where
        it finds nothing without one of the strings in `needs`, a text that has none is not read.
        """
        blocks = self.blocks
        survey = self._surveys.get(read)
        if survey is None or survey.arguments != arguments:
            if needs and not any(map("\n".join(self.lines).__contains__, needs)):
                blocks = []
            survey = self._surveys[read] = Survey(read, arguments, blocks)
        survey.update()
        return survey

    def remember(self, name: str, depends_on: object, compute: Callable[[], Result]) -> Result:
        """`compute()`, kept under `name` while `depends_on`, such as a revision, is equal."""
        kept = self._remembered.get(name)
        if kept is None or kept[0] != depends_on:
            kept = self._remembered[name] = (depends_on, compute())
        result: Result = kept[1]
        return result
