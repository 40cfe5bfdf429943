"""`marktidy md2html`: Markdown to sanitized HTML."""

from argparse import ArgumentParser
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path

from marktidy.cli import options
from marktidy.cli.console import naming, read_text, settings_at, write_output
from marktidy.document import Document
from marktidy.errors import MarktidyError
from marktidy.render.options import MAX_EMBEDDED_BYTES
from marktidy.render.reach import Reach
from marktidy.render.whole import rendered, standalone_page
from marktidy.workspace.local_files import LocalFiles, media_type_of
from marktidy.workspace.look import Workspace
from marktidy.workspace.roots import project_root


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
        document = Document(read_text(file, settings, encoding), settings)
        if standalone:
            reach = _reach_of(file, document)
            write_output(standalone_page(document, settings, _embedder(reach), reach))
        else:
            write_output(rendered(document, settings))
    return 0


def _reach_of(file: str, document: Document) -> Reach:
    page = Path(file).resolve()
    # The repository, and not the working folder, which may well be the user's whole home.
    files = LocalFiles(page.parent, project_root(page) or page.parent)
    return Reach(files, page, document.flavor, Workspace().look(page))


def _embedder(reach: Reach) -> Callable[[str], str]:
    """Turns the address of an image near the file into the image's content."""
    total = 0

    def embed(address: str) -> str:
        nonlocal total
        path = reach.image(address)
        if path is None:
            return address
        total += path.stat().st_size
        if total > MAX_EMBEDDED_BYTES:
            raise MarktidyError(f"its images are over the limit of {MAX_EMBEDDED_BYTES:,} bytes")
        # The fragment may say which theme the image is for.
        fragment = "".join(address.partition("#")[1:])
        content = b64encode(path.read_bytes()).decode()
        return f"data:{media_type_of(path)};base64,{content}{fragment}"

    return embed
