"""`marktidy check`."""

import gc
from argparse import ArgumentParser
from contextlib import nullcontext

from marktidy.cli import console, options
from marktidy.cli.check import output
from marktidy.cli.check.pages import Report, Run, check_paths
from marktidy.errors import MarktidyError


def add_arguments(parser: ArgumentParser) -> None:
    options.add_paths(parser, is_required=False)
    options.add_flag(parser, "--fix", "Mend the dead links whose target is certain.")
    options.add_flag(parser, "--diff", "Change nothing; print those fixes as a unified diff.")
    parser.add_argument(
        "--since", metavar="REF", help="Report only what the project did not have at that commit."
    )
    options.add_flag(parser, "--tracked", "Pass over the pages that were never added to Git.")
    options.add_flag(parser, "--hints", "Also print hints, and the links that were not judged.")
    parser.add_argument(
        "--output-format",
        choices=("text", "github", "json"),
        default="text",
        help="Lines, GitHub Actions' annotations, or one JSON array.",
    )
    options.add_flavor(parser)
    options.add_encoding(parser)


def command(
    paths: list[str],
    fix: bool,
    diff: bool,
    since: str | None,
    tracked: bool,
    hints: bool,
    output_format: str,
    flavor: str | None,
    encoding: str,
    stdin_filename: str,
) -> int:
    """Report dead links and other faults, as path:line:column: code message."""
    paths = paths or ["." if stdin_filename == console.STDIN else console.STDIN]
    if console.STDIN in paths and fix and not diff:
        raise MarktidyError("--fix changes files; for stdin, add --diff")
    if diff and output_format != "text":
        raise MarktidyError("--diff prints a diff, and takes no --output-format")
    # A check leaves no cycles to speak of, and keeps many objects to look through.
    gc.disable()
    folders = console.opened_folders(paths)
    run = Run(folders, encoding, stdin_filename, hints, flavor, fix or diff, since, tracked)
    printer = output.Printer(output_format, to_stderr=diff)
    if since is None and not run.fixes:
        return printer.finish(check_paths(run, paths, printer.show))
    # Imported here because a plain check is spared them.
    from marktidy.cli.check import fixing
    from marktidy.cli.check.since import Baseline

    with Baseline(run, paths, since) if since is not None else nullcontext() as baseline:
        only_new = baseline.only_new if baseline else list[Report]
        reports: list[Report] = []
        status = check_paths(run, paths, reports.append)
        shown = only_new(reports)
        if diff:
            shown, status_of_fixes = fixing.print_diffs(run, shown)
            status = max(status, status_of_fixes)
        elif fix:
            fixed, status_of_fixes = fixing.write_fixes(run, shown)
            shown = only_new([fixed.get(report.path, report) for report in reports])
            status = max(status, status_of_fixes)
    for report in shown:
        printer.show(report)
    return printer.finish(status, baseline.note if baseline else "")
