"""`marktidy move`."""

import os
from argparse import ArgumentParser
from pathlib import Path

from marktidy.cli import console, options
from marktidy.cli.diffing import unified_diff
from marktidy.errors import MarktidyError
from marktidy.links.moving import edits_for_moves, notes_on_moves
from marktidy.workspace.changes import carry_out, check_move, saved_texts
from marktidy.workspace.look import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="The file or folder to move.")
    parser.add_argument("new", metavar="NEW", help="Its new path, or a folder to move it into.")
    options.add_flag(parser, "--diff", "Change nothing; print the edits as a unified diff.")


def command(old: str, new: str, diff: bool) -> int:
    """Move a file or a folder, and mend the links to it and from it."""
    source, target = (Path(os.path.abspath(path)) for path in (old, new))  # noqa: PTH100
    is_respelled = str(source).casefold() == str(target).casefold()
    if (target.is_dir() and not is_respelled) or (
        new.endswith(("/", os.sep)) and not source.is_dir()
    ):
        target /= source.name
    look = Workspace(console.opened_folders([])).look(source)
    moves = {source.as_posix(): target.as_posix()}
    check_move(source.as_posix(), target.as_posix())
    if not look.project.is_walked:
        raise MarktidyError(f"{old} is in no repository; run this in the folder of its project")
    if any(look.kind(path.parent.as_posix()) == "unknown" for path in (source, target)):
        raise MarktidyError(f"a move must stay within the project, {look.project.root}")
    if look.kind(source.as_posix()) == "missing" and not source.is_symlink():
        raise MarktidyError(f"{old}: no file has that name in that letter case")
    edited, notes = edits_for_moves(look, moves), notes_on_moves(look, moves)
    names = [os.path.relpath(each.page) for each in edited]
    if diff:
        for name, each in zip(names, edited, strict=True):
            console.write_output(unified_diff(name, *saved_texts(each), each.edits))
    else:
        carry_out(edited, moves)
        console.write_output(f"moved {os.path.relpath(source)} to {os.path.relpath(target)}\n")
        console.write_output("".join(f"mended links in {name}\n" for name in names))
    for note in notes:
        console.tell(note)
    return 0
