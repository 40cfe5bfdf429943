"""`--since`: leaves out the findings that the project already had at an earlier commit.

The commit is written to a temporary folder and checked there, so that it is judged by its own
site configuration and templates. Findings are then paired by what they say, never by their place.
"""

import filecmp
import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from marktidy.cli import console
from marktidy.cli.check.pages import Report, Row, Run, check_paths
from marktidy.cli.check.pairing import OldFindings
from marktidy.errors import MarktidyError
from marktidy.flavors.routing.routes import is_markdown
from marktidy.settings import flavor_of
from marktidy.workspace.history.copying import Needs, copy_commit, stem_of
from marktidy.workspace.history.repository import Commit, Repository
from marktidy.workspace.names import as_on_disk, folder_path
from marktidy.workspace.roots import project_root

_HOW_TO_DEEPEN = (
    "the clone is shallow, and lacks {0}; fetch it with `git fetch --unshallow`, or in GitHub "
    "Actions give actions/checkout `fetch-depth: 0`"
)


class Baseline(ExitStack):
    """The project at one commit. It is copied and checked only if there are findings to excuse."""

    def __init__(self, run: Run, paths: list[str], revision: str) -> None:
        super().__init__()
        self._run, self._revision = run, revision
        names = [run.stdin_filename if path == console.STDIN else path for path in paths]
        self._named = [Path(console.absolute(name)) for name in names]
        self._repository = Repository(folder_path(_repository_around(self._named)))
        self._commit = _commit_named(self._repository, revision)
        self._top = Path(self._repository.top + "/")
        self._copy: Path | None = None
        self._pages_then: list[str] = []
        self._rows_then: dict[str, list[Row]] = {}
        self._excused = 0

    @property
    def note(self) -> str:
        """Words for the closing count."""
        return f"{self._excused:,} from before {self._revision} not shown" if self._excused else ""

    def only_new(self, reports: list[Report]) -> list[Report]:
        pages = {self._page_of(report.path): report.rows for report in reports if report.rows}
        if not pages or self._commit is None:
            return reports
        if self._copy is None:
            self._copy = as_on_disk(Path(self.enter_context(TemporaryDirectory())).resolve())
            self._copy /= self._top.name or "top"
            self._pages_then = copy_commit(
                self._repository, self._commit, self._copy, self._needs(reports)
            )
        old = OldFindings(self._copy, self._top)
        old.add(self._findings_then(pages))
        new = old.unpaired_in_own_page(pages)
        if any(new.values()):
            # A finding may have come along with its page or its paragraph from somewhere else.
            old.add(self._findings_then(self._changed_pages().difference(pages)))
            new = old.unpaired_in_any_page(new)
        self._excused = sum(map(len, pages.values())) - sum(map(len, new.values()))
        return [
            report._replace(rows=new[self._page_of(report.path)]) if report.rows else report
            for report in reports
        ]

    def _needs(self, reports: list[Report]) -> Needs:
        """What it takes to tell whether the commit had these findings."""
        sites, stems = set(), set()
        for report in reports:
            if not report.rows:
                continue
            flavor = flavor_of(console.settings_at(report.path, flavor=self._run.flavor))
            if places := list(filter(None, (flavor.routes.folder, *flavor.configuration))):
                sites.add(os.path.commonpath(places))
            if not is_markdown(report.path):
                # A file of configuration may name files anywhere.
                sites.add(str(self._top))
            stems |= {stem_of(row.target.file) for row in report.rows if row.target}
        folders = (
            "" if self._top.is_relative_to(site) else f"{self._page_of(site)}/" for site in sites
        )
        return Needs(tuple(folders), frozenset(stems))

    def _page_of(self, name: str) -> str:
        """A file's path from the top of the repository."""
        return Path(os.path.relpath(console.absolute(name), self._top)).as_posix()

    def _findings_then(self, pages: Iterable[str]) -> dict[str, list[Row]]:
        copy = self._copy
        assert copy
        found = {page: str(copy / page) for page in sorted(pages) if (copy / page).is_file()}
        run = self._run._replace(
            folders=(copy,), hints=True, fixes=False, is_baseline=True, only_tracked=False
        )
        reports: list[Report] = []
        unchecked = [file for file in found.values() if file not in self._rows_then]
        check_paths(run, unchecked, reports.append)
        self._rows_then |= {report.path: report.rows for report in reports}
        return {page: self._rows_then.get(file, []) for page, file in found.items()}

    def _changed_pages(self) -> set[str]:
        """The pages that are gone since the commit, and the edited ones among those checked."""
        assert self._copy
        named = set(self._named)
        changed = set()
        for page in self._pages_then:
            now = self._top / page
            if not now.is_file() or (
                not named.isdisjoint((now, *now.parents))
                and not filecmp.cmp(now, self._copy / page, shallow=False)
            ):
                changed.add(page)
        return changed


def _repository_around(paths: list[Path]) -> Path:
    roots = {project_root(path / "page" if path.is_dir() else path) for path in paths}
    if None in roots:
        raise MarktidyError("--since needs a Git repository, and the files are in none")
    outermost = min(filter(None, roots), key=lambda root: len(root.parts))
    if not all(path.is_relative_to(outermost) for path in paths):
        raise MarktidyError("--since takes the files of one repository at a time")
    return outermost


def _commit_named(repository: Repository, revision: str) -> Commit | None:
    """The commit, or None for the HEAD of a repository that is about to get its first."""
    commit = repository.commit_named(revision)
    if commit or (revision == "HEAD" and repository.has_no_commit):
        return commit
    if repository.is_shallow:
        raise MarktidyError(_HOW_TO_DEEPEN.format(revision))
    raise MarktidyError(f"the repository has no commit {revision}; a remote's may need `git fetch`")
