"""`marktidy format`."""

from argparse import ArgumentParser
from functools import partial
from pathlib import Path

from marktidy.cli import console, options
from marktidy.cli.batch import Result, run_on_files
from marktidy.format_filter import may_change, may_have_table
from marktidy.settings import with_options
from marktidy.workspace import files


def add_arguments(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    options.add_flag(parser, "--check", "Change nothing; name the files that would change.")
    options.add_flag(parser, "--diff", "Change nothing; print the changes as a unified diff.")
    options.add_style(parser)
    options.add_flavor(parser)
    options.add_encoding(parser)


def command(
    paths: list[str],
    check: bool,
    diff: bool,
    encoding: str,
    stdin_filename: str,
    **settings: object,
) -> int:
    """Align tables and refresh marked tables of contents, in place or from stdin to stdout."""
    mode = "diff" if diff else "check" if check else "write"
    return run_on_files(partial(_format, mode, encoding, stdin_filename, settings), paths)


def _format(
    mode: str, encoding: str, stdin_filename: str, overrides: dict[str, object], file: str
) -> Result:
    name = stdin_filename if file == console.STDIN else file
    # Only a page that may change is worth reading its site's configuration for.
    found = console.project_settings(name, with_site=False)
    is_filter = file == console.STDIN and mode == "write"
    if found.excluded and not is_filter:
        return Result()
    settings = with_options(found.settings, **overrides)
    content = console.read_bytes(file, settings)
    old = files.decode(content, encoding)
    if may_have_table(old) and console.follows_prettier(name):
        settings = with_options(console.settings_without_site(name), **overrides)
    if found.excluded or not may_change(old, settings):
        return Result(output=content if is_filter else "")
    # Imported here because most files have nothing to format.
    from marktidy.formatting import formatted

    path = None if name == console.STDIN else Path(console.absolute(name))
    new, edits = formatted(old, console.settings_at(name, **overrides), path)
    if new == old:
        return Result(output=content if is_filter else "")
    if mode == "diff":
        from marktidy.cli.diffing import unified_diff

        return Result(1, unified_diff(name, old, new, edits))
    if mode == "check":
        return Result(1, f"would format {name}\n")
    changed = files.encode_like(new, content, encoding)
    if is_filter:
        return Result(output=changed)
    files.replace_file(file, content, changed)
    return Result(output=f"formatted {name}\n")
