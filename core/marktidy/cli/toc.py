"""`marktidy toc`"""

from argparse import ArgumentParser

from marktidy.cli.console import STDIN, naming, read_bytes, settings_at, write_output
from marktidy.cli.options import add_encoding, add_file, add_flag
from marktidy.document import Document, Edit
from marktidy.errors import MarktidyError
from marktidy.flavors import ANCHOR_STYLES
from marktidy.settings import Settings
from marktidy.toc.insertion import Bounds, insertion_edit, line_below_title, list_lines
from marktidy.toc.markers import check_usable, tocs, with_levels
from marktidy.toc.refresh import refresh_edits
from marktidy.workspace.files import decode, encode_like, replace_file


def add_arguments(parser: ArgumentParser) -> None:
    add_file(parser)
    add_flag(
        parser,
        "--insert",
        "Write the list into the file: between its markers, or else above its first section.",
    )
    parser.add_argument("--min-level", type=int, help="The shallowest heading level listed.")
    parser.add_argument("--max-level", type=int, help="The deepest heading level listed.")
    parser.add_argument(
        "--anchors", metavar="|".join(ANCHOR_STYLES), help="Whose anchors the links use."
    )
    parser.add_argument("--bullet", metavar="-|*|+|1.", help="The list marker.")
    add_encoding(parser)


def command(
    file: str,
    insert: bool,
    min_level: int | None,
    max_level: int | None,
    encoding: str,
    **options: str | None,
) -> int:
    """Print a table of contents for all headings."""
    settings = settings_at(file, min_level=min_level, max_level=max_level, **options)
    with naming(file):
        original = read_bytes(file, settings)
        document = Document(decode(original, encoding), settings)
        if not insert:
            write_output("".join(line + "\n" for line in list_lines(document, settings)))
            return 0
        _write_toc(document, settings, (min_level, max_level))
        content = encode_like(document.text, original, encoding) if document.revision else original
        if file == STDIN:
            write_output(content)
        elif content != original:
            replace_file(file, original, content)
    return 0


def _write_toc(document: Document, settings: Settings, bounds: Bounds) -> None:
    """Writes the TOC, with the levels in its marker so that the next save keeps them."""
    if not (found := tocs(document)):
        line = line_below_title(document, settings)
        document.apply([insertion_edit(document, settings, line, bounds)])
        return
    check_usable(document)
    if any(bounds):
        tools = [toc.tool for toc in found]
        document.apply(
            Edit(toc.start, with_levels(document.text_in(toc.start), *bounds)) for toc in found
        )
        if [toc.tool for toc in tocs(document)] != tools:
            raise MarktidyError("the TOC's start marker cannot hold a level: use <!-- toc -->")
        check_usable(document)
    document.apply(refresh_edits(document, settings))
