"""A progress bar for background work on a project's pages."""

from itertools import count

from lsprotocol import types

from marktidy_lsp.client import lookup
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

# A smaller project is read before a progress bar would be seen.
_PAGES_WORTH_PROGRESS = 100
_tokens = count()


class Progress:
    def __init__(self, server: Server, title: str) -> None:
        self._server, self._title = server, title
        self._token = f"marktidy/progress/{next(_tokens)}"
        self._may_ask = bool(lookup(server.client.capabilities, "window.workDoneProgress"))
        self._is_shown = self._is_over = False
        self._percentage = 0

    def report(self, done: int, total: int) -> None:
        if self._may_ask and total >= _PAGES_WORTH_PROGRESS:
            self._may_ask = False
            self._server.ask(
                types.WINDOW_WORK_DONE_PROGRESS_CREATE, {"token": self._token}, self._begin
            )
        if self._is_shown and (percentage := done * 100 // total) >= self._percentage + 5:
            self._percentage = percentage
            self._send({"kind": "report", "percentage": percentage})

    def end(self) -> None:
        self._is_over = True
        if self._is_shown:
            self._send({"kind": "end"})

    def _begin(self, _answer: object) -> None:
        self._is_shown = True
        self._send({"kind": "begin", "title": self._title, "percentage": 0})
        if self._is_over:
            self.end()

    def _send(self, value: Json) -> None:
        self._server.protocol.notify(types.PROGRESS, {"token": self._token, "value": value})
