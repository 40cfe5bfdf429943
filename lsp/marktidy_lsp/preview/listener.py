"""Previews in a browser: their port, and the thread that serves it."""

import secrets
import socket
import threading
from typing import Any

from lsprotocol import types

from marktidy.errors import MarktidyError
from marktidy_lsp.client import lookup
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.preview.previews import Previews
from marktidy_lsp.protocol import as_refusal

_BROWSER_SECONDS = 5.0


class Listener:
    """The loopback port. It opens at once, and connections queue while the web server loads."""

    def __init__(self, previews: Previews) -> None:
        try:
            self._socket = socket.create_server(("127.0.0.1", 0))
        except OSError as error:
            raise MarktidyError(f"the preview cannot open a local port: {error}") from error
        self._port: int = self._socket.getsockname()[1]
        self._token = secrets.token_urlsafe(24)
        self._previews = previews
        threading.Thread(target=self._serve, name="preview", daemon=True).start()

    def open_browser(self, opened: OpenDocument) -> str:
        """Asks the editor to open the document's page, and gives its address."""
        previews = self._previews
        server, previewed = previews.server, previews.document_for(opened)
        url = f"http://127.0.0.1:{self._port}/{self._token}/{previews.documents.index(previewed)}/"
        visits = previewed.visits

        def show_address() -> None:
            if previewed.visits == visits:
                server.tell(f"the preview is at {url}")

        def answered(result: Any) -> None:
            if not lookup(result, "success"):
                server.background.schedule(url, 0, show_address)

        if server.client.shows_documents:
            # Over SSH an editor can report success with no browser in sight.
            server.background.schedule(url, _BROWSER_SECONDS, show_address)
            server.ask(types.WINDOW_SHOW_DOCUMENT, {"uri": url, "external": True}, answered)
        else:
            show_address()
        return url

    def _serve(self) -> None:
        try:
            from marktidy_lsp.preview.routes import serve

            serve(self._socket, self._token, self._previews)
        except Exception as error:
            self._socket.close()
            self._previews.server.warn_once(as_refusal(error).message)
