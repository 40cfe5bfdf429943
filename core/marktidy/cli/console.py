"""The standard streams: input that may be stdin, output that nobody may be reading, messages."""

import errno
import os
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import BinaryIO

from marktidy.errors import MarktidyError
from marktidy.settings import Settings, with_options
from marktidy.workspace import files
from marktidy.workspace.names import as_on_disk, listed_name
from marktidy.workspace.prettier import may_limit_tables
from marktidy.workspace.roots import is_home
from marktidy.workspace.settings_files import FileSettings, settings_for
from marktidy.workspace.sites import has_several_flavors

STDIN = "-"


def settings_at(file: str, **options: object) -> Settings:
    """The settings for a file or for stdin, under the options given on the command line."""
    if follows_prettier(file):
        return with_options(settings_for(Path(absolute(file))).settings, **options)
    return with_options(project_settings(file).settings, **options)


def settings_without_site(file: str) -> Settings:
    """All of a file's settings but its site's flavor, which takes longest to find."""
    return settings_for(Path(absolute(file)), with_site=False).settings


def follows_prettier(file: str) -> bool:
    """Whether Prettier's configuration may decide how the file's tables are drawn."""
    return _follows_prettier(os.path.dirname(file))


def project_settings(file: str, *, with_site: bool = True) -> FileSettings:
    """The settings apart from Prettier's, which matter only where tables are drawn."""
    folder = os.path.dirname(file)
    shared = _settings_in(folder, os.path.splitext(file)[1], with_site)
    if (
        shared.settings.exclude
        or shared.settings.leaks.exclude
        or (with_site and _is_mixed(folder))
    ):
        return settings_for(Path(absolute(file)), with_site=with_site, with_prettier=False)
    return shared


def absolute(file: str) -> str:
    """The absolute path. A symbolic link stays, and takes the settings of its own place."""
    folder, name = os.path.split(os.path.abspath(file))
    return os.path.join(_folder_on_disk(folder), name)


@cache
def _folder_on_disk(folder: str) -> str:
    parent, name = os.path.split(folder)
    if not name:
        return str(as_on_disk(Path(folder)))
    parent = _folder_on_disk(parent)
    return os.path.join(parent, listed_name(parent, name))


@cache
def _follows_prettier(folder: str) -> bool:
    return may_limit_tables(_folder_on_disk(os.path.abspath(folder)))


@cache
def _is_mixed(folder: str) -> bool:
    return has_several_flavors(Path(_folder_on_disk(os.path.abspath(folder))))


@cache
def _settings_in(folder: str, suffix: str, with_site: bool) -> FileSettings:
    """The settings that a folder's files of one kind share, unless a pattern excludes some."""
    page = Path(absolute(os.path.join(folder, "page" + suffix)))
    return settings_for(page, with_site=with_site, with_prettier=False)


def opened_folders(paths: Iterable[str]) -> tuple[Path, ...]:
    """What stands for a project outside any repository: the working folder, or else one named."""
    here, named = as_on_disk(Path.cwd()), (Path(os.path.abspath(path)) for path in paths)
    others = (each for each in named if is_home(here) or not each.is_relative_to(here))
    return here, *map(as_on_disk, filter(Path.is_dir, others))


def naming(file: str) -> AbstractContextManager[None]:
    """Puts the file's name before the message of whatever goes wrong with it."""
    return files.naming("" if file == STDIN else file)


def stdin() -> BinaryIO:
    if sys.stdin is None:
        raise MarktidyError("stdin is closed")
    return sys.stdin.buffer


def read_bytes(file: str, settings: Settings) -> bytes:
    if file == STDIN:
        return files.read_stream(stdin(), settings)
    return files.read_bytes(file, settings)


def write_output(text: str | bytes) -> None:
    """Writes UTF-8 and exact line ends, whatever the console's own habits.

    Raises `BrokenPipeError` if the reader has left, as `head` does. After any failure, later
    writes and the last flush go nowhere, and succeed.
    """
    if sys.stdout is None:
        return
    try:
        sys.stdout.buffer.write(text.encode("utf-8", "replace") if isinstance(text, str) else text)
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # That is how Windows tells of a closed pipe.
        if error.errno == errno.EINVAL:
            raise BrokenPipeError from error
        raise


def write_message(text: str, end: str = "\n") -> None:
    """Writes UTF-8 to stderr. The work goes on whether or not anybody reads it."""
    if sys.stderr is not None:
        try:
            sys.stderr.buffer.write((text + end).encode("utf-8", "backslashreplace"))
            sys.stderr.buffer.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def tell(message: str) -> None:
    """Tells the user something, in one line."""
    write_message("marktidy: " + " ".join(message.splitlines()))


def report(message: str) -> int:
    """Tells the user of an error. Returns the exit status for it."""
    tell(message)
    return 2


def explained(error: Exception) -> str:
    """What the user is told of an exception."""
    if isinstance(error, MarktidyError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "the input needs more memory than there is"
    return f"internal error: {error!r}"
