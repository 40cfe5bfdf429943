"""`marktidy table`."""

from pathlib import Path

import click

from marktidy.actions.table_import import SOURCES, import_table, is_html
from marktidy.cli import options
from marktidy.tables.exporting import DELIMITERS, export_first_table
from marktidy.workspace import files


@click.command("table")
@options.file_argument
@click.option(
    "--from",
    "source",
    type=click.Choice(SOURCES),
    help="The kind of input.  [default: that of a .csv or .tsv file; else HTML or pipes]",
)
@click.option(
    "--to", type=click.Choice(list(DELIMITERS)), help="Export the first table of Markdown instead."
)
@options.style_option
@options.encoding_option
def command(file: str, source: str | None, to: str | None, style: str, encoding: str) -> int:
    """Make a Markdown table of an HTML table, text with pipes, TSV or CSV."""
    if source and to:
        raise click.UsageError("--to reads Markdown, so it does not go with --from")
    with files.naming(file):
        settings = files.settings_at(file, style=style)
        content = files.read_bytes(file, settings)
        if to:
            output = export_first_table(files.decode(content, encoding), to, settings)
        else:
            source = source or _source_of(file, content)
            # HTML names its own encoding, which its parser knows how to find.
            is_sniffed = source == "html" and encoding == "utf-8"
            text = content if is_sniffed else files.decode(content, encoding)
            lines, note = import_table(text, source, settings)
            output = "\n".join(lines) + "\n"
            if note:
                click.echo(f"marktidy: {note}", err=True)
    files.write_output(output)
    return 0


def _source_of(file: str, content: bytes) -> str | None:
    suffix = Path(file).suffix.lower()[1:]
    if suffix in DELIMITERS:
        return suffix
    # Less a byte order mark and the NULs of UTF-16, tags look the same in every encoding.
    text = content.translate(None, b"\0").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return "html" if text.startswith(b"<") and is_html(text.decode("latin-1")) else None
