"""Checks the files that the paths stand for, each process with its own view of their projects."""

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from marktidy.checks import findings
from marktidy.checks.finding import Finding, LinkTarget, certain_edits
from marktidy.checks.link_inquiry import MOST_ADVISED, LinkInquiry
from marktidy.cli import console
from marktidy.cli.batch import Result, run_on_files
from marktidy.document import Document, Edit, Span
from marktidy.document.lines import BOM
from marktidy.errors import MarktidyError
from marktidy.settings import with_options
from marktidy.workspace import files
from marktidy.workspace.project import Project
from marktidy.workspace.recent_pages import RecentPages
from marktidy.workspace.snapshot import Snapshot, Workspace

# How much text each process keeps parsed.
_BYTES_KEPT = 3_000_000
_LONGEST_LINE_KEPT = 1000


class Run(NamedTuple):
    folders: tuple[Path, ...]
    encoding: str
    stdin_filename: str
    hints: bool
    flavor: str | None
    fixes: bool
    # Whether the files are an earlier commit's, whose findings are only compared with.
    is_baseline: bool = False


class Row(NamedTuple):
    """A finding as it passes between processes."""

    span: Span
    code: str
    message: str
    severity: str
    # The text that it marks, and the line that it starts in.
    text: str
    line: str
    target: LinkTarget | None
    # The fix, if it is certain and was asked for, and what to say once it is made.
    edits: Sequence[Edit]
    account: str


class Report(NamedTuple):
    """What the check of one file found."""

    path: str
    rows: list[Row]
    checked: int
    unjudged: int
    # The bytes that the rows' edits were made from, if there are any.
    content: bytes = b""


def check_paths(run: Run, paths: list[str], show: Callable[[Report], None]) -> int:
    """Shows each file's report, and tells of each that cannot be read. Then the status is 2."""
    return run_on_files(
        partial(_check, run), paths, show, partial(_project_of, run), with_tracked=True
    )


def forget_files() -> None:
    """Makes the next check read the files anew."""
    for cached in (_snapshot, _snapshots, _workspace):
        cached.cache_clear()


def _check(run: Run, file: str) -> Result:
    try:
        return Result(output=_report_on(run, file))
    except (MarktidyError, OSError):
        if run.is_baseline:
            return Result()
        raise


def _report_on(run: Run, file: str) -> Report | None:
    name = run.stdin_filename if file == console.STDIN else file
    project = console.project_settings(name)
    if project.excluded:
        return None
    settings = with_options(project.settings, flavor=run.flavor)
    content = console.read_bytes(file, settings)
    text = files.decode(content, run.encoding).removeprefix(BOM)
    path = None if name == console.STDIN else Path(console.absolute(name))
    snapshot = _snapshot(run, os.path.split(name)[0]) if path else None
    document = Document(text, settings, path)
    if snapshot:
        document = snapshot.recent_pages.shared(document)
    inquiry = LinkInquiry(
        reads_history=not run.is_baseline,
        lists_unjudged=True,
        most_advised=0 if run.is_baseline else len(content) if run.fixes else MOST_ADVISED,
    )
    found = findings(document, settings, snapshot, hints=run.hints, inquiry=inquiry)
    rows = [_row(run, document, each) for each in found]
    has_edits = any(row.edits for row in rows)
    return Report(name, rows, inquiry.checked, inquiry.unjudged, content if has_edits else b"")


def _row(run: Run, document: Document, found: Finding) -> Row:
    line = document.lines[found.span.start.line]
    start, end = found.span
    text = line[start.column : end.column if end.line == start.line else None]
    return Row(
        found.span,
        found.code,
        found.message,
        found.severity,
        text[:_LONGEST_LINE_KEPT],
        line[:_LONGEST_LINE_KEPT].strip(),
        found.target,
        certain_edits([found]) if run.fixes else (),
        " ".join(fix.account for fix in found.fixes if fix.account),
    )


def _project_of(run: Run, file: str) -> Project:
    return _snapshot(run, os.path.split(file)[0]).project


@cache
def _snapshot(run: Run, folder: str) -> Snapshot:
    """The snapshot of a folder's project, which all of the run's pages in it share."""
    snapshot = _workspace(run).snapshot(Path(console.absolute(str(Path(folder, "page")))))
    return _snapshots(run).setdefault((snapshot.project, snapshot.scope), snapshot)


@cache
def _snapshots(run: Run) -> dict[tuple[Project, str], Snapshot]:
    return {}


@cache
def _workspace(run: Run) -> Workspace:
    workspace = Workspace(
        run.folders, lambda page: console.settings_at(str(page), flavor=run.flavor)
    )
    # A page is parsed once, for its own check and for the links to it.
    workspace.recent_pages = RecentPages(_BYTES_KEPT)
    return workspace
