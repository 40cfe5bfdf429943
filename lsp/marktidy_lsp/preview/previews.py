"""All open previews. Every method is called with the server's lock held."""

from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types

from marktidy.document import Position
from marktidy.errors import MarktidyError
from marktidy.render.code.diagrams import draw
from marktidy.workspace.files import read_bytes
from marktidy.workspace.local_files import LocalFiles, real_path, version_of
from marktidy_lsp.client import Client, lookup
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.preview.page import live_page
from marktidy_lsp.preview.previewed_document import PreviewedDocument
from marktidy_lsp.preview.views import View
from marktidy_lsp.server import Server

_SETTLE_SECONDS = 0.03


class Previews:
    def __init__(self, server: Server) -> None:
        self.server = server
        # A document's place here is its number in the browser's address.
        self.documents: list[PreviewedDocument] = []
        # The pages that have connected, the latest last.
        self._views: list[View] = []
        # The document that the writer is in, where the editor tells.
        self._in_focus: PreviewedDocument | None = None
        server.on_settled(self._show_everywhere, _SETTLE_SECONDS)
        server.on_closed(self._notice_closing)
        server.background.chores.append(self._watch_disk)

    def document_for(self, opened: OpenDocument, root: Path | None = None) -> PreviewedDocument:
        for known in self.documents:
            if known.is_for(opened):
                return known
        root = root or self.server.folder_of(opened)
        folder = opened.path.parent if opened.path else root
        files = LocalFiles(folder, root or folder) if folder else None
        previewed = PreviewedDocument(opened.uri, opened.path, files, self.server.project_files)
        previewed.settings, previewed.version = opened.settings, opened.version
        self.documents.append(previewed)
        return previewed

    def linked_from(self, previewed: PreviewedDocument, address: str) -> PreviewedDocument | None:
        """The page that a link leads to."""
        files, path = previewed.files, previewed.linked_files().page(address)
        if not (files and path):
            return None
        # The editor may know the file by a path through a symbolic link.
        for opened in self.server.documents.values():
            if opened.path and opened.path.name == path.name and real_path(opened.path) == path:
                return self.document_for(opened, files.root)
        closed = OpenDocument(path.as_uri(), 0, Client())
        self.server.load_settings(closed)
        return self.document_for(closed, files.root)

    def page_of(
        self, previewed: PreviewedDocument, setup: Json, *, images: str, connect: str
    ) -> str:
        if opened := self._in_editor(previewed):
            previewed.settings = opened.settings
        remote = previewed.loads_remote_images
        return live_page(
            previewed.title, setup, images=images, connect=connect, remote_images=remote
        )

    def move_cursor(self, opened: OpenDocument, position: Position, *, has_focus: bool) -> None:
        previewed = self.document_for(opened)
        length = len(opened.document.lines[position.line])
        before, previewed.cursor = previewed.cursor, position.line + position.column / (length + 1)
        for view in self._views_of(previewed):
            # An editor also reports a cursor that has not moved, as it saves. The reader may
            # have scrolled a browser elsewhere since.
            if view.is_panel or previewed.cursor != before:
                view.send({"type": "cursor", "line": previewed.cursor})
        if has_focus and previewed is not self._in_focus:
            left, self._in_focus = self._in_focus, previewed
            self._bring_browser_to(previewed, preferring=left)

    def receive(self, view: View, message: Any) -> None:
        """Acts on a message from a page. One that makes no sense is dropped."""
        kind, previewed = lookup(message, "type"), view.previewed
        line, text = lookup(message, "line"), lookup(message, "text")
        if kind == "ready":
            view.restart()
            previewed.visits += 1
            self.detach(view)
            self._views.append(view)
            self._show_soon(previewed)
            in_focus = self._in_focus
            if lookup(message, "isFollowing") and in_focus and in_focus is not previewed:
                self._send_to(view, in_focus)
        elif kind == "loadRemoteImages":
            previewed.allows_remote_images = True
            self._show_soon(previewed)
        elif kind == "reveal" and type(line) is int and 0 <= line < 2**31:
            self._reveal(previewed, line)
        elif kind == "draw" and isinstance(text, str):
            answer = {"type": "drawing", "text": text}
            draw(text).add_done_callback(
                lambda done: view.send({**answer, "drawing": done.result()._asdict()})
            )

    def detach(self, view: View) -> None:
        if view in self._views:
            self._views.remove(view)

    def tell(self, previewed: PreviewedDocument, notice: str) -> None:
        for view in self._views_of(previewed):
            view.send({"type": "notice", "text": notice})

    def _views_of(self, previewed: PreviewedDocument) -> list[View]:
        return [view for view in self._views if view.previewed is previewed]

    def _in_editor(self, previewed: PreviewedDocument) -> OpenDocument | None:
        return next(filter(previewed.is_for, self.server.documents.values()), None)

    def _bring_browser_to(
        self, previewed: PreviewedDocument, preferring: PreviewedDocument | None = None
    ) -> None:
        """Unless a page shows the document, sends one there: the latest, or one on `preferring`."""
        browsers = [view for view in self._views if not view.is_panel]
        if browsers and not self._views_of(previewed):
            preferred = [view for view in browsers if view.previewed is preferring]
            self._send_to((preferred or browsers)[-1], previewed)

    def _send_to(self, view: View, previewed: PreviewedDocument) -> None:
        # By loading another page, since each document's has a policy of its own.
        view.send({"type": "go", "number": self.documents.index(previewed)})

    def _show_soon(self, previewed: PreviewedDocument, delay: float = 0) -> None:
        # In the background, where a request can interrupt it.
        self.server.background.schedule(previewed, delay, partial(self._show, previewed))

    def _show_everywhere(self, opened: OpenDocument) -> None:
        for previewed in self.documents:
            if previewed.is_for(opened) and previewed.version != opened.version:
                previewed.version = opened.version
                # Where the editor does not tell its focus, any document once shown may have it.
                if previewed is self._in_focus or (not self._in_focus and previewed.visits):
                    self._bring_browser_to(previewed)
        for previewed in {view.previewed for view in self._views if view.previewed.is_for(opened)}:
            self._show(previewed)

    def _show(self, previewed: PreviewedDocument) -> None:
        views = self._views_of(previewed)
        try:
            for view in views:
                opened = self._in_editor(previewed) or self._read_from_disk(previewed)
                opened.check()
                view.show(opened)
        except MarktidyError as error:
            for view in views:
                view.show_problem(str(error))

    def _read_from_disk(self, previewed: PreviewedDocument) -> OpenDocument:
        if previewed.path is None:
            raise MarktidyError("The document has been closed")
        version = version_of(previewed.path)
        if previewed.saved is None or version != previewed.saved_version:
            previewed.saved, previewed.saved_version = None, version
            saved = OpenDocument(previewed.uri, 0, Client())
            self.server.load_settings(saved)
            try:
                saved.set_text(read_bytes(str(previewed.path), saved.settings).decode())
            except OSError as error:
                raise MarktidyError(f"Not live: {previewed.title}: {error.strerror}") from error
            except UnicodeError as error:
                raise MarktidyError(f"{previewed.title} is not in the UTF-8 encoding") from error
            previewed.saved = saved
        return previewed.saved

    def _notice_closing(self, opened: OpenDocument) -> None:
        for previewed in self.documents:
            if previewed.is_for(opened):
                # A file that is read again is closed and opened. The next untitled document of
                # the same name is another one.
                previewed.allows_remote_images &= previewed.path is not None
                self._show_soon(previewed, _SETTLE_SECONDS)

    def _watch_disk(self) -> None:
        shown = {view.previewed for view in self._views}
        for previewed in self.documents:
            if previewed not in shown or self._in_editor(previewed):
                previewed.saved = previewed.saved_version = None
            elif previewed.path and version_of(previewed.path) != previewed.saved_version:
                self._show_soon(previewed)
        for view in self._views:
            if view.has_stale_embeds():
                self._show_soon(view.previewed)
            view.refresh_pictures()

    def _reveal(self, previewed: PreviewedDocument, line: int) -> None:
        if not self.server.client.shows_documents:
            self.tell(previewed, f"That is line {line + 1}")
            return
        opened, start = self._in_editor(previewed), {"line": line, "character": 0}
        params = {
            "uri": opened.uri if opened else previewed.uri,
            "takeFocus": True,
            "selection": {"start": start, "end": start},
        }
        self.server.ask(types.WINDOW_SHOW_DOCUMENT, params, lambda _: None)
