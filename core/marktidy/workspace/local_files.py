"""Which files on this machine a document may show."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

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
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd")


class LocalFiles(NamedTuple):
    """A document's folder, and the workspace that holds it, where `/docs/a.png` starts."""

    folder: Path
    root: Path

    @classmethod
    def of(cls, folder: Path, workspaces: Sequence[Path]) -> "LocalFiles":
        holding = [workspace for workspace in workspaces if folder.is_relative_to(workspace)]
        return cls(folder, max(holding, default=folder))

    def find(self, address: str) -> Path | None:
        """The real path of what a relative address names, if that exists inside the two folders."""
        path = unquote(address.strip().partition("#")[0].partition("?")[0]).replace("\\", "/")
        # Checked once decoded too: Windows would contact a network share just to resolve it.
        if not (is_relative(address) and is_relative(path)):
            return None
        start = self.root if path.startswith("/") else self.folder
        try:
            found = (start / path.lstrip("/")).resolve(strict=True)
            is_inside = any(found.is_relative_to(folder.resolve()) for folder in self)
        except (OSError, RuntimeError, ValueError):
            return None
        return found if is_inside else None

    def find_image(self, address: str) -> Path | None:
        found = self.find(address)
        if found is None or found.suffix.lower() not in IMAGE_TYPES or not found.is_file():
            return None
        return found

    def find_page(self, address: str) -> Path | None:
        """The Markdown file that an address names, or the README of the folder that it names."""
        found = self.find(address)
        if found and found.is_dir():
            readme = min(found.glob("[Rr][Ee][Aa][Dd][Mm][Ee].[Mm]*"), default=None)
            found = readme and self.find(f"{address.partition('#')[0].rstrip('/')}/{readme.name}")
        is_page = found and found.suffix.lower() in _MARKDOWN_SUFFIXES and found.is_file()
        return found if is_page else None


def media_type_of(image: Path) -> str:
    return IMAGE_TYPES[image.suffix.lower()]


def stamp_of(path: Path) -> str:
    """A text that changes when the file does. It is empty where there is no file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_mtime_ns}-{status.st_size}"
