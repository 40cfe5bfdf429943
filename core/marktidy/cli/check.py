"""`marktidy check`."""

import gc
import os
from argparse import ArgumentParser
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from marktidy.checks import findings
from marktidy.cli import console, options
from marktidy.cli.batch import Result, run_on_files
from marktidy.document import Document, Span
from marktidy.document.lines import BOM
from marktidy.errors import counted
from marktidy.settings import with_options
from marktidy.workspace.project import Project
from marktidy.workspace.recent_pages import RecentPages
from marktidy.workspace.snapshot import Snapshot, Workspace

# How much text each process keeps parsed.
_BYTES_KEPT = 3_000_000


class _Row(NamedTuple):
    path: str
    span: Span
    code: str
    message: str
    severity: str


class _Run(NamedTuple):
    folders: tuple[Path, ...]
    encoding: str
    stdin_filename: str
    hints: bool
    flavor: str | None


def add_arguments(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    options.add_flag(parser, "--hints", "Also print hints, which do not fail the check.")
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
    hints: bool,
    output_format: str,
    flavor: str | None,
    encoding: str,
    stdin_filename: str,
) -> int:
    """Print the editor's diagnostics, as path:line:column: code message."""
    # A check leaves no cycles to speak of, and keeps many objects to look through.
    gc.disable()
    run = _Run(console.opened_folders(paths), encoding, stdin_filename, hints, flavor)
    found: list[list[_Row]] = []

    def show(rows: list[_Row]) -> None:
        found.append(rows)
        if output_format != "json":
            console.write_output(
                "".join(map(_annotation if output_format == "github" else _line, rows))
            )

    status = run_on_files(partial(_check, run), paths, show, partial(_project_of, run))
    rows = [row for own in found for row in own]
    if output_format == "json":
        import json

        console.write_output(json.dumps(list(map(_as_json, rows)), indent=2) + "\n")
    if rows:
        console.tell(f"{counted(len(rows), 'finding')} in {counted(len(found), 'file')}")
    elif not status:
        console.tell("no findings")
    return status


def _check(run: _Run, file: str) -> Result:
    name = run.stdin_filename if file == console.STDIN else file
    project = console.project_settings(name)
    if project.excluded:
        return Result()
    settings = with_options(project.settings, flavor=run.flavor)
    text = console.read_text(file, settings, run.encoding).removeprefix(BOM)
    path = None if name == console.STDIN else Path(console.absolute(name))
    snapshot = _snapshot(run, os.path.split(name)[0]) if path else None
    document = Document(text, settings, path)
    if snapshot:
        document = snapshot.recent_pages.shared(document)
    rows = [
        _Row(name, found.span, found.code, _printable(found.message), found.severity)
        for found in findings(document, settings, snapshot, hints=run.hints)
    ]
    return Result(int(any(row.severity != "hint" for row in rows)), rows)


def _project_of(run: _Run, file: str) -> Project:
    return _snapshot(run, os.path.split(file)[0]).project


@cache
def _snapshot(run: _Run, folder: str) -> Snapshot:
    """The snapshot of a folder's project, which all of the run's pages in it share."""
    snapshot = _workspace(run).snapshot(Path(console.absolute(str(Path(folder, "page")))))
    return _snapshots(run).setdefault((snapshot.project, snapshot.scope), snapshot)


@cache
def _snapshots(run: _Run) -> dict[tuple[Project, str], Snapshot]:
    return {}


@cache
def _workspace(run: _Run) -> Workspace:
    workspace = Workspace(
        run.folders, lambda page: console.settings_at(str(page), flavor=run.flavor)
    )
    # A page is parsed once, for its own check and for the links to it.
    workspace.recent_pages = RecentPages(_BYTES_KEPT)
    return workspace


def _line(row: _Row) -> str:
    line, column = row.span.start
    return f"{row.path}:{line + 1}:{column + 1}: {row.code} {row.message}\n"


def _annotation(row: _Row) -> str:
    """A workflow command, in which a path or a message cannot start another."""
    place = _as_json(row)
    in_message = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
    path = (
        row.path.replace(os.sep, "/").translate(in_message).replace(":", "%3A").replace(",", "%2C")
    )
    return (
        f"::{'notice' if row.severity == 'hint' else 'error'} file={path},line={place['line']},"
        f"col={place['column']},endLine={place['endLine']},endColumn={place['endColumn']},"
        f"title={row.code}::{row.message.translate(in_message)}\n"
    )


def _as_json(row: _Row) -> dict[str, object]:
    start, end = row.span
    return {
        "path": row.path,
        "line": start.line + 1,
        "column": start.column + 1,
        "endLine": end.line + 1,
        "endColumn": end.column + 1,
        "code": row.code,
        "severity": row.severity,
        "message": row.message,
    }


def _printable(message: str) -> str:
    """The message with control characters escaped, since it may quote the document."""
    if message.isprintable():
        return message
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in message)
