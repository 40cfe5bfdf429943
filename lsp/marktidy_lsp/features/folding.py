"""`textDocument/foldingRange`: the ranges that an editor can fold."""

from lsprotocol import types

from marktidy.folding import folds
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    def folding(params: types.FoldingRangeParams) -> list[Json]:
        opened = server.document(params.text_document.uri)
        found = folds(opened.document)
        return [{"startLine": first, "endLine": last} for first, last in found]
