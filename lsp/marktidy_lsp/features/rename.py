"""`textDocument/prepareRename` and `textDocument/rename`, for headings."""

from lsprotocol import types

from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare(params: types.PrepareRenameParams) -> Json | None:
        from marktidy.actions.rename_heading import renamable_at

        opened = server.document(params.text_document.uri)
        cursor = opened.positions.position(params.position)
        found = renamable_at(opened.document, opened.settings, cursor)
        if found is None:
            return None
        return {"range": opened.positions.lsp_range(found.span), "placeholder": found.name}

    @server.feature(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
    def rename(params: types.RenameParams) -> Json:
        from marktidy.actions.rename_heading import rename_edits

        opened = server.document(params.text_document.uri)
        cursor = opened.positions.position(params.position)
        edits = rename_edits(opened.document, opened.settings, cursor, params.new_name)
        return opened.workspace_edit(edits)
