"""The preview: as a request, in the browser, and in an editor's own panel."""

from functools import cache
from typing import TYPE_CHECKING, Any

import attrs
from lsprotocol import types

from marktidy.checks.blocked_content import blocked_content
from marktidy_lsp.client import lookup
from marktidy_lsp.features.commands import Argument
from marktidy_lsp.features.diagnostics import as_diagnostic
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

if TYPE_CHECKING:
    from marktidy_lsp.preview.listener import Listener
    from marktidy_lsp.preview.panels import Panels
    from marktidy_lsp.preview.previews import Previews

# How long an answer waits for its diagrams, since a save may be waiting behind it.
_DIAGRAM_SECONDS = 1.0


@attrs.define
class _Request:
    text_document: types.TextDocumentIdentifier


@attrs.define
class _Cursor(_Request):
    position: types.Position
    has_focus: bool = False


@attrs.define
class _PanelRequest(_Request):
    csp_source: str = ""
    image_base: str = ""
    root_base: str | None = None


@attrs.define
class _LinkRequest(_Request):
    href: str


def register(server: Server) -> None:
    @cache
    def previews() -> "Previews":
        # Until a preview is opened, nothing here is loaded and typing costs nothing more.
        from marktidy_lsp.preview.previews import Previews

        return Previews(server)

    @cache
    def listener() -> "Listener":
        from marktidy_lsp.preview.listener import Listener

        return Listener(previews())

    @cache
    def panels() -> "Panels":
        from marktidy_lsp.preview.panels import Panels

        return Panels(previews())

    @server.feature("marktidy/preview")
    def preview(params: _Request) -> Json:
        from marktidy.render.whole import rendered

        opened = server.document(params.text_document.uri)
        blocked = blocked_content(opened.document, opened.settings)
        return {
            "html": rendered(opened.document, opened.settings, diagram_seconds=_DIAGRAM_SECONDS),
            "version": opened.version,
            "blocked": [as_diagnostic(opened.positions, finding) for finding in blocked],
        }

    @server.command("marktidy.preview")
    def open_browser(argument: Argument) -> Json:
        opened = server.document(argument.uri)
        if argument.position or argument.range:
            previews().move_cursor(opened, argument.selection_in(opened).start, has_focus=False)
        return {"url": listener().open_browser(opened)}

    @server.feature("marktidy/cursor")
    def cursor(params: _Cursor) -> None:
        if opened := server.documents.get(params.text_document.uri):
            opened.document.cursor_line = params.position.line
            if previews.cache_info().currsize:
                position = opened.positions.position(params.position)
                previews().move_cursor(opened, position, has_focus=params.has_focus)

    @server.feature("marktidy/openPanel")
    def open_panel(params: _PanelRequest) -> Json:
        opened = server.document(params.text_document.uri)
        html = panels().open(opened, params.csp_source, params.image_base, params.root_base)
        return {"html": html}

    @server.feature("marktidy/panelMessage")
    def panel_message(params: Any) -> None:
        panels().receive(str(lookup(params, "uri")), lookup(params, "message"))

    @server.feature("marktidy/linkTarget")
    def link_target(params: _LinkRequest) -> Json | None:
        previewed = previews().document_for(server.document(params.text_document.uri))
        found = previewed.linked_files().file(params.href)
        return {"uri": found.as_uri()} if found else None

    @server.feature("marktidy/closePanel")
    def close_panel(params: _Request) -> None:
        panels().close(params.text_document.uri)
