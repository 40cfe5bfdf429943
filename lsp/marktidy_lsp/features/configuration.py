"""The editor's settings, and noticing when they or a project's change."""

from functools import partial
from typing import Any

from lsprotocol import types

from marktidy.errors import MarktidyError
from marktidy.settings import overlay
from marktidy_lsp.client import lookup
from marktidy_lsp.server import Server

_SECTION = "marktidy"
# A client keeps its own settings in the same section.
_CLIENT_KEYS = ("server", "trace", "editor")


def register(server: Server) -> None:
    @server.feature(types.INITIALIZED)
    def initialized(_params: Any) -> None:
        _ask(server)

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def changed(params: Any) -> None:
        values = lookup(params, f"settings.{_SECTION}")
        if values is None:
            _ask(server)
        else:
            _adopt(server, values)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(_params: Any) -> None:
        _reload(server)

    # Not every editor watches files, and none watches the folders above its workspace.
    server.background.chores.append(partial(_reload, server))


def start_with(server: Server, options: Any) -> None:
    """Takes `initializationOptions`, with or without the section's name, as the base settings."""
    _adopt(server, options.get(_SECTION, options) if isinstance(options, dict) else None)
    server.initial_settings = server.editor_settings


def _ask(server: Server) -> None:
    if server.client.answers_configuration:
        server.ask(
            types.WORKSPACE_CONFIGURATION,
            {"items": [{"section": _SECTION}]},
            lambda answers: _adopt(server, answers[0] if answers else None),
        )


def _adopt(server: Server, values: Any) -> None:
    if isinstance(values, dict):
        values = {key: value for key, value in values.items() if key not in _CLIENT_KEYS}
    try:
        server.editor_settings = overlay(server.initial_settings, values)
    except MarktidyError as error:
        server.warn_once(f"the editor's settings were not taken: {error}")
    _reload(server)


def _reload(server: Server) -> None:
    for opened in server.documents.values():
        server.load_settings(opened)
