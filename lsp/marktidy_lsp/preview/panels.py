"""Previews in an editor's own panel, whose messages the editor carries."""

from os.path import relpath
from pathlib import Path
from typing import Any
from urllib.parse import quote

from marktidy.errors import MarktidyError
from marktidy.patterns import regex
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.preview.previews import Previews
from marktidy_lsp.preview.views import View

# What could end a directive or the attribute that holds the policy.
_NOT_IN_A_SOURCE = regex(r'[^ -~]|[;,"<>]')


class Panels:
    def __init__(self, previews: Previews) -> None:
        self._previews = previews
        self._views: dict[str, View] = {}

    def open(self, opened: OpenDocument, sources: str, folder: str, root: str | None) -> str:
        """The HTML of a new panel.

        `folder` and `root` are the panel's addresses for the document's folder and the project's.
        """
        if _NOT_IN_A_SOURCE.search(sources):
            raise MarktidyError("cspSource must be a list of sources for a content security policy")
        previews, uri = self._previews, opened.uri
        previewed = previews.document_for(opened)

        def send(message: Json) -> None:
            params = {"uri": uri, "message": message}
            previews.server.protocol.notify("marktidy/panelMessage", params)

        def picture_address(_written: str, path: Path, version: str) -> str:
            assert previewed.files
            files = previewed.files.resolved()
            base, start = folder, files.folder
            if root and not path.is_relative_to(start):
                base, start = root, files.root
            name = quote(Path(relpath(path, start)).as_posix(), errors="replace")
            return f"{base}{name}?v={version}" if base else "data:,"

        self.close(uri)
        self._views[uri] = View(previewed, send, picture_address, is_panel=True)
        setup = {"panel": True, "uri": uri}
        return previews.page_of(previewed, setup, images=sources, connect="'none'")

    def receive(self, uri: str, message: Any) -> None:
        if view := self._views.get(uri):
            self._previews.receive(view, message)

    def close(self, uri: str) -> None:
        if view := self._views.pop(uri, None):
            self._previews.detach(view)
