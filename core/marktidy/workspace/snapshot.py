"""A project as one request sees it: open pages first, and each file asked of the disk once."""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from marktidy.document import Document
from marktidy.document.caching.pausing import pause_point
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.flavors.routing.routes import FileKind, Remote, is_markdown, is_within
from marktidy.settings import DEFAULTS, Settings, flavor_of
from marktidy.workspace.front_matter import read_front_matter
from marktidy.workspace.git import checkouts
from marktidy.workspace.git.folders import index_file
from marktidy.workspace.git.ignores import is_ignored_by_git
from marktidy.workspace.names import folded, folder_path, however_composed
from marktidy.workspace.project import Project, Tree
from marktidy.workspace.recent_pages import RecentPages
from marktidy.workspace.roots import is_home, project_root
from marktidy.workspace.settings_files import settings_for
from marktidy.workspace.sites import configuration_text

Result = TypeVar("Result")


class Workspace:
    """The folders that the user opened, their projects, and the pages that are open."""

    def __init__(
        self, folders: Iterable[Path] = (), settings_of: Callable[[Path], Settings] | None = None
    ) -> None:
        self.folders = list(folders)
        # By path. The function refuses a page whose text the editor may hold differently.
        self.open_pages: dict[str, Callable[[], Document]] = {}
        # Where all snapshots keep closed pages parsed. Otherwise each keeps its last one.
        self.recent_pages: RecentPages | None = None
        self._settings_of = settings_of or (lambda page: settings_for(page, DEFAULTS).settings)
        self._projects: dict[tuple[str, bool], Project] = {}

    def snapshot(self, page: Path) -> "Snapshot":
        """A snapshot of the project of a page, or of a file that is or will be there."""
        root = project_root(page, self.folders)
        is_walked = root is not None and not is_home(root)
        key = folder_path(root or page.parent), is_walked
        if key not in self._projects:
            self._projects[key] = Project(*key, self._settings_of)
        return Snapshot(self._projects[key], self, folder_path(page.parent))

    def forget_settings(self) -> None:
        for project in self._projects.values():
            project.forget_settings()

    def set_folders(self, folders: list[Path]) -> None:
        self.folders, self._projects = folders, {}


class Snapshot:
    """One request's view of a project, and the `Files` that the flavors' link rules ask."""

    def __init__(self, project: Project, workspace: Workspace, folder: str) -> None:
        self.project, self.workspace = project, workspace
        self._folder = folder
        self._kinds: dict[str, FileKind] = {project.root: "folder"}
        # Each question so far, as a method and its arguments, with its answer.
        self._answers: dict[tuple[Any, ...], Any] = {}
        self._results: dict[object, Any] = {}
        self.recent_pages = workspace.recent_pages or RecentPages()

    def again(self) -> "Snapshot":
        return Snapshot(self.project, self.workspace, self._folder)

    def has_changed(self) -> bool:
        """Whether any question asked so far would now get another answer."""
        return not self.again()._agrees_with(self._answers)

    def kind(self, path: str) -> FileKind:
        if (kind := self._kinds.get(path)) is None:
            kind = self._kinds[path] = self._kind(path)
        return kind

    def names_in(self, folder: str) -> Mapping[str, FileKind]:
        return (self.kind(folder) == "folder" and self._ask(Snapshot._listing, folder)) or {}

    def under(self, folder: str) -> list[str]:
        if not self.project.is_walked:
            raise MarktidyError("the page is in no repository, and in no folder that is open")
        start = folder.rstrip("/") + "/"
        return [path for path in self._ask(Snapshot._files) if path.startswith(start)]

    def front_matter(self, page: str) -> Mapping[str, object]:
        return self._ask(Snapshot._front_matter, page)

    def text(self, path: str) -> str:
        return self._ask(Snapshot._text, path) if self.kind(path) == "file" else ""

    def repository_of(self, page: str) -> str | None:
        folder = posixpath.dirname(page)
        while folder != self.project.root and is_within(folder, self.project.root):
            if ".git" in self.names_in(folder):
                return folder
            folder = posixpath.dirname(folder)
        return self.project.root if self.project.is_walked else None

    def remotes_of(self, page: str) -> tuple[Remote, ...]:
        top = self.repository_of(page)
        return self._ask(Snapshot._remotes, top) if top else ()

    def lacks_pages(self, folder: str) -> bool:
        return folder in self.left_out(self.repository_of(f"{folder}/")).around_pages

    def left_out(self, top: str | None) -> checkouts.LeftOut:
        """What a sparse checkout of the repository at `top` does not put on the disk."""
        return self._ask(Snapshot._left_out, top) if top else checkouts.LeftOut()

    def submodules(self, top: str | None) -> tuple[str, ...]:
        """The folders of the submodules of the repository at `top`, checked out or not."""
        has_any = top and ".gitmodules" in self.names_in(top)
        return self._ask(Snapshot._submodules, top) if has_any else ()

    def once(self, compute: Callable[..., Result], *arguments: object) -> Result:
        if (compute, arguments) not in self._results:
            self._results[compute, arguments] = compute(*arguments, self)
        result: Result = self._results[compute, arguments]
        return result

    def derived(self, compute: Callable[..., Result], *arguments: object) -> Result:
        result: Result = self._ask(Snapshot._derived, compute, arguments)
        return result

    @cached_property
    def tree(self) -> Tree:
        """The project's pages and files. For a page in no project, those beside it."""
        if self.project.is_walked:
            return self.project.tree()
        names = self.names_in(self._folder).items()
        files = [posixpath.join(self._folder, name) for name, kind in names if kind == "file"]
        return Tree(sorted(filter(is_markdown, files)), files, [], {}, {})

    @property
    def scope(self) -> str:
        """The folder whose pages `tree` has."""
        return self.project.root if self.project.is_walked else self._folder

    @property
    def has_subfolders(self) -> bool:
        return any(
            kind == "folder" and name[0] != "."
            for name, kind in self.names_in(self._folder).items()
        )

    def real(self, path: str) -> str:
        """The one name of a file that symbolic links give several."""
        return self.project.real(path) if self.kind(path) in ("file", "folder") else path

    def renew_derived(self) -> None:
        """Lets the project notice whatever has changed that a link rule has asked about."""
        for compute, arguments in list(self.project.derived):
            with suppress(MarktidyError):
                self.derived(compute, *arguments)

    @property
    def open_pages(self) -> list[str]:
        return [page for page in self.workspace.open_pages if is_within(page, self.project.root)]

    def flavor_of(self, page: str) -> Flavor:
        return flavor_of(self.project.settings_of(page))

    def document(self, page: str) -> Document:
        """The text to make an edit from: the editor's, or else the disk's at this moment."""
        opened = self.workspace.open_pages.get(page)
        return opened() if opened else self.project.parsed(page, self.project.content_of(page))

    def summary(
        self,
        page: str,
        flavor: Flavor,
        of_open: Callable[[Document], Result],
        of_closed: Callable[[Document], Result],
    ) -> Result:
        """What the page gives when read in `flavor`. `of_closed` must let go of the document."""
        result: Result = self._ask(Snapshot._summary, page, flavor, of_open, of_closed)
        return result

    def is_ignored(self, path: str) -> bool:
        """Whether Git ignores the path, whether or not the file is there."""
        return is_within(path, self.project.root) and self._ask(Snapshot._is_ignored, path)

    def as_listed(self, path: str) -> str | None:
        """The one file or folder that the path names if letter case does not count."""
        if self.kind(path) != "missing":
            return path
        parent, name = posixpath.split(path)
        if (folder := self.as_listed(parent)) is None:
            return None
        names = [each for each in self.names_in(folder) if folded(each) == folded(name)]
        return posixpath.join(folder, names[0]) if len(names) == 1 else None

    def _ask(self, method: Callable[..., Result], *arguments: object) -> Result:
        question = (method, *arguments)
        try:
            result: Result = self._answers[question]
        except KeyError:
            result = self._answers[question] = method(self, *arguments)
        return result

    def _agrees_with(self, answers: dict[tuple[Any, ...], Any]) -> bool:
        try:
            for question, answer in answers.items():
                pause_point()
                if (now := self._ask(*question)) is not answer and now != answer:
                    return False
        except MarktidyError:
            return False
        return True

    def _kind(self, path: str) -> FileKind:
        if not is_within(path, self.project.root) or "\0" in path:
            return "unknown"
        # From the top down, and not by recursion: a link may hold thousands of slashes.
        parent = path.rpartition("/")[0]
        folder = parent if self._kinds.get(parent) == "folder" else self.project.root
        kind: FileKind = "folder"
        for name in filter(None, path[len(folder) :].split("/")):
            if kind != "folder":
                return "unknown" if kind == "unknown" else "missing"
            if (names := self._ask(Snapshot._listing, folder)) is None:
                return "unknown"
            parent, folder = folder, posixpath.join(folder, name)
            kind = names.get(name) or however_composed(names, name) or "missing"
            if kind == "missing" and self._is_not_checked_out(path, parent):
                return "unknown"
            if kind == "folder":
                self._kinds[folder] = kind
        return "file" if kind == "missing" and self._ask(Snapshot._is_open, path) else kind

    def _is_not_checked_out(self, path: str, nearest_folder: str) -> bool:
        """Whether a file that the disk lacks may well be in the repository."""
        paths, folders = self.once(_absent_around, nearest_folder)
        return path in paths or (bool(folders) and f"{path}/".startswith(folders))

    def _remotes(self, top: str) -> tuple[Remote, ...]:
        return checkouts.remotes(top)

    def _submodules(self, top: str) -> tuple[str, ...]:
        return checkouts.submodules(top)

    def _left_out(self, top: str) -> checkouts.LeftOut:
        if not checkouts.is_sparse(top):
            return checkouts.LeftOut()
        return self.project.kept(index_file(top), None, lambda: checkouts.left_out(top), top)

    def _text(self, path: str) -> str:
        return self.project.kept(path, None, lambda: configuration_text(path), configuration_text)

    def _listing(self, folder: str) -> Mapping[str, FileKind] | None:
        return self.project.listing(folder)

    def _is_ignored(self, path: str) -> bool:
        return is_ignored_by_git(self.project.root, path)

    def _is_open(self, path: str) -> bool:
        """Whether the path is a new page that is not saved yet. On Windows it may only seem so."""
        return path in self.workspace.open_pages and not Path(path).exists()

    def _files(self) -> list[str]:
        return self.tree.files

    def _front_matter(self, page: str) -> Mapping[str, object]:
        if opened := self.workspace.open_pages.get(page):
            return read_front_matter(page, opened().lines)
        return self.project.kept(page, None, lambda: read_front_matter(page), read_front_matter)

    def _summary(
        self,
        page: str,
        flavor: Flavor,
        of_open: Callable[[Document], Result],
        of_closed: Callable[[Document], Result],
    ) -> Result:
        if opened := self.workspace.open_pages.get(page):
            return of_open(opened().in_flavor(flavor))
        return self.project.kept(
            page, flavor, lambda: of_closed(self.read(page, flavor)), of_closed
        )

    def read(self, page: str, flavor: Flavor) -> Document:
        """A closed page, to find its links and anchors in."""
        content = self.project.content_of(page)
        return self.recent_pages.shared(self.project.parsed(page, content, flavor, leniently=True))

    def _derived(self, compute: Callable[..., Result], arguments: tuple[object, ...]) -> Result:
        key, inner = (compute, arguments), self.again()
        answers, result = self.project.derived.get(key, (None, None))
        if answers is None or not inner._agrees_with(answers):
            inner = self.again()
            fresh = compute(inner, *arguments)
            if answers is None or fresh != result:
                self.project.revision += answers is not None
                result = fresh
            self.project.derived[key] = (inner._answers, result)
        found: Result = result
        return found


def _absent_around(folder: str, snapshot: Snapshot) -> tuple[frozenset[str], tuple[str, ...]]:
    """The paths that the folder's checkout lacks, and the folders of which it may lack anything."""
    top = snapshot.repository_of(f"{folder}/")
    left_out = snapshot.left_out(top)
    # Below a submodule that is checked out, `top` is the submodule's own.
    return left_out.paths, (
        *left_out.whole_folders,
        *(f"{each}/" for each in snapshot.submodules(top)),
    )
