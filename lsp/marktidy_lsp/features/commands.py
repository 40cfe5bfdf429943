"""`workspace/executeCommand`, and every action as the command `marktidy.NAME`."""

from functools import partial
from typing import Any

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from marktidy.actions.menu import ACTIONS, NOT_IN_A_TABLE, Action, table_menu
from marktidy.actions.offer import Context
from marktidy.document import Position, Span
from marktidy.errors import MarktidyError
from marktidy_lsp.client import lookup
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.features.outcomes import edits_and_places, places
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


@attrs.define
class Argument:
    uri: str
    range: types.Range | None = None
    position: types.Position | None = None
    cursors: list[types.Position] = attrs.Factory(list)
    version: int | None = None
    # False where the client applies the returned edits itself.
    apply: bool = True
    from_menu: bool = False

    def selection_in(self, opened: OpenDocument) -> Span:
        if self.range:
            return opened.positions.span(self.range)
        cursor = opened.positions.position(self.position) if self.position else Position(0, 0)
        return Span.caret(cursor)


def register(server: Server) -> None:
    commands = server.protocol.fm.commands

    @server.feature(types.WORKSPACE_EXECUTE_COMMAND)
    def execute(params: types.ExecuteCommandParams) -> Any:
        if params.command not in commands:
            raise JsonRpcInvalidParams(f"there is no command {params.command}")
        if not params.arguments:
            raise JsonRpcInvalidParams(f"{params.command} takes one argument, such as {{uri}}")
        return server.protocol.call(commands[params.command], params.arguments[0])

    for action in ACTIONS.values():
        commands[f"marktidy.{action.name}"] = partial(_run, server, action)

    @server.command("marktidy.editTable")
    def edit_table(argument: Argument) -> Json | None:
        opened, context = _context(server, argument)
        choices = {title: action for action, title in table_menu(context)}
        if not choices:
            raise MarktidyError(NOT_IN_A_TABLE)
        if server.client.runs_commands and not argument.apply:
            return {
                "choices": [
                    {"title": title, "command": f"marktidy.{action.name}"}
                    for title, action in choices.items()
                ]
            }
        asked = attrs.evolve(argument, version=opened.version, apply=True, from_menu=True)

        def run_chosen(answer: Any) -> None:
            if action := choices.get(lookup(answer, "title")):
                _run(server, action, asked)

        params = {
            "type": types.MessageType.Info.value,
            "message": "Edit table",
            "actions": [{"title": title} for title in choices],
        }
        server.ask(types.WINDOW_SHOW_MESSAGE_REQUEST, params, run_chosen)
        return None


def _run(server: Server, action: Action, argument: Argument) -> Json:
    opened, context = _context(server, argument)
    outcome = action.run(context)
    result: Json = {"text": outcome.text, "message": outcome.message}
    if not (argument.apply and server.client.applies_edits):
        result |= edits_and_places(server, opened, outcome, context.cursors)
    else:
        result |= places(server, opened, outcome)
        if outcome.edits or outcome.elsewhere:
            server.apply(opened, outcome, action.name)
        if outcome.message:
            server.tell(outcome.message)
    return {key: value for key, value in result.items() if value is not None}


def _context(server: Server, argument: Argument) -> tuple[OpenDocument, Context]:
    opened = server.document(argument.uri, argument.version)
    selection, by_name = argument.selection_in(opened), not argument.from_menu
    cursors = [*map(opened.positions.position, argument.cursors)]
    return opened, server.context(opened, selection, by_name=by_name, cursors=cursors)
