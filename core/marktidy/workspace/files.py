"""Reads and writes the commands' input and output."""

import codecs
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

from marktidy.document.limits import check_size
from marktidy.errors import MarktidyError
from marktidy.settings import Settings, with_options
from marktidy.workspace.settings_files import FileSettings, settings_for

STDIN = "-"
_LIKE_UTF16 = re.compile(r"\n\0[^\0]\0|[^\0]\0\n\0")


def settings_at(file: str, **options: object) -> Settings:
    """The settings for a file or for stdin, under the options given on the command line."""
    return with_options(project_settings(file).settings, **options)


def project_settings(file: str) -> FileSettings:
    # Not resolved: a link takes the settings of the place where it stands.
    return settings_for(Path(os.path.abspath(file)))


def read_bytes(file: str, settings: Settings) -> bytes:
    with nullcontext(sys.stdin.buffer) if file == STDIN else open(file, "rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        check_size(size, settings)
        # A pipe has no size, and may have no end.
        content = stream.read() if size else stream.read(settings.max_bytes + 1)
    check_size(len(content), settings)
    return content


def read_text(file: str, settings: Settings, encoding: str = "utf-8") -> str:
    return decode(read_bytes(file, settings), encoding)


def decode(content: bytes, encoding: str) -> str:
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


def write_output(text: str | bytes) -> None:
    """Writes UTF-8 and exact line ends, whatever the console's own habits."""
    sys.stdout.buffer.write(text.encode("utf-8", "replace") if isinstance(text, str) else text)
    sys.stdout.buffer.flush()


def discard_output() -> None:
    """For when the reader has left, as `head` does: later writes, and the last flush, succeed."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def replace_file(file: str, content: bytes) -> None:
    """Leaves the old content or the new, never a part. Links, owner and permissions stay."""
    target = os.path.realpath(file) if os.path.islink(file) else file
    status = os.stat(target)
    if not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise MarktidyError("the file is read-only")
    temporary = os.path.join(os.path.dirname(target), f".marktidy-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb", opener=partial(os.open, mode=0o600)) as stream:
            stream.write(content)
            written = os.fstat(stream.fileno())
        if sys.platform != "win32" and written[4:6] != status[4:6]:
            # Only root may give a file away. Anybody else keeps a colleague's file in its group.
            os.chown(temporary, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
        os.chmod(temporary, stat.S_IMODE(status.st_mode))
        os.replace(temporary, target)
    except BaseException:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
        raise


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Puts the file's name before the message of whatever goes wrong with it."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (MarktidyError, OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise MarktidyError(reason if file == STDIN else f"{file}: {reason}") from error
