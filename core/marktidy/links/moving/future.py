"""The project's files as a move will leave them."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import PurePath
from typing import Any, TypeVar

from marktidy.flavors import Flavor, flavor_named
from marktidy.flavors.routing.routes import FileKind, Remote, is_within, joined
from marktidy.workspace.snapshot import Snapshot

Result = TypeVar("Result")


class MovedFiles:
    """The `Files` that link rules ask about the project after the moves."""

    def __init__(self, files: Snapshot, moves: Mapping[str, str]) -> None:
        self._files, self.moves = files, moves
        self._back = {new: old for old, new in moves.items()}
        self._results: dict[object, Any] = {}
        # The names that the moves add to each folder, which may be new itself.
        self._arriving: defaultdict[str, set[str]] = defaultdict(set)
        for path in self._back:
            while "/" in path:
                path, _, name = path.rpartition("/")
                self._arriving[path].add(name)
        self._around_old = {folder.as_posix() for old in moves for folder in PurePath(old).parents}

    def moved(self, path: str) -> str:
        return mapped(path, self.moves)

    def moved_with(self, path: str) -> str | None:
        """The file or the folder whose move takes the path along, by its old name."""
        return _nearest(path, self.moves)

    def keeps(self, path: str, before: str, after: str) -> bool:
        """Whether a relative path will lead from the one folder where it did from the other."""
        return self.moved(joined(before, path)) == joined(after, path)

    def takes_along_site_of(self, flavor: Flavor) -> bool:
        """Whether the site's whole folder of pages moves."""
        folder = flavor.routes.folder
        return bool(folder) and self.moved(folder) != folder

    def flavor_after(self, page: str, flavor: Flavor) -> Flavor:
        """The flavor that a page will have, by its path and flavor before the move."""
        if self.moved(page) == page or self.takes_along_site_of(flavor):
            return flavor
        after = self._files.flavor_of(self.moved(page))
        if after.takes and not after.takes(self.moved(page), self._files.text(page)):
            # Such a site takes in every page that is not on the disk yet, but will not this one.
            return flavor_named("github") if flavor.takes else flavor
        return after

    def kind(self, path: str) -> FileKind:
        return self._kept(self._kind, path)

    def names_in(self, folder: str) -> Mapping[str, FileKind]:
        return self._kept(self._listing, folder)

    def under(self, folder: str) -> list[str]:
        start = folder.rstrip("/") + "/"
        return [path for path in self._all_files if path.startswith(start)]

    def front_matter(self, page: str) -> Mapping[str, object]:
        return self._files.front_matter(mapped(page, self._back))

    def text(self, path: str) -> str:
        return self._files.text(mapped(path, self._back)) if self.kind(path) == "file" else ""

    def remotes_of(self, page: str) -> tuple[Remote, ...]:
        return self._files.remotes_of(mapped(page, self._back))

    def lacks_pages(self, folder: str) -> bool:
        return self._files.lacks_pages(mapped(folder, self._back))

    def repository_of(self, page: str) -> str | None:
        # A repository inside the project may move as a whole.
        old = self._files.repository_of(mapped(page, self._back))
        if old and self.moved(old) != old and is_within(page, self.moved(old)):
            return self.moved(old)
        return self._files.repository_of(page)

    def once(self, compute: Callable[..., Result], *arguments: object) -> Result:
        return self._kept(compute, *arguments, self)

    def derived(self, compute: Callable[..., Result], *arguments: object) -> Result:
        return self._kept(compute, self, *arguments)

    def _kept(self, compute: Callable[..., Result], *arguments: object) -> Result:
        if (compute, arguments) not in self._results:
            self._results[compute, arguments] = compute(*arguments)
        result: Result = self._results[compute, arguments]
        return result

    def _kind(self, path: str) -> FileKind:
        if (old := mapped(path, self._back)) != path:
            return self._files.kind(old)
        if path.rstrip("/") in self._arriving:
            return "folder"
        if self.moved(path) != path:
            return "missing"
        kind = self._files.kind(path)
        # Git keeps no empty folder.
        is_emptied = kind == "folder" and path in self._around_old and not self.names_in(path)
        return "missing" if is_emptied else kind

    def _listing(self, folder: str) -> Mapping[str, FileKind]:
        start = folder.rstrip("/") + "/"
        arriving = sorted(self._arriving.get(start[:-1], ()))
        names = [*self._files.names_in(mapped(folder, self._back)), *arriving]
        return {name: kind for name in names if (kind := self.kind(start + name)) != "missing"}

    @cached_property
    def _all_files(self) -> list[str]:
        # What Git ignores is in no walk.
        alone = (old for old in self.moves if self._files.kind(old) == "file")
        return sorted(map(self.moved, {*self._files.under(self._files.project.root), *alone}))


def mapped(path: str, moves: Mapping[str, str]) -> str:
    """A path as its own move changes it, or else the move of the nearest folder around it."""
    old = _nearest(path, moves)
    return path if old is None else moves[old] + path[len(old) :]


def _nearest(path: str, moves: Mapping[str, str]) -> str | None:
    while path and path not in moves:
        path = path.rpartition("/")[0]
    return path or None
