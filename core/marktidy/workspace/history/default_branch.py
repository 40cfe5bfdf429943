"""Whether the working tree can answer for the default branch, to which a full address leads."""

from marktidy.flavors.routing.routes import relative
from marktidy.workspace.history.past import past_of
from marktidy.workspace.history.repository import HistoryError
from marktidy.workspace.snapshot import Snapshot


def is_newer_on_default_branch(snapshot: Snapshot, page: str, file: str) -> bool:
    """Whether the default branch has added or changed the file since this branch left it.

    That is so on an old release's branch, and on `gh-pages`. `page` is in the same repository.
    """
    try:
        repository = past_of(snapshot, page).timeline.repository
        path = relative(file, repository.top)
        for remote in snapshot.remotes_of(page):
            tip = repository.commit_named(f"refs/remotes/{remote.name}/{remote.default_branch}")
            if tip and (there := repository.entry(tip.tree, path)):
                fork = repository.common_ancestor(tip)
                if fork is None or there != repository.entry(fork.tree, path):
                    return True
    except HistoryError:
        return False
    return False
