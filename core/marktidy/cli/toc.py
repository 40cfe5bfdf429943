"""`marktidy toc`"""

from argparse import ArgumentParser

from marktidy.cli.console import STDIN, naming, read_bytes, settings_at, write_output
from marktidy.cli.options import add_encoding, add_file, add_flag
from marktidy.document import Document, Edit
from marktidy.settings import Settings
from marktidy.toc.insertion import insertion_edit, line_below_title, list_lines, start_marker
from marktidy.toc.markers import check_usable, tocs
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
        "--anchors", metavar="github|gitlab|mkdocs", help="Whose anchors the links use."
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
        # The levels go into the marker, or the next save would undo them.
        edits = _edits(document, settings, start_marker(min_level, max_level))
        content = encode_like(document.text_after(edits), original, encoding) if edits else original
        if file == STDIN:
            write_output(content)
        elif edits:
            replace_file(file, original, content)
    return 0


def _edits(document: Document, settings: Settings, marker: str) -> list[Edit]:
    if tocs(document):
        check_usable(document)
        return refresh_edits(document, settings)
    return [insertion_edit(document, settings, line_below_title(document, settings), marker)]
