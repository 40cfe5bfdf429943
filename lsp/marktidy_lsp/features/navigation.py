"""Following links: definition, references, hover and document links."""

from lsprotocol import types

from marktidy.links.mentions import links
from marktidy.links.navigation import definition_at, description_at, destination_of, references_at
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.TextDocumentPositionParams) -> Json | None:
        opened = server.document(params.text_document.uri)
        place = definition_at(server.resolver(opened), opened.positions.position(params.position))
        return place and server.locations(opened).location(place)

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    def references(params: types.ReferenceParams) -> list[Json]:
        opened = server.document(params.text_document.uri)
        cursor = opened.positions.position(params.position)
        with_target = params.context.include_declaration
        places = references_at(server.resolver(opened), cursor, with_target=with_target)
        return list(map(server.locations(opened).location, places))

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.TextDocumentPositionParams) -> Json | None:
        opened = server.document(params.text_document.uri)
        text = description_at(server.resolver(opened), opened.positions.position(params.position))
        # As Markdown, another page's pictures and links would load in the editor.
        return {"contents": {"kind": "plaintext", "value": text}} if text else None

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK, types.DocumentLinkOptions())
    def document_links(params: types.DocumentLinkParams) -> list[Json]:
        opened = server.document(params.text_document.uri)
        resolver, locations, found = server.resolver(opened), server.locations(opened), []
        for link in links(opened.document):
            if destination := destination_of(resolver, link):
                line = f"#L{destination.span.start.line + 1}" if destination.target else ""
                target = locations.uri(destination.file) + line
                found.append(
                    {"range": opened.positions.lsp_range(link.address_span), "target": target}
                )
        return found
