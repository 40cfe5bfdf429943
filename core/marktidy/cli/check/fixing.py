"""`--fix`: writes or prints the fixes that rest on evidence, and gives what is left to report."""

from contextlib import suppress

from marktidy.cli import console
from marktidy.cli.check.output import place_of, printable
from marktidy.cli.check.pages import Report, Run, check_paths, forget_files
from marktidy.cli.diffing import unified_diff
from marktidy.document import Edit
from marktidy.errors import MarktidyError, counted
from marktidy.workspace import files
from marktidy.workspace.changes import with_edits


def write_fixes(run: Run, reports: list[Report]) -> tuple[dict[str, Report], int]:
    """A new report on each file that was changed, and the status: 2 if one was refused."""
    status, fixed = 0, []
    for report in filter(_edits_of, reports):
        try:
            with console.naming(report.path):
                new = files.encode_like(_texts_of(run, report)[1], report.content, run.encoding)
                files.replace_file(report.path, report.content, new)
        except MarktidyError as error:
            status = console.report(str(error))
        else:
            fixed.append(report)
            _tell_of_fixes(report)
    if not fixed:
        return {}, status
    console.tell(f"fixed {_count_of(fixed)}")
    # The findings that are left may have shifted within their lines.
    forget_files()
    after: list[Report] = []
    paths = [report.path for report in fixed]
    status = max(status, check_paths(run._replace(fixes=False), paths, after.append))
    return {report.path: report for report in after}, status


def print_diffs(run: Run, reports: list[Report]) -> tuple[list[Report], int]:
    """The reports without what the fixes would mend, and the status: 1 if there are any."""
    fixable = list(filter(_edits_of, reports))
    for report in fixable:
        with suppress(BrokenPipeError):
            diff = unified_diff(report.path, *_texts_of(run, report), _edits_of(report))
            console.write_output(diff)
    if fixable:
        console.tell(f"would fix {_count_of(fixable)}")
    left = [each._replace(rows=[row for row in each.rows if not row.edits]) for each in reports]
    return left, int(bool(fixable))


def _edits_of(report: Report) -> list[Edit]:
    return sorted({edit for row in report.rows for edit in row.edits})


def _texts_of(run: Run, report: Report) -> tuple[str, str]:
    """The file before and after its fixes."""
    old = files.decode(report.content, run.encoding)
    return old, with_edits(old, _edits_of(report))


def _tell_of_fixes(report: Report) -> None:
    for row in report.rows:
        if row.edits:
            console.write_message(f"{place_of(report.path, row)}: {printable(row.account)}")


def _count_of(reports: list[Report]) -> str:
    links = sum(bool(row.edits) for report in reports for row in report.rows)
    return f"{counted(links, 'link')} in {counted(len(reports), 'file')}"
