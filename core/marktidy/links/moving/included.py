"""The links in a file that pages include as text. They count from each including page."""

from collections.abc import Iterator, Mapping

from marktidy.links.index import Entry
from marktidy.links.moving.future import MovedFiles
from marktidy.links.moving.proof import COMMON_KINDS, PageMove
from marktidy.workspace.changes import Unmended
from marktidy.workspace.snapshot import Snapshot

# An import is built by itself, so its links count from its own file.
_INCLUDED_AS_TEXT = frozenset({"include", "snippet", "insert", "template", "sibling"})


def broken_in_included(
    snapshot: Snapshot, future: MovedFiles, entries: Mapping[str, Entry]
) -> Iterator[Unmended]:
    """The links that work in an including page, and will not once their own file is mended."""
    for page, entry in entries.items():
        if not any(_includes(link.kind) for link in entry.links):
            continue
        as_page = PageMove(snapshot, future, page, entry)
        parts = [page]
        for part in parts:
            as_part = PageMove(snapshot, future, part, entries[part])
            for link in entries[part].links:
                if _includes(link.kind):
                    inner = as_part.route_before(link).page
                    if inner in entries and inner not in parts:
                        parts.append(inner)
                is_carried = part != page and link.kind in COMMON_KINDS
                if is_carried and as_page.lost_target(
                    link.address, link.kind, as_part.path_after(link)
                ):
                    shown = snapshot.project.shown(future.moved(page))
                    reason = f"may no longer work in {shown}, which includes this file"
                    yield Unmended(part, link.span.start.line, reason)


def _includes(kind: str) -> bool:
    return kind.partition(":")[0] in _INCLUDED_AS_TEXT
