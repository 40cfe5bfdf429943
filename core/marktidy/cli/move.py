"""`marktidy move`."""

import os
from argparse import ArgumentParser
from pathlib import Path

from marktidy.actions.links.move_files import planned_move
from marktidy.cli import console, options
from marktidy.cli.diffing import unified_diff
from marktidy.errors import MarktidyError
from marktidy.links.moving.future import mapped
from marktidy.workspace.changes import carry_out, saved_texts
from marktidy.workspace.snapshot import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="The file or folder to move.")
    parser.add_argument("new", metavar="NEW", help="Its new path, or a folder to move it into.")
    options.add_flag(parser, "--diff", "Change nothing; print the edits as a unified diff.")


def command(old: str, new: str, diff: bool) -> int:
    """Move a file or a folder, and mend the links to it and from it."""
    source, target = (Path(console.absolute(path)) for path in (old, new))
    snapshot = Workspace(console.opened_folders([])).snapshot(source)
    if not snapshot.project.is_walked:
        raise MarktidyError(f"{old} is in no repository; run this in the folder of its project")
    outcome = planned_move(snapshot, source, target, into=new.endswith(("/", os.sep)))
    edited, [(moved, moved_to)] = outcome.elsewhere, outcome.moves.items()
    if diff:
        for each in edited:
            console.write_output(unified_diff(_shown(each.page), *saved_texts(each), each.edits))
    else:
        carry_out(edited, outcome.moves)
        console.write_output(f"moved {_shown(moved)} to {_shown(moved_to)}\n")
        names = (_shown(mapped(each.page, outcome.moves)) for each in edited)
        console.write_output("".join(f"mended links in {name}\n" for name in names))
    for path, line, reason in outcome.unmended:
        console.write_message(f"{_shown(path)}:{line + 1}: {reason}")
    if count := len(outcome.unmended):
        console.tell(f"{count:,} {'place is' if count == 1 else 'places are'} left for you to mend")
    return 0


def _shown(path: str) -> str:
    """The path from the working folder, unless that is on another drive."""
    return os.path.relpath(path) if Path(path).drive.lower() == Path.cwd().drive.lower() else path
