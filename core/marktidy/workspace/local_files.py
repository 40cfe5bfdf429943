"""Which files on this machine a document may show."""

from pathlib import Path
from typing import NamedTuple

from marktidy.html.addresses import is_relative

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
            is_inside = any(found.is_relative_to(folder.resolve()) for folder in self)
            return found if is_inside and found.is_file() else None
        except (OSError, RuntimeError, ValueError):
            return None


def media_type_of(image: Path) -> str:
    return IMAGE_TYPES[image.suffix.lower()]


def version_of(path: Path) -> str:
    """A text that changes when the file does. It is empty where there is no file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_mtime_ns}-{status.st_size}"
