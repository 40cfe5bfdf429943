"""Moves a file or a folder within its project, and mends the links to it and from it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from marktidy.actions.offer import Outcome
from marktidy.errors import MarktidyError
from marktidy.flavors.routing.routes import is_markdown, is_within
from marktidy.flavors.routing.site_routes import SiteRoutes
from marktidy.links.moving import plan_moves
from marktidy.links.moving.future import mapped
from marktidy.workspace.changes import check_move, unmended_summary
from marktidy.workspace.names import as_destination, as_on_disk, folder_path
from marktidy.workspace.sites import sites_around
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
    check_git_stays_whole(snapshot, old.as_posix(), new.as_posix())
    submodules = snapshot.submodules(snapshot.repository_of(old.as_posix()))
    if inside := next((each for each in submodules if is_within(new.as_posix(), each)), None):
        raise MarktidyError(f"{snapshot.project.shown(inside)} is a submodule, another repository")
    check_move(old.as_posix(), new.as_posix())
    if new.as_posix() in snapshot.open_pages and not is_respelled:
        raise MarktidyError(f"{new.as_posix()} exists already, unsaved in the editor")
    moves = {old.as_posix(): new.as_posix()}
    return replace(mending_for(snapshot, moves), moves=moves)


def mending_for(snapshot: Snapshot, moves: Mapping[str, str]) -> Outcome:
    """The edits for moves that somebody else makes. `moves` has each new path by its old one."""
    edited, unmended = plan_moves(snapshot, moves)
    message = unmended_summary(snapshot, unmended)
    if not snapshot.project.is_walked:
        alone = "links from other folders were not looked for, as the file is in no project"
        message = "; ".join(filter(None, (message, alone)))
    return Outcome(message=message or None, elsewhere=edited, unmended=unmended)


def concerns_pages(snapshot: Snapshot, moves: Mapping[str, str], outcome: Outcome) -> bool:
    """Whether a page moves, or names what moves, or a site publishes that."""
    if outcome.elsewhere or any(is_markdown(place.path) for place in outcome.unmended):
        return True
    if any(mapped(page, moves) != page for page in snapshot.tree.pages):
        return True
    return any(
        is_within(old, folder) or is_within(folder, old)
        for old in moves
        for site in sites_around(Path(old))
        if isinstance(site.routes, SiteRoutes)
        for folder in site.routes.static
    )


def check_git_stays_whole(snapshot: Snapshot, old: str, new: str) -> None:
    """Refuses to touch Git's own folder, and to move a submodule, which Git must be told of."""
    shown, depth = snapshot.project.shown, len(Path(snapshot.project.root).resolve().parts)
    for path in (old, new):
        # A symbolic link may lead into it.
        if ".git" in map(str.lower, Path(path).resolve().parts[depth:]):
            raise MarktidyError(f"{shown(path)} is Git's own; nothing is moved to or from there")
    submodules = snapshot.submodules(snapshot.repository_of(old))
    if inside := next((each for each in submodules if is_within(each, old)), None):
        raise MarktidyError(f"{shown(inside)} is a submodule; move it with git mv")
