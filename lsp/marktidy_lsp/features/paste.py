"""`marktidy/paste`: the Markdown to insert for what a clipboard holds."""

from base64 import b64decode

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from marktidy.document import Span
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


@attrs.define
class PasteParams:
    text_document: types.TextDocumentIdentifier
    html: str = ""
    # The HTML as bytes, from a client that does not know their encoding.
    html_base64: str = ""
    text: str | None = None
    position: types.Position | None = None
    range: types.Range | None = None
    # An ordinary paste, at which the user has not asked for a conversion.
    automatic: bool = False
    # What only the editor knows about the copy. `Clipboard` says what each means.
    whole_line: bool = False
    from_markdown: bool = False
    editor_saves_picture: bool = False


def register(server: Server) -> None:
    @server.feature("marktidy/paste")
    def answer_paste(params: PasteParams) -> Json | None:
        # The HTML parser is loaded by the first paste, not at start-up.
        from marktidy.actions.paste.clipboard import Clipboard, paste

        opened = server.document(params.text_document.uri)
        if params.range:
            span = opened.positions.span(params.range)
        elif params.position:
            span = Span.caret(opened.positions.position(params.position))
        else:
            raise JsonRpcInvalidParams("marktidy/paste takes a position or a range")
        try:
            html = params.html or b64decode(params.html_base64, validate=True)
        except ValueError:
            raise JsonRpcInvalidParams("htmlBase64 is not Base64") from None
        clipboard = Clipboard(
            html, params.text, params.whole_line, params.from_markdown, params.editor_saves_picture
        )
        files = server.snapshot(opened)
        pasted = paste(
            opened.document, span, clipboard, opened.settings, files, automatic=params.automatic
        )
        return pasted._asdict() if pasted else None
