"""Whether the working tree can answer for the default branch, to which a full address leads."""

from marktidy.flavors.routing.routes import relative
from marktidy.workspace.history.past import past_of
from marktidy.workspace.history.repository import Commit, Entry, HistoryError, Repository
from marktidy.workspace.snapshot import Snapshot


def is_newer_on_default_branch(snapshot: Snapshot, page: str, file: str) -> bool:
    """Whether the default branch has added or changed the file since this branch left it.

    That is so on an old release's branch, and on `gh-pages`. `page` is in the same repository.
    """
    try:
        repository = past_of(snapshot, page).timeline.repository
        names = relative(file, repository.top).split("/")
        for remote in snapshot.remotes_of(page):
            tip = repository.commit_named(f"refs/remotes/{remote.name}/{remote.default_branch}")
            if tip and (there := _entry_at(repository, tip, names)):
                fork = repository.common_ancestor(tip)
                if fork is None or there != _entry_at(repository, fork, names):
                    return True
    except HistoryError:
        return False
    return False


def _entry_at(repository: Repository, commit: Commit, names: list[str]) -> Entry | None:
    entry: Entry | None = Entry(commit.tree, "folder")
    for name in names:
        entry = repository.entry(entry.id, name) if entry and entry.kind == "folder" else None
    return entry
