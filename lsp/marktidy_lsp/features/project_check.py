"""`marktidy.checkProject`: publishes the findings of closed pages, and keeps them true."""

from collections import deque
from collections.abc import Container
from functools import partial
from pathlib import Path

import attrs
from lsprotocol import types

from marktidy.checks.links.link_inquiry import LinkInquiry
from marktidy.checks.whole_project import VendoredPages, findings_in_file, navigation_of
from marktidy.document.caching.pausing import for_at_most, pause_point
from marktidy.errors import MarktidyError, counted
from marktidy.flavors import Flavor
from marktidy.mending.recollection import Recollection
from marktidy.workspace.settings_files import settings_for
from marktidy.workspace.snapshot import Snapshot
from marktidy.workspace.stamps import Stamp, stamp_of
from marktidy_lsp.client import path_of, uri_of
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.features import diagnostics
from marktidy_lsp.features.progress import Progress
from marktidy_lsp.positions import Json, Positions
from marktidy_lsp.server import Server

# How long the command itself checks, before it leaves the rest to the background.
_AWAITED_SECONDS = 0.5
# A stamp that no file has.
_UNSEEN = (0, 0, 0, 0)


@attrs.define
class _Argument:
    # Of any file in the project. Without it, each workspace folder is checked.
    uri: str | None = None


def register(server: Server) -> None:
    checks: dict[str, _ProjectCheck] = {}

    @server.command("marktidy.checkProject")
    def check_project(argument: _Argument) -> Json:
        path = path_of(argument.uri)
        pages = [path] if path else [folder / "page" for folder in server.folders]
        if not pages:
            raise MarktidyError("there is no project to check; open a folder or a saved page")
        for snapshot in map(server.project_files.snapshot, pages):
            check = checks.setdefault(snapshot.scope, _ProjectCheck(server, snapshot))
            check.start(snapshot)
        return {}

    def check_closed(opened: OpenDocument) -> None:
        for check in checks.values():
            check.note_closed(opened.page)

    def follow_changes() -> None:
        for check in checks.values():
            check.follow_changes()

    server.on_closed(check_closed)
    server.background.chores.append(follow_changes)


class _ProjectCheck:
    """One project's check. It works through a queue, so it can give way and go on."""

    def __init__(self, server: Server, snapshot: Snapshot) -> None:
        self._server, self._snapshot = server, snapshot
        # Every file of the check. One that is no page has the site whose pages it lists.
        self._files: dict[str, Flavor | None] = {}
        self._queue: deque[str] = deque()
        # What was last published for each closed file that has findings.
        self._shown: dict[str, list[Json]] = {}
        # The files that are checked again when they, or what their links reach, change.
        self._followed: dict[str, Stamp] = {}
        # Set from the command until its result is told.
        self._progress: Progress | None = None
        self._count = self._files_with_findings = 0
        self._sites: set[Flavor] = set()
        self._vendored: Container[str] = ()
        # History gets a view of its own, since it looks at far more than a finding rests on.
        self._with_history = snapshot.again()

    def start(self, snapshot: Snapshot) -> None:
        self._files = dict.fromkeys(snapshot.tree.pages)
        for error in snapshot.tree.errors:
            self._server.warn_once(error)
        for gone in self._shown.keys() - self._files.keys():
            self._publish(gone, [])
        if self._progress:
            self._progress.end()
        self._vendored, self._sites = VendoredPages(snapshot.project.root), set()
        self._progress = Progress(self._server, "Checking the project")
        self._followed, self._count, self._files_with_findings = {}, 0, 0
        self._begin(snapshot, list(self._files))
        with for_at_most(_AWAITED_SECONDS):
            self._work()

    def note_closed(self, page: str | None) -> None:
        if page is not None and page in self._files:
            # Its findings were withdrawn when it was closed.
            self._shown.pop(page, None)
            self._followed[page] = _UNSEEN

    def follow_changes(self) -> None:
        if self._queue or not self._followed:
            return
        if self._snapshot.has_changed() or any(map(self._is_edited, self._followed)):
            self._begin(self._snapshot.again(), list(self._followed))

    def _is_edited(self, file: str) -> bool:
        pause_point()
        return stamp_of(file) != self._followed[file]

    def _begin(self, snapshot: Snapshot, files: list[str]) -> None:
        self._snapshot, self._queue = snapshot, deque(files)
        self._with_history = snapshot.again()
        self._server.background.schedule(self, 0, self._work)

    def _work(self) -> None:
        while self._queue:
            pause_point()
            file = self._queue[0]
            stamp, found = stamp_of(file), self._diagnostics(file)
            self._queue.popleft()
            self._publish(file, found)
            if found or file in self._followed:
                self._followed[file] = stamp
            if self._progress:
                self._count += len(found)
                self._files_with_findings += bool(found)
                self._progress.report(len(self._files) - len(self._queue), len(self._files))
        if self._progress:
            self._progress.end()
            self._progress = None
            self._tell_result()
            # From here on, only what the files with findings rest on is watched.
            self._snapshot = self._snapshot.again()
            self._followed = dict.fromkeys(self._followed, _UNSEEN)

    def _diagnostics(self, file: str) -> list[Json]:
        server, snapshot, site = self._server, self._snapshot, self._files.get(file)
        try:
            if snapshot.kind(file) != "file" or file in self._vendored:
                return []
            path = Path(file)
            found = settings_for(path, server.editor_settings, server.folder_around(path))
            if found.excluded:
                return []
            if not site:
                self._add_navigation(snapshot.flavor_of(file))
            check = partial(findings_in_file, file=file, site=site, settings=found.settings)
            recollection = Recollection()
            document, findings = check(snapshot, inquiry=LinkInquiry(recollection=recollection))
            if recollection.is_incomplete:
                inquiry = LinkInquiry(reads_history=True)
                document, findings = check(self._with_history, inquiry=inquiry)
        except MarktidyError as error:
            return [diagnostics.about_the_file("refused", str(error))]
        positions = Positions(document.lines, server.client.position_encoding)
        return diagnostics.as_diagnostics(positions, findings)

    def _add_navigation(self, site: Flavor) -> None:
        """Queues the files in which a site lists its pages, when the site is first met."""
        if site not in self._sites:
            listed = dict(navigation_of(self._snapshot, site))
            self._queue.extend(listed.keys() - self._files.keys())
            self._files |= listed
            self._sites.add(site)

    def _publish(self, file: str, found: list[Json]) -> None:
        if file in self._server.project_files.open_pages:
            # An open page has its own findings, which follow its text.
            self._shown.pop(file, None)
        elif found != self._shown.get(file, []):
            diagnostics.send(self._server, uri_of(file), found)
            self._shown[file] = found

    def _tell_result(self) -> None:
        checked = counted(len(self._files), "file")
        found = counted(self._count, "finding")
        message = f"{found} in {self._files_with_findings:,} of {checked}"
        message = message if self._count else f"no findings in {checked}"
        self._server.tell(message, types.MessageType.Info)
        result = {"findings": self._count, "files": self._files_with_findings}
        self._server.protocol.notify("marktidy/projectChecked", result)
