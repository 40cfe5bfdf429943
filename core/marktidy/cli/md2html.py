"""`marktidy md2html`: Markdown to sanitized HTML."""

from argparse import ArgumentParser

from marktidy.cli import options
from marktidy.cli.console import naming, read_bytes, settings_at, write_output
from marktidy.document import Document
from marktidy.render.whole import rendered, standalone_page
from marktidy.workspace.files import decode


def add_arguments(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_flag(parser, "--strict", "Show all embedded HTML as text.")
    options.add_flag(parser, "--standalone", "Write a whole page, with styles and images.")
    options.add_flag(parser, "--remote-images", "Keep images that load from the network.")
    options.add_encoding(parser)


def command(file: str, strict: bool, standalone: bool, remote_images: bool, encoding: str) -> int:
    """Render Markdown as sanitized HTML."""
    settings = settings_at(
        file, raw_html="escape" if strict else None, remote_images=remote_images or None
    )
    with naming(file):
        document = Document(decode(read_bytes(file, settings), encoding), settings)
        if standalone:
            from marktidy.render.linked_files import LinkedFiles

            write_output(
                standalone_page(document, settings, LinkedFiles.of_file(file, document.flavor))
            )
        else:
            write_output(rendered(document, settings))
    return 0
