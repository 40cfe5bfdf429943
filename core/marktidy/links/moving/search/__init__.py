"""Searches text, in whatever syntax, for what a move leaves stale and no mention accounts for.

`paths.py` finds the old paths and `urls.py` the old URLs. `values.py` finds the names that only
their place shows to be one, and `relative.py` the paths that count from a moved file's old folder.
`anchors.py` does the same for the old anchor of a renamed heading.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from marktidy.document import Span
from marktidy.document.inline.inlines import inlines_at
from marktidy.document.source_map import SourceMap
from marktidy.document.verbatim import verbatim
from marktidy.flavors.routing.routes import is_markdown
from marktidy.links.index import Entry
from marktidy.links.moving.future import MovedFiles
from marktidy.links.moving.search.hits import Hit, blanked
from marktidy.links.moving.search.paths import OldPaths
from marktidy.links.moving.search.relative import left_behind
from marktidy.links.moving.search.urls import OldUrls
from marktidy.links.moving.search.values import OldValues
from marktidy.workspace.changes import Unmended
from marktidy.workspace.snapshot import Snapshot
from marktidy.workspace.text_files import text_files


class Search:
    def __init__(self, snapshot: Snapshot, future: MovedFiles, entries: Mapping[str, Entry]):
        self._snapshot, self._future = snapshot, future
        self._paths = OldPaths(snapshot, future)
        self._urls = OldUrls(snapshot, future, entries)
        self._values = OldValues(snapshot, future, entries, self._urls)

    def in_project(self, settled: Mapping[str, Sequence[Span]]) -> Iterator[Unmended]:
        """The stale lines of all text files. `settled` has each page's proved or mended places."""
        for file, text in text_files(self._snapshot):
            rest = blanked(text, settled.get(file, ()))
            # A sidebar with blanks in it may not parse.
            guesses = [hit for hit in self._values.find(file, text) if rest[hit.start] != " "]
            guesses += left_behind(self._snapshot, self._future, file, rest)
            if guesses and is_markdown(file):
                guesses = self._outside_code(file, text, guesses)
            hits = [*self._paths.find(file, rest), *self._urls.find(file, rest), *guesses]
            if hits and (file in settled or not self._snapshot.is_ignored(file)):
                yield from _by_line(file, text, hits)

    def in_text(self, file: str, text: str) -> Iterator[Unmended]:
        """The lines that hold an old path or URL, in a text whose lines end in a line feed."""
        return _by_line(file, text, [*self._paths.find(file, text), *self._urls.find(file, text)])

    def may_be_linked_in(self, text: str) -> bool:
        return self._values.has_old_name(text) or self._urls.may_be_in(text)

    def _outside_code(self, page: str, text: str, hits: list[Hit]) -> list[Hit]:
        """The hits that are in no sample, where a path counts from wherever its reader is."""
        snapshot, source = self._snapshot, SourceMap(text.split("\n"))
        is_open = page in snapshot.workspace.open_pages
        document = (
            snapshot.document(page) if is_open else snapshot.read(page, snapshot.flavor_of(page))
        )

        def is_sample(hit: Hit) -> bool:
            position = source.position(hit.start)
            leaf = document.leaf_at(position.line)
            is_in_span = any(each.kind == "code" for each in inlines_at(document, position))
            is_highlighted = verbatim(document).at(position.line) is not None
            return is_in_span or is_highlighted or bool(leaf and leaf.kind == "code_block")

        return [hit for hit in hits if not is_sample(hit)]


def _by_line(file: str, text: str, hits: Iterable[Hit]) -> Iterator[Unmended]:
    line = done = 0
    for hit in sorted(hits):
        line, done = line + text.count("\n", done, hit.start), hit.start
        yield Unmended(file, line, hit.reason)
