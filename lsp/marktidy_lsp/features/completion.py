"""`textDocument/completion`: paths, anchors and labels in a link that is being typed."""

from lsprotocol import types

from marktidy_lsp.features.project_index import update_titles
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
        types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[*'#(/[^"'])
    )
    def complete(params: types.TextDocumentPositionParams) -> list[Json] | Json:
        from marktidy.links.completion import completions_at

        opened = server.document(params.text_document.uri)
        cursor = opened.positions.position(params.position)
        found = completions_at(
            server.resolver(opened), cursor, lambda: update_titles(server, opened)
        )
        if found is None:
            return []
        replaced = opened.positions.lsp_range(found.span)
        items = [
            {
                "label": choice.label,
                "kind": _KINDS[choice.kind],
                "detail": choice.description,
                # An editor would drop a page that was found by its title.
                "filterText": found.typed if found.is_search and found.typed else choice.text,
                # In our order, not the alphabet's.
                "sortText": f"{number:07}",
                "textEdit": {"range": replaced, "newText": choice.text},
            }
            for number, choice in enumerate(found.choices)
        ]
        return {"isIncomplete": True, "items": items} if found.is_search else items
