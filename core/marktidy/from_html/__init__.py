"""HTML to Markdown: read the page, undo what its source did to it, then emit plain HTML."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from marktidy.errors import MarktidyError
from marktidy.from_html.emitter import HANDLERS
from marktidy.from_html.emitter.destinations import Addresses, KeepPicture
from marktidy.from_html.emitter.heading_links import move_heading_links
from marktidy.from_html.emitter.joining import SET_OFF, Block, join_blocks
from marktidy.from_html.emitter.place import Place
from marktidy.from_html.emitter.tables import read_table, text_to_cell
from marktidy.from_html.emitter.writer import Writer
from marktidy.from_html.page import Page
from marktidy.from_html.reading import read_page, remove_controls
from marktidy.from_html.sources import CLEAN_UPS, layout_tables
from marktidy.from_html.templates import escape_templates_in_code
from marktidy.settings import Settings, flavor_of, with_options

__all__ = ["Conversion", "convert", "first_table", "html_to_markdown", "text_to_cell"]


class Conversion(NamedTuple):
    markdown: str
    # One line each for the user, about what was left out.
    notes: list[str]


def html_to_markdown(html: str | bytes, *, base_url: str | None = None, **options: object) -> str:
    """The Markdown for a page, a fragment or the content of a clipboard.

    Bytes are decoded as a browser would. Other keywords are settings, such as `style="compact"`.
    """
    return convert(html, with_options(**options), base_url).markdown


def convert(
    html: str | bytes,
    settings: Settings,
    base_url: str | None = None,
    keep_picture: KeepPicture | None = None,
) -> Conversion:
    place = Place(keep_picture=keep_picture)
    blocks, notes = write_blocks(plain_page(html, settings, base_url), settings, place)
    return Conversion(join_blocks(blocks) + "\n" if blocks else "", notes)


def first_table(html: str | bytes, settings: Settings) -> tuple[list[list[str]], list[str]] | None:
    """The rows of Markdown cells and the alignments of the first table, passing over layout."""
    page = plain_page(html, settings, keep_layout=True)
    tables = page.body.select("table")
    with _refusing_deep_nesting():
        for table in sorted(tables, key=layout_tables.is_layout):
            rows, alignments = read_table(_writer(page, settings, Place()), table)
            if alignments:
                return rows, alignments
    return None


def plain_page(
    html: str | bytes,
    settings: Settings,
    base_url: str | None = None,
    *,
    keep_layout: bool = False,
    is_own: bool = False,
) -> Page:
    """The page as the plain HTML that the emitter knows.

    `is_own` is for HTML from the writer's page, whose templates are meant to run.
    """
    page = read_page(html, settings, base_url)
    with _refusing_deep_nesting():
        for clean_up in CLEAN_UPS:
            clean_up(page)
        if not keep_layout:
            layout_tables.unwrap_layout_tables(page)
    page.body.normalize()
    remove_controls(page)
    if not is_own:
        escape_templates_in_code(page, flavor_of(settings).spelling)
    return page


def write_blocks(page: Page, settings: Settings, place: Place) -> tuple[list[Block], list[str]]:
    """The page's blocks, and notes for the user."""
    writer = _writer(page, settings, place)
    with _refusing_deep_nesting():
        move_heading_links(writer, page, flavor_of(settings).anchors)
        writer.walk(page.body)
        writer.end_run()
    footnotes = [(SET_OFF, text) for text in writer.footnotes.values()]
    return writer.blocks + footnotes, writer.addresses.notes()


def _writer(page: Page, settings: Settings, place: Place) -> Writer:
    return Writer(HANDLERS, Addresses(page.base_url, place.keep_picture), settings, place)


@contextmanager
def _refusing_deep_nesting() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise MarktidyError("the HTML is nested too deeply to convert") from None
