"""Places and edits in any page of a project, open or not, in the protocol's terms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from marktidy.actions.offer import Outcome
from marktidy.errors import MarktidyError
from marktidy.links.index import Place
from marktidy_lsp.client import Client, uri_of
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json, Positions


class Locations:
    """Converts places for one answer. `asker` is the request's document, which may lack a path."""

    def __init__(
        self, client: Client, documents: Iterable[OpenDocument], asker: OpenDocument | None
    ) -> None:
        self._client, self._asker = client, asker
        self._open = {each.page: each for each in documents if each.page} | {"": asker}

    def uri(self, page: str) -> str:
        """A page's URI. For an open page, that is the editor's own spelling of it."""
        opened = self._open.get(page)
        return opened.uri if opened else uri_of(page)

    def location(self, place: Place) -> Json:
        positions = Positions(defaultdict(str, place.lines), self._client.position_encoding)
        return {"uri": self.uri(place.page), "range": positions.lsp_range(place.span)}

    def workspace_edit(self, outcome: Outcome) -> Json:
        """The outcome's edits to the asker and to other pages, and then its moves."""
        steps = list(self._text_edits(outcome))
        if not (self._client.versions_edits or outcome.moves):
            return {"changes": {step["textDocument"]["uri"]: step["edits"] for step in steps}}
        if outcome.moves and not self._client.moves_files:
            raise MarktidyError("this editor cannot be asked to move a file; use marktidy move")
        for old, new in outcome.moves.items():
            steps.append({"kind": "rename", "oldUri": self.uri(old), "newUri": uri_of(new)})
        return {"documentChanges": steps}

    def _text_edits(self, outcome: Outcome) -> Iterator[Json]:
        asker = self._asker
        if asker and (outcome.edits or not (outcome.elsewhere or outcome.moves)):
            identifier: Json = {"uri": asker.uri, "version": asker.version}
            yield {"textDocument": identifier, "edits": asker.positions.text_edits(outcome.edits)}
        for page, edits, lines, has_lone_carriage_return, _ in outcome.elsewhere:
            if self._client.keeps_carriage_returns and has_lone_carriage_return:
                raise MarktidyError(f"a lone carriage return (^M) in {page} would misplace edits")
            opened = self._open.get(page)
            identifier = {"uri": self.uri(page), "version": opened.version if opened else None}
            positions = Positions(lines, self._client.position_encoding)
            yield {"textDocument": identifier, "edits": positions.text_edits(edits)}
