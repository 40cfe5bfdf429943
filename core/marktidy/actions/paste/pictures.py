"""What becomes of each picture in a paste: it is saved, linked, or named in a message."""

import re
from pathlib import Path
from urllib.parse import unquote

from marktidy.errors import MarktidyError
from marktidy.from_html.emitter.destinations import listed
from marktidy.html.addresses import is_relative
from marktidy.settings import Settings, flavor_of
from marktidy.workspace.names import as_on_disk
from marktidy.workspace.picture_places import link_to_picture, place_for_pictures
from marktidy.workspace.pictures import Picture, PictureFolder, as_address, local_file, picture_at
from marktidy.workspace.snapshot import Snapshot

_PICTURE_ENDINGS = (".png", ".apng", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".svg")


class PastedPictures:
    """The pictures of one paste. `base_url` is that of the copied page, if it is known."""

    def __init__(
        self, page: Path | None, settings: Settings, files: Snapshot | None, base_url: str
    ) -> None:
        self._page, self._settings, self._files = page, settings, files
        self._routes = flavor_of(settings).routes
        self._has_base = bool(base_url) and not is_relative(base_url)
        self._folder: PictureFolder | None = None
        self._can_save = True
        self._notes: list[str] = []
        self._absent: list[str] = []

    def keep(self, address: str) -> str | None:
        """The picture's new address, or None where there is none to be had at the old one."""
        if picture := picture_at(address, self._settings.max_bytes):
            return self._saved(picture) or picture.inline_address
        if file := local_file(address):
            return self._link_within_project(file)
        # A browser leaves the addresses of a page on disk as they are, and names no folder.
        if address and is_relative(address) and not self._has_base and not self._is_there(address):
            self._absent.append(address)
        return None

    def notes(self) -> list[str]:
        if not self._absent:
            return self._notes
        advice = "the clipboard does not hold these pictures, so copy them into the project"
        return [*self._notes, f"{advice}: {listed(self._absent)}"]

    def _saved(self, picture: Picture) -> str | None:
        if not (self._page and self._files and self._can_save):
            return None
        try:
            if self._folder is None:
                place = place_for_pictures(self._page, self._settings, self._files)
                self._folder = PictureFolder(place.folder, place.linked_as)
                if not place.is_published:
                    shown = place.linked_as.as_posix()
                    self._notes.append(f"the site does not publish {shown}: set paste.images")
            return self._folder.save(picture)
        except MarktidyError as error:
            self._can_save = False
            self._notes = [f"{error}, so pictures stay inline"]
            return None

    def _link_within_project(self, file: Path) -> str | None:
        """The link to a picture that the project has already. The file is not read."""
        if not (self._page and self._files) or file.suffix.lower() not in _PICTURE_ENDINGS:
            return None
        if not file.is_relative_to(self._files.project.root):
            return None
        path = as_on_disk(file).as_posix()
        if self._files.kind(path) != "file":
            return None
        link = link_to_picture(self._page.as_posix(), path, self._routes, self._files)
        return link and as_address(link)

    def _is_there(self, address: str) -> bool:
        path = unquote(re.split("[?#]", address)[0])
        if not (self._page and self._files and path):
            return False
        return (
            self._routes.resolve(self._page.as_posix(), path, "image", self._files).kind == "file"
        )
