"""Brings each table of contents up to date, and changes nothing in one that is."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from marktidy.document import Document, Edit, Span
from marktidy.document.caching.pausing import pause_point
from marktidy.document.caching.queries import query
from marktidy.document.editing import edits_between
from marktidy.document.generated import block_comments
from marktidy.document.ignores import ignored_lines, is_ignored
from marktidy.document.lines import is_blank
from marktidy.document.open_tags import is_in_code_of_site
from marktidy.flavors import AUTO, chosen_flavor
from marktidy.settings import Settings, TocSettings
from marktidy.toc.markers import MAX_TOCS, Toc, tocs
from marktidy.workspace.generated import lines_of_others

if TYPE_CHECKING:
    from marktidy.headings.headings import Headings
    from marktidy.toc.planning import Change

# A bound on the work for one list.
_MAX_DRAFTS = 5


class StaleToc(NamedTuple):
    toc: Toc
    change: "Change"

    def mends(self, line: int) -> bool:
        """Whether a refresh answers for the link on `line`."""
        return line - self.toc.body.start in self.change.mended

    def edits(self, document: Document) -> list[Edit]:
        toc, body = self.toc, self.change.body
        if toc.start.end.line == toc.end.start.line:
            return [
                Edit(Span.caret(toc.end.start), document.line_end.join(["", *body, toc.prefix]))
            ]
        return edits_between(document, toc.body.start, toc.body.stop, body)


def refresh_edits(document: Document, settings: Settings) -> list[Edit]:
    return [edit for stale in stale_tocs(document, settings) for edit in stale.edits(document)]


def stale_tocs(document: Document, settings: Settings) -> list[StaleToc]:
    """The TOCs that a refresh would change. After a keystroke elsewhere, no list is read again."""
    found = [toc for toc in tocs(document)[:MAX_TOCS] if not toc.problem]
    if not found:
        return []
    # Imported here because most documents have no TOC, and every command and save comes this way.
    from marktidy.headings.headings import headings

    outline = headings(document)
    places = [toc.body for toc in found]
    bodies = [(outline.count_above(at.start), document.lines[at.start : at.stop]) for at in places]
    stale = _stale(document, found, _Inputs(bodies, outline.wording, outline), settings.toc)
    return [each for each in stale if not _is_left_alone(document, each.toc, outline)]


def _is_left_alone(document: Document, toc: Toc, outline: "Headings") -> bool:
    # Two equal markers with sections between them are placeholders, and no pair.
    has_sections = outline.count_above(toc.body.start) < outline.count_above(toc.body.stop)
    if has_sections and toc.closing and toc.closing[1].starts:
        return True
    ignored = ignored_lines(document, own_only=True)
    if any(is_ignored(ignored, line) for line in toc.lines):
        return True
    if is_in_code_of_site(document, toc.lines[:1]):
        return True
    generated = next((each for each in lines_of_others(document) if toc.lines.start in each), ())
    own = {*toc.lines, *(line for each in block_comments(document) for line in each.lines)}
    # Where a TOC is all that comments call generated, refreshing it is what they expect.
    return any(line not in own and not is_blank(document.lines[line]) for line in generated)


@dataclass(frozen=True)
class _Inputs:
    """What the lists follow from, which stays equal when the text around a heading changes."""

    bodies: list[tuple[int, list[str]]]
    wording: object
    headings: "Headings" = field(compare=False)


@query
def _stale(
    document: Document, found: list[Toc], inputs: _Inputs, settings: TocSettings
) -> list[StaleToc]:
    from marktidy.headings.headings import headings
    from marktidy.toc.planning import plan_change

    stale = []
    for toc in found:
        pause_point()
        page, own, outline = document, toc, inputs.headings
        if toc.options.anchors:
            page = document.in_flavor(chosen_flavor(AUTO, toc.options.anchors, document.flavor))
            own, outline = tocs(page)[tocs(document).index(toc)], headings(page)
        if change := plan_change(page, own, outline, settings):
            stale.append(StaleToc(toc, _settled(page, StaleToc(own, change), settings)))
    return [
        each
        for each in stale
        if each.change.body != document.lines[each.toc.body.start : each.toc.body.stop]
    ]


def _settled(document: Document, stale: StaleToc, settings: TocSettings) -> "Change":
    """Refreshes an ambiguous list again in a draft, so that the next save finds nothing to do."""
    from marktidy.headings.headings import headings
    from marktidy.toc.planning import plan_change

    latest, place = stale, tocs(document).index(stale.toc)
    for _ in range(_MAX_DRAFTS):
        if not latest.change.is_ambiguous:
            break
        document = document.draft(latest.edits(document))
        toc = next(iter(tocs(document)[place:]), None)
        if toc is None or toc.problem:
            break
        change = plan_change(document, toc, headings(document), settings)
        if change is None:
            break
        latest = StaleToc(toc, change)
    return stale.change._replace(body=latest.change.body)
