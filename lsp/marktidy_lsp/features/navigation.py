"""`textDocument/definition` and `textDocument/references`, within one document."""

from lsprotocol import types

from marktidy.document import Span
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> Json | None:
        from marktidy.links.navigation import definition_at

        opened = server.document(params.text_document.uri)
        cursor = opened.positions.position(params.position)
        span = definition_at(opened.document, opened.settings, cursor)
        return _location(opened, span) if span else None

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    def references(params: types.ReferenceParams) -> list[Json]:
        from marktidy.links.navigation import references_at

        opened = server.document(params.text_document.uri)
        cursor = opened.positions.position(params.position)
        with_target = params.context.include_declaration
        spans = references_at(opened.document, opened.settings, cursor, with_target=with_target)
        return [_location(opened, span) for span in spans]


def _location(opened: OpenDocument, span: Span) -> Json:
    return {"uri": opened.uri, "range": opened.positions.lsp_range(span)}
