"""A project's files at any age, from the working tree back, and the moves between those ages."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from marktidy.document.caching.pausing import pause_point
from marktidy.errors import MarktidyError
from marktidy.flavors.routing.routes import is_markdown
from marktidy.workspace.history.likeness import Wording, wording_of
from marktidy.workspace.history.renames import MOST_FILES_COMPARED, Renames
from marktidy.workspace.history.repository import HistoryError, Repository, blob_id
from marktidy.workspace.history.timeline import (
    HEAD,
    NOW,
    Changes,
    Timeline,
    age_of_change,
    files_at,
)
from marktidy.workspace.snapshot import Snapshot

_MOST_BYTES = 2_000_000
_MOST_MOVES = 20
_FILES_ASKED_IN_A_FOLDER = 9

_timelines: dict[str, Timeline] = {}


class Fate(NamedTuple):
    """What became of a file or a folder."""

    # Where it is now, or None if it was deleted.
    path: str | None
    # The age of the last change to its place, or None if it has stayed.
    age: int | None
    # Whether a part of its text went to another new page on the way.
    is_split: bool = False


def past_of(snapshot: Snapshot, page: str) -> "Past":
    """The past of the repository that holds the page. Raises `HistoryError` where it has none."""
    top = snapshot.repository_of(page)
    if top is None or ".git" not in snapshot.names_in(top):
        raise HistoryError("the page is in no repository")
    return snapshot.once(_past_at, top)


def close_repositories() -> None:
    """Closes the files that reading history has opened. What was learnt from them is kept."""
    for timeline in _timelines.values():
        timeline.repository.close()


def _past_at(top: str, snapshot: Snapshot) -> "Past":
    known = _timelines.get(top)
    repository = known.repository if known else Repository(top)
    if (head := repository.commit_named("HEAD")) is None:
        raise HistoryError("the repository has no commit")
    if known is None or known.head != head:
        known = _timelines[top] = Timeline(repository, head)
    return Past(known, snapshot)


class Past:
    """A timeline with the working tree, and the editor's text, at its young end."""

    def __init__(self, timeline: Timeline, snapshot: Snapshot) -> None:
        self.timeline, self.snapshot = timeline, snapshot
        # A path for the id of each new file that is not committed, once those are looked for.
        self._ids_now: dict[str, str] = {}
        self._renames_by_age: dict[int, Renames] = {}
        self._wordings_now: dict[str, Wording | None] = {}

    def exists(self, age: int, path: str) -> bool:
        if age == NOW:
            return self.snapshot.kind(path) != "missing"
        return self.timeline.entry(age, path) is not None

    def content(self, age: int, path: str) -> bytes | None:
        """A file's bytes, or None if there is no such file or it is very large."""
        if age != NOW:
            entry = self.timeline.entry(age, path)
            if entry is None or entry.kind != "file":
                return None
            return _stored_content(self.timeline.repository, entry.id)
        try:
            if opened := self.snapshot.workspace.open_pages.get(path):
                return opened().text.encode(errors="replace")
            content = self.snapshot.project.content_of(path)
        except MarktidyError:
            return None
        return content if len(content) <= _MOST_BYTES else None

    def when(self, age: int) -> str:
        """Words for the time of a change, such as "in 3f9a61c"."""
        if age == NOW:
            return "since the last commit"
        return f"in {self.timeline.commit(age).id[:7]}"

    def fate(self, path: str, age: int) -> Fate:
        """Follows what was at the path at that age through its moves, to the present."""
        changed, is_split = None, False
        for _ in range(_MOST_MOVES):
            # A file that is there now may be another, which took the name after this one left.
            since = (NOW, *self.timeline.ages(growth=0.15, oldest=age))
            if (gap := next(filter(self._lacks(path), since), None)) is None:
                return Fate(path, changed, is_split)
            age = age_of_change(partial(self.exists, path=path), gap, age)
            if (moved := self.new_place(path, age)) is None:
                return Fate(path, changed) if self.exists(NOW, path) else Fate(None, age)
            is_split = is_split or self._renames(age).is_split(path)
            path, changed = moved, age
        return Fate(None, changed)

    def names(self, path: str, ages: Iterable[int]) -> Iterator[tuple[int, str]]:
        """The path that a file of today had at each of the rising ages, as far as it was there.

        The ages on either side of each move are added, and the age at which the file was made.
        """
        young = NOW
        for age in ages:
            while not self.exists(age, path):
                arrived = age_of_change(self._lacks(path), young, age)
                if arrived > young:
                    yield arrived, path
                if (former := self._renames(arrived).old_path(path)) is None:
                    return
                young, path = arrived + 1, former
                yield young, path
            if age > young:
                yield (young := age), path

    def new_place(self, path: str, age: int) -> str | None:
        """Where the change of that age put what it took away from the path."""
        removed, renames = self._changes(age).removed, self._renames(age)
        if path in removed:
            return renames.new_path(path)
        # A folder went where most of its files did.
        inside = (each for each in removed if each.startswith(f"{path}/"))
        asked = list(islice(inside, _FILES_ASKED_IN_A_FOLDER))
        folders = Counter(
            new.removesuffix(old[len(path) :])
            for old in asked
            if (new := renames.new_path(old)) and new.endswith(old[len(path) :])
        )
        return next((folder for folder, count in folders.items() if 2 * count > len(asked)), None)

    def changed_pages(self, age: int) -> list[str]:
        """The pages that a change added or edited. Empty for a change to very many."""
        return self._pages_with_edited(age, self._changes(age).added)

    def former_pages(self, age: int) -> list[str]:
        """The pages that a change removed or edited. Empty for a change to very many."""
        is_oldest = age != NOW and not self.timeline.reaches(age + 1)
        return [] if is_oldest else self._pages_with_edited(age, self._changes(age).removed)

    def _pages_with_edited(self, age: int, files: Iterable[str]) -> list[str]:
        edited = self._edited_pages if age == NOW else self._changes(age).edited
        pages = [path for path in (*files, *edited) if is_markdown(path)]
        return pages if len(pages) <= MOST_FILES_COMPARED else []

    def _lacks(self, path: str) -> Callable[[int], bool]:
        return lambda age: not self.exists(age, path)

    def _renames(self, age: int) -> Renames:
        if age not in self._renames_by_age:
            self._renames_by_age[age] = Renames(self._changes(age), self._wording)
        return self._renames_by_age[age]

    def _wording(self, id: str) -> Wording | None:
        pause_point()
        if id not in self._ids_now:
            return _stored_wording(self.timeline.repository, id)
        if id not in self._wordings_now:
            self._wordings_now[id] = _as_wording(self.content(NOW, self._ids_now[id]))
        return self._wordings_now[id]

    def _changes(self, age: int) -> Changes:
        return self._uncommitted if age == NOW else self.timeline.changes(age)

    @cached_property
    def _uncommitted(self) -> Changes:
        """The files that have come and gone since the last commit, whether staged or not."""
        committed, top = files_at(self.timeline, HEAD), self.timeline.repository.top
        present = self.snapshot.under(top)
        unlisted = committed.keys() - set(present)
        removed = {path: committed[path] for path in unlisted if not self.exists(NOW, path)}
        # Only a file of the kind that was removed can be one that moved, and is worth reading.
        kinds = set(map(_kind_of, removed))
        added = {
            path: self._ids_of(path)[0]
            for path in present
            if path not in committed and (is_markdown(path) or _kind_of(path) in kinds)
        }
        self._ids_now.update({id: path for path, id in added.items()})
        return Changes(removed, added, {})

    @cached_property
    def _edited_pages(self) -> list[str]:
        return [
            path
            for path, id in files_at(self.timeline, HEAD).items()
            if is_markdown(path) and self.exists(NOW, path) and id not in self._ids_of(path)
        ]

    def _ids_of(self, path: str) -> tuple[str, ...]:
        """The ids that a file of the working tree would have, if Git changed line ends or not."""

        def compute() -> tuple[str, ...]:
            if (content := self.content(NOW, path)) is None:
                return ("",)
            return tuple(map(blob_id, dict.fromkeys([content, content.replace(b"\r\n", b"\n")])))

        pause_point()
        if path in self.snapshot.workspace.open_pages:
            return compute()
        return self.snapshot.project.kept(path, None, compute, blob_id)


@lru_cache(maxsize=256)
def _stored_content(repository: Repository, blob: str) -> bytes | None:
    """A committed file's bytes, or None if it is very large or a partial clone lacks it."""
    try:
        return repository.content(blob, _MOST_BYTES)
    except HistoryError:
        return None


@lru_cache(maxsize=2 * MOST_FILES_COMPARED)
def _stored_wording(repository: Repository, blob: str) -> Wording | None:
    return _as_wording(_stored_content(repository, blob)) if blob else None


def _as_wording(content: bytes | None) -> Wording | None:
    if content is None or b"\0" in content:
        return None
    return wording_of(content.decode(errors="replace"))


def _kind_of(path: str) -> str:
    return posixpath.splitext(path)[1].lower()
