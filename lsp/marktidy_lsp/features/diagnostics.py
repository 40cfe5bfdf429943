"""Publishes the checks' findings once typing pauses."""

from functools import partial
from weakref import WeakKeyDictionary

from lsprotocol import types

from marktidy.checks import findings
from marktidy.checks.finding import Finding
from marktidy.document.caching.pausing import pause_point
from marktidy.errors import MarktidyError, counted
from marktidy.workspace.snapshot import Snapshot
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

SOURCE = "marktidy"
_SEVERITIES = {"warning": 2, "hint": 4}
# More would slow the editor down at every pause, and nobody reads that far.
_MAX_SHOWN = 1000

_latest: WeakKeyDictionary[OpenDocument, tuple[int, list[Finding], Snapshot | None]] = (
    WeakKeyDictionary()
)


def register(server: Server) -> None:
    def publish(opened: OpenDocument) -> None:
        try:
            opened.check()
            found = current_findings(server, opened)
            diagnostics = [as_diagnostic(opened, finding) for finding in found[:_MAX_SHOWN]]
            if len(found) > _MAX_SHOWN:
                more = counted(len(found) - _MAX_SHOWN, "more finding")
                diagnostics.append(
                    _about_the_file("too-many-findings", f"{more}; `marktidy check` lists them all")
                )
        except MarktidyError as error:
            diagnostics = [] if opened.excluded else [_about_the_file("refused", str(error))]
        server.protocol.notify(
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS,
            {"uri": opened.uri, "version": opened.version, "diagnostics": diagnostics},
        )

    def clear(opened: OpenDocument) -> None:
        server.protocol.notify(
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, {"uri": opened.uri, "diagnostics": []}
        )

    def publish_if_open(opened: OpenDocument) -> None:
        if server.documents.get(opened.uri) is opened:
            publish(opened)

    def follow_targets(_changed: object = None) -> None:
        """Checks again each page whose links reach something that has changed."""
        for opened in server.documents.values():
            pause_point()
            revision, _, snapshot = _latest.get(opened, (None, None, None))
            if snapshot and revision == opened.revision and snapshot.has_changed():
                # A quick fix that is on offer belongs to the old findings.
                opened.renew()
                server.background.schedule(
                    (publish, opened.uri), 0, partial(publish_if_open, opened)
                )

    server.on_settled(publish)
    server.on_settled(follow_targets)
    server.on_closed(clear)
    # Not every editor watches files.
    server.background.chores.append(follow_targets)


def known_findings(opened: OpenDocument) -> list[Finding] | None:
    """The findings in the present text, if they have been worked out."""
    revision, found, _ = _latest.get(opened, (None, None, None))
    return found if revision == opened.revision else None


def current_findings(server: Server, opened: OpenDocument) -> list[Finding]:
    found = known_findings(opened)
    if found is None:
        snapshot = server.snapshot(opened)
        found = [] if opened.excluded else findings(opened.document, opened.settings, snapshot)
        _latest[opened] = (opened.revision, found, snapshot)
    return found


def as_diagnostic(opened: OpenDocument, finding: Finding) -> Json:
    return {
        "range": opened.positions.lsp_range(finding.span),
        "severity": _SEVERITIES[finding.severity],
        "code": finding.code,
        "source": SOURCE,
        "message": finding.message,
    }


def _about_the_file(code: str, message: str) -> Json:
    start = {"line": 0, "character": 0}
    return {
        "range": {"start": start, "end": start},
        "severity": _SEVERITIES["warning"],
        "code": code,
        "source": SOURCE,
        "message": message,
    }
