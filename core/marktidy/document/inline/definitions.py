"""Link definitions and footnotes: what a block's inline text takes from other blocks."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from marktidy.document.blocks import Block
from marktidy.document.caching.queries import only_blocks_with, per_block, query
from marktidy.document.document import Document
from marktidy.document.inline.inlines import Inline, defined_in, inlines
from marktidy.document.inline.syntax import LABEL, normalized
from marktidy.document.lines import Position
from marktidy.document.source_map import source_map
from marktidy.patterns import regex

_NOT_LITERAL_IN_DEFINITION = regex(r'[\\<>"&\n]')


class Definition(NamedTuple):
    block: Block
    inline: Inline

    @property
    def start(self) -> Position:
        return source_map(self.block).position(self.inline.start, self.block.start)


@query
def definitions(document: Document) -> dict[str, Definition]:
    """The first definition of each label. A footnote's label starts with `^`."""
    return {
        inline.label: Definition(block, inline)
        for block, defined in reversed(_defined_in.everywhere(document))
        for inline in reversed(defined)
    }


@query
def addresses_by_label(document: Document) -> dict[str, tuple[str, str]]:
    """Each definition's address and title. The same object when one merely moves."""
    found = definitions(document)
    return {label: (inline.address, inline.title) for label, (_, inline) in found.items()}


def context_for(defined: dict[str, tuple[str, str]], source: str) -> str:
    """The definitions that `source` may use, as Markdown to put before it and a blank line.

    Footnotes come as empty stubs. The result is also the right key for caching a rendering.
    """
    if "[" not in source or not defined:
        return ""
    stubs, lines = [], []
    for label in _labels_in(source):
        if label in defined and label.startswith("^"):
            stubs.append(f"[{label}]:\n\n")
        elif label in defined:
            address, title = map(_quoted, defined[label])
            lines.append(f'[{label}]: <{address}> "{title}"\n')
    # A definition closes the last stub, which would otherwise take in indented lines.
    closer = "[\ufffd]: <>\n" if stubs and not lines else ""
    return "".join(stubs + lines) + closer


@query
def footnote_numbers(document: Document) -> dict[str, int]:
    """The number that each referenced footnote shows, by its label."""
    defined = definitions(document)
    labels = (label for _, labels in footnote_references.everywhere(document) for label in labels)
    used = dict.fromkeys(label for label in labels if label in defined)
    return {label: number for number, label in enumerate(used, 1)}


@query
def used_labels(document: Document) -> set[str]:
    """The labels that a link or an image refers to."""
    return {label for _, labels in _labels_used_in.everywhere(document) for label in labels}


@only_blocks_with("[")
@per_block
def _labels_used_in(block: Block) -> list[str]:
    return [each.label for each in inlines(block) if each.kind in ("reference", "shortcut")]


@only_blocks_with("[^")
@per_block
def footnote_references(block: Block) -> list[str]:
    return [inline.label for inline in inlines(block) if inline.kind == "footnote"]


@only_blocks_with("]:")
@per_block
def _defined_in(block: Block) -> list[Inline]:
    return defined_in(block)


def _labels_in(source: str) -> Iterable[str]:
    """The text in every pair of brackets, in code too: a definition too many does no harm."""
    labels = re.findall(rf"(?s)\[({LABEL})\]", re.sub(r"\n[ \t>]*", " ", source))
    return dict.fromkeys(map(normalized, labels))


def _quoted(text: str) -> str:
    return _NOT_LITERAL_IN_DEFINITION.sub(lambda found: f"&#{ord(found[0])};", text)
