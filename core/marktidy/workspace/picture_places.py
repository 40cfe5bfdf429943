"""Where a page's new pictures belong, and how the page names them, by its site's link rule."""

import os
import posixpath
from pathlib import Path
from typing import NamedTuple

from marktidy.errors import MarktidyError
from marktidy.flavors.routing.routes import FileKind, Routes, is_within, joined, relative
from marktidy.flavors.routing.site_routes import SiteRoutes
from marktidy.settings import DEFAULTS, Settings, flavor_of
from marktidy.workspace.snapshot import Snapshot

# Stands for any picture when a folder is tried.
_SOME_NAME = "pasted-picture.png"


class PicturePlace(NamedTuple):
    folder: Path
    # The folder as a link on the page names it.
    linked_as: Path
    is_published: bool


def place_for_pictures(page: Path, settings: Settings, files: Snapshot) -> PicturePlace:
    """The folder that `paste.images` names or, by default, one that the site publishes."""
    name, routes, path = settings.paste.images, flavor_of(settings).routes, page.as_posix()
    if Path(name).anchor or "\0" in name:
        raise MarktidyError(f"paste.images must be relative to the page, not {name!r}")
    beside = joined(posixpath.dirname(path), Path(name).as_posix())
    folders = [beside]
    if name == DEFAULTS.paste.images and isinstance(routes, SiteRoutes):
        shared = [joined(folder, name) for folder in routes.static[:1]]
        is_carried = shows_pictures_beside(page, settings, files)
        folders = [beside, *shared] if is_carried else [*shared, beside]
    for folder in filter(lambda each: _may_write_in(each, files), folders):
        if link := link_to_picture(path, joined(folder, _SOME_NAME), routes, files):
            return PicturePlace(Path(folder), Path(link).parent, True)
    if not _may_write_in(beside, files):
        raise MarktidyError(f"paste.images names {name!r}, which is outside the project")
    return PicturePlace(Path(beside), Path(os.path.normpath(name)), False)


def shows_pictures_beside(page: Path | None, settings: Settings, files: Snapshot | None) -> bool:
    """Whether the page can name a picture in its own folder by the file's name alone."""
    if page is None or files is None:
        return True
    routes, path = flavor_of(settings).routes, page.as_posix()
    if isinstance(routes, SiteRoutes) and not routes.carries_files(path, files):
        return False
    picture = joined(posixpath.dirname(path), _SOME_NAME)
    return link_to_picture(path, picture, routes, files) == _SOME_NAME


def link_to_picture(page: str, picture: str, routes: Routes, files: Snapshot) -> str | None:
    """The path by which the page shows the picture once it is there. None if it cannot."""
    planned = _WithNewFile(files, picture)
    plain = relative(picture, posixpath.dirname(page))
    forms = routes.spellings(page, picture, "image", planned)
    # A relative path may pass the check only because a plugin or a theme might mend it.
    needs_url = isinstance(routes, SiteRoutes) and not routes.carries_files(page, files)
    preferred = forms.get("url rooted") if needs_url else None
    for path in filter(None, (preferred, *forms.values())):
        route = routes.resolve(page, path, "image", planned)
        if (route.kind, route.path) == ("file", picture):
            return path
    return plain if routes.resolve(page, plain, "image", planned).kind == "unknown" else None


class _WithNewFile(Snapshot):
    """The project as it will be once a file is saved."""

    def __init__(self, files: Snapshot, path: str) -> None:
        super().__init__(files.project, files.workspace, files.scope)
        self._new_file = path

    def kind(self, path: str) -> FileKind:
        if is_within(self._new_file, path):
            return "file" if path == self._new_file else "folder"
        return super().kind(path)


def _may_write_in(folder: str, files: Snapshot) -> bool:
    """Whether the folder is the project's. Settings may be a stranger's, and point anywhere."""
    root, path = Path(os.path.realpath(files.project.root)), Path(os.path.realpath(folder))
    return path.is_relative_to(root) and ".git" not in map(str.lower, path.relative_to(root).parts)
