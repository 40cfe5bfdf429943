"""The links that a move does not mend because their pages are not the project's to change."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from marktidy.errors import MarktidyError
from marktidy.links.index import Entry, read_entry
from marktidy.links.moving.future import MovedFiles
from marktidy.links.moving.proof import PageMove
from marktidy.links.moving.search import Search
from marktidy.workspace.changes import Unmended
from marktidy.workspace.snapshot import Snapshot
from marktidy.workspace.text_files import (
    ignored_pages,
    outer_snapshot,
    text_files,
    text_of,
    texts_not_checked_out,
)


def left_out_of_reach(
    snapshot: Snapshot, future: MovedFiles, search: Search, entries: Mapping[str, Entry]
) -> Iterator[Unmended]:
    """The stale lines in ignored pages, outside a sparse checkout, and around a submodule."""
    for page in ignored_pages(snapshot):
        if page not in entries and search.may_be_linked_in(text_of(page)):
            yield from _with_why(_to_mend_in(snapshot, future, page), "Git ignores this page")
    unread = []
    for file, text in texts_not_checked_out(snapshot):
        if text is None:
            unread.append(file)
        else:
            found = search.in_text(file, text)
            yield from _with_why(found, "this file is outside the sparse checkout")
    if unread:
        reason = f"was not searched: this clone lacks {len(unread):,} of the repository's files"
        yield Unmended(unread[0], 0, reason)
    if outer := outer_snapshot(snapshot):
        with suppress(MarktidyError):
            outer_search = Search(outer, MovedFiles(outer, future.moves), {})
            for file, text in text_files(outer, except_below=snapshot.project.root):
                found = outer_search.in_text(file, text)
                yield from _with_why(found, "this file is outside the submodule")


def _to_mend_in(snapshot: Snapshot, future: MovedFiles, page: str) -> Iterator[Unmended]:
    with suppress(MarktidyError):
        mending = PageMove(snapshot, future, page, read_entry(snapshot, page)).mending()
        for edit in mending.edits:
            yield Unmended(page, edit.span.start.line, "still links to the old place")


def _with_why(found: Iterator[Unmended], why: str) -> Iterator[Unmended]:
    return (each._replace(reason=f"{each.reason}; {why}") for each in found)
