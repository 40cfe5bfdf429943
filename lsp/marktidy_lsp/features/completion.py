"""`textDocument/completion`: paths, anchors and labels in a link that is being typed."""

from lsprotocol import types

from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

_KINDS = {
    "anchor": types.CompletionItemKind.Reference.value,
    "label": types.CompletionItemKind.Reference.value,
    "file": types.CompletionItemKind.File.value,
    "folder": types.CompletionItemKind.Folder.value,
}


def register(server: Server) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[*"#(/[^"])
    )
    def complete(params: types.TextDocumentPositionParams) -> list[Json]:
        from marktidy.links.completion import completions_at

        opened = server.document(params.text_document.uri)
        found = completions_at(server.resolver(opened), opened.positions.position(params.position))
        if found is None:
            return []
        replaced = opened.positions.lsp_range(found[0])
        return [
            {
                "label": choice.label,
                "kind": _KINDS[choice.kind],
                "detail": choice.description,
                "filterText": choice.text,
                # In the document's order, not the alphabet's.
                "sortText": f"{number:07}",
                "textEdit": {"range": replaced, "newText": choice.text},
            }
            for number, choice in enumerate(found[1])
        ]
