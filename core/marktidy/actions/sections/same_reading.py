"""The one check of a move: apart from their order, the lines must mean what they meant."""

from collections.abc import Iterator, Mapping

from marktidy.document import Document
from marktidy.document.generated import generated_lines
from marktidy.document.ignores import ignored_lines
from marktidy.document.inline.definitions import addresses_by_label
from marktidy.document.lines import BOM, is_blank
from marktidy.document.open_tags import open_tags
from marktidy.document.verbatim import verbatim
from marktidy.document.wrappers import Wrapper, wrappers
from marktidy.toc.markers import tocs

_TITLES = {"item": "list item", "html_block": "HTML block", "site_code": "tag"}
# An element or a wrapper, by its title and the old numbers of the lines that it holds.
_Part = tuple[str, tuple[int, ...]]


def first_difference(document: Document, draft: Document, origins: Mapping[int, int]) -> str | None:
    """What would change, in words. `origins` has the old number of each line around the move."""
    if addresses_by_label(draft) != addresses_by_label(document):
        return "both sections define the same link label, so links would change"
    before = _parts(document, {line: line for line in origins.values()})
    after = _parts(draft, origins)
    # Of the parts that gain or lose lines, the largest is the cause.
    changed = sorted(before - after or after - before, key=lambda part: (-len(part[1]), part))
    if not changed:
        return None
    title, lines = changed[0]
    return f"the move would change what belongs to the {title} around line {lines[0] + 1}"


def _parts(document: Document, origins: Mapping[int, int]) -> set[_Part]:
    filled = {line for line in origins if not is_blank(document.lines[line].removeprefix(BOM))}
    first, last = min(origins), max(origins)

    def held(lines: range) -> list[int]:
        near = range(max(lines.start, first), min(lines.stop, last + 1))
        return [origins[line] for line in near if line in filled]

    parts = {(title, tuple(sorted(held(lines)))) for title, lines in _spans(document, first, last)}
    # Ranges that touch are given as one, so only all of them together can be compared.
    for title, ranges in ("ignored text", ignored_lines), ("generated text", generated_lines):
        parts.add((title, tuple(sorted(line for each in ranges(document) for line in held(each)))))
    return {part for part in parts if part[1]}


def _spans(document: Document, first: int, last: int) -> Iterator[Wrapper]:
    for block in document.blocks_in(first, last + 1):
        for node in block.nodes:
            title = _TITLES.get(node.kind, node.kind.replace("_", " "))
            yield Wrapper(title, range(block.start + node.start, block.start + node.end))
    yield from wrappers(document)
    yield from (Wrapper("table of contents", toc.lines) for toc in tocs(document))
    yield from (Wrapper("tag", lines) for lines in open_tags(document))
    for kind, start, end in verbatim(document).regions:
        yield Wrapper(f"{kind} block", range(start.line, end.line + 1))
