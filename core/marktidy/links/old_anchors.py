"""Finds a renamed heading's old address in the files that a rename does not change."""

import posixpath
import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import quote

from marktidy.links.index import index_of
from marktidy.patterns import regex
from marktidy.workspace.changes import Unmended
from marktidy.workspace.snapshot import Snapshot
from marktidy.workspace.text_files import ignored_pages, text_files, text_of, texts_not_checked_out

_LONGEST_PATH = 400
_PATH_AT_THE_END = regex(r"(?<![\w.%/-])[\w.%/-]++\Z")
# What a page's file and its URL may differ by at the end.
_ENDING = regex(r"(?:/(?:_?index|README))?(?:\.mdx?|\.markdown|\.html)?/?\Z")


def old_anchor_in_text(snapshot: Snapshot, page: str, anchor: str) -> Iterator[Unmended]:
    """The lines that hold the page's path or URL with that anchor, as a program's message may."""
    spellings = "|".join(map(re.escape, {anchor, quote(anchor)}))
    pattern = re.compile(rf"#(?:{spellings})(?![\w%-])")
    mended = index_of(snapshot).current(snapshot)
    ignored = set(ignored_pages(snapshot))
    texts = chain(
        ((file, text) for file, text in text_files(snapshot) if file not in ignored),
        ((file, text_of(file)) for file in sorted(ignored)),
        texts_not_checked_out(snapshot),
    )
    for file, text in texts:
        lines = text.split("\n") if text and file not in mended and pattern.search(text) else []
        for number, line in enumerate(lines):
            ends = (found.start() for found in pattern.finditer(line))
            before = (line[max(0, end - _LONGEST_PATH) : end] for end in ends)
            is_stale = any(_ends_in_page(snapshot, each, page) for each in before)
            if is_stale and (file in ignored or not snapshot.is_ignored(file)):
                yield Unmended(file, number, f"still names #{anchor}")


def _ends_in_page(snapshot: Snapshot, text: str, page: str) -> bool:
    if not (found := _PATH_AT_THE_END.search(text)):
        return False
    written = _ENDING.sub("", f"/{found[0].lstrip('./')}", count=1)
    own = _ENDING.sub("", f"/{snapshot.project.shown(page)}", count=1)
    if found[0].startswith("//"):
        # A full address has a host and a base, of which the file's path knows nothing.
        return bool(own) and written.endswith("/".join(own.split("/")[-2:]))
    return own.endswith(written) if written else found[0] == posixpath.basename(page)
