"""An outcome as it is told to a client that makes the edits and moves the cursor itself."""

from collections.abc import Sequence

from marktidy.actions.offer import Outcome
from marktidy.document import Position
from marktidy.document.editing import lines_after
from marktidy.tables.carrying import carried
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json, Positions
from marktidy_lsp.server import Server


def edits_and_places(
    server: Server, opened: OpenDocument, outcome: Outcome, cursors: Sequence[Position] = ()
) -> Json:
    result: Json = {"edits": opened.positions.text_edits(outcome.edits)}
    if outcome.elsewhere:
        result["elsewhere"] = server.workspace_edit(outcome)
    return result | places(server, opened, outcome, cursors)


def places(
    server: Server, opened: OpenDocument, outcome: Outcome, cursors: Sequence[Position] = ()
) -> Json:
    """The outcome's selection or else the cursors' places, in the text as the edits leave it."""
    if not (outcome.selection or (cursors and outcome.edits)):
        return {}
    lines = lines_after(opened.document, outcome.edits)
    after = Positions(lines, server.client.position_encoding)
    if outcome.selection:
        return {"selection": after.lsp_range(outcome.selection)}
    moved = carried(opened.document, outcome.edits, lines, cursors)
    return {"cursors": [*map(after.lsp_position, moved)]}
