"""`initialize`, and the workspace's folders."""

import gc
from typing import Any

from lsprotocol import types
from pygls.capabilities import ServerCapabilitiesBuilder
from pygls.exceptions import JsonRpcInvalidParams

from marktidy_lsp.client import Client, lookup, path_of
from marktidy_lsp.features import configuration
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: Any) -> Json:
        if not isinstance(params, dict):
            raise JsonRpcInvalidParams
        server.client = Client.of(params)
        uris = [lookup(folder, "uri") for folder in params.get("workspaceFolders") or ()]
        folders = filter(None, map(path_of, uris or [params.get("rootUri")]))
        server.project_files.set_folders(list(folders))
        server.background.watch_process(params.get("processId"))
        configuration.start_with(server, params.get("initializationOptions"))
        server.background.start()
        gc.freeze()
        # Documents are many small objects without cycles, so frequent collections only stall.
        gc.set_threshold(20_000, 20, 20)
        gc.enable()
        return {
            "capabilities": _capabilities(server),
            "serverInfo": {"name": server.name, "version": server.version},
        }

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {path_of(folder.uri) for folder in params.event.removed}
        added = filter(None, (path_of(folder.uri) for folder in params.event.added))
        kept = [folder for folder in server.folders if folder not in removed]
        server.project_files.set_folders([*kept, *added])


def _capabilities(server: Server) -> Any:
    features = server.protocol.fm
    prepares = lookup(server.client.capabilities, "textDocument.rename.prepareSupport")
    # Only the capabilities that pygls reads, since structuring all of them is slow.
    client = types.ClientCapabilities(
        text_document=types.TextDocumentClientCapabilities(
            synchronization=types.TextDocumentSyncClientCapabilities(
                will_save_wait_until=server.client.syncs_before_saving
            ),
            rename=types.RenameClientCapabilities(prepare_support=bool(prepares)),
        ),
        workspace=types.WorkspaceClientCapabilities(
            file_operations=types.FileOperationClientCapabilities(will_rename=True)
        ),
    )
    return ServerCapabilitiesBuilder(
        client,
        set(features.features),
        features.feature_options,
        list(features.commands),
        types.TextDocumentSyncKind.Incremental,
        position_encoding=server.client.position_encoding,
    ).build()  # type: ignore[no-untyped-call]
