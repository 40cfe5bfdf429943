"""Prints findings as lines, as GitHub Actions' annotations or as JSON, and the closing count."""

import os
from contextlib import suppress

from marktidy.cli import console
from marktidy.cli.check.pages import Report, Row
from marktidy.errors import counted


class Printer:
    """Prints each file's findings as they come, or all at the end if they are JSON."""

    def __init__(self, output_format: str, *, to_stderr: bool) -> None:
        self._format, self._to_stderr = output_format, to_stderr
        self._reports: list[Report] = []

    def show(self, report: Report) -> None:
        self._reports.append(report)
        if report.rows and self._format != "json":
            as_text = _annotation if self._format == "github" else _line
            self._write("".join(as_text(report.path, row) for row in report.rows))

    def finish(self, status: int, note: str = "") -> int:
        """Prints the count, with the note after it. Returns the exit status."""
        rows = [(report.path, row) for report in self._reports for row in report.rows]
        if self._format == "json":
            import json

            self._write(json.dumps([_as_json(*each) for each in rows], indent=2) + "\n")
        if rows or status < 2:
            console.tell("; ".join(filter(None, (_findings(rows), self._links(), note))))
        return max(status, any(row.severity != "hint" for _, row in rows))

    def _links(self) -> str:
        checked = sum(report.checked for report in self._reports)
        unjudged = sum(report.unjudged for report in self._reports)
        if not (checked or unjudged):
            return ""
        return f"{counted(checked, 'link')} checked, {unjudged:,} not judged"

    def _write(self, text: str) -> None:
        if self._to_stderr:
            console.write_message(text, end="")
            return
        # The exit status does not depend on a reader.
        with suppress(BrokenPipeError):
            console.write_output(text)


def place_of(path: str, row: Row) -> str:
    line, column = row.span.start
    return f"{path}:{line + 1}:{column + 1}"


def printable(message: str) -> str:
    """The message with control characters escaped, since it may quote the document."""
    if message.isprintable():
        return message
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in message)


def _findings(rows: list[tuple[str, Row]]) -> str:
    if not rows:
        return "no findings"
    return f"{counted(len(rows), 'finding')} in {counted(len({path for path, _ in rows}), 'file')}"


def _line(path: str, row: Row) -> str:
    return f"{place_of(path, row)}: {row.code} {printable(row.message)}\n"


def _annotation(path: str, row: Row) -> str:
    """A workflow command, in which a path or a message cannot start another."""
    place = _as_json(path, row)
    in_message = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
    path = path.replace(os.sep, "/").translate(in_message).replace(":", "%3A").replace(",", "%2C")
    return (
        f"::{'notice' if row.severity == 'hint' else 'error'} file={path},line={place['line']},"
        f"col={place['column']},endLine={place['endLine']},endColumn={place['endColumn']},"
        f"title={row.code}::{printable(row.message).translate(in_message)}\n"
    )


def _as_json(path: str, row: Row) -> dict[str, object]:
    start, end = row.span
    return {
        "path": path,
        "line": start.line + 1,
        "column": start.column + 1,
        "endLine": end.line + 1,
        "endColumn": end.column + 1,
        "code": row.code,
        "severity": row.severity,
        "message": printable(row.message),
    }
