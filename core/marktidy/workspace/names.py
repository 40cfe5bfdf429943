"""One name for each file, where a system accepts several: in any letter case, `c:` or `C:`."""

import os
import stat
import sys
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

Value = TypeVar("Value")


def as_on_disk(path: Path) -> Path:
    """The absolute path in the letter case that its folders list, as far as it exists.

    Unlike `resolve`, it keeps links and mapped drives, by which the user knows the file.
    """
    # No folder lists a drive or a share, whose case never counts.
    found = path.anchor.upper() if path.drive.endswith(":") else path.anchor.lower()
    for name in path.parts[1:] if found else path.parts:
        found = os.path.join(found, listed_name(found, name))
    return Path(found)


def as_destination(path: Path) -> Path:
    """The path for a new name: its folder is as on disk, and its own letter case stays."""
    path = Path(os.path.abspath(path))
    return as_on_disk(path.parent) / path.name


def folder_path(folder: Path) -> str:
    """A folder as links see it: with forward slashes, and none after `C:` or `//host/share`."""
    return folder.as_posix().rstrip("/") or "/"


def system_path(path: str) -> str:
    """The path to give to the system. To Windows, a bare `C:` is a working folder."""
    return f"{path}/" if path[1:] == ":" else path


def is_junction(entry: os.DirEntry[str]) -> bool:
    """Whether the entry is a Windows junction: a link that Python takes for a folder."""
    return (
        sys.platform == "win32"
        and entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    )


def listed_name(folder: str, name: str) -> str:
    """The name in the letter case in which the folder lists it."""
    # Where letter case counts, the first question settles it, and no folder is read.
    spellings = (os.path.join(folder, each) for each in (name.swapcase(), name))
    if name != name.swapcase() and all(map(os.path.lexists, spellings)):
        with suppress(OSError):
            if name not in (names := os.listdir(folder)):
                return next((each for each in names if each.lower() == name.lower()), name)
    return name


def however_composed(names: Mapping[str, Value], name: str) -> Value | None:
    """The entry of a name that macOS may store with its accents apart from their letters."""
    return None if name.isascii() else names.get(unicodedata.normalize("NFD", name))


def folded(name: str) -> str:
    """The form in which names are compared where neither case nor composition counts."""
    return unicodedata.normalize("NFC", name).casefold()
