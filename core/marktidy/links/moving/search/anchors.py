"""Finds a renamed heading's old address wherever a rename does not mend it."""

import posixpath
import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import quote

from marktidy.links.index import Entry, index_of
from marktidy.links.moving.search.hits import PINNED, blanked, path_before
from marktidy.links.moving.sites import url_in_site
from marktidy.links.resolving import PathResolver
from marktidy.patterns import regex
from marktidy.workspace.changes import Unmended
from marktidy.workspace.snapshot import Snapshot
from marktidy.workspace.text_files import ignored_pages, text_files, text_of, texts_not_checked_out

# What a page's file and its URL may differ by at the end.
_ENDING = regex(r"(?:/(?:_?index|README))?(?:\.mdx?|\.markdown|\.html)?/?\Z")


def old_anchor_in_text(snapshot: Snapshot, page: str, anchor: str) -> Iterator[Unmended]:
    """The lines that hold the page's path or URL with that anchor, as a program's message may."""
    spellings = "|".join(map(re.escape, {anchor, quote(anchor)}))
    pattern = re.compile(rf"#(?:{spellings})(?![\w%-])")
    entries = index_of(snapshot).current(snapshot)
    ignored = set(ignored_pages(snapshot))
    texts = chain(
        ((file, text) for file, text in text_files(snapshot) if file not in ignored),
        ((file, text_of(file)) for file in sorted(ignored)),
        texts_not_checked_out(snapshot),
    )
    for file, text in texts:
        if not (text and pattern.search(text)):
            continue
        rest = _less_followed_links(snapshot, file, entries.get(file), text)
        for number, line in enumerate(rest.split("\n")):
            paths = (path_before(line, found.start()) for found in pattern.finditer(line))
            is_stale = any(_may_name(snapshot, path, page) for path in paths if path)
            if is_stale and (file in ignored or not snapshot.is_ignored(file)):
                yield Unmended(file, number, f"still names #{anchor}")


def _less_followed_links(snapshot: Snapshot, page: str, entry: Entry | None, text: str) -> str:
    """The text without the links whose file is known. Those are mended, or need nothing."""
    if entry is None:
        return text
    route = PathResolver(page, entry.flavor, snapshot).route
    known = [link for link in entry.links if route(link.address, link.kind).kind != "unknown"]
    labels = [link.label.span for link in known if link.label]
    return blanked(text, [link.span for link in known] + labels)


def _may_name(snapshot: Snapshot, path: str, page: str) -> bool:
    written = _plain(path.lstrip("./"))
    own = _plain(snapshot.project.shown(page))
    url = _plain(url_in_site(snapshot.flavor_of(page), page, snapshot) or "")
    if "//" not in path:
        is_end = own.endswith(written) or url.endswith(written)
        return is_end if written else path == posixpath.basename(page)
    # A full address has a host and a base, of which the page's path knows nothing.
    ends = [url, "/".join(own.split("/")[-2:])]
    return any(written.endswith(end) for end in ends if end) and not PINNED.search(path)


def _plain(path: str) -> str:
    """The path with a slash before it, and without an ending. Empty for a home page."""
    return _ENDING.sub("", "/" + path.lstrip("/"), count=1)
