"""Brings each table of contents up to date, and changes nothing in one that is."""

from typing import TYPE_CHECKING, NamedTuple

from marktidy.document import Block, Document, Edit, Span
from marktidy.document.editing import edits_between
from marktidy.document.ignores import ignored_lines, is_ignored
from marktidy.document.pausing import pause_point
from marktidy.settings import Settings
from marktidy.toc.markers import MAX_TOCS, Toc, tocs

if TYPE_CHECKING:
    from marktidy.toc.planning import Change


class StaleToc(NamedTuple):
    toc: Toc
    change: "Change"

    @property
    def lines(self) -> range:
        return self.toc.body[self.change.start : self.change.end]

    def edits(self, document: Document) -> list[Edit]:
        toc, (start, end, lines) = self
        if toc.start.end.line == toc.end.start.line:
            text = document.line_end.join(["", *lines, toc.prefix])
            return [Edit(Span.caret(toc.end.start), text)]
        return edits_between(document, toc.body.start + start, toc.body.start + end, lines)


def refresh_edits(document: Document, settings: Settings) -> list[Edit]:
    return [edit for stale in stale_tocs(document, settings) for edit in stale.edits(document)]


def stale_tocs(document: Document, settings: Settings) -> list[StaleToc]:
    """Those that a refresh would change. After a keystroke elsewhere, no list is read again."""
    found = tocs(document)
    if not found:
        return []
    # Imported here because most documents have no TOC, and every command and save comes this way.
    from marktidy.headings.headings import headings
    from marktidy.toc.planning import plan_change

    all_headings = headings(document, settings)
    lists = document.survey(_may_hold_entries).revision
    memory: dict[int, _Memory] = document.remember("toc changes", len(found), dict)
    stale = []
    for number, toc in enumerate(found[:MAX_TOCS]):
        if toc.problem:
            continue
        body = toc.body
        above = all_headings.count_above(body.start)
        setting = (all_headings, above, len(body), toc.opening[1], settings.toc)
        kept = memory.get(number)
        if not (kept and kept.setting == setting and kept.lists == lists and kept.change is None):
            lines = document.lines[body.start : body.stop]
            if kept and kept.setting == setting and kept.lines == lines:
                change = kept.change
            else:
                pause_point()
                change = plan_change(document, toc, lines, all_headings, settings.toc)
            kept = memory[number] = _Memory(setting, lists, lines, change)
        if kept.change:
            stale.append(StaleToc(toc, kept.change))
    return without_ignored(document, stale) if stale else stale


def without_ignored(document: Document, stale: list[StaleToc]) -> list[StaleToc]:
    """Those of which no line is under a `marktidy-ignore` comment."""
    ignored = ignored_lines(document, own_only=True)
    return [
        each
        for each in stale
        if not ignored
        or not any(
            is_ignored(ignored, line)
            for line in range(each.toc.start.start.line, each.toc.end.end.line + 1)
        )
    ]


class _Memory(NamedTuple):
    setting: object
    lists: int
    lines: list[str]
    change: "Change | None"


def _may_hold_entries(block: Block) -> bool:
    """While no such block comes or goes, a list that was current still is."""
    return any(
        node.kind in ("item", "code_block", "html_block")
        or (node.kind != "table" and "](" in "".join(block.lines[node.start : node.end]))
        for node in block.nodes
    )
