"""Formatting: on save, on request, of a range, and while typing a pipe or Enter."""

from contextlib import suppress

import attrs
from lsprotocol import types

from marktidy.actions.keys import after_typing
from marktidy.actions.offer import Context, Outcome
from marktidy.document import Edit, Span
from marktidy.errors import MarktidyError
from marktidy.formatting import format_edits
from marktidy.tables.on_type import sparing_open_head
from marktidy.tables.width import text_widths
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.features.outcomes import edits_and_places
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


@attrs.define
class _Request:
    """The parameters that all formatting requests share. `options`, such as tab size, is unused."""

    text_document: types.TextDocumentIdentifier
    reason: int | None = None
    range: types.Range | None = None
    cursors: list[types.Position] = attrs.Factory(list)


@attrs.define
class _Typed:
    text_document: types.TextDocumentIdentifier
    position: types.Position
    ch: str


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
    @server.feature(types.TEXT_DOCUMENT_FORMATTING)
    @server.feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)
    def format_document(params: _Request) -> list[Json]:
        if server.client.saves_by_formatting and not params.range:
            params.reason = types.TextDocumentSaveReason.Manual
        opened = formattable(params.text_document.uri)
        return opened.positions.text_edits(_edits(server, opened, params)) if opened else []

    @server.feature("marktidy/format")
    def format_at_cursors(params: _Request) -> Json | None:
        opened = formattable(params.text_document.uri)
        if opened is None:
            return None
        cursors = [*map(opened.positions.position, params.cursors)]
        if cursors:
            opened.document.cursor_line = cursors[0].line
        edits = _edits(server, opened, params)
        if params.reason:
            edits = sparing_open_head(opened.document, edits, cursors)
        return edits_and_places(server, opened, Outcome(edits), cursors)

    @server.feature(
        types.TEXT_DOCUMENT_ON_TYPE_FORMATTING,
        types.DocumentOnTypeFormattingOptions("|", more_trigger_character=["\n", " "]),
    )
    def on_type(params: _Typed) -> list[Json]:
        opened = formattable(params.text_document.uri)
        if opened is None:
            return []
        cursor = Span.caret(opened.positions.position(params.position))
        outcome = after_typing(Context(opened.document, opened.settings, cursor), params.ch)
        return opened.positions.text_edits(outcome.edits if outcome else ())

    server.on_settled(_prepare)
    # The tables of character widths load on first use, which should not be somebody's save.
    server.background.schedule("widths", 0, lambda: text_widths(["é"]))


def _edits(server: Server, opened: OpenDocument, params: _Request) -> list[Edit]:
    document, settings = opened.document, opened.settings
    if params.reason is None:
        lines = opened.positions.span(params.range).lines if params.range else None
        return format_edits(document, settings, lines=lines)
    # An automatic save after a delay comes in the middle of typing.
    if params.reason == types.TextDocumentSaveReason.AfterDelay or not settings.format_on_save:
        return []
    # The writer may never have looked at a page in which a move has mended a link.
    if server.mended_pages.is_untouched(document):
        return []
    return format_edits(document, settings, edited_only=settings.table.on_save == "edited")


def _prepare(opened: OpenDocument) -> None:
    """Fills the caches that the next save reads. A refusal can wait until then."""
    with suppress(MarktidyError):
        opened.check()
        if not opened.excluded:
            format_edits(opened.document, opened.settings, exact=False)
