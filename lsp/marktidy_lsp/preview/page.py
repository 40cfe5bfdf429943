"""The page that shows a live preview. It arrives empty, and its script asks for the content."""

import json
from html import escape
from secrets import token_hex

from marktidy.render.page import page_html
from marktidy.workspace.local_files import packaged_text

_SCRIPTS = ("sections.js", "details.js", "diagrams.js", "places.js", "page.js")
# No element of the frame has an id or a name, so none can be confused with the document's.
_FRAME = """<header class="bar">
<span class="status" role="status"></span>
<button class="load-remote" hidden></button>
<details class="report" hidden><summary></summary><ul></ul></details>
<button class="theme" title="Switch between light and dark" aria-label="Switch theme">◐</button>
</header>
<main class="markdown-body" data-setup="{setup}"></main>
"""


def live_page(
    title: str, setup: dict[str, object], *, images: str, connect: str, remote_images: bool
) -> str:
    """The empty page. `images` and `connect` are sources for its content security policy."""
    # An editor does not load a page again that equals the one it shows.
    setup = {**setup, "remoteImages": remote_images, "edition": token_hex(4)}
    sources = {
        "img-src": f"{images} data:{' http: https:' if remote_images else ''}",
        "connect-src": connect,
    }
    frame = _FRAME.format(setup=escape(json.dumps(setup)))
    parts = "\n".join(packaged_text(__file__, name) for name in _SCRIPTS)
    script = f'(() => {{\n"use strict";\n{parts}}})();'
    style = packaged_text(__file__, "page.css")
    return page_html(title, frame, sources, style=style, script=script)
