"""The root of a page's project. Nothing outside it is read, shown, judged or written."""

import os
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path


def project_root(page: Path, opened_folders: Iterable[Path] = ()) -> Path | None:
    """The repository around the page, or else the innermost folder that the user opened.

    A repository of dot files that is the home folder, or above it, makes no project of all below.
    """
    for marker, folder in _markers_above(page.parent):
        if os.access(marker, os.F_OK):
            return folder
    return max((folder for folder in opened_folders if page.is_relative_to(folder)), default=None)


def folders_down_to(folder: str) -> list[str]:
    """The folders whose settings reach this one: from its repository's top, or from below home.

    Each ends with a separator.
    """
    folders = _folders_below_home(folder)
    for index in reversed(range(len(folders))):
        if os.access(folders[index] + ".git", os.F_OK):
            return folders[index:]
    return folders


def is_home(folder: Path) -> bool:
    """Whether the folder is the user's home, or holds it."""
    return folder in _home_and_above()


@lru_cache(maxsize=256)
def _folders_below_home(folder: str) -> list[str]:
    return [os.path.join(each, "") for _, each in reversed(_markers_above(Path(folder)))]


@cache
def _home_and_above() -> frozenset[Path]:
    home = Path(os.path.expanduser("~"))
    return frozenset((home, *home.parents))


@lru_cache(maxsize=256)
def _markers_above(folder: Path) -> list[tuple[str, Path]]:
    own = [] if is_home(folder) else [(os.path.join(folder, ".git"), folder)]
    return own if folder.parent == folder else own + _markers_above(folder.parent)
