"""`marktidy table`."""

from argparse import ArgumentParser
from pathlib import Path

from marktidy.actions.tables.importing import SOURCES, import_table
from marktidy.actions.tables.importing.separators import is_html
from marktidy.cli import console, options
from marktidy.errors import MarktidyError
from marktidy.tables.exporting import DELIMITERS, export_first_table
from marktidy.workspace import files


def add_arguments(parser: ArgumentParser) -> None:
    options.add_file(parser)
    parser.add_argument(
        "--from",
        dest="source",
        choices=SOURCES,
        help="The kind of input. Default: that of a .csv or .tsv file; else HTML or pipes.",
    )
    parser.add_argument(
        "--to", choices=list(DELIMITERS), help="Export the first table of Markdown instead."
    )
    options.add_style(parser)
    options.add_encoding(parser)


def command(file: str, source: str | None, to: str | None, style: str, encoding: str) -> int:
    """Make a Markdown table of an HTML table, text with pipes, TSV or CSV."""
    if source and to:
        raise MarktidyError("--to reads Markdown, so it does not go with --from")
    with console.naming(file):
        settings = console.settings_at(file, style=style)
        content = console.read_bytes(file, settings)
        if to:
            output, note = export_first_table(files.decode(content, encoding), to, settings)
        else:
            source = source or _source_of(file, content)
            # HTML names its own encoding, which its parser knows how to find.
            is_sniffed = source == "html" and encoding == "utf-8"
            text = content if is_sniffed else files.decode(content, encoding)
            lines, note = import_table(text, source, settings)
            output = "\n".join(lines) + "\n"
    console.write_output(output)
    if note:
        console.tell(note)
    return 0


def _source_of(file: str, content: bytes) -> str | None:
    suffix = Path(file).suffix.lower()[1:]
    if suffix in DELIMITERS:
        return suffix
    # Less a byte order mark and the NULs of UTF-16, tags look the same in every encoding.
    text = content.translate(None, b"\0").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return "html" if text.startswith(b"<") and is_html(text.decode("latin-1")) else None
