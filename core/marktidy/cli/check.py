"""`marktidy check`."""

from argparse import ArgumentParser
from functools import partial

from marktidy.checks import findings
from marktidy.cli import console, options
from marktidy.cli.batch import Result, run_on_files
from marktidy.document import Document
from marktidy.document.lines import BOM
from marktidy.settings import with_options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    options.add_flavor(parser)
    options.add_encoding(parser)


def command(paths: list[str], encoding: str, stdin_filename: str, **settings: object) -> int:
    """Print the editor's diagnostics, as path:line:column: code message."""
    return run_on_files(partial(_check, encoding, stdin_filename, settings), paths)


def _check(encoding: str, stdin_filename: str, overrides: dict[str, object], file: str) -> Result:
    name = stdin_filename if file == console.STDIN else file
    project = console.project_settings(name)
    if project.excluded:
        return Result()
    settings = with_options(project.settings, **overrides)
    text = console.read_text(file, settings, encoding).removeprefix(BOM)
    found = findings(Document(text, settings), settings)
    return Result(
        int(any(finding.severity != "hint" for finding in found)),
        "".join(
            f"{name}:{span.start.line + 1}:{span.start.column + 1}: {code} {_printable(message)}\n"
            for span, code, message, *_ in found
        ),
    )


def _printable(message: str) -> str:
    """A message may quote the document, which must not steer the terminal."""
    if message.isprintable():
        return message
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in message)
