"""Which files on this machine a rendered page may show, and reading them."""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from marktidy.html.addresses import is_relative
from marktidy.workspace.files import naming

IMAGE_TYPES = {
    ".apng": "image/apng",
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".ico": "image/x-icon",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


class LocalFiles(NamedTuple):
    """A document's folder, and the workspace that holds it."""

    folder: Path
    root: Path

    def resolved(self) -> "LocalFiles":
        return LocalFiles(real_path(self.folder), real_path(self.root))

    def named(self, path: str) -> Path | None:
        """The file that a decoded path names, from the folder or, after `/`, from the root."""
        path = path.replace("\\", "/")
        # Windows would contact a network share just to resolve it.
        if not is_relative(path):
            return None
        return self.allowed((self.root if path.startswith("/") else self.folder) / path.lstrip("/"))

    def allowed(self, path: Path) -> Path | None:
        """The real path, if it is that of a file inside the two folders."""
        try:
            found = path.resolve(strict=True)
            is_inside = any(found.is_relative_to(folder) for folder in self.resolved())
            return found if is_inside and found.is_file() else None
        except (OSError, RuntimeError, ValueError):
            return None


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def read_image(image: Path, room: int) -> tuple[str, bytes] | None:
    """An image's media type and content, unless it has more bytes than there is room for."""
    with naming(image.name):
        if image.stat().st_size > room:
            return None
        return IMAGE_TYPES[image.suffix.lower()], image.read_bytes()


@cache
def packaged_text(module_file: str, name: str) -> str:
    """A style sheet or a script that is installed beside a module."""
    return Path(module_file).with_name(name).read_text(encoding="utf-8")


def version_of(path: Path) -> str:
    """A text that changes when the file does. It is empty where there is no file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_mtime_ns}-{status.st_size}"
