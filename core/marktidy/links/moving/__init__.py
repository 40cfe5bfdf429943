"""Plans a move: the edits that keep each mention leading where it did, and the places left over.

`future.py` shows the project as it will be. `proof.py` resolves a page's mentions there, and
respells those that no longer reach their file and section. The other modules name what no edit
mends: `sites.py` what a site loses, `included.py` the links that an include carries elsewhere, and
`search/` and `unread.py` what still holds an old path.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from marktidy.document import Span
from marktidy.flavors.routing.routes import is_markdown
from marktidy.links.index import Entry, complete_index, page_edits, read_entry
from marktidy.links.moving.future import MovedFiles
from marktidy.links.moving.included import broken_in_included
from marktidy.links.moving.proof import PageMove
from marktidy.links.moving.search import Search
from marktidy.links.moving.sites import broken_symbolic_links, lost_to_sites, parted_translations
from marktidy.links.moving.unread import left_out_of_reach
from marktidy.workspace.changes import PageEdits, Unmended
from marktidy.workspace.snapshot import Snapshot
from marktidy.workspace.walking import markdown_files


class MovePlan(NamedTuple):
    # To be made before the files move.
    edited: list[PageEdits]
    # By the names that the files have afterwards.
    unmended: list[Unmended]


def plan_moves(snapshot: Snapshot, moves: Mapping[str, str]) -> MovePlan:
    """The plan, with nothing changed yet. `moves` has each new path by its old one."""
    future, entries = MovedFiles(snapshot, moves), _entries(snapshot, moves)
    edited: dict[str, PageEdits] = {}
    left: list[Unmended] = []
    settled: dict[str, list[Span]] = {}
    for page, entry in entries.items():
        real = snapshot.real(page)
        # A symbolic link's text is that of a page that stays where it is.
        if future.moved(page) != page != real:
            continue
        mending = PageMove(snapshot, future, page, entry).mending()
        left += mending.unmended
        settled[page] = mending.settled
        # A page that has a second name, through a symbolic link, is edited once.
        if mending.edits and (real not in edited or real == page):
            edited[real] = page_edits(snapshot, page, entry, mending.edits)
    left += broken_in_included(snapshot, future, entries)
    left += lost_to_sites(snapshot, future, entries)
    left += parted_translations(snapshot, future, entries)
    left += broken_symbolic_links(snapshot, future)
    search = Search(snapshot, future, entries)
    left += search.in_project(settled)
    if snapshot.project.is_walked:
        left += left_out_of_reach(snapshot, future, search, entries)
    # The first reason for a line is the most exact one.
    by_line = {each[:2]: each._replace(path=future.moved(each.path)) for each in reversed(left)}
    return MovePlan(list(edited.values()), sorted(by_line.values()))


def _entries(snapshot: Snapshot, moves: Mapping[str, str]) -> dict[str, Entry]:
    """The index, and the moved pages that Git ignores, such as a draft that is being published."""
    entries = complete_index(snapshot).current(snapshot)
    folders = [old for old in moves if snapshot.kind(old) == "folder" and snapshot.real(old) == old]
    pages = {old for old in moves if is_markdown(old) and snapshot.kind(old) == "file"}
    pages.update(Path(page).as_posix() for folder in folders for page in markdown_files(folder))
    return entries | {page: read_entry(snapshot, page) for page in pages - entries.keys()}
