"""Pictures that come with pasted HTML, and the folder in which they become files."""

import os
import re
import tempfile
from base64 import b64decode, b64encode
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_to_bytes

from marktidy.errors import MarktidyError
from marktidy.html.addresses import is_inline_raster_image

# How each format starts. The group's name is its media subtype and its file name's ending.
_SIGNATURE = re.compile(
    rb"(?P<png>\x89PNG\r\n\x1a\n)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)"
    rb"|(?P<webp>RIFF....WEBP)|(?P<avif>....ftypavi[fs])|(?P<bmp>BM....\0\0\0\0)",
    re.DOTALL,
)
# No host but this one: Windows would contact a network share just to look at it.
_FILE_ADDRESS = re.compile(r"file://(?:localhost)?/+(?![/\\])(?P<drive>[a-z]:/)?(?P<path>.+)", re.I)
_IN_WORDS_FOLDER = re.compile(r"(?:TemporaryItems/)?msohtmlclip[0-9]*/.+")
_OFFICE_FOLDER_ON_A_MAC = "~/Library/Group Containers/UBF8T346G9.Office"
_PICTURE_NAME = re.compile(r"[^.].*\.(?:a?png|jpe?g|gif|webp|avif|bmp)", re.IGNORECASE)
_ASCII = re.compile(r"[\x00-\x7f]+")


class Picture(NamedTuple):
    content: bytes
    format: str

    @property
    def inline_address(self) -> str:
        return f"data:image/{self.format};base64,{b64encode(self.content).decode()}"


def picture_at(address: str, max_bytes: int) -> Picture | None:
    """The raster image that is embedded in the address, or that Word has put aside for a paste."""
    try:
        if is_inline_raster_image(address):
            header, _, data = address.partition(",")
            content = unquote_to_bytes(data)
            if header.lower().endswith("base64"):
                content = b64decode(content + b"==")
        elif (file := _words_file(address)) and file.stat().st_size <= max_bytes:
            content = file.read_bytes()
        else:
            return None
    except (OSError, ValueError):
        return None
    found = _SIGNATURE.match(content)
    return Picture(content, str(found.lastgroup)) if found else None


def local_file(address: str) -> Path | None:
    """The file on this machine that a `file:` address names."""
    found = _FILE_ADDRESS.fullmatch(unquote(address).replace("\\", "/"))
    return found and Path(os.path.normpath((found["drive"] or "/") + found["path"]))


def as_address(path: str) -> str:
    """The path as a link writes it. Names in other scripts stay readable."""
    return _ASCII.sub(lambda run: quote(run[0]), path)


def _words_file(address: str) -> Path | None:
    """A picture that Word put aside. No other is read: any web page can name a `file:`."""
    if (named := local_file(address)) is None:
        return None
    file = Path(os.path.realpath(named))
    for folder in (tempfile.gettempdir(), os.path.expanduser(_OFFICE_FOLDER_ON_A_MAC)):
        real = os.path.realpath(folder)
        below = file.relative_to(real).as_posix() if file.is_relative_to(real) else ""
        if _IN_WORDS_FOLDER.fullmatch(below) and file.is_file():
            return file
    return None


class PictureFolder:
    """A folder that is made when the first picture is saved. Nothing in it is ever rewritten."""

    def __init__(self, path: Path, linked_as: Path) -> None:
        self._path = path
        self._linked_as = linked_as
        # A file is read only once a picture of its size comes along.
        self._unread_by_size: dict[int, list[str]] | None = None
        self._name_by_digest: dict[str, str] = {}

    def save(self, picture: Picture) -> str:
        """The address of a file with this picture, which is new only if there was none."""
        digest = sha256(picture.content).hexdigest()
        try:
            self._read_files_of_size(len(picture.content))
            if digest not in self._name_by_digest:
                self._name_by_digest[digest] = self._create(f"image-{digest[:8]}", picture)
        except OSError as error:
            raise MarktidyError(
                f"cannot save a picture in {self._linked_as}: {error.strerror}"
            ) from error
        return as_address((self._linked_as / self._name_by_digest[digest]).as_posix())

    def _read_files_of_size(self, size: int) -> None:
        if self._unread_by_size is None:
            self._path.mkdir(parents=True, exist_ok=True)
            self._unread_by_size = {}
            for entry in os.scandir(self._path):
                if entry.is_file(follow_symlinks=False) and _PICTURE_NAME.fullmatch(entry.name):
                    self._unread_by_size.setdefault(entry.stat().st_size, []).append(entry.name)
        for name in sorted(self._unread_by_size.pop(size, ())):
            digest = sha256((self._path / name).read_bytes()).hexdigest()
            self._name_by_digest.setdefault(digest, name)

    def _create(self, stem: str, picture: Picture) -> str:
        names = (f"{stem}{f'-{n}' if n > 1 else ''}.{picture.format}" for n in count(1))
        file = next(self._path / name for name in names if not os.path.lexists(self._path / name))
        stream = file.open("xb")
        try:
            with stream:
                stream.write(picture.content)
        except OSError:
            file.unlink()
            raise
        return file.name
