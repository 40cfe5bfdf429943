"""What the loopback server answers: the page, its socket, its images and its links."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from hmac import compare_digest
from pathlib import Path
from socket import socket
from urllib.parse import quote

from aiohttp import WSMsgType, web

from marktidy.errors import MarktidyError
from marktidy.patterns import regex
from marktidy.render.options import MAX_EMBEDDED_BYTES
from marktidy.workspace.local_files import read_image
from marktidy_lsp.positions import Json
from marktidy_lsp.preview.previewed_document import PreviewedDocument
from marktidy_lsp.preview.previews import Previews
from marktidy_lsp.preview.views import View

# Any port, since SSH may forward ours to another. A rebound DNS name is neither of these hosts.
_LOOPBACK_HOST = regex(r"(?:127\.0\.0\.1|localhost):\d{1,5}")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
# An SVG that is opened by itself is a page, and could otherwise run its scripts.
_IMAGE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
# The longest message holds the text of a diagram.
_MAX_MESSAGE_BYTES = 1_000_000

_Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def serve(listening: socket, token: str, previews: Previews) -> None:
    """Runs the web server, for as long as the process lives."""

    @web.middleware
    async def guard(request: web.Request, handler: _Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        given = request.rel_url.raw_path[1:].partition("/")[0].encode("utf-8", "replace")
        if not (
            _LOOPBACK_HOST.fullmatch(host)
            and request.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and compare_digest(given, token.encode())
        ):
            raise web.HTTPForbidden
        return await handler(request)

    async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)

    routes = _Routes(previews)
    application = web.Application(middlewares=[guard])
    application.on_response_prepare.append(add_headers)
    document = r"/{token}/{number:[0-9]{1,9}}/"
    application.router.add_get(document, routes.page)
    application.router.add_get(document + "socket", routes.socket)
    application.router.add_get(document + "image", routes.image)
    application.router.add_get(document + "open", routes.open)
    web.run_app(application, sock=listening, handle_signals=False, print=None, access_log=None)


class _Routes:
    def __init__(self, previews: Previews) -> None:
        self._previews = previews
        # Holding this takes the server's lock and pauses background work, as a request does.
        self._turn = previews.server.background

    async def page(self, request: web.Request) -> web.Response:
        with self._turn:
            html = self._previews.page_of(
                self._previewed(request), {}, images="'self'", connect=f"ws://{request.host}"
            )
        return web.Response(body=html.encode("utf-8", "replace"), content_type="text/html")

    async def socket(self, request: web.Request) -> web.WebSocketResponse:
        previewed = self._previewed(request)
        connection = web.WebSocketResponse(compress=False, max_msg_size=_MAX_MESSAGE_BYTES)
        await connection.prepare(request)
        loop, outbox = asyncio.get_running_loop(), asyncio.Queue[Json]()

        def send(message: Json) -> None:
            loop.call_soon_threadsafe(outbox.put_nowait, message)

        async def deliver() -> None:
            with suppress(ConnectionError):
                while True:
                    await connection.send_json(await outbox.get())

        view, delivering = View(previewed, send, _picture_address), asyncio.create_task(deliver())
        try:
            async for message in connection:
                if message.type == WSMsgType.TEXT:
                    with suppress(json.JSONDecodeError, RecursionError), self._turn:
                        self._previews.receive(view, message.json())
        finally:
            delivering.cancel()
            with self._turn:
                self._previews.detach(view)
        return connection

    async def image(self, request: web.Request) -> web.Response:
        with self._turn:
            found = self._previewed(request).linked_files().image(request.query.get("address", ""))
        with suppress(MarktidyError):
            if found and (image := await asyncio.to_thread(read_image, found, MAX_EMBEDDED_BYTES)):
                headers = {"Content-Type": image[0], "Content-Security-Policy": _IMAGE_POLICY}
                return web.Response(body=image[1], headers=headers)
        raise web.HTTPNotFound

    async def open(self, request: web.Request) -> web.StreamResponse:
        previewed, address = self._previewed(request), request.query.get("address", "")
        with self._turn:
            is_image = previewed.linked_files().image(address)
        if is_image:
            return await self.image(request)
        with self._turn:
            linked = self._previews.linked_from(previewed, address)
            if linked is None:
                text = f"{address[:80]} is not a Markdown file or an image in this workspace"
                self._previews.tell(previewed, text)
                # With no content, the browser stays on the page.
                raise web.HTTPNoContent
        number = self._previews.documents.index(linked)
        fragment = quote(address.partition("#")[2], safe="%", errors="replace")
        raise web.HTTPFound(f"../{number}/?linked{fragment and '#'}{fragment}")

    def _previewed(self, request: web.Request) -> PreviewedDocument:
        number = int(request.match_info["number"])
        if number >= len(self._previews.documents):
            raise web.HTTPNotFound
        return self._previews.documents[number]


def _picture_address(written: str, _path: Path, version: str) -> str:
    return f"image?address={quote(written, safe='', errors='replace')}&v={version}"
