"""Reads files, and replaces them so that neither their text nor their permissions are lost."""

import codecs
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import BinaryIO

from marktidy.document.limits import check_size
from marktidy.errors import MarktidyError, SettingsError
from marktidy.patterns import regex
from marktidy.settings import Settings

_LIKE_UTF16 = regex(r"\n\0[^\0]\0|[^\0]\0\n\0")


def read_bytes(file: str, settings: Settings) -> bytes:
    with open(file, "rb") as stream:
        return read_stream(stream, settings)


def read_stream(stream: BinaryIO, settings: Settings) -> bytes:
    """All that is left in the stream, unless that is more than the settings allow."""
    size = os.fstat(stream.fileno()).st_size
    check_size(size, settings)
    # A pipe has no size, and may have no end.
    content = stream.read() if size else stream.read(settings.max_bytes + 1)
    check_size(len(content), settings)
    return content


def decode(content: bytes, encoding: str = "utf-8") -> str:
    """The text with its line ends, and in UTF-8 its byte order mark, as they are."""
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise MarktidyError(
            f"the text is not in the {encoding.upper()} encoding; name its encoding with --encoding"
        ) from error
    # UTF-16 without a byte order mark is valid UTF-8 as long as it holds only ASCII.
    if "\0" in text and _LIKE_UTF16.search(text) and codecs.lookup(encoding).name == "utf-8":
        raise MarktidyError(
            "the text looks like the UTF-16 encoding, not UTF-8; name its encoding with --encoding"
        )
    return text


def encode_like(text: str, original: bytes, encoding: str) -> bytes:
    """`text` in the encoding that `original` was read with, unless that would change its bytes."""
    if codecs.lookup(encoding).name != "utf-8" and (
        original.decode(encoding).encode(encoding) != original
    ):
        raise MarktidyError(
            f"saving as {encoding} would change other bytes of the file; name its exact encoding, "
            "such as utf-16-be"
        )
    return text.encode(encoding)


def check_writable(file: str) -> os.stat_result:
    """Refuses a file that `replace_file` could not write. Returns the file's status."""
    status = os.stat(file)
    if not stat.S_ISREG(status.st_mode):
        raise MarktidyError("only a regular file can be changed in place")
    if not (status.st_mode & 0o222 and os.access(file, os.W_OK)):
        raise MarktidyError("the file is read-only")
    return status


def replace_file(file: str, old: bytes, new: bytes) -> None:
    """Puts `new` in the place of `old`, and refuses a file that no longer holds `old`.

    A copy takes the file's place in one step, if it can have the same owner, permissions and
    attributes. Otherwise the file is written over, and until then the copy is the spare.
    """
    target = os.path.realpath(file) if os.path.islink(file) else file
    status = check_writable(target)
    copy = os.path.join(os.path.dirname(target), f".marktidy-{os.urandom(8).hex()}.tmp")
    try:
        can_stand_in = _write_copy(copy, new, target, status)
        # Windows refuses here, before anything is written, a file that another program holds.
        with open(target, "rb" if can_stand_in else "r+b") as stream:
            # The file holds the new text already if this run reached it through another hard link.
            if stream.read() not in (old, new):
                raise MarktidyError("the file changed on disk meanwhile, and is left as it is")
        if can_stand_in:
            os.replace(copy, target)
            return
    except BaseException:
        _remove(copy)
        raise
    try:
        _write_over(target, new)
    except BaseException:
        # The old text needs no more room than it had. Should this fail too, the spare stays.
        _write_over(target, old)
        _remove(copy)
        raise
    _remove(copy)


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Puts the file's name, if it has one, before the message of whatever goes wrong with it."""
    try:
        yield
    except (BrokenPipeError, SettingsError):
        raise
    except (MarktidyError, OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise MarktidyError(f"{file}: {reason}" if file else reason) from error


def _write_copy(copy: str, content: bytes, original: str, status: os.stat_result) -> bool:
    """Writes the new content, and returns whether the copy is otherwise like the original."""
    try:
        with open(copy, "xb", opener=partial(os.open, mode=0o600)) as stream:
            stream.write(content)
            stream.flush()
            return _make_alike(stream.fileno(), original, status)
    except PermissionError:
        # The user may write the file, and not its folder.
        return False


def _make_alike(copy: int, original: str, status: os.stat_result) -> bool:
    # Only on Linux can Python read access control lists, which are extended attributes there.
    if sys.platform != "linux" or status.st_nlink > 1:
        return False
    try:
        # A file that is mounted by itself, as in a container, cannot be renamed over.
        if os.fstat(copy).st_dev != status.st_dev:
            return False
        os.fchown(copy, status.st_uid, status.st_gid)
        names = os.listxattr(original)
        for inherited in set(os.listxattr(copy)).difference(names):
            os.removexattr(copy, inherited)
        for name in names:
            os.setxattr(copy, name, os.getxattr(original, name))
        os.fchmod(copy, stat.S_IMODE(status.st_mode))
    except OSError:
        return False
    return True


def _write_over(file: str, content: bytes) -> None:
    with open(file, "r+b") as stream:
        stream.write(content)
        stream.truncate()


def _remove(copy: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(copy)
