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
        self._commits = [head]
        self._entries: dict[tuple[str, str], Entry | None] = {}
        self._trees: dict[tuple[int, str], str | None] = {}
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
        folder, _, name = path.rstrip("/").rpartition("/")
        # Most questions are about the same few folders.
        if (age, folder) not in self._trees:
            self._trees[age, folder] = self._tree_of(age, folder)
        tree = self._trees[age, folder]
        return self._entry_in(tree, name) if tree else None

    def files_in(self, folder: str, tree: str) -> Iterator[tuple[str, str]]:
        """The path and id of each file below a folder, whose id is `tree`."""
        pause_point()
        for name, entry in self.repository.entries(tree).items():
            if entry.kind == "folder":
                yield from self.files_in(f"{folder}/{name}", entry.id)
            elif entry.kind == "file":
                yield f"{folder}/{name}", entry.id

    def changes(self, age: int) -> Changes:
        """What the commit changed. It must not be the oldest."""
        if age not in self._changes:
            found = Changes({}, {}, {})
            top = self.repository.top.rstrip("/")
            self._compare(top, self.commit(age + 1).tree, self.commit(age).tree, found)
            self._changes[age] = found
        return self._changes[age]

    def _tree_of(self, age: int, folder: str) -> str | None:
        """The id of a folder in a commit, or None if it has no such folder."""
        tree, top = self.commit(age).tree, self.repository.top.rstrip("/")
        for name in folder[len(top) :].split("/")[1:]:
            entry = self._entry_in(tree, name)
            if entry is None or entry.kind != "folder":
                return None
            tree = entry.id
        return tree if len(folder) >= len(top) else None

    def _entry_in(self, tree: str, name: str) -> Entry | None:
        if (tree, name) not in self._entries:
            pause_point()
            self._entries[tree, name] = self.repository.entry(tree, name)
        return self._entries[tree, name]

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
                found.removed.update(self._files_at(path, old))
                found.added.update(self._files_at(path, new))

    def _files_at(self, path: str, entry: Entry | None) -> Iterator[tuple[str, str]]:
        if entry and entry.kind == "folder":
            yield from self.files_in(path, entry.id)
        elif entry and entry.kind == "file":
            yield path, entry.id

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
    return dict(timeline.files_in(timeline.repository.top.rstrip("/"), timeline.commit(age).tree))


def age_of_change(was_so: Callable[[int], object], young: int, old: int) -> int:
    """The age of the change that ended what was so at the `old` age, and is not at `young`."""
    while old - young > 1:
        middle = (young + old) // 2
        young, old = (young, middle) if was_so(middle) else (middle, old)
    return young
