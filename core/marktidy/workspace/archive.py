"""The archive beside a chat file, which takes the history that is cleared from it."""

import os
import sys
from datetime import datetime
from pathlib import Path

from marktidy.errors import MarktidyError

ARCHIVE_SUFFIX = ".history.md"


def append_to_archive(chat: Path, text: str, line_end: str) -> Path:
    """Appends the text, and returns the archive's path. Nothing in it is ever rewritten."""
    if chat.name.endswith(ARCHIVE_SUFFIX):
        raise MarktidyError("this file is an archive, which is only ever appended to")
    archive = chat.with_name(chat.stem + ARCHIVE_SUFFIX)
    date = datetime.now().astimezone().isoformat(sep=" ", timespec="seconds")
    try:
        entry = f"## Cleared {date}{line_end * 2}{text}{line_end}".encode()
        _append(archive, entry, line_end.encode(), chat.stat().st_mode if chat.exists() else 0o666)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise MarktidyError(
            f"nothing was cleared: cannot write {archive.name}: {reason}"
        ) from error
    return archive


def _append(archive: Path, entry: bytes, line_end: bytes, chat_mode: int) -> None:
    # A link in a stranger's project could point the text at any file of the user's.
    if archive.is_symlink() or (archive.exists() and not archive.is_file()):
        raise OSError("it is a link, or not a regular file")

    def as_private_as_chat(path: str, flags: int) -> int:
        return os.open(path, flags, chat_mode & 0o666 | 0o600)

    with open(archive, "ab", opener=as_private_as_chat) as stream:
        is_new = stream.tell() == 0
        stream.write(entry if is_new else line_end + entry)
        stream.flush()
        os.fsync(stream.fileno())
    # A new file's name is on the disk only once its folder is. Windows cannot open a folder.
    if is_new and sys.platform != "win32":
        folder = os.open(archive.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
