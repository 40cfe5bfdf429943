"""Finds the settings that apply to a file: the nearest project file, over the editor's."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from marktidy.errors import MarktidyError, SettingsError
from marktidy.flavors import Flavor
from marktidy.settings import DEFAULTS, Settings, overlay
from marktidy.workspace.prettier import widest_padded_table
from marktidy.workspace.sites import site_flavor

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# A settings file's path, modification time and size: what a cached reading of it depends on.
_Stamp = tuple[str, int, int]


class FileSettings(NamedTuple):
    settings: Settings
    excluded: bool = False


def settings_for(
    path: Path,
    editor: Settings = DEFAULTS,
    root: Path | None = None,
    *,
    with_site: bool = True,
    with_prettier: bool = True,
) -> FileSettings:
    """The settings for the absolute `path`, as the files on disk give them at this moment.

    Patterns are relative to the project file's folder or, where there is none, to `root`.
    """
    site = site_flavor(path) if with_site else None
    if with_prettier and (width := widest_padded_table(str(path))):
        # Like all that a project says it outranks the editor, and a `table.style` replaces it.
        editor = editor._replace(table=editor.table._replace(style="prettier", print_width=width))
    return _resolve(path, editor, root, tuple(_stamps(path)), site)


@lru_cache(maxsize=64)
def gitignore_patterns(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    # Imported here because most runs have no pattern to match.
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error) as error:
        raise SettingsError(f"a pattern in the settings cannot be read: {error}") from error


def _stamps(path: Path) -> list[_Stamp]:
    stamps = []
    for candidate in _candidates(os.path.dirname(path)):
        with suppress(OSError):
            status = os.stat(candidate)
            stamps.append((candidate, status.st_mtime_ns, status.st_size))
    return stamps


@lru_cache(maxsize=256)
def _candidates(folder: str) -> list[str]:
    own = [os.path.join(folder, name) for name in (".marktidy.toml", "pyproject.toml")]
    parent = os.path.dirname(folder)
    return own if parent == folder else own + _candidates(parent)


@lru_cache(maxsize=256)
def _resolve(
    path: Path, editor: Settings, root: Path | None, stamps: tuple[_Stamp, ...], site: Flavor | None
) -> FileSettings:
    settings = editor
    for stamp in stamps:
        if found := _read(stamp, editor):
            settings, root = found, Path(stamp[0]).parent
            break
    if settings.leaks.mode == "strip" and _matches(settings.leaks.exclude, path, root):
        settings = settings._replace(leaks=settings.leaks._replace(mode="report"))
    if site or settings.site_flavor:
        settings = settings._replace(site_flavor=site)
    return FileSettings(settings, _matches(settings.exclude, path, root))


@lru_cache(maxsize=64)
def _read(stamp: _Stamp, editor: Settings) -> Settings | None:
    path = Path(stamp[0])
    try:
        content = path.read_bytes()
        # Another tool's pyproject.toml is none of our business, even where it is broken.
        if path.name == "pyproject.toml" and b"marktidy" not in content:
            return None
        import tomllib

        values = tomllib.loads(content.decode("utf-8-sig"))
        if path.name == "pyproject.toml":
            tools = values.get("tool")
            if not isinstance(tools, dict) or "marktidy" not in tools:
                return None
            values = tools["marktidy"]
        settings = overlay(editor, values)
    except (OSError, ValueError, RecursionError, MarktidyError) as error:
        raise SettingsError(f"{path}: {error}") from error
    # A stranger's project may tighten the preview, and never loosen it.
    preview = settings.preview._replace(
        raw_html="escape" if editor.preview.raw_html == "escape" else settings.preview.raw_html,
        remote_images=editor.preview.remote_images and settings.preview.remote_images,
    )
    return settings._replace(preview=preview)


def _matches(patterns: tuple[str, ...], path: Path, root: Path | None) -> bool:
    if not patterns:
        return False
    inside = path.relative_to(root) if root and path.is_relative_to(root) else path
    return gitignore_patterns(patterns).match_file(inside)
