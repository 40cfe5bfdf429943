"""What to insert for the HTML and the text on a clipboard."""

from functools import cache
from typing import NamedTuple

from marktidy.actions.paste import places
from marktidy.actions.paste.pictures import PastedPictures
from marktidy.actions.paste.plain_text import bare_address, into_code, is_address, link_over
from marktidy.document import Document, Span
from marktidy.document.limits import check_size
from marktidy.document.prefixes import has_text
from marktidy.from_html import Conversion, copies, plain_page
from marktidy.from_html.emitter.vocabulary import MARKDOWN_BLOCK
from marktidy.from_html.fitting import fit, has_text_before
from marktidy.from_html.list_items import as_items
from marktidy.from_html.page import Page
from marktidy.settings import Settings
from marktidy.workspace.picture_places import shows_pictures_beside
from marktidy.workspace.snapshot import Snapshot


class Clipboard(NamedTuple):
    html: str | bytes = ""
    text: str | None = None
    # The text is a line that an editor copied with no selection, to go above the cursor's line.
    is_whole_line: bool = False
    # The text was copied from a Markdown page, with whatever prefix it had there.
    is_markdown: bool = False
    # The HTML stands for a bare picture, which the editor can also save beside the page.
    is_picture_for_editor: bool = False


def paste(
    document: Document,
    span: Span,
    clipboard: Clipboard,
    settings: Settings,
    files: Snapshot | None,
    *,
    automatic: bool = False,
) -> Conversion | None:
    """The text to put in place of `span`, or None where the editor's own paste is right.

    `automatic` is for an ordinary paste, where the user has not asked for a conversion.
    """
    html, text = clipboard.html, clipboard.text
    if text is not None:
        check_size(len(text), settings)
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if clipboard.is_picture_for_editor and shows_pictures_beside(document.path, settings, files):
        return None
    is_for_code_only = clipboard.is_whole_line or (
        clipboard.is_markdown and not is_address(text or "")
    )
    notes: list[str] = []
    if places.is_in_code(document, span):
        markdown = into_code(text or "", document, span, may_have_prefix=clipboard.is_markdown)
    elif is_for_code_only or places.takes_only_text(document, span):
        return None
    elif not html:
        markdown = _from_text(text or "", document, span)
    else:
        page = plain_page(html, settings)
        pictures = PastedPictures(document.path, settings, files, page.base_url)
        text = copies.plain_text_of(page) if text is None else text
        markdown, notes = _from_page(page, text, document, span, settings, automatic, pictures)
        notes += pictures.notes()
    markdown = markdown.replace("\r\n", "\n")
    if not markdown or (markdown == text and not notes and (automatic or not html)):
        return None
    line, column = span.start
    if markdown.startswith("[") and document.lines[line].endswith("!", 0, column):
        # Together they would be a picture.
        markdown = " " + markdown
    return Conversion(markdown.replace("\n", document.line_end), notes)


def _from_text(text: str, document: Document, span: Span) -> str:
    """What to insert for text without HTML, which is taken for Markdown already."""
    if is_address(text):
        return link_over(text.strip(), document, span)
    has_marker = has_text_before(document, span) or has_text(document.lines[span.start.line])
    return (has_marker and as_items(text.strip("\n"), "", document, span)) or ""


def _from_page(
    page: Page,
    text: str,
    document: Document,
    span: Span,
    settings: Settings,
    automatic: bool,
    pictures: PastedPictures,
) -> Conversion:
    """What to insert for HTML. The Markdown is empty where the plain text is better."""
    plain = Conversion("", [])
    if is_address(text):
        if link := link_over(text.strip(), document, span):
            return Conversion(link, [])
        wants_title = not automatic and page.body.select_one("a[href]") is not None
        if not wants_title and copies.is_just_address(page, text.strip()):
            return Conversion(bare_address(text.strip(), document, span), [])
    if copies.is_text_file(page):
        return _from_text_file(page.body.text, document, span, settings)
    if automatic and copies.is_editors_code(page):
        return plain
    follows_text = has_text_before(document, span)
    # A triple click takes the line end too.
    is_whole_line = text.endswith("\n") and not follows_text
    if not is_whole_line and places.is_within_line(document, span):
        copies.unwrap_single_line(page)
    if places.is_in_link_text(document, span) and not copies.fits_in_link(page):
        return plain
    markdown, notes = fit(
        page,
        document,
        span,
        settings,
        as_block=is_whole_line and places.has_text_after(document, span),
        runs_on=automatic and not copies.has_formatting(page),
        keep_picture=cache(pictures.keep),
    )
    return Conversion(_with_edge_spaces(markdown, text, follows_text), notes)


def _from_text_file(source: str, document: Document, span: Span, settings: Settings) -> Conversion:
    """What to insert for a text file: its lines as Markdown, with their new place's prefix."""
    source = source.strip("\n")
    if "\n" not in source:
        return Conversion("", [])
    if items := as_items(source, "", document, span):
        return Conversion(items, [])
    page = plain_page(f'<{MARKDOWN_BLOCK} key="file">', settings)
    return fit(page, document, span, settings, markdown={"file": source})


def _with_edge_spaces(markdown: str, text: str, follows_text: bool) -> str:
    """Restores the spaces at the edges of a selection, which browsers change or leave out."""
    if not markdown.strip():
        return markdown
    if follows_text and text.startswith(" ") and markdown[0] not in "\r\n":
        markdown = " " + markdown.lstrip(" \xa0")
    if text.endswith(" ") and "\n" not in markdown:
        markdown = markdown.rstrip(" \xa0") + " "
    return markdown
