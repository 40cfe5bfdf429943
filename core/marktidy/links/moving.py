"""The edits that keep every link leading to the same content when files or folders move."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from marktidy.errors import MarktidyError
from marktidy.flavors.routes import FileKind, Files, Remote, Route, is_markdown, is_within
from marktidy.links.addresses import Address
from marktidy.links.index import Entry, complete_index, page_edits, read_entry
from marktidy.links.resolving import PathResolver
from marktidy.links.spelling import address_edits
from marktidy.workspace.changes import PageEdits
from marktidy.workspace.sites import configuration_text
from marktidy.workspace.snapshot import Snapshot
from marktidy.workspace.walking import markdown_files

Result = TypeVar("Result")


def edits_for_moves(snapshot: Snapshot, moves: Mapping[str, str]) -> list[PageEdits]:
    """The edits to the pages before they move. `moves` has each new path by its old one."""
    future, edited = _MovedFiles(snapshot, moves), {}
    entries = complete_index(snapshot).current(snapshot)
    # Git may ignore what is moved, such as a draft that is being published.
    entries |= {
        page: read_entry(snapshot, page) for page in _pages_in(snapshot, moves) - entries.keys()
    }
    for page, entry in entries.items():
        # A symbolic link's text is that of a page that stays where it is.
        if future.moved(page) != page != snapshot.real(page):
            continue
        mover = _Mover(snapshot, future, page, entry)
        edits = [
            edit
            for link in entry.links
            if (path := mover.new_path(link.address, link.kind)) is not None
            for edit in address_edits(link, path)
        ]
        # A page that has a second name, through a symbolic link, is edited once.
        if edits and (snapshot.real(page) not in edited or snapshot.real(page) == page):
            edited[snapshot.real(page)] = page_edits(snapshot, page, entry, edits)
    return list(edited.values())


def notes_on_moves(snapshot: Snapshot, moves: Mapping[str, str]) -> list[str]:
    """One line for each thing that the writer is left to mend."""
    if not snapshot.project.is_walked:
        return ["links from other folders were not looked for, as the file is in no project"]
    return [*_stale_configuration(snapshot, moves), *_broken_symbolic_links(snapshot, moves)]


def _pages_in(snapshot: Snapshot, moves: Mapping[str, str]) -> set[str]:
    folders = [old for old in moves if snapshot.kind(old) == "folder" and snapshot.real(old) == old]
    inside = (page for folder in folders for page in markdown_files(folder))
    pages = {old for old in moves if is_markdown(old) and snapshot.kind(old) == "file"}
    return pages.union(Path(page).as_posix() for page in inside)


def _broken_symbolic_links(snapshot: Snapshot, moves: Mapping[str, str]) -> Iterator[str]:
    for link, written in snapshot.tree.symbolic_links.items():
        before, after = (
            posixpath.normpath(posixpath.join(posixpath.dirname(each), written))
            for each in (link, _mapped(link, moves))
        )
        if _mapped(before, moves) != after:
            yield f"the symbolic link {snapshot.project.shown(link)} must be made anew"


def _stale_configuration(snapshot: Snapshot, moves: Mapping[str, str]) -> list[str]:
    """Notes on configuration that names a moved page, as a sidebar does, and is not mended."""
    notes: dict[str, None] = {}
    shown = snapshot.project.shown
    for old in moves:
        is_folder = snapshot.kind(old) == "folder"
        flavor = snapshot.flavor_of(f"{old}/index.md" if is_folder else old)
        if not flavor.configuration:
            continue
        if is_within(flavor.routes.folder, old):
            if not is_within(file := flavor.configuration[0], old):
                notes[f"{shown(file)} still expects its pages in {shown(old)}"] = None
            continue
        page = f"{flavor.routes.folder}/index.md"
        future = _MovedFiles(snapshot, moves)
        after = flavor.routes.spellings(page, future.moved(old), "link", future).values()
        before = flavor.routes.spellings(page, old, "link", snapshot).values()
        names = {name.strip("./") for name in before} - {name.strip("./") for name in after} - {""}
        below = r"(?:/[^\s'\"]*)?" if is_folder else "/?"
        # A bare word counts only as a whole value in quotes.
        written = (
            rf"(?<![\w/.-])\.?/?{re.escape(name)}{below}(?![\w/.-])"
            if re.search("[./]", name)
            else rf"['\"]/?{re.escape(name)}{below}['\"#]|(?<=\s){re.escape(name)}/"
            for name in names
        )
        pattern = re.compile("|".join(written))
        for file in flavor.configuration if names else ():
            if pattern.search(configuration_text(file)):
                notes[f"{shown(file)} still names {shown(old)}"] = None
    return list(notes)


class _Mover:
    """One page, before and after the move."""

    def __init__(self, snapshot: Snapshot, future: "_MovedFiles", page: str, entry: Entry) -> None:
        flavor = entry.flavor
        self._snapshot, self._future = snapshot, future
        self._before = PathResolver(page, flavor, snapshot)
        site, new_page = flavor.routes.folder, future.moved(page)
        # A site that moves as a whole takes its rules along.
        self._site_moves = bool(site) and future.moved(site) != site
        is_same = new_page == page or self._site_moves or entry.is_configuration
        self._after = PathResolver(
            new_page, flavor if is_same else snapshot.flavor_of(new_page), future
        )

    def new_path(self, address: Address, kind: str) -> str | None:
        """What the link must say afterwards, or None where it can stay."""
        before, after, future = self._before, self._after, self._future
        old = before.route(address, kind)
        if not (address.path and old.path):
            return None
        now = after.route(address, kind)
        if address.fragment and old.kind == "folder" and future.moved(old.page) != now.page:
            # The fragment is in the folder's README, which leaves it.
            old = Route("file", old.page) if old.page else old
        target = self._new_place(old.path)
        if self._site_moves and target != old.path and not address.is_full:
            return None
        exists = old.kind in ("file", "folder")
        if now.path == target and (not exists or now.kind == old.kind):
            return None
        # A dead link is the writer's to mend, but goes on naming the same place.
        if not exists and (after.page == before.page or now.kind in ("file", "folder")):
            return None
        forms = after.routes_for(address, kind).spellings(after.page, target, kind, future)
        for path in (
            *filter(None, map(forms.get, self._forms_of(address, kind, old))),
            *forms.values(),
        ):
            reached = after.route(Address(path, None), kind)
            if reached.path == target and not (exists and reached.kind == "missing"):
                return path
        if not exists:
            return None
        shown = self._snapshot.project.shown
        raise MarktidyError(f"no link on {shown(after.page)} could reach {shown(target)}")

    def _new_place(self, path: str) -> str:
        """A path after the moves, also where it goes through a symbolic link to a folder."""
        moved, (folder, name) = self._future.moved, posixpath.split(path)
        real = self._snapshot.real(folder)
        file = posixpath.join(real, name)
        return moved(file) if moved(real) == real and moved(file) != file else moved(path)

    def _forms_of(self, address: Address, kind: str, route: Route) -> list[str]:
        """The names of the forms that the link may have been written in, the likeliest first."""
        before = self._before
        forms = before.routes_for(address, kind).spellings(
            before.page, route.path, kind, self._snapshot
        )
        written = address.path

        def unlikeness(form: str) -> tuple[bool, ...]:
            path = forms[form]
            return (
                path != written,
                path.casefold() != written.casefold(),
                path.startswith("/") != written.startswith("/"),
                posixpath.basename(path) != posixpath.basename(written),
                path.startswith("./") != written.startswith("./"),
            )

        return sorted(forms, key=unlikeness)


class _MovedFiles:
    """The project's `Files` as the moves will leave them."""

    def __init__(self, files: Files, moves: Mapping[str, str]) -> None:
        self._files, self._moves = files, moves
        self._derived: dict[object, Any] = {}

    def moved(self, path: str) -> str:
        return _mapped(path, self._moves)

    def kind(self, path: str) -> FileKind:
        if (old := _mapped(path, self._back)) != path:
            return self._files.kind(old)
        if any(is_within(new, path) for new in self._back):
            return "folder"
        return "missing" if self.moved(path) != path else self._files.kind(path)

    def names_in(self, folder: str) -> Mapping[str, FileKind]:
        start = folder.rstrip("/") + "/"
        arriving = [
            new[len(start) :].partition("/")[0] for new in self._back if new.startswith(start)
        ]
        names = [*self._files.names_in(_mapped(folder, self._back)), *arriving]
        return {name: kind for name in names if (kind := self.kind(start + name)) != "missing"}

    def under(self, folder: str) -> list[str]:
        starts = {folder, *(old for old, new in self._moves.items() if is_within(new, folder))}
        starts.add(_mapped(folder, self._back))
        paths = {path for start in starts for path in self._files.under(start)} | self._moves.keys()
        moved = map(self.moved, paths)
        return sorted(
            path for path in moved if is_within(path, folder) and self.kind(path) == "file"
        )

    def front_matter(self, page: str) -> Mapping[str, object]:
        return self._files.front_matter(_mapped(page, self._back))

    def text(self, path: str) -> str:
        return self._files.text(_mapped(path, self._back))

    def remotes_of(self, page: str) -> tuple[Remote, ...]:
        return self._files.remotes_of(_mapped(page, self._back))

    def lacks_pages(self, folder: str) -> bool:
        return self._files.lacks_pages(_mapped(folder, self._back))

    def repository_of(self, page: str) -> str | None:
        # A repository inside the project may move as a whole.
        old = self._files.repository_of(_mapped(page, self._back))
        return (
            self.moved(old) if old and self.moved(old) != old else self._files.repository_of(page)
        )

    def once(self, compute: Callable[..., Result], *arguments: object) -> Result:
        return self._kept(compute, *arguments, self)

    def derived(self, compute: Callable[..., Result], *arguments: object) -> Result:
        return self._kept(compute, self, *arguments)

    def _kept(self, compute: Callable[..., Result], *arguments: object) -> Result:
        if (compute, arguments) not in self._derived:
            self._derived[compute, arguments] = compute(*arguments)
        result: Result = self._derived[compute, arguments]
        return result

    @cached_property
    def _back(self) -> dict[str, str]:
        return {new: old for old, new in self._moves.items()}


def _mapped(path: str, moves: Mapping[str, str]) -> str:
    """A path as its own move changes it, or else the move of the nearest folder around it."""
    end = len(path)
    while end > 0:
        if (new := moves.get(path[:end])) is not None:
            return new + path[end:]
        end = path.rfind("/", 0, end)
    return path
