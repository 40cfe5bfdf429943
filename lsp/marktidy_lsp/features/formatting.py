"""Formatting: on save, on request, of a range, and while typing a pipe."""

from contextlib import suppress

import attrs
from lsprotocol import types

from marktidy.errors import MarktidyError
from marktidy.formatting import format_edits
from marktidy.tables.on_type import edits_after_pipe
from marktidy.tables.width import text_widths
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


@attrs.define
class _Request:
    """What all these requests have in common. Their `options`, such as tab size, do not apply."""

    text_document: types.TextDocumentIdentifier
    reason: int | None = None
    range: types.Range | None = None


def register(server: Server) -> None:
    def formattable(uri: str) -> OpenDocument | None:
        if uri in server.documents:
            # The settings file may have been saved a moment ago.
            server.load_settings(server.documents[uri])
        opened = server.document(uri)
        if opened.settings_error:
            raise MarktidyError(opened.settings_error)
        return None if opened.excluded else opened

    @server.feature(types.TEXT_DOCUMENT_WILL_SAVE_WAIT_UNTIL)
    def will_save(params: _Request) -> list[Json]:
        # An automatic save after a delay comes in the middle of typing.
        if params.reason == types.TextDocumentSaveReason.AfterDelay:
            return []
        opened = formattable(params.text_document.uri)
        if opened is None or not opened.settings.format_on_save:
            return []
        edited_only = opened.settings.table.on_save == "edited"
        edits = format_edits(opened.document, opened.settings, edited_only=edited_only)
        return opened.positions.text_edits(edits)

    @server.feature(types.TEXT_DOCUMENT_FORMATTING)
    @server.feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)
    def format_document(params: _Request) -> list[Json]:
        opened = formattable(params.text_document.uri)
        if opened is None:
            return []
        if server.client.saves_by_formatting and not params.range:
            return will_save(params)
        lines = opened.positions.span(params.range).lines if params.range else None
        edits = format_edits(opened.document, opened.settings, lines=lines)
        return opened.positions.text_edits(edits)

    @server.feature(
        types.TEXT_DOCUMENT_ON_TYPE_FORMATTING,
        types.DocumentOnTypeFormattingOptions(first_trigger_character="|"),
    )
    def on_type(params: types.TextDocumentPositionParams) -> list[Json]:
        opened = formattable(params.text_document.uri)
        if opened is None:
            return []
        cursor = opened.positions.position(params.position)
        edits = edits_after_pipe(opened.document, opened.settings, cursor)
        return opened.positions.text_edits(edits)

    server.on_settled(_prepare)
    # The tables of character widths load on first use, which should not be somebody's save.
    server.background.schedule("widths", 0, lambda: text_widths(["é"]))


def _prepare(opened: OpenDocument) -> None:
    """Fills the caches that the next save reads. A refusal can wait until then."""
    with suppress(MarktidyError):
        opened.check()
        if not opened.excluded:
            format_edits(opened.document, opened.settings, exact=False)
