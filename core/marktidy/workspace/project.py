"""A project's files as links see them, read on need and kept until they change on disk.

Paths are absolute, with forward slashes on every system.
"""

import os
import posixpath
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from marktidy.document import Document
from marktidy.document.caching.pausing import pause_point
from marktidy.document.lines import BOM
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.flavors.routing.routes import FileKind, is_within
from marktidy.settings import Settings, flavor_of
from marktidy.workspace.files import decode, naming, read_bytes
from marktidy.workspace.names import is_junction, system_path
from marktidy.workspace.sites import has_several_flavors
from marktidy.workspace.stamps import Stamp, stamp_of

Result = TypeVar("Result")

MAX_PAGES = 50_000
MAX_FOLDERS = 50_000
_SETTINGS_SECONDS = 2.0


class Tree(NamedTuple):
    """All that a walk of the project found."""

    pages: list[str]
    files: list[str]
    errors: list[str]
    # Of each folder, each `.gitignore` and Git's index.
    stamps: dict[str, Stamp]
    # Each with the path that it holds.
    symbolic_links: dict[str, str]


class _Kept(NamedTuple):
    stamp: Stamp
    flavor: Flavor | None
    result: Any


class Project:
    """A root folder and what was read in it. A lone page's folder is never walked."""

    def __init__(self, root: str, is_walked: bool, settings_of: Callable[[Path], Settings]) -> None:
        self.root, self.is_walked = root, is_walked
        # Counts the changes noticed that can make a link lead elsewhere.
        self.revision = 0
        # What `Snapshot.derived` keeps.
        self.derived: dict[tuple[Any, Any], Any] = {}
        self._symbolic_links: set[str] = set()
        self._settings_of = settings_of
        self._real_root = os.path.join(os.path.realpath(system_path(root)), "")
        self._listings: dict[str, tuple[Stamp, Mapping[str, FileKind] | None]] = {}
        self._kept: dict[tuple[str, object, str], _Kept] = {}
        self._tree: Tree | MarktidyError | None = None
        self._settings: dict[tuple[str, str], Settings] = {}
        self._is_mixed: dict[str, bool] = {}
        self._settings_read_at = 0.0

    def listing(self, folder: str) -> Mapping[str, FileKind] | None:
        """A folder's entries, or None if it is unreadable. The same object until they change."""
        stamp = stamp_of(folder)
        kept_stamp, kept = self._listings.get(folder, (None, None))
        if stamp is None or stamp != kept_stamp:
            try:
                entries = os.scandir(system_path(folder))
                found = {entry.name: self._kind_of(entry) for entry in entries}
            except OSError:
                found = None
            if found != kept:
                self.revision += folder in self._listings
                kept = found
            self._listings[folder] = (stamp, kept)
        return kept

    def tree(self) -> Tree:
        """All pages and files. A project past the limits is refused, and not walked again."""
        if isinstance(self._tree, MarktidyError):
            raise MarktidyError(str(self._tree))
        if self._tree is None or any(
            stamp is None or stamp_of(path) != stamp for path, stamp in self._tree.stamps.items()
        ):
            try:
                tree = self._walk()
            except MarktidyError as error:
                self._tree = error
                raise
            if self._tree and self._tree.files == tree.files:
                tree = tree._replace(files=self._tree.files)
            else:
                self.revision += 1
            self._tree = tree
        return self._tree

    def settings_of(self, page: str) -> Settings:
        """A page's settings as of a moment ago. A folder's pages of one kind mostly share them."""
        if time.monotonic() > self._settings_read_at + _SETTINGS_SECONDS:
            self.forget_settings()
        folder = page[: page.rindex("/")]
        if folder not in self._is_mixed:
            self._is_mixed[folder] = has_several_flavors(Path(page).parent)
        key = folder, page if self._is_mixed[folder] else page[page.rfind(".") :]
        if key not in self._settings:
            self._settings[key] = self._settings_of(Path(page))
        return self._settings[key]

    def forget_settings(self) -> None:
        self._settings, self._is_mixed, self._settings_read_at = {}, {}, time.monotonic()

    def content_of(self, page: str) -> bytes:
        with naming(self.shown(page)):
            return read_bytes(page, self.settings_of(page))

    def parsed(
        self, page: str, content: bytes, flavor: Flavor | None = None, *, leniently: bool = False
    ) -> Document:
        """The page less its byte order mark, which editors hide.

        `leniently` is for finding links and anchors, which are mostly whole in any encoding.
        """
        settings = self.settings_of(page)
        with naming(self.shown(page)):
            try:
                text = decode(content).removeprefix(BOM)
            except MarktidyError:
                if not leniently:
                    raise MarktidyError("the page is not in the UTF-8 encoding") from None
                text = content.decode(errors="replace").replace("\0", "")
            document = Document(text, settings, Path(page))
        document.use_flavor(flavor or flavor_of(settings))
        return document

    def kept(
        self, page: str, flavor: Flavor | None, compute: Callable[[], Result], key: object
    ) -> Result:
        """The result of `compute()`, kept until the page changes on disk."""
        slot, stamp = (page, key, flavor.name if flavor else ""), stamp_of(page)
        kept = self._kept.get(slot)
        if kept is None or stamp is None or (kept.stamp, kept.flavor) != (stamp, flavor):
            kept = self._kept[slot] = _Kept(stamp, flavor, compute())
        result: Result = kept.result
        return result

    def shown(self, path: str) -> str:
        """The name for a message."""
        return path.removeprefix(self.root.rstrip("/") + "/")

    def real(self, path: str) -> str:
        """The file behind any symbolic links, as a path in the project."""
        links = self._symbolic_links
        if not (links and any(is_within(path, link) for link in links)):
            return path
        real = os.path.realpath(path)
        if not real.startswith(self._real_root):
            return path
        return posixpath.join(self.root, real[len(self._real_root) :].replace(os.sep, "/"))

    def _kind_of(self, entry: os.DirEntry[str]) -> FileKind:
        if entry.is_symlink() or is_junction(entry):
            self._symbolic_links.add(entry.path.replace(os.sep, "/"))
            if not os.path.join(os.path.realpath(entry.path), "").startswith(self._real_root):
                return "unknown"
            if not os.path.exists(entry.path):
                return "missing"
        return "folder" if entry.is_dir() else "file" if entry.is_file() else "unknown"

    def _walk(self) -> Tree:
        from marktidy.workspace.git.folders import index_file
        from marktidy.workspace.walking import markdown_files

        tree = Tree([], [], [], {}, {})

        def enter(folder: str, entries: Mapping[str, os.DirEntry[str]]) -> None:
            pause_point()
            if len(tree.pages) > MAX_PAGES or len(tree.stamps) > MAX_FOLDERS:
                raise _PastLimit
            folder = folder.replace(os.sep, "/")
            tree.stamps[folder] = stamp_of(folder)
            if ".gitignore" in entries:
                ignore = posixpath.join(folder, ".gitignore")
                tree.stamps[ignore] = stamp_of(ignore)
            start = folder.rstrip("/") + "/"
            if ".git" in entries and (index := index_file(start)) and os.path.isfile(index):
                tree.stamps[index] = stamp_of(index)
            tree.files.extend(
                start + name
                for name in sorted(entries)
                if not entries[name].is_dir(follow_symlinks=False)
            )
            for name, entry in entries.items():
                if entry.is_symlink():
                    tree.symbolic_links[start + name] = Path(entry).readlink().as_posix()

        try:
            for page in markdown_files(
                system_path(self.root), tree.errors.append, enter, with_tracked=True
            ):
                tree.pages.append(page.replace(os.sep, "/"))
                if len(tree.pages) > MAX_PAGES:
                    raise _PastLimit
        except _PastLimit:
            raise MarktidyError(
                f"{self.root} has more than {MAX_PAGES:,} pages or {MAX_FOLDERS:,} folders, "
                "too many to follow links across"
            ) from None
        return tree


class _PastLimit(Exception):
    """Ends a walk that is too long. It would take a `MarktidyError` for one folder's fault."""
