"""Changes that reach past one document: edits to several pages, and files that move."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from marktidy.document import Document, Edit
from marktidy.document.lines import BOM
from marktidy.errors import MarktidyError
from marktidy.patterns import regex
from marktidy.settings import DEFAULTS
from marktidy.workspace.files import check_writable, naming, replace_file
from marktidy.workspace.snapshot import Snapshot

_NOT_ON_WINDOWS = regex(r'[<>:"|?*]')
_FEW_PLACES = 10


class PageEdits(NamedTuple):
    page: str
    edits: Sequence[Edit]
    # Of the text that they were made from: its lines, or at least those edited that are not ASCII.
    lines: list[str] | Mapping[int, str]
    has_lone_carriage_return: bool
    # The file that they were made from, if they are to be made on disk.
    content: bytes | None = None

    @classmethod
    def of(cls, page: str, document: Document, edits: Sequence[Edit]) -> "PageEdits":
        return cls(page, edits, document.lines, "\r" in document.line_ends)


class Unmended(NamedTuple):
    """A line that a move or a rename leaves for the writer to mend. Lines count from 0."""

    path: str
    line: int
    reason: str


def unmended_summary(snapshot: Snapshot, places: Sequence[Unmended]) -> str:
    """One line that names the first few places, or "" if there is none."""
    names = [f"{snapshot.project.shown(path)}:{line + 1}" for path, line, _ in places[:_FEW_PLACES]]
    more = f" and {len(places) - len(names):,} more" * (len(places) > len(names))
    return f"left for you to mend: {', '.join(names)}{more}" if places else ""


def editable(snapshot: Snapshot, page: str) -> Document:
    """The page to make edits from. Refuses, by name, one that could not be read or written."""
    if page not in snapshot.workspace.open_pages:
        check_page_is_writable(snapshot, page)
    return snapshot.document(page)


def check_page_is_writable(snapshot: Snapshot, page: str) -> None:
    with naming(snapshot.project.shown(page)):
        check_writable(page)


def check_move(old: str, new: str) -> None:
    """Refuses a move that would overwrite something, or cannot be made."""
    if not os.path.lexists(old):
        raise MarktidyError(f"{old}: there is no such file or folder")
    if sys.platform == "win32" and (sign := _NOT_ON_WINDOWS.search(os.path.splitdrive(new)[1])):
        raise MarktidyError(f"Windows allows no {sign[0]} in a file's name")
    # Where letter case does not count, the new name can be the old one's file.
    is_respelled = old != new and old.casefold() == new.casefold()
    if os.path.lexists(new) and not (
        is_respelled and Path(new).name not in os.listdir(Path(new).parent)
    ):
        raise MarktidyError(f"{new} exists already")
    if Path(new).is_relative_to(old) and not is_respelled:
        raise MarktidyError(f"{old} cannot be moved into itself")


def carry_out(edited: Sequence[PageEdits], moves: Mapping[str, str]) -> None:
    """Makes the edits and moves. Each is atomic, and all are undone if one fails."""
    with ExitStack() as undo:
        for each in edited:
            with naming(each.page):
                old, new = (text.encode() for text in saved_texts(each))
                replace_file(each.page, old, new)
            undo.callback(replace_file, each.page, new, old)
        for old_path, new_path in moves.items():
            with naming(old_path):
                for folder in reversed(Path(new_path).parents):
                    if not folder.exists():
                        folder.mkdir()
                        undo.callback(folder.rmdir)
                check_move(old_path, new_path)
                # Some file systems ignore a rename that changes only the letter case.
                stops = [f"{old_path}.{os.urandom(4).hex()}"] if os.path.lexists(new_path) else []
                for start, end in pairwise([old_path, *stops, new_path]):
                    os.rename(start, end)
                    undo.callback(os.rename, end, start)
        undo.pop_all()


def saved_texts(edited: PageEdits) -> tuple[str, str]:
    """A closed page before and after its edits."""
    assert edited.content is not None
    text = edited.content.decode()
    return text, with_edits(text, edited.edits)


def with_edits(text: str, edits: Sequence[Edit]) -> str:
    """A file's text after edits whose places do not count its byte order mark, which stays."""
    document = Document(text.removeprefix(BOM), DEFAULTS._replace(max_bytes=sys.maxsize))
    return BOM * text.startswith(BOM) + document.text_after(edits)
