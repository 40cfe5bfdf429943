"""Pairs the files that one change removed with those that it added. Git stores no renames."""

import posixpath
from collections.abc import Callable, Mapping
from typing import NamedTuple

from marktidy.flavors.routing.routes import is_markdown, page_name
from marktidy.workspace.history.likeness import Wording, likeness
from marktidy.workspace.history.timeline import Changes

MOST_FILES_COMPARED = 500
# How much of a file must be left after a move, if it gets a new name, and if it keeps its name.
_LEAST_LIKENESS = 0.5
_LEAST_LIKENESS_OF_NAMESAKES = 0.25
# How much of a new page must come from a renamed one, for that one to count as split.
_LEAST_TAKEN = 0.25


class Renames:
    """The files that one change moved, told by their names and by how much of their text is alike.

    `wording_of` takes a file's id, and gives None for one that is no text or cannot be read.
    """

    def __init__(self, changes: Changes, wording_of: Callable[[str], Wording | None]) -> None:
        self._removed, self._added = _Side(changes.removed), _Side(changes.added)
        self._wording_of = wording_of
        self._matches: dict[str, str | None] = {}

    def new_path(self, old: str) -> str | None:
        return self._counterpart(old, self._removed, self._added)

    def old_path(self, new: str) -> str | None:
        return self._counterpart(new, self._added, self._removed)

    def is_split(self, old: str) -> bool:
        """Whether a renamed page also gave some of its text to another new page."""
        new, pages = self.new_path(old), self._added.by_kind[True]
        if new is None or not is_markdown(old) or len(pages) > MOST_FILES_COMPARED:
            return False
        before, after = map(self._wording_of, (self._removed.ids[old], self._added.ids[new]))
        if not (before and after and (lost := before - after)):
            return False
        others = (self._wording_of(page.id) for page in pages if page.path != new)
        return any(each and len(each & lost) >= _LEAST_TAKEN * len(each) for each in others)

    def _counterpart(self, path: str, own: "_Side", other: "_Side") -> str | None:
        """The same file on the other side. Each must be the other's best match."""
        match = self._match(path, own, other) if path in own.ids else None
        return match if match and self._match(match, other, own) == path else None

    def _match(self, path: str, own: "_Side", other: "_Side") -> str | None:
        if path not in self._matches:
            self._matches[path] = self._best_match(_File(path, own.ids[path]), other)
        return self._matches[path]

    def _best_match(self, file: "_File", side: "_Side") -> str | None:
        is_page, wording = is_markdown(file.path), self._wording_of(file.id)
        namesakes = side.by_name.get((is_page, page_name(file.path).lower()), [])
        # That two files are both empty says nothing.
        if (copies := side.by_id.get(file.id)) and wording != frozenset():
            return self._likest(file, copies) or self._likest(file, namesakes)
        if wording is None and not is_page:
            # A picture may be stored in another format, under the same name.
            stem = posixpath.splitext(file.path)[0]
            beside = [each for each in namesakes if posixpath.splitext(each.path)[0] == stem]
            is_found = len(beside) == 1 and not self._wording_of(beside[0].id)
            return beside[0].path if is_found else None
        return (
            self._likest(file, namesakes)
            or self._likest(file, side.by_kind[is_page] if wording else [])
            or self._likest(file, namesakes, _LEAST_LIKENESS_OF_NAMESAKES)
        )

    def _likest(
        self, file: "_File", others: list["_File"], least: float = _LEAST_LIKENESS
    ) -> str | None:
        """The one file with the most of this one's content and, among equals, of its path."""
        ranked = sorted(
            (alike, shared_names(file.path, other.path), other.path)
            for other in (others if len(others) <= MOST_FILES_COMPARED else ())
            if (alike := self._likeness(file, other)) >= least
        )
        is_tied = len(ranked) > 1 and ranked[-1][:2] == ranked[-2][:2]
        return ranked[-1][2] if ranked and not is_tied else None

    def _likeness(self, one: "_File", other: "_File") -> float:
        if one.id and one.id == other.id:
            return 1
        first, second = self._wording_of(one.id), self._wording_of(other.id)
        return likeness(first, second) if first and second else 0


def shared_names(one: str, other: str) -> int:
    """How many names of folders and files two paths have in common."""
    return len(set(one.split("/")) & set(other.split("/")))


class _File(NamedTuple):
    path: str
    # Empty for a file of the working tree that is very large or cannot be read.
    id: str


class _Side:
    """The removed or the added files. Pages are compared with pages, and the rest with the rest."""

    def __init__(self, ids: Mapping[str, str]) -> None:
        self.ids = ids
        self.by_id: dict[str, list[_File]] = {}
        self.by_name: dict[tuple[bool, str], list[_File]] = {}
        self.by_kind: dict[bool, list[_File]] = {True: [], False: []}
        for file in map(_File._make, ids.items()):
            is_page = is_markdown(file.path)
            self.by_kind[is_page].append(file)
            self.by_name.setdefault((is_page, page_name(file.path).lower()), []).append(file)
            if file.id:
                self.by_id.setdefault(file.id, []).append(file)
