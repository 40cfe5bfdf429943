"""Renaming a heading, or the file that a link leads to."""

from lsprotocol import types

from marktidy.actions.offer import Context
from marktidy.document import Span
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


def register(server: Server) -> None:
    def context_at(opened: OpenDocument, position: types.Position) -> Context:
        return server.context(opened, Span.caret(opened.positions.position(position)))

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare(params: types.PrepareRenameParams) -> Json | None:
        from marktidy.actions.links.rename import renamable_at

        opened = server.document(params.text_document.uri)
        found = renamable_at(context_at(opened, params.position))
        if found is None:
            return None
        return {"range": opened.positions.lsp_range(found.span), "placeholder": found.name}

    @server.feature(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
    def rename_at(params: types.RenameParams) -> Json:
        from marktidy.actions.links.rename import rename

        opened = server.document(params.text_document.uri)
        outcome = rename(context_at(opened, params.position), params.new_name)
        edit = server.workspace_edit(outcome, opened)
        server.mended_pages.note_rename(outcome, opened.page)
        server.tell_of(outcome)
        return edit
