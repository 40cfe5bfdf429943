"""`marktidy/key`: what Enter, Tab and Shift+Tab do, for a client that types on meanwhile."""

from typing import Literal

import attrs
from lsprotocol import types

from marktidy.actions.continue_list import edits_after_enter
from marktidy.actions.offer import Context, Outcome
from marktidy.actions.table_cells import next_cell, previous_cell
from marktidy.document import Span
from marktidy.document.tracking import span_after
from marktidy.workspace.settings_files import FileSettings
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.features.outcomes import edits_and_places
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


@attrs.define
class _Request:
    text_document: types.TextDocumentIdentifier
    position: types.Position
    key: Literal["Enter", "Tab", "Shift+Tab"]
    # The text that the key belongs to, where the document has run ahead of it.
    text: str | None = None


def register(server: Server) -> None:
    @server.feature("marktidy/key")
    def key(params: _Request) -> Json | None:
        opened = server.document(params.text_document.uri)
        if params.text is not None:
            settings = FileSettings(opened.settings, opened.excluded)
            opened = OpenDocument(opened.uri, opened.version, server.client)
            opened.configure(settings)
            opened.set_text(params.text)
            opened.check()
        outcome = _outcome(opened, params)
        return edits_and_places(server, opened, outcome) if outcome else None


def _outcome(opened: OpenDocument, params: _Request) -> Outcome | None:
    caret = Span.caret(opened.positions.position(params.position))
    if params.key == "Enter":
        if opened.excluded:
            return None
        edits = edits_after_enter(opened.document, opened.settings, caret.start)
        return Outcome(edits, span_after(caret, edits)) if edits else None
    move = next_cell if params.key == "Tab" else previous_cell
    offer = move(Context(opened.document, opened.settings, caret, by_name=True))
    return offer.perform() if offer else None
