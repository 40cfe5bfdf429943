"""`marktidy/flavor`: whose rules a page is read by, for a status bar."""

import attrs
from lsprotocol import types

from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


@attrs.define
class _Request:
    text_document: types.TextDocumentIdentifier


def register(server: Server) -> None:
    @server.feature("marktidy/flavor")
    def flavor(params: _Request) -> Json:
        found = server.document(params.text_document.uri).document.flavor
        return {"name": found.name, "title": found.title, "folder": found.routes.folder or None}
