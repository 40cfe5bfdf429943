"""The action menu. Listing only asks what applies; the edit is made when one is chosen."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import attrs
from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from marktidy.actions.menu import ACTIONS, MENU, TABLE_KIND, table_menu
from marktidy.actions.offer import Context, Outcome
from marktidy.document import Position, Span
from marktidy.errors import MarktidyError
from marktidy.tables.cursor import table_node_at
from marktidy_lsp.client import lookup
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.features import diagnostics, page_findings, renamed_headings
from marktidy_lsp.features.quick_fixes import findings_in, quick_fixes
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

_QUICK_FIX = "quickfix"
_PREVIEW = "source.marktidy.preview"
_CHANGED = "the document has changed; try again"
_EDIT_TABLE = "refactor.rewrite.marktidy.editTable"


@attrs.define
class _Context:
    # Left as JSON: other servers' diagnostics come back here, in any shape.
    diagnostics: Any = None
    only: list[str] | None = None
    trigger_kind: int | None = None

    def wants(self, kind: str) -> bool:
        return not self.only or any(
            kind == prefix or kind.startswith(prefix + ".") or not prefix for prefix in self.only
        )


@attrs.define
class _Request:
    text_document: types.TextDocumentIdentifier
    range: types.Range
    context: _Context = attrs.Factory(_Context)


@attrs.define
class _Data:
    """What a listed action carries until it is resolved."""

    uri: str
    revision: int
    action: str | None = None
    span: tuple[tuple[int, int], tuple[int, int]] = ((0, 0), (0, 0))
    # The title of a quick fix. `span` is then that of its finding.
    fix: str | None = None


def register(server: Server) -> None:
    kinds = [_QUICK_FIX, *(action.kind for action in MENU), _EDIT_TABLE, TABLE_KIND, _PREVIEW]

    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION,
        types.CodeActionOptions(code_action_kinds=kinds, resolve_provider=True),
    )
    def list_actions(params: _Request) -> list[Json]:
        opened = server.document(params.text_document.uri)
        asked = params.context
        invoked = asked.trigger_kind != types.CodeActionTriggerKind.Automatic
        selection = opened.positions.span(params.range)
        # Actions on save are asked for by their kind.
        is_sought = invoked or any(kind.startswith("source") for kind in asked.only or ())
        context = server.context(opened, selection, invoked=is_sought)
        actions = [
            *_quick_fixes(server, opened, selection, asked, invoked=invoked),
            *_offers(server, opened, context, asked),
        ]
        if not server.client.resolves_edits:
            actions = list(_resolved_at_once(server, actions))
        if invoked:
            actions += _table_commands(server, opened, context, asked)
            if asked.wants(_PREVIEW):
                actions.append(_command("Open preview", _PREVIEW, "preview", {"uri": opened.uri}))
        return actions

    @server.feature(types.CODE_ACTION_RESOLVE)
    def resolve(action: dict[str, Any]) -> Json:
        if action.get("data") is None:
            return action
        edit, message = _perform(server, action["data"])
        if message:
            server.tell(message)
        return {**action, "edit": edit}

    @server.command("marktidy.showMessage")
    def show_message(message: str) -> None:
        server.tell(message)


def _offers(
    server: Server, opened: OpenDocument, context: Context, asked: _Context
) -> Iterator[Json]:
    for action in MENU:
        if not (asked.wants(action.kind) and (offer := action.offer(context))):
            continue
        # An action that can run on a save must be an edit.
        if server.client.runs_commands and not action.kind.startswith("source."):
            yield _command(offer.title, action.kind, action.name, _argument(opened, context))
            continue
        data = {
            "uri": opened.uri,
            "revision": opened.revision,
            "action": action.name,
            "span": context.selection,
        }
        yield {"title": offer.title, "kind": action.kind, "data": data}


def _quick_fixes(
    server: Server, opened: OpenDocument, selection: Span, asked: _Context, *, invoked: bool
) -> list[Json]:
    if not asked.wants(_QUICK_FIX):
        return []
    if page_findings.known_findings(opened) is None:
        # Right after a keystroke the checks run only if the user can see something to fix.
        shown = asked.diagnostics if isinstance(asked.diagnostics, list) else []
        if not asked.only and all(lookup(one, "source") != diagnostics.SOURCE for one in shown):
            return []
    found = page_findings.current_findings(server, opened)
    if invoked:
        # The user has asked, and is not made to wait for the background to get there.
        renamed_headings.current_warnings(server, opened)
        if findings_in(found, selection) and page_findings.lacks_history(opened):
            page_findings.read_history(server, opened)
    fixes: dict[str, Json] = {}
    for finding, title, _ in quick_fixes(server, opened, selection):
        data = {"uri": opened.uri, "revision": opened.revision, "span": finding.span, "fix": title}
        shown = [diagnostics.as_diagnostic(opened.positions, finding)]
        # Of several findings on a line, the one under the cursor keeps its titles.
        fixes.setdefault(
            title, {"title": title, "kind": _QUICK_FIX, "diagnostics": shown, "data": data}
        )
    return list(fixes.values())


def _table_commands(
    server: Server, opened: OpenDocument, context: Context, asked: _Context
) -> list[Json]:
    """The table's code actions: one that opens a menu or, lacking menus, the likeliest edits."""
    if not (server.client.applies_edits and table_node_at(context.document, context.cursor.line)):
        return []
    argument = _argument(opened, context)
    by_kind = any(prefix.startswith(TABLE_KIND) for prefix in asked.only or ())
    if server.client.shows_choices and not by_kind:
        wanted = asked.wants(_EDIT_TABLE)
        return [_command("Edit table…", _EDIT_TABLE, "editTable", argument)] if wanted else []
    return [
        _command(title, action.kind, action.name, argument)
        for action, title in table_menu(context, short=not by_kind)
        if asked.wants(action.kind)
    ]


def _argument(opened: OpenDocument, context: Context) -> Json:
    selection = opened.positions.lsp_range(context.selection)
    return {"uri": opened.uri, "version": opened.version, "range": selection, "fromMenu": True}


def _command(title: str, kind: str, name: str, argument: object) -> Json:
    command = {"title": title, "command": f"marktidy.{name}", "arguments": [argument]}
    return {"title": title, "kind": kind, "command": command}


def _resolved_at_once(server: Server, actions: list[Json]) -> Iterator[Json]:
    for action in actions:
        if "data" not in action:
            yield action
            continue
        with suppress(MarktidyError):
            edit, message = _perform(server, action["data"])
            if message:
                action |= _command(action["title"], action["kind"], "showMessage", message)
            yield action | {"edit": edit}


def _perform(server: Server, json: object) -> tuple[Json, str | None]:
    """The action's workspace edit, and what to tell the user."""
    data: _Data = server.protocol.structure(json, _Data)
    opened = server.document(data.uri)
    if data.revision != opened.revision:
        raise JsonRpcContentModified(_CHANGED)
    selection = Span(Position(*data.span[0]), Position(*data.span[1]))
    if data.action is None:
        outcome = _perform_fix(server, opened, selection, data.fix)
    else:
        outcome = ACTIONS[data.action].run(server.context(opened, selection))
    if isinstance(outcome, Outcome):
        return server.workspace_edit(outcome, opened), outcome.message
    return outcome, None


def _perform_fix(
    server: Server, opened: OpenDocument, span: Span, title: str | None
) -> Outcome | Json:
    for fix in quick_fixes(server, opened, span):
        if (fix.finding.span, fix.title) == (span, title):
            return fix.perform()
    # History has overturned the suggestion, or the missing page is there by now.
    raise JsonRpcContentModified(_CHANGED)
