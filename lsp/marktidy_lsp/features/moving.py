"""Mending links when the editor moves files, and `marktidy/move`, with which the server does."""

from pathlib import Path

import attrs
from lsprotocol import types

from marktidy.actions.offer import Outcome
from marktidy.errors import MarktidyError
from marktidy.workspace.changes import PageEdits, carry_out
from marktidy.workspace.names import as_destination
from marktidy.workspace.snapshot import Snapshot
from marktidy_lsp.client import lookup, path_of, uri_of
from marktidy_lsp.mended_pages import without_configuration
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

# Pictures and folders too, since links lead to them. In some editors a `*` matches no name that
# starts with a dot, be it that of a folder far above the project.
_GLOBS = [f"{'**/.*/' * hidden}**/{name}" for hidden in range(4) for name in ("*", ".*")]
_ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern(glob), scheme="file") for glob in _GLOBS]
)


@attrs.define
class _Move:
    old_uri: str
    new_uri: str


def register(server: Server) -> None:
    # The edits to configuration that wait for the editor's next move to be made, by that move.
    waiting: dict[frozenset[tuple[str, str]], list[PageEdits]] = {}

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, _ANY_FILE)
    def will_move(params: types.RenameFilesParams) -> Json | None:
        moves = _moves_in(params)
        waiting.clear()
        if server.mended_pages.has_mended_for(moves):
            return None
        try:
            outcome = _mending(server, moves)
            if lookup(server.client.capabilities, "workspace.fileOperations.didRename"):
                outcome, waiting[_key(params)] = without_configuration(outcome, server.client)
            edit = server.workspace_edit(outcome) if outcome.elsewhere else None
        except MarktidyError as error:
            # Editors move the files whatever the answer, and few of them show an error.
            server.tell(f"no link was mended: {error}", types.MessageType.Warning)
            raise
        server.tell_of(outcome)
        return edit

    @server.feature(types.WORKSPACE_DID_RENAME_FILES, _ANY_FILE)
    def did_move(params: types.RenameFilesParams) -> None:
        """Mends configuration on disk, so an editor with unsaved changes sees a conflict."""
        from marktidy.links.moving.future import mapped

        moves, edited = _moves_in(params), waiting.pop(_key(params), [])
        try:
            carry_out([each._replace(page=mapped(each.page, moves)) for each in edited], {})
        except MarktidyError as error:
            server.tell(f"the configuration was not mended: {error}", types.MessageType.Warning)

    @server.feature("marktidy/move")
    def move(params: _Move) -> Json:
        """Moves a file and mends closed pages on disk, since an editor might alter other bytes."""
        from marktidy.actions.links.move_files import planned_move

        old, new = _paths_of(params)
        if not (old and new):
            raise MarktidyError("only a file or a folder on disk can be moved")
        snapshot = server.project_files.snapshot(old)
        outcome = planned_move(snapshot, old, new, into=params.new_uri.endswith("/"))
        is_open = server.project_files.open_pages
        opened = [each for each in outcome.elsewhere if each.page in is_open]
        edit = server.workspace_edit(Outcome(elsewhere=opened))
        carry_out([each for each in outcome.elsewhere if each.page not in is_open], outcome.moves)
        return {
            "edit": edit,
            "newUri": uri_of(outcome.moves[old.as_posix()]),
            "pages": len(outcome.elsewhere),
            # In a project, the message only repeats the places.
            "message": None if snapshot.project.is_walked else outcome.message,
            "unmended": server.unmended_places(outcome),
        }


def _moves_in(params: types.RenameFilesParams) -> dict[str, str]:
    paths = map(_paths_of, params.files)
    return {old.as_posix(): new.as_posix() for old, new in paths if old and new}


def _key(params: types.RenameFilesParams) -> frozenset[tuple[str, str]]:
    return frozenset((each.old_uri, each.new_uri) for each in params.files)


def _paths_of(move: types.FileRename | _Move) -> tuple[Path | None, Path | None]:
    return path_of(move.old_uri), path_of(move.new_uri, as_destination)


def _mending(server: Server, moves: dict[str, str]) -> Outcome:
    from marktidy.actions.links.move_files import check_git_stays_whole, concerns_pages, mending_for

    by_project: dict[object, tuple[Snapshot, dict[str, str]]] = {}
    for old, new in moves.items():
        snapshot = server.project_files.snapshot(Path(old))
        check_git_stays_whole(snapshot, old, new)
        by_project.setdefault((snapshot.project, snapshot.scope), (snapshot, {}))[1][old] = new
    plans = ((snapshot, own, mending_for(snapshot, own)) for snapshot, own in by_project.values())
    # Editors tell us of every move, and mend a program's own imports themselves.
    outcomes = [plan for snapshot, own, plan in plans if concerns_pages(snapshot, own, plan)]
    return Outcome(
        message="; ".join(each.message for each in outcomes if each.message) or None,
        elsewhere=[edited for each in outcomes for edited in each.elsewhere],
        unmended=[place for each in outcomes for place in each.unmended],
    )
