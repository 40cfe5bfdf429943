"""`marktidy html2md`."""

from argparse import ArgumentParser

from marktidy.cli import options
from marktidy.cli.console import naming, read_bytes, settings_at, tell, write_output
from marktidy.from_html import convert


def add_arguments(parser: ArgumentParser) -> None:
    options.add_file(parser)
    parser.add_argument(
        "--base-url", metavar="URL", help="Resolve relative addresses against this one."
    )


def command(file: str, base_url: str | None) -> int:
    """Convert HTML to Markdown. Without FILE, read stdin."""
    settings = settings_at(file)
    with naming(file):
        markdown, notes = convert(read_bytes(file, settings), settings, base_url)
    write_output(markdown)
    for note in notes:
        tell(note)
    return 0
