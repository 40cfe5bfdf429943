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


class Surroundings(NamedTuple):
    """A document's folder, and the workspace that holds it, where `/docs/a.png` starts."""

    folder: Path
    root: Path

    @classmethod
    def of(cls, folder: Path, workspaces: Sequence[Path]) -> "Surroundings":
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

    def find_image(self, address: str) -> tuple[Path, str] | None:
        """The image's real path and its media type."""
        found = self.find(address)
        if found is None or found.suffix.lower() not in IMAGE_TYPES or not found.is_file():
            return None
        return found, IMAGE_TYPES[found.suffix.lower()]
