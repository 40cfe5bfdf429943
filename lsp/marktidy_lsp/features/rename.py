"""Renaming a heading or a link's file, and mending links when the editor moves files."""

from pathlib import Path

from lsprotocol import types

from marktidy.actions.offer import Context, Outcome
from marktidy.document import Span
from marktidy.errors import MarktidyError
from marktidy.workspace.look import Look
from marktidy_lsp.client import path_of
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

# Pictures and folders too, since links lead to them.
_ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")]
)


def register(server: Server) -> None:
    # The moves in our last rename. An editor that makes them asks us about them again.
    own_moves: dict[str, str] = {}

    def context_at(opened: OpenDocument, position: types.Position) -> Context:
        return server.context(opened, Span.caret(opened.positions.position(position)))

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare(params: types.PrepareRenameParams) -> Json | None:
        from marktidy.actions.rename import renamable_at

        opened = server.document(params.text_document.uri)
        found = renamable_at(context_at(opened, params.position))
        if found is None:
            return None
        return {"range": opened.positions.lsp_range(found.span), "placeholder": found.name}

    @server.feature(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
    def rename_at(params: types.RenameParams) -> Json:
        from marktidy.actions.rename import rename

        opened = server.document(params.text_document.uri)
        outcome = rename(context_at(opened, params.position), params.new_name)
        edit = server.workspace_edit(outcome, opened)
        own_moves.clear()
        own_moves.update(outcome.moves)
        if outcome.message:
            server.tell(outcome.message)
        return edit

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, _ANY_FILE)
    def will_move(params: types.RenameFilesParams) -> Json | None:
        paths = [(path_of(file.old_uri), path_of(file.new_uri)) for file in params.files]
        moves = {old.as_posix(): new.as_posix() for old, new in paths if old and new}
        is_own = moves == own_moves
        own_moves.clear()
        if is_own:
            return None
        try:
            outcome = _mending(server, moves)
            edit = server.workspace_edit(outcome) if outcome.elsewhere else None
        except MarktidyError as error:
            # Editors move the files whatever the answer, and few of them show an error.
            server.tell(f"no link was mended: {error}", types.MessageType.Warning)
            raise
        if outcome.message:
            server.tell(outcome.message)
        return edit


def _mending(server: Server, moves: dict[str, str]) -> Outcome:
    from marktidy.links.moving import edits_for_moves, notes_on_moves

    by_project: dict[object, tuple[Look, dict[str, str]]] = {}
    for old, new in moves.items():
        look = server.project_files.look(Path(old))
        by_project.setdefault((look.project, look.scope), (look, {}))[1][old] = new
    edited = [each for look, own in by_project.values() for each in edits_for_moves(look, own)]
    notes = [each for look, own in by_project.values() for each in notes_on_moves(look, own)]
    return Outcome(elsewhere=edited, message="; ".join(notes) or None)
