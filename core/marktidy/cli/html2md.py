"""`marktidy html2md`."""

import click

from marktidy.cli.options import file_argument
from marktidy.from_html import convert
from marktidy.workspace.files import naming, read_bytes, settings_at, write_output


@click.command("html2md")
@file_argument
@click.option("--base-url", metavar="URL", help="Resolve relative addresses against this one.")
def command(file: str, base_url: str | None) -> int:
    """Convert HTML to Markdown. Without FILE, read stdin."""
    settings = settings_at(file)
    with naming(file):
        markdown, notes = convert(read_bytes(file, settings), settings, base_url)
    write_output(markdown)
    for note in notes:
        click.echo(f"marktidy: {note}", err=True)
    return 0
