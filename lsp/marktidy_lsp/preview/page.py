"""The page that shows a live preview. It arrives empty, and its script asks for the content."""

import json
from functools import cache
from html import escape
from importlib.resources import files
from secrets import token_hex

from marktidy.render.page import page_html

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
    """`images` and `connect` are sources for the content security policy."""
    # An editor does not load a page again that equals the one it shows.
    setup = {**setup, "remoteImages": remote_images, "edition": token_hex(4)}
    sources = {
        "img-src": f"{images} data:{' http: https:' if remote_images else ''}",
        "connect-src": connect,
    }
    frame = _FRAME.format(setup=escape(json.dumps(setup)))
    parts = "\n".join(map(_asset, _SCRIPTS))
    script = f'(() => {{\n"use strict";\n{parts}}})();'
    return page_html(title, frame, sources, style=_asset("page.css"), script=script)


@cache
def _asset(name: str) -> str:
    return files("marktidy_lsp.preview").joinpath(name).read_text(encoding="utf-8")
