"""Checks the files that the paths stand for, each process with its own view of their projects."""

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from marktidy.checks import findings
from marktidy.checks.finding import Finding, LinkTarget, certain_edits
from marktidy.checks.links.dead_entries import entry_findings
from marktidy.checks.links.link_inquiry import MOST_ADVISED, LinkInquiry
from marktidy.cli import console
from marktidy.cli.batch import Result, run_on_files
from marktidy.document import Document, Edit, Span
from marktidy.document.lines import BOM
from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor
from marktidy.flavors.routing.routes import is_markdown, is_within
from marktidy.links.listings import listing_files, listing_of
from marktidy.settings import with_options
from marktidy.workspace import files
from marktidy.workspace.git.tracked import TrackedPages
from marktidy.workspace.names import folder_path, system_path
from marktidy.workspace.project import Project
from marktidy.workspace.recent_pages import RecentPages
from marktidy.workspace.sites import sites_around
from marktidy.workspace.snapshot import Snapshot, Workspace

# How much text each process keeps parsed, which takes ten to twenty times that in memory.
_LINKED_BYTES_KEPT, _CHECKED_BYTES_KEPT = 10_000_000, 2_000_000
_LONGEST_LINE_KEPT = 1000


class Run(NamedTuple):
    """The options of one check, as they pass to its worker processes."""

    folders: tuple[Path, ...]
    encoding: str
    stdin_filename: str
    hints: bool
    flavor: str | None
    fixes: bool
    # The commit of `--since`, as the user named it.
    since: str | None
    only_tracked: bool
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
    # The folder of the page's site, if that site's configuration may name pages.
    site: str = ""


def check_paths(run: Run, paths: list[str], show: Callable[[Report], None]) -> int:
    """Shows each file's report, and tells of each that cannot be read. Then the status is 2."""
    a_page_of: dict[str, str] = {}
    shown: set[str] = set()

    def noted(report: Report) -> None:
        a_page_of.setdefault(report.site, report.path)
        shown.add(report.path)
        show(report)

    job = partial(_check, run)
    status = run_on_files(job, paths, noted, partial(_project_of, run), with_tracked=True)
    listings = [file for file in _listings_in(run, paths, a_page_of) if file not in shown]
    return max(status, run_on_files(job, listings, show)) if listings else status


def forget_files() -> None:
    """Makes the next check read the files anew."""
    for cached in (_snapshot, _snapshots, _workspace):
        cached.cache_clear()


def _listings_in(run: Run, paths: list[str], a_page_of: dict[str, str]) -> list[str]:
    """The sidebars and the like that are in a named folder, or whose whole site is."""
    folders = [folder_path(Path(console.absolute(path))) for path in paths if Path(path).is_dir()]
    found = set()
    for site, page in a_page_of.items():
        if site and folders:
            snapshot, path = _snapshot(run, os.path.split(page)[0]), console.absolute(page)
            for file in listing_files(snapshot.flavor_of(Path(path).as_posix()), snapshot):
                if any(is_within(each, folder) for each in (file, site) for folder in folders):
                    found.add(
                        str(Path(file)) if Path(page).is_absolute() else os.path.relpath(file)
                    )
    return sorted(found)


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
    if project.excluded or (run.only_tracked and _is_untracked(run, file)):
        return None
    settings = with_options(project.settings, flavor=run.flavor)
    content = console.read_bytes(file, settings)
    try:
        text = files.decode(content, run.encoding).removeprefix(BOM)
    except MarktidyError:
        if _is_as_old(run, name, content):
            return None
        raise
    path = None if name == console.STDIN else Path(console.absolute(name))
    snapshot = _snapshot(run, os.path.split(name)[0]) if path else None
    document = Document(text, settings, path)
    inquiry = LinkInquiry(
        reads_history=not run.is_baseline,
        lists_unjudged=True,
        most_advised=0 if run.is_baseline else len(content) if run.fixes else MOST_ADVISED,
    )
    if snapshot and path and (site := _site_listed_in(path)):
        found = entry_findings(document, site, settings, snapshot, hints=run.hints, inquiry=inquiry)
    else:
        document = snapshot.recent_pages.shared(document, is_checked=True) if snapshot else document
        found = findings(document, settings, snapshot, hints=run.hints, inquiry=inquiry)
    rows = [_row(run, document, each) for each in found]
    has_edits = any(row.edits for row in rows)
    report = Report(name, rows, inquiry.checked, inquiry.unjudged, content if has_edits else b"")
    flavor = document.flavor
    return report._replace(site=flavor.routes.folder) if flavor.mentions.listings else report


def _is_untracked(run: Run, file: str) -> bool:
    if not is_markdown(file):
        return False
    top = system_path(_project_of(run, file).root).rstrip(os.sep) + os.sep
    return not _tracked_pages(top).include(console.absolute(file))


_tracked_pages = cache(TrackedPages)


def _is_as_old(run: Run, file: str, content: bytes) -> bool:
    """Whether the file had these bytes at the commit of `--since`."""
    if run.since is None or file == console.STDIN:
        return False
    # Imported here because a plain check is spared it.
    from marktidy.workspace.history.repository import Repository, blob_id

    repository = Repository(_project_of(run, file).root)
    commit = repository.commit_named(run.since)
    path = Path(console.absolute(file)).relative_to(repository.top).as_posix()
    entry = commit and repository.entry(commit.tree, path)
    return entry is not None and entry.id == blob_id(content)


def _site_listed_in(file: Path) -> Flavor | None:
    """The site of whose configuration the file is a part that may name pages."""
    sites = () if is_markdown(file.name) else sites_around(file)
    return next((site for site in sites if listing_of(site, file.as_posix())), None)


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
    workspace.recent_pages = RecentPages(_LINKED_BYTES_KEPT, _CHECKED_BYTES_KEPT)
    return workspace
