"""A whole document at once, as a fragment or as a page."""

from collections.abc import Callable

from marktidy.document import Document
from marktidy.headings.headings import headings
from marktidy.render.options import Options
from marktidy.render.sections import Rendering
from marktidy.settings import Settings


def rendered(
    document: Document, settings: Settings, local_image: Callable[[str], str] | None = None
) -> str:
    options = Options.from_settings(settings)._replace(local_image=local_image)
    return "".join([section.html for section in Rendering().update(document, settings, options)])


def standalone_page(
    document: Document, settings: Settings, local_image: Callable[[str], str] | None = None
) -> str:
    from marktidy.render.page import page_html

    title = next((heading.text for heading in headings(document)), "") or "Document"
    body = f'<main class="markdown-body">\n{rendered(document, settings, local_image)}</main>'
    remote = " http: https:" if settings.preview.remote_images else ""
    return page_html(title, body, {"img-src": f"'self' data:{remote}"})
