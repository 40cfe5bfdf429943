"""Publishes the findings of open pages once typing pauses."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from lsprotocol import types

from marktidy.checks.finding import Finding
from marktidy.document.caching.pausing import pause_point
from marktidy.errors import MarktidyError, counted
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.features import page_findings, renamed_headings
from marktidy_lsp.positions import Json, Positions
from marktidy_lsp.server import Server

SOURCE = "marktidy"
_SEVERITIES = {"warning": 2, "hint": 4}
# More would slow the editor down at every pause, and nobody reads that far.
_MAX_SHOWN = 1000
# A link is dead while it is typed, so history waits for a longer pause than the checks do.
_HISTORY_DELAY = 0.5
_HISTORY_READER = "marktidy.workspace.history.past"


def register(server: Server) -> None:
    publisher = _Publisher(server)
    server.on_settled(publisher.check)
    server.on_settled(publisher.follow_targets)
    server.on_closed(lambda opened: send(server, opened.uri, []))
    # Not every editor watches files.
    server.background.chores += [publisher.follow_targets, _close_repositories]


def send(server: Server, uri: str, diagnostics: list[Json], version: int | None = None) -> None:
    params: Json = {"uri": uri, "diagnostics": diagnostics}
    if version is not None:
        params["version"] = version
    server.protocol.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)


def as_diagnostics(positions: Positions, found: list[Finding]) -> list[Json]:
    diagnostics = [as_diagnostic(positions, finding) for finding in found[:_MAX_SHOWN]]
    if len(found) > _MAX_SHOWN:
        more = counted(len(found) - _MAX_SHOWN, "more finding")
        message = f"{more}; `marktidy check` lists them all"
        diagnostics.append(about_the_file("too-many-findings", message))
    return diagnostics


def as_diagnostic(positions: Positions, finding: Finding) -> Json:
    return {
        "range": positions.lsp_range(finding.span),
        "severity": _SEVERITIES[finding.severity],
        "code": finding.code,
        "source": SOURCE,
        "message": finding.message,
    }


def about_the_file(code: str, message: str) -> Json:
    start = {"line": 0, "character": 0}
    return {
        "range": {"start": start, "end": start},
        "severity": _SEVERITIES["warning"],
        "code": code,
        "source": SOURCE,
        "message": message,
    }


class _Publisher:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._has_library = False

    def check(self, opened: OpenDocument) -> None:
        """Publishes the findings, and then again if history adds to them."""
        shown = self._diagnostics(opened)
        awaits_history = page_findings.lacks_history(opened)
        was_typed_in = 1 in opened.document.edited
        if awaits_history and not was_typed_in:
            # There is no hurry, so no guess is shown that history may overturn.
            self._await_history(opened, 0, None)
            return
        send(self._server, opened.uri, shown, opened.version)
        if awaits_history:
            self._await_history(opened, _HISTORY_DELAY, shown)

    def follow_targets(self, _changed: object = None) -> None:
        """Checks again each page for which something has changed in other files."""
        for opened in self._server.documents.values():
            pause_point()
            if page_findings.are_outdated(opened) or renamed_headings.are_outdated(
                self._server, opened
            ):
                # A quick fix that is on offer belongs to the old findings.
                opened.renew()
                self._schedule(opened, 0, partial(self.check, opened))

    def _diagnostics(self, opened: OpenDocument) -> list[Json]:
        try:
            opened.check()
            found = page_findings.current_findings(self._server, opened)
            renamed = renamed_headings.current_warnings(self._server, opened)
        except MarktidyError as error:
            return [] if opened.excluded else [about_the_file("refused", str(error))]
        return as_diagnostics(opened.positions, [*renamed, *found])

    def _await_history(self, opened: OpenDocument, delay: float, shown: list[Json] | None) -> None:
        def read() -> None:
            with suppress(MarktidyError):
                page_findings.read_history(self._server, opened)
            if (diagnostics := self._diagnostics(opened)) != shown:
                send(self._server, opened.uri, diagnostics, opened.version)

        revision = opened.revision

        def import_library() -> None:
            from marktidy.workspace.history.repository import library

            with suppress(MarktidyError):
                library()
            with self._server.lock:
                self._has_library = True
                if opened.revision == revision:
                    self._schedule(opened, delay, read)

        if self._has_library:
            self._schedule(opened, delay, read)
        else:
            # An import cannot give way to a keystroke, so it must not hold the lock.
            threading.Thread(target=import_library, daemon=True).start()

    def _schedule(self, opened: OpenDocument, delay: float, work: Callable[[], None]) -> None:
        """Runs the work unless the page is closed or changed by then."""
        revision = opened.revision

        def if_unchanged() -> None:
            if self._server.documents.get(opened.uri) is opened and opened.revision == revision:
                work()

        self._server.background.schedule((self, opened.uri), delay, if_unchanged)


def _close_repositories() -> None:
    """Closes the files of Git's history. On Windows, Git cannot replace a pack that is open."""
    if reader := sys.modules.get(_HISTORY_READER):
        reader.close_repositories()
