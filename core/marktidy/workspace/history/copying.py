"""Writes a commit's files to a folder, as far as a check of its pages can tell them apart."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from marktidy.errors import MarktidyError
from marktidy.flavors.routing.routes import is_markdown
from marktidy.patterns import regex
from marktidy.workspace.git.folders import own_git_folder
from marktidy.workspace.history.repository import Commit, Entry, HistoryError, Repository
from marktidy.workspace.walking import NEVER_ENTERED

# Pages, and what a site's configuration, templates and includes are written in. Of any other file
# only the name matters, and it is left empty.
_MAY_BE_READ = regex(
    r"(?i)\A[^.]*\Z|\A\.|\.(?:mdx?|markdown|txt|rst|inc|toml|ya?ml|json[c5]?|html?|gotmpl|tmpl"
    r"|j2|jinja2?|liquid|hbs|[cm]?[jt]sx?|vue|astro|svelte|py|rb|mod|cfg|ini)\Z"
)
# Pages, and the files by which a folder is known as a site's.
_ALWAYS_NEEDED = regex(
    r"(?i)\A\.|conf|\A(?:package\.json|index\.html)\Z|\.(?:mdx?|markdown|toml|ya?ml)\Z"
)
# A name that Git would not check out, since it leaves its folder on some system.
_UNSAFE_NAME = regex(r"(?is)\.{0,2}|\.git|.*/.*" + r"|.*[\\:].*" * (os.name == "nt"))
_SETTINGS_FILE = ".marktidy.toml"
_PROJECT_FILE = "pyproject.toml"
_MOST_BYTES = 64_000_000


class Needs(NamedTuple):
    """What a check will look at besides pages and configuration."""

    # The folders of sites, as paths from the top that end in a slash.
    folders: tuple[str, ...]
    # The `stem_of` each file or folder that a link in question may name.
    stems: frozenset[str]


def stem_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0].casefold()


def copy_commit(repository: Repository, commit: Commit, folder: Path, needs: Needs) -> list[str]:
    """Makes the folder, and gives the paths of the pages in it. Nothing outside it is written.

    marktidy's own settings are today's, so that changing them makes no old finding new.
    """
    copier = _Copier(repository, str(folder), needs)
    folder.mkdir()
    copier.copy_folder("", commit.tree)
    # The remotes and what Git ignores are read through this.
    git = os.path.abspath(own_git_folder(repository.top))
    (folder / ".git").write_text(f"gitdir: {git}\n", "utf-8", "surrogateescape")
    # Last, so that no file is written through one.
    for path, target in copier.symbolic_links.items():
        with suppress(OSError, ValueError):
            if os.path.realpath(os.path.dirname(path)) == os.path.dirname(path):
                os.symlink(target, path)
    return copier.pages


class _Copier:
    def __init__(self, repository: Repository, copy: str, needs: Needs) -> None:
        self._repository, self._copy, self._needs = repository, copy, needs
        self._folders_made = {""}
        self.pages: list[str] = []
        self.symbolic_links: dict[str, str] = {}

    def copy_folder(self, folder: str, tree: str) -> None:
        """Writes what is needed of a tree. `folder` is empty at the top, or ends in a slash."""
        is_whole = folder.startswith(self._needs.folders)
        if is_whole or stem_of(folder[:-1]) in self._needs.stems:
            self._make(folder)
        for name, entry in self._repository.entries(tree).items():
            if _UNSAFE_NAME.fullmatch(name) or name == _SETTINGS_FILE:
                continue
            if entry.kind == "folder":
                self.copy_folder(f"{folder}{name}/", entry.id)
                continue
            # A repository may have a hundred files of code for each page.
            is_needed = is_whole or entry.kind != "file" or _ALWAYS_NEEDED.search(name)
            if not (is_needed or stem_of(name) in self._needs.stems):
                continue
            self._make(folder)
            if entry.kind == "submodule":
                self._copy_submodule(folder + name)
            elif entry.kind == "symbolic link":
                path = os.path.normpath(os.path.join(self._copy, folder, name))
                self.symbolic_links[path] = os.fsdecode(self._content(folder + name, entry))
            else:
                is_read = name != _PROJECT_FILE and _MAY_BE_READ.search(name)
                self._write(folder + name, self._content(folder + name, entry) if is_read else b"")
        for name in (_SETTINGS_FILE, _PROJECT_FILE) if folder in self._folders_made else ():
            if os.path.isfile(today := os.path.join(self._repository.top, folder, name)):
                shutil.copyfile(today, os.path.join(self._copy, folder, name))

    def _make(self, folder: str) -> None:
        if folder not in self._folders_made:
            os.makedirs(os.path.join(self._copy, folder), exist_ok=True)
            while folder not in self._folders_made:
                self._folders_made.add(folder)
                folder = folder[: folder.rfind("/", 0, -1) + 1]

    def _content(self, path: str, entry: Entry) -> bytes:
        try:
            return self._repository.content(entry.id, _MOST_BYTES) or b""
        except HistoryError:
            # A partial clone has no use for what its sparse checkout leaves out.
            if not os.path.isfile(os.path.join(self._repository.top, path)):
                return b""
            raise MarktidyError(
                f"the partial clone lacks the earlier text of {path}; `git diff REF` fetches it"
            ) from None

    def _write(self, path: str, content: bytes) -> None:
        try:
            with open(os.path.join(self._copy, path), "xb", buffering=0) as stream:
                if content:
                    stream.write(content)
        except (FileExistsError, FileNotFoundError):
            # Two names differ only in letter case, or this system cannot spell the name.
            return
        if is_markdown(path):
            self.pages.append(path)

    def _copy_submodule(self, path: str) -> None:
        """A submodule, such as a site's theme, is taken as it is checked out today."""
        today = os.path.join(self._repository.top, path)
        os.makedirs(os.path.join(self._copy, path), exist_ok=True)
        for folder, folders, names in os.walk(today) if not os.path.islink(today) else ():
            folders[:] = [name for name in folders if name not in NEVER_ENTERED]
            copy = os.path.join(self._copy, path, os.path.relpath(folder, today))
            os.makedirs(copy, exist_ok=True)
            for name in names:
                file = os.path.join(folder, name)
                if _MAY_BE_READ.search(name) and os.path.isfile(file):
                    shutil.copyfile(file, os.path.join(copy, name))
                else:
                    Path(copy, name).touch()
