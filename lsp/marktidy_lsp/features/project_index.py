"""Builds each project's index in the background, and answers `workspace/symbol` from it."""

from contextlib import suppress
from functools import partial
from math import inf

from lsprotocol import types

from marktidy.document.caching.pausing import for_at_most
from marktidy.errors import MarktidyError
from marktidy.links.catalog import read_titles, update_cards
from marktidy.links.index import index_of
from marktidy.links.symbols import headings_matching
from marktidy.workspace.snapshot import Snapshot
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.features.outline import HEADING_KIND
from marktidy_lsp.features.progress import Progress
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

# Titles in front matter are told from headings, which some editors list themselves.
_TITLE_KIND = types.SymbolKind.File.value
# A project of more pages is read mostly in the background, and a request waits at most so long.
_FEW_PAGES = 500
_AWAITED_SECONDS = 1.0


def register(server: Server) -> None:
    started: dict[object, Snapshot] = {}

    def start(opened: OpenDocument) -> None:
        snapshot = server.snapshot(opened)
        if snapshot and snapshot.project.is_walked and snapshot.project not in started:
            started[snapshot.project] = snapshot
            server.background.schedule(
                snapshot.project, 0, partial(_build, snapshot, Progress(server, "Reading links"))
            )

    def distrust(opened: OpenDocument) -> None:
        """Makes the next request read the disk, since a page that is closed may have been saved."""
        if snapshot := server.snapshot(opened):
            index_of(snapshot).distrust()

    def keep_trusted() -> None:
        for snapshot in started.values():
            with suppress(MarktidyError):
                index_of(snapshot).keep_trusted(snapshot.again())

    server.background.chores.append(keep_trusted)
    server.on_closed(distrust)
    # After the page's own diagnostics.
    server.on_settled(start, delay=0.3)

    @server.feature(types.WORKSPACE_SYMBOL)
    def symbols(params: types.WorkspaceSymbolParams) -> list[Json]:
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
                # Saves wait meanwhile, so only a few pages are read to the end.
                _await_titles(server, snapshot, if_few=inf, if_many=_AWAITED_SECONDS)
                matching = headings_matching(snapshot, params.query)
            except MarktidyError as error:
                server.warn_once(str(error))
                continue
            for text, place, is_title in matching:
                found[place.page, place.span] = {
                    "name": text,
                    "kind": _TITLE_KIND if is_title else HEADING_KIND,
                    "location": locations.location(place),
                    "containerName": snapshot.project.shown(place.page),
                }
        return list(found.values())


def update_titles(server: Server, opened: OpenDocument) -> None:
    """Reads the pages' titles for a completion: now if they are few, and else in the background."""
    if snapshot := server.snapshot(opened):
        with suppress(MarktidyError):
            _await_titles(server, snapshot, if_few=_AWAITED_SECONDS, if_many=0)


def _await_titles(server: Server, snapshot: Snapshot, *, if_few: float, if_many: float) -> None:
    """Reads the pages' titles for so many seconds, and leaves the rest to the background."""

    def read_the_rest() -> None:
        with suppress(MarktidyError):
            read_titles(snapshot.again())

    server.background.schedule((read_titles, snapshot.scope), 1, read_the_rest)
    if seconds := if_few if len(snapshot.tree.pages) <= _FEW_PAGES else if_many:
        with for_at_most(seconds):
            read_titles(snapshot)


def _build(snapshot: Snapshot, progress: Progress) -> None:
    # A project past the limits says so when a rename is asked for.
    with suppress(MarktidyError):
        index_of(snapshot).update(snapshot.again(), progress.report)
        update_cards(snapshot.again())
    progress.end()
