"""Walks the tree, gathering inline content into runs and runs into blocks.

A run is the text of one paragraph, heading or cell, with `marks.py`'s stand-ins for its markup.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from marktidy.errors import MarktidyError
from marktidy.from_html.emitter.destinations import Addresses
from marktidy.from_html.emitter.dialect import Dialect
from marktidy.from_html.emitter.joining import PARAGRAPH, SET_OFF, Block
from marktidy.from_html.emitter.marks import OPENERS, Pair
from marktidy.from_html.emitter.place import Place
from marktidy.from_html.emitter.runs import finish_run
from marktidy.from_html.page import names
from marktidy.html.tree import Element, Node, Text
from marktidy.settings import Settings, flavor_of

Handler = Callable[["Writer", Element], None]

PLAIN_BLOCKS = names(
    """address article aside body caption center dd dialog div dl fieldset figcaption figure footer
    form header hgroup legend main nav search section summary tbody td tfoot th thead tr"""
)

# Indenting and repeating can make the Markdown many times larger than its HTML.
_MAX_CHARACTERS_COPIED = 300_000_000
_NOTHING_YET = OPENERS + " \t\n"


@dataclass(slots=True)
class Item:
    """A list item as it is being gathered."""

    depth: int
    blocks: list[Block] = field(default_factory=list)
    task: str = ""


class Writer:
    """The state of one conversion, which the handler of each element adds to."""

    def __init__(
        self,
        handlers: Mapping[str, Handler],
        addresses: Addresses,
        settings: Settings,
        place: Place,
    ) -> None:
        self.handlers = handlers
        self.addresses = addresses
        self.table_settings = settings.table
        self.dialect = Dialect(flavor_of(settings))
        self.place = place
        # The run being gathered, and the pairs that are open around the walk.
        self.parts: list[str] = []
        self.atoms: list[str] = []
        self.open: list[Pair] = []
        self.in_link = False
        # The container being gathered.
        self.blocks: list[Block] = []
        self.depth = 0
        self.one_line = place.one_line
        self.crowded = place.crowded
        self.in_paragraph = False
        # The innermost list, the item of it that is being gathered, and whether any had a `p`.
        self.items: list[Item] | None = None
        self.item: Item | None = None
        self.loose = False
        # How many lists are open within a cell or a heading.
        self.lists_in_line = 0
        self.footnotes: dict[str, str] = {}
        self._copied = 0

    def walk(self, parent: Node) -> None:
        parts = self.parts
        for node in parent:
            if type(node) is Text:
                # Skipping the indentation between blocks saves ending an empty run.
                text = node.data
                if parts or text[:1] != "\n" or text.strip(" \t\n"):
                    parts.append(text)
            elif type(node) is Element:
                if handler := self.handlers.get(tag := node.tag):
                    handler(self, node)
                elif tag in PLAIN_BLOCKS:
                    self.end_run()
                    self.walk(node)
                    self.end_run()
                else:
                    self.walk(node)

    def walk_between(self, pair: Pair, parent: Node) -> None:
        opener, closer, opening_atom, closing_atom = pair
        self.parts.append(opener)
        if opening_atom:
            self.atoms.append(opening_atom)
        self.open.append(pair)
        self.walk(parent)
        self.open.pop()
        self.parts.append(closer)
        if closing_atom:
            self.atoms.append(closing_atom)

    def add_atom(self, placeholder: str, markdown: str) -> None:
        self.parts.append(placeholder)
        self.atoms.append(markdown)

    def blocks_of(self, parent: Node) -> list[Block]:
        """The content of a container. The run before it must have been ended."""
        outer, items = self.blocks, self.items
        inner = self.blocks = []
        self.items = None
        self.depth += 1
        self.walk(parent)
        self.end_run()
        self.depth -= 1
        self.blocks, self.items = outer, items
        return inner

    def line_of(self, parent: Node) -> str:
        """The content of a heading or a cell, with `<br>` between its blocks."""
        outer = self.one_line, self.crowded
        self.one_line, self.crowded = True, self.crowded or self.one_line
        blocks = self.blocks_of(parent)
        if len(blocks) > 1 and not self.crowded:
            # Blocks that come to share a line can form syntax together.
            self.crowded = True
            blocks = self.blocks_of(parent)
        self.one_line, self.crowded = outer
        return self.in_one_line(blocks)

    def in_one_line(self, blocks: list[Block]) -> str:
        return self.dialect.break_tag.join([text for _, text in blocks])

    def follows(self, *kinds: str) -> bool:
        return bool(self.blocks) and self.blocks[-1][0] in kinds

    def keep_apart_from(self, *kinds: str) -> None:
        """Adds a comment after such a block, where the site would merge the next one into it."""
        if self.dialect.spelling.joins_touching_lists and self.follows(*kinds):
            self.blocks.append((SET_OFF, "<!-- -->"))

    def run_is_empty(self) -> bool:
        return not any(part.strip(_NOTHING_YET) for part in reversed(self.parts))

    def end_run(self) -> None:
        """Makes a paragraph of the inline content so far, if there is any."""
        parts = self.parts
        if not parts:
            return
        text = "".join(parts)
        parts.clear()
        atoms, self.atoms = self.atoms, []
        if self.open:
            # Markdown's inline syntax cannot span blocks, so it is repeated in each.
            self.atoms = [atom for _, _, atom, _ in self.open if atom]
            parts += [opener for opener, _, _, _ in self.open]
            if not text.strip(_NOTHING_YET):
                return
            text += "".join([closer for _, closer, _, _ in reversed(self.open)])
            atoms += [atom for _, _, _, atom in reversed(self.open) if atom]
            self.count_copied(sum(map(len, atoms)))
        if text.isspace():
            return
        if text := finish_run(
            text, atoms, self.place, self.dialect, one_line=self.one_line, crowded=self.crowded
        ):
            self.blocks.append((PARAGRAPH, text))

    def count_copied(self, characters: int) -> None:
        self._copied += characters
        _check_copied(self._copied)

    def indented(self, text: str, prefix: str) -> str:
        self.count_copied(len(text) + text.count("\n") * len(prefix))
        return prefixed(text, prefix)


def prefixed(text: str, prefix: str) -> str:
    """The text with `prefix` before each line but the first."""
    _check_copied(text.count("\n") * len(prefix))
    first, *others = text.split("\n")
    return "\n".join([first, *[prefix + line if line else prefix.rstrip() for line in others]])


def _check_copied(characters: int) -> None:
    if characters > _MAX_CHARACTERS_COPIED:
        raise MarktidyError("the Markdown for this HTML would be too large")
