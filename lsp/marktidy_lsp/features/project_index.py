"""Builds each project's index in the background, and answers `workspace/symbol` from it."""

from contextlib import suppress
from functools import partial
from itertools import count

from lsprotocol import types

from marktidy.errors import MarktidyError
from marktidy.workspace.snapshot import Snapshot
from marktidy_lsp.client import lookup
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.features.outline import HEADING_KIND
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

# A smaller project is read before a progress bar would be seen.
_PAGES_WORTH_PROGRESS = 100
_tokens = count()


def register(server: Server) -> None:
    started: dict[object, Snapshot] = {}

    def start(opened: OpenDocument) -> None:
        snapshot = server.snapshot(opened)
        if snapshot and snapshot.project.is_walked and snapshot.project not in started:
            started[snapshot.project] = snapshot
            server.background.schedule(
                snapshot.project, 0, partial(_build, snapshot, _Progress(server))
            )

    def distrust(opened: OpenDocument) -> None:
        """Makes the next request read the disk, since a page that is closed may have been saved."""
        from marktidy.links.index import index_of

        if snapshot := server.snapshot(opened):
            index_of(snapshot).distrust()

    def keep_trusted() -> None:
        for snapshot in started.values():
            from marktidy.links.index import index_of

            with suppress(MarktidyError):
                index_of(snapshot).keep_trusted(snapshot.again())

    server.background.chores.append(keep_trusted)
    server.on_closed(distrust)
    # After the page's own diagnostics.
    server.on_settled(start, delay=0.3)

    @server.feature(types.WORKSPACE_SYMBOL)
    def symbols(params: types.WorkspaceSymbolParams) -> list[Json]:
        from marktidy.links.symbols import headings_matching

        pages = [folder / "page" for folder in server.project_files.folders]
        pages += filter(None, (opened.path for opened in server.documents.values()))
        snapshots = {
            (snapshot.project, snapshot.scope): snapshot
            for snapshot in map(server.project_files.snapshot, pages)
        }
        found: dict[object, Json] = {}
        locations = server.locations()
        for snapshot in snapshots.values():
            try:
                matching = headings_matching(snapshot, params.query)
            except MarktidyError as error:
                server.warn_once(str(error))
                continue
            for text, place in matching:
                found[place.page, place.span] = {
                    "name": text,
                    "kind": HEADING_KIND,
                    "location": locations.location(place),
                    "containerName": snapshot.project.shown(place.page),
                }
        return list(found.values())


class _Progress:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._token = f"marktidy/index/{next(_tokens)}"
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
        self._send({"kind": "begin", "title": "Reading links", "percentage": 0})
        if self._is_over:
            self.end()

    def _send(self, value: Json) -> None:
        self._server.protocol.notify(types.PROGRESS, {"token": self._token, "value": value})


def _build(snapshot: Snapshot, progress: _Progress) -> None:
    from marktidy.links.index import index_of

    # A project past the limits says so when a rename is asked for.
    with suppress(MarktidyError):
        index_of(snapshot).update(snapshot.again(), progress.report)
    progress.end()
