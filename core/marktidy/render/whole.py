"""Renders a whole document, as a fragment or as a page."""

from typing import TYPE_CHECKING

from marktidy.document import Document
from marktidy.headings.headings import headings
from marktidy.render.options import Options
from marktidy.render.sections import Rendering
from marktidy.settings import Settings

if TYPE_CHECKING:
    from marktidy.render.linked_files import LinkedFiles

_DIAGRAM_SECONDS = 60.0


def rendered(
    document: Document, settings: Settings, diagram_seconds: float = _DIAGRAM_SECONDS
) -> str:
    return _with_diagrams(_html(document, Options.from_settings(settings)), diagram_seconds)


def standalone_page(
    document: Document, settings: Settings, linked_files: "LinkedFiles | None" = None
) -> str:
    """A complete HTML page. With `linked_files`, it holds its images and embedded notes too."""
    from marktidy.render.page import page_html

    title = next((heading.text for heading in headings(document)), "") or "Document"
    local_image = linked_files.embedded if linked_files else None
    options = Options.from_settings(settings)._replace(has_styles=True, local_image=local_image)
    html = _html(document, options)
    if linked_files and document.flavor.syntax.embeds_notes:
        from marktidy.render.sites.embeds import Embeds

        html = Embeds(options).with_notes(html, linked_files)
    html = _with_diagrams(html, _DIAGRAM_SECONDS)
    remote = " http: https:" if settings.preview.remote_images else ""
    body = f'<main class="markdown-body">\n{html}</main>'
    return page_html(title, body, {"img-src": f"'self' data:{remote}"})


def _html(document: Document, options: Options) -> str:
    return "".join([section.html for section in Rendering().update(document, options)])


def _with_diagrams(html: str, seconds: float) -> str:
    if '<div class="diagram">' in html:
        from marktidy.render.code.diagrams import with_diagrams

        return with_diagrams(html, seconds)
    return html
