"""Searches the project's text files for what a move leaves stale, and no mention accounts for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from marktidy.document import Document, Span
from marktidy.document.source_map import SourceMap
from marktidy.flavors.routing.routes import is_markdown
from marktidy.links.moving.future import MovedFiles
from marktidy.links.moving.old_names import Hit, OldNames
from marktidy.workspace.changes import Unmended
from marktidy.workspace.snapshot import Snapshot
from marktidy.workspace.text_files import text_files


def left_in_text(
    snapshot: Snapshot,
    future: MovedFiles,
    names: OldNames,
    settled: Mapping[str, Sequence[Span]],
) -> Iterator[Unmended]:
    """`settled` has, for each page, the places that are proved or mended."""
    for file, text in text_files(snapshot):
        is_moved = future.moved(file) != file
        if not (is_moved or names.may_be_in(text)):
            continue
        text = _without(text, settled.get(file, ()))
        found = list(unmended_in(file, text, names))
        if is_moved:
            hits = list(names.left_behind_by(file, text))
            if hits and is_markdown(file):
                hits = _outside_code(snapshot.read(file, snapshot.flavor_of(file)), text, hits)
            found += _placed(file, text, hits)
        if found and (file in settled or not snapshot.is_ignored(file)):
            yield from found


def unmended_in(file: str, text: str, names: OldNames) -> Iterator[Unmended]:
    """The lines of a text that hold an old path or URL. Its lines end in a line feed."""
    return _placed(file, text, [*names.paths_in(file, text), *names.urls_in(file, text)])


def _placed(file: str, text: str, hits: Iterable[Hit]) -> Iterator[Unmended]:
    line = done = 0
    for hit in sorted(hits):
        line, done = line + text.count("\n", done, hit.start), hit.start
        yield Unmended(file, line, hit.reason)


def _without(text: str, spans: Sequence[Span]) -> str:
    """The text with blanks in those places."""
    lines = text.split("\n")
    for start, end in spans:
        for number in range(start.line, min(end.line + 1, len(lines))):
            line = lines[number]
            first = start.column if number == start.line else 0
            last = end.column if number == end.line else len(line)
            lines[number] = line[:first] + " " * (last - first) + line[last:]
    return "\n".join(lines)


def _outside_code(document: Document, text: str, hits: list[Hit]) -> list[Hit]:
    """A relative path in a sample counts from wherever its reader is, and not from the page."""
    source = SourceMap(text.split("\n"))

    def is_sample(hit: Hit) -> bool:
        line, column = source.position(hit.start)
        block = document.block_at(min(line, len(document.lines) - 1))
        node = block.innermost_at(line - block.start)
        is_in_span = text.count("`", hit.start - column, hit.start) % 2 == 1
        return is_in_span or bool(node and node.kind == "code_block")

    return [hit for hit in hits if not is_sample(hit)]
