"""The commits that led to HEAD, one after another, and the files in each.

A commit is known by its age: HEAD's is 1, its first parent's is 2, and so on. The working tree's
is `NOW`. Paths are absolute, as everywhere in a project.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from marktidy.document.caching.pausing import pause_point
from marktidy.workspace.history.repository import Commit, Entry, Repository

NOW, HEAD = 0, 1
MOST_COMMITS = 25_000


class Changes(NamedTuple):
    """How one commit differs from the one before: the files' ids, by their paths."""

    removed: dict[str, str]
    added: dict[str, str]
    edited: dict[str, str]


class Timeline:
    """A line of first parents, read as far as it is asked about. Its answers never change."""

    def __init__(self, repository: Repository, head: Commit) -> None:
        self.repository = repository
        self._top = repository.top.rstrip("/")
        self._commits = [head]
        self._changes: dict[int, Changes] = {}

    @property
    def head(self) -> Commit:
        return self._commits[0]

    def commit(self, age: int) -> Commit:
        return self._commits[age - 1]

    def ages(self, growth: float, oldest: int = MOST_COMMITS) -> Iterator[int]:
        """Ages from HEAD's to the oldest commit's. The gap after each is that share of it.

        Looking at each of many thousands of commits would take seconds for one link.
        """
        age, last = HEAD, NOW
        while (age := self._within_reach(min(age, oldest))) > last:
            yield age
            last, age = age, age + max(1, int(age * growth))

    def reaches(self, age: int) -> bool:
        return self._within_reach(age) == age

    def entry(self, age: int, path: str) -> Entry | None:
        """What a commit has at a path."""
        pause_point()
        path, start = path.rstrip("/"), f"{self._top}/"
        if not path.startswith(start):
            return None
        return self.repository.entry(self.commit(age).tree, path.removeprefix(start))

    def files(self, age: int) -> Iterator[tuple[str, str]]:
        """The path and id of each file in a commit."""
        return self._files_in(self._top, Entry(self.commit(age).tree, "folder"))

    def changes(self, age: int) -> Changes:
        """What the commit changed. It must not be the oldest."""
        if age not in self._changes:
            found = Changes({}, {}, {})
            self._compare(self._top, self.commit(age + 1).tree, self.commit(age).tree, found)
            self._changes[age] = found
        return self._changes[age]

    def _compare(self, folder: str, old_tree: str, new_tree: str, found: Changes) -> None:
        # libgit2's own comparison also enters the folders that are the same in both.
        pause_point()
        before, after = map(self.repository.entries, (old_tree, new_tree))
        for name in sorted({name for name, _ in before.items() ^ after.items()}):
            path, old, new = f"{folder}/{name}", before.get(name), after.get(name)
            if old and new and old.kind == new.kind == "folder":
                self._compare(path, old.id, new.id, found)
            elif old and new and old.kind == new.kind == "file":
                found.edited[path] = new.id
            else:
                found.removed.update(self._files_in(path, old))
                found.added.update(self._files_in(path, new))

    def _files_in(self, path: str, entry: Entry | None) -> Iterator[tuple[str, str]]:
        """The path and id of the entry if it is a file, or of each file below it."""
        if entry and entry.kind == "file":
            yield path, entry.id
        elif entry and entry.kind == "folder":
            pause_point()
            for name, inner in self.repository.entries(entry.id).items():
                yield from self._files_in(f"{path}/{name}", inner)

    def _within_reach(self, age: int) -> int:
        """The age, or that of the oldest commit if there are fewer."""
        commits = self._commits
        while len(commits) < min(age, MOST_COMMITS) and (parent := commits[-1].first_parent):
            pause_point()
            commits.append(self.repository.commit(parent))
        return min(age, len(commits))


@lru_cache(maxsize=8)
def files_at(timeline: Timeline, age: int) -> dict[str, str]:
    """The id of each file in a commit, by its path."""
    return dict(timeline.files(age))


def age_of_change(was_so: Callable[[int], object], young: int, old: int) -> int:
    """The age of the change that ended what was so at the `old` age, and is not at `young`."""
    while old - young > 1:
        middle = (young + old) // 2
        young, old = (young, middle) if was_so(middle) else (middle, old)
    return young
