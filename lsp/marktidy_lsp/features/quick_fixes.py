"""The quick fixes for the findings in some lines. Each is known by its finding and its title."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from marktidy.actions.fixes.missing_page import missing_page
from marktidy.actions.offer import Outcome
from marktidy.checks.finding import Finding, Fix, certain_edits
from marktidy.document import Span
from marktidy_lsp.client import uri_of
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.features import page_findings, renamed_headings
from marktidy_lsp.positions import Json
from marktidy_lsp.server import Server

_MAX_FINDINGS = 20


class QuickFix(NamedTuple):
    finding: Finding
    title: str
    # Gives an outcome, or a workspace edit where no outcome can say what happens.
    perform: Callable[[], Outcome | Json]


def quick_fixes(server: Server, opened: OpenDocument, selection: Span) -> list[QuickFix]:
    found = page_findings.current_findings(server, opened)
    here = findings_in(found, selection)[:_MAX_FINDINGS]
    fixes = [
        QuickFix(finding, offer.title, offer.perform)
        for finding, offer in renamed_headings.fixes_at(server, opened, selection.lines)
    ]
    for finding in here:
        fixes += (QuickFix(finding, fix.title, partial(_edited, fix)) for fix in finding.fixes)
        fixes += _page_creation(server, opened, finding)
    certain = next(filter(_has_certain_fix, here), None)
    if certain and sum(map(_has_certain_fix, found)) > 1:
        title = "Fix all links in this page whose target is certain"
        fixes.append(QuickFix(certain, title, partial(_all_certain, server, opened)))
    return fixes


def findings_in(found: list[Finding], selection: Span) -> list[Finding]:
    """The findings in the selection's lines. The one under the cursor comes first."""
    lines = selection.lines
    here = [
        finding
        for finding in found
        if finding.span.start.line < lines.stop and lines.start <= finding.span.end.line
    ]
    return sorted(here, key=lambda each: not each.span.start <= selection.start <= each.span.end)


def _edited(fix: Fix) -> Outcome:
    return Outcome(fix.edits())


def _has_certain_fix(finding: Finding) -> bool:
    return any(fix.is_certain for fix in finding.fixes)


def _all_certain(server: Server, opened: OpenDocument) -> Outcome:
    found = page_findings.read_history(server, opened, most_advised=opened.document.size)
    return Outcome(certain_edits(found))


def _page_creation(server: Server, opened: OpenDocument, finding: Finding) -> Iterator[QuickFix]:
    # Where it is certain what the link means, its page is not missing.
    if (
        finding.code != "broken-link"
        or _has_certain_fix(finding)
        or not server.client.creates_files
    ):
        return
    resolver = server.resolver(opened)
    if resolver.snapshot and (page := missing_page(resolver, finding.span.start)):
        uri, top = uri_of(page.path), {"line": 0, "character": 0}
        text = {"range": {"start": top, "end": top}, "newText": page.text}
        steps = [
            {"kind": "create", "uri": uri},
            {"textDocument": {"uri": uri, "version": None}, "edits": [text]},
        ]
        title = f"Create {resolver.snapshot.project.shown(page.path)}"
        yield QuickFix(finding, title, lambda: {"documentChanges": steps})
