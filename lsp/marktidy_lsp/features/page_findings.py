"""The findings of each open page, and what Git's history has said of its dead links.

The checks never read history themselves. They use what `read_history` has learnt before.
"""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from marktidy.checks import findings
from marktidy.checks.finding import Finding
from marktidy.checks.links.link_inquiry import MOST_ADVISED, LinkInquiry
from marktidy.headings.headings import headings
from marktidy.mending.recollection import Recollection
from marktidy.workspace.snapshot import Snapshot
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.server import Server


@dataclass(slots=True)
class _Checked:
    revision: int | None
    found: list[Finding]
    # All that the findings rest on. What history looked at is not in it, as that may be every file.
    snapshot: Snapshot | None
    recollection: Recollection
    # The page's headings, on which history's answers about its own anchors depend.
    wording: object


_latest: WeakKeyDictionary[OpenDocument, _Checked] = WeakKeyDictionary()


def known_findings(opened: OpenDocument) -> list[Finding] | None:
    """The findings in the present text, if they have been worked out."""
    checked = _latest.get(opened)
    return checked.found if checked and checked.revision == opened.revision else None


def current_findings(server: Server, opened: OpenDocument) -> list[Finding]:
    if (found := known_findings(opened)) is not None:
        return found
    wording, last = headings(opened.document).wording, _latest.get(opened)
    recollection = Recollection()
    # History's answers hold until the page's headings change, or a file that its links reach.
    if last and last.recollection.has_answers and last.wording == wording and _is_fresh(last):
        recollection = last.recollection
    recollection.is_incomplete = False
    snapshot, inquiry = server.snapshot(opened), LinkInquiry(recollection=recollection)
    if opened.excluded:
        found = []
    else:
        found = findings(opened.document, opened.settings, snapshot, inquiry=inquiry)
    _latest[opened] = _Checked(opened.revision, found, snapshot, recollection, wording)
    return found


def are_outdated(opened: OpenDocument) -> bool:
    """Whether something that the page's links reach has changed since they were checked."""
    return known_findings(opened) is not None and not _is_fresh(_latest[opened])


def lacks_history(opened: OpenDocument) -> bool:
    """Whether history may have more to say about the `current_findings`."""
    if known_findings(opened) is None:
        return False
    checked = _latest[opened]
    if not (checked.recollection.is_incomplete and checked.snapshot and opened.page):
        return False
    top = checked.snapshot.repository_of(opened.page)
    return top is not None and ".git" in checked.snapshot.names_in(top)


def read_history(
    server: Server, opened: OpenDocument, most_advised: int = MOST_ADVISED
) -> list[Finding]:
    """The findings with all that history tells, which the `current_findings` then have too."""
    current_findings(server, opened)
    checked = _latest[opened]
    inquiry = LinkInquiry(
        reads_history=True, most_advised=most_advised, recollection=checked.recollection
    )
    found = findings(opened.document, opened.settings, server.snapshot(opened), inquiry=inquiry)
    checked.revision = None
    return found


def _is_fresh(checked: _Checked) -> bool:
    return not (checked.snapshot and checked.snapshot.has_changed())
