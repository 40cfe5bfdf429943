"""`marktidy html2md`."""

from argparse import ArgumentParser
from pathlib import Path

from marktidy.cli import options
from marktidy.cli.console import naming, read_bytes, settings_at, tell, write_output
from marktidy.from_html import convert
from marktidy.from_html.emitter.destinations import KeepPicture


def add_arguments(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_flavor(parser)
    parser.add_argument(
        "--base-url", metavar="URL", help="Resolve relative addresses against this one."
    )
    parser.add_argument(
        "--images", metavar="DIR", help="Save embedded pictures there, and link to them."
    )


def command(file: str, flavor: str | None, base_url: str | None, images: str | None) -> int:
    """Convert HTML to Markdown. Without FILE, read stdin."""
    settings = settings_at(file, flavor=flavor)
    keep_picture = None if images is None else _saving_in(Path(images), settings.max_bytes)
    with naming(file):
        markdown, notes = convert(read_bytes(file, settings), settings, base_url, keep_picture)
    write_output(markdown)
    for note in notes:
        tell(note)
    return 0


def _saving_in(path: Path, max_bytes: int) -> KeepPicture:
    # Most conversions need none of what this imports.
    from marktidy.workspace.pictures import PictureFolder, picture_at

    folder = PictureFolder(path, linked_as=path)

    def save(address: str) -> str | None:
        picture = picture_at(address, max_bytes)
        return folder.save(picture) if picture else None

    return save
