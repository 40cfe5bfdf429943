"""Moves a file or a folder within its project, and mends the links to it and from it."""

from pathlib import Path

from marktidy.actions.offer import Outcome
from marktidy.errors import MarktidyError
from marktidy.links.moving import edits_for_moves, notes_on_moves
from marktidy.workspace.changes import check_move
from marktidy.workspace.names import as_destination, as_on_disk, folder_path
from marktidy.workspace.snapshot import Snapshot


def planned_move(snapshot: Snapshot, old: Path, new: Path, *, into: bool = False) -> Outcome:
    """The edits and the move, with nothing done yet. A folder at `new` takes `old` in."""
    old, new = as_on_disk(old), as_destination(new)
    is_respelled = str(old).casefold() == str(new).casefold()
    is_folder = snapshot.kind(old.as_posix()) == "folder"
    folder = as_on_disk(new)
    if (snapshot.kind(folder_path(folder)) == "folder" and not is_respelled) or (
        into and not is_folder
    ):
        new = folder / old.name
    if any(snapshot.kind(folder_path(path.parent)) == "unknown" for path in (old, new)):
        raise MarktidyError(f"a move must stay within its project, {snapshot.project.root}")
    check_move(old.as_posix(), new.as_posix())
    if new.as_posix() in snapshot.open_pages and not is_respelled:
        raise MarktidyError(f"{new.as_posix()} exists already, unsaved in the editor")
    moves = {old.as_posix(): new.as_posix()}
    message = "; ".join(notes_on_moves(snapshot, moves)) or None
    return Outcome(message=message, elsewhere=edits_for_moves(snapshot, moves), moves=moves)
