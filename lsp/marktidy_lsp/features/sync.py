"""Keeps our copies of documents in step with the editor's."""

import traceback
from typing import Any

import attrs
from lsprotocol import types

from marktidy_lsp.client import lookup
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.server import Server

_GARBLED = "the document holds bytes that are not UTF-8, so edits could damage it"


@attrs.define
class _Change:
    """One edit. lsprotocol's own class refuses a null range, and reads a null text as "None"."""

    text: Any
    range: types.Range | None = None


@attrs.define
class _Changes:
    text_document: types.VersionedTextDocumentIdentifier
    content_changes: list[_Change]


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        opened = server.documents[item.uri] = OpenDocument(item.uri, item.version, server.client)
        server.load_settings(opened)
        opened.set_text(item.text)
        opened.first_text = item.text
        if opened.page:
            server.project_files.open_pages[opened.page] = opened.checked_document
        finish(opened)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: Any) -> None:
        opened = server.documents.get(lookup(params, "textDocument.uri"))
        if opened is None:
            return
        try:
            # Converted here, since a message that is malformed must also stop all edits.
            message = server.protocol.structure(params, _Changes)
            opened.version = message.text_document.version
            for change in message.content_changes:
                opened.change(change.range, change.text)
        except Exception:
            # Whatever the cause, the editor has made a change that we have not.
            traceback.print_exc()
            opened.lose_step("the editor sent a change that could not be followed")
        finish(opened)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if opened := server.documents.pop(params.text_document.uri, None):
            server.project_files.open_pages.pop(opened.page or "", None)
            for callback in server.closing_callbacks:
                callback(opened)

    def finish(opened: OpenDocument) -> None:
        if server.protocol.is_garbled:
            opened.lose_step(_GARBLED)
        server.note_change(opened)
