"""`textDocument/completion`: the document's anchors, after the `#` of a link."""

from lsprotocol import types

from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

_KIND = types.CompletionItemKind.Reference.value


def register(server: Server) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["#"])
    )
    def complete(params: types.TextDocumentPositionParams) -> list[Json]:
        from marktidy.links.navigation import completions_at

        opened = server.document(params.text_document.uri)
        cursor = opened.positions.position(params.position)
        found = completions_at(opened.document, opened.settings, cursor)
        if found is None:
            return []
        replaced = opened.positions.lsp_range(found[0])
        return [
            {
                "label": fragment,
                "kind": _KIND,
                "detail": description,
                # In the document's order, not the alphabet's.
                "sortText": f"{number:07}",
                "textEdit": {"range": replaced, "newText": fragment},
            }
            for number, (fragment, description) in enumerate(found[1])
        ]
