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
from marktidy_lsp.preview.subjects import Subject
from marktidy_lsp.preview.views import View
from marktidy_lsp.server import Server

_SETTLE_SECONDS = 0.03


class Previews:
    def __init__(self, server: Server) -> None:
        self.server = server
        # A document's place here is its number in the browser's address.
        self.subjects: list[Subject] = []
        # The pages that have connected, the latest last.
        self._views: list[View] = []
        # The document that the writer is in, where the editor tells.
        self._in_focus: Subject | None = None
        server.on_settled(self._show_everywhere, _SETTLE_SECONDS)
        server.on_closed(self._notice_closing)
        server.background.chores.append(self._watch_disk)

    def subject_of(self, opened: OpenDocument, root: Path | None = None) -> Subject:
        for known in self.subjects:
            if known.is_for(opened):
                return known
        root = root or self.server.folder_of(opened)
        folder = opened.path.parent if opened.path else root
        files = LocalFiles(folder, root or folder) if folder else None
        subject = Subject(opened.uri, opened.path, files, self.server.project_files)
        subject.settings = opened.settings
        self.subjects.append(subject)
        return subject

    def linked_from(self, subject: Subject, address: str) -> Subject | None:
        """The page that a link leads to."""
        files, path = subject.files, subject.linked_files().page(address)
        if not (files and path):
            return None
        # The editor may know the file by a path through a symbolic link.
        for opened in self.server.documents.values():
            if opened.path and opened.path.name == path.name and real_path(opened.path) == path:
                return self.subject_of(opened, files.root)
        closed = OpenDocument(path.as_uri(), 0, Client())
        self.server.load_settings(closed)
        return self.subject_of(closed, files.root)

    def page_of(self, subject: Subject, setup: Json, *, images: str, connect: str) -> str:
        if opened := self._in_editor(subject):
            subject.settings = opened.settings
        remote = subject.loads_remote_images
        return live_page(subject.title, setup, images=images, connect=connect, remote_images=remote)

    def move_cursor(self, opened: OpenDocument, position: Position, *, has_focus: bool) -> None:
        subject = self.subject_of(opened)
        length = len(opened.document.lines[position.line])
        before, subject.cursor = subject.cursor, position.line + position.column / (length + 1)
        for view in self._views_of(subject):
            # An editor also reports a cursor that has not moved, as it saves. The reader may
            # have scrolled a browser elsewhere since.
            if view.is_panel or subject.cursor != before:
                view.send({"type": "cursor", "line": subject.cursor})
        if has_focus and subject is not self._in_focus:
            left, self._in_focus = self._in_focus, subject
            browsers = [view for view in self._views if not view.is_panel]
            if browsers and not self._views_of(subject):
                self._lead_on(([one for one in browsers if one.subject is left] or browsers)[-1])

    def receive(self, view: View, message: Any) -> None:
        """Acts on a message from a page. One that makes no sense is dropped."""
        kind, subject = lookup(message, "type"), view.subject
        line, text = lookup(message, "line"), lookup(message, "text")
        if kind == "ready":
            view.restart()
            subject.visits += 1
            self.detach(view)
            self._views.append(view)
            self._show_soon(subject)
            if lookup(message, "isFollowing"):
                self._lead_on(view)
        elif kind == "loadRemoteImages":
            subject.has_consent = True
            self._show_soon(subject)
        elif kind == "reveal" and type(line) is int and 0 <= line < 2**31:
            self._reveal(subject, line)
        elif kind == "draw" and isinstance(text, str):
            answer = {"type": "drawing", "text": text}
            draw(text).add_done_callback(
                lambda done: view.send({**answer, "drawing": done.result()._asdict()})
            )

    def detach(self, view: View) -> None:
        if view in self._views:
            self._views.remove(view)

    def tell(self, subject: Subject, notice: str) -> None:
        for view in self._views_of(subject):
            view.send({"type": "notice", "text": notice})

    def _views_of(self, subject: Subject) -> list[View]:
        return [view for view in self._views if view.subject is subject]

    def _in_editor(self, subject: Subject) -> OpenDocument | None:
        return next(filter(subject.is_for, self.server.documents.values()), None)

    def _lead_on(self, view: View) -> None:
        """Sends a browser to the writer's document, whose page has a policy of its own."""
        if self._in_focus and self._in_focus is not view.subject:
            view.send({"type": "go", "number": self.subjects.index(self._in_focus)})

    def _show_soon(self, subject: Subject, delay: float = 0) -> None:
        # In the background, where a request can interrupt it.
        self.server.background.schedule(subject, delay, partial(self._show, subject))

    def _show_everywhere(self, opened: OpenDocument) -> None:
        for subject in {view.subject for view in self._views if view.subject.is_for(opened)}:
            self._show(subject)

    def _show(self, subject: Subject) -> None:
        views = self._views_of(subject)
        try:
            for view in views:
                opened = self._in_editor(subject) or self._saved(subject)
                opened.check()
                view.show(opened)
        except MarktidyError as error:
            for view in views:
                view.refuse(str(error))

    def _saved(self, subject: Subject) -> OpenDocument:
        if subject.path is None:
            raise MarktidyError("The document has been closed")
        version = version_of(subject.path)
        if subject.saved is None or version != subject.saved_version:
            subject.saved, subject.saved_version = None, version
            saved = OpenDocument(subject.uri, 0, Client())
            self.server.load_settings(saved)
            try:
                saved.set_text(read_bytes(str(subject.path), saved.settings).decode())
            except OSError as error:
                raise MarktidyError(f"Not live: {subject.title}: {error.strerror}") from error
            except UnicodeError as error:
                raise MarktidyError(f"{subject.title} is not in the UTF-8 encoding") from error
            subject.saved = saved
        return subject.saved

    def _notice_closing(self, opened: OpenDocument) -> None:
        for subject in self.subjects:
            if subject.is_for(opened):
                # A file that is read again is closed and opened. The next untitled document of
                # the same name is another one.
                subject.has_consent &= subject.path is not None
                self._show_soon(subject, _SETTLE_SECONDS)

    def _watch_disk(self) -> None:
        shown = {view.subject for view in self._views}
        for subject in self.subjects:
            if subject not in shown or self._in_editor(subject):
                subject.saved = subject.saved_version = None
            elif subject.path and version_of(subject.path) != subject.saved_version:
                self._show_soon(subject)
        for view in self._views:
            if view.has_stale_embeds():
                self._show_soon(view.subject)
            view.refresh_pictures()

    def _reveal(self, subject: Subject, line: int) -> None:
        if not self.server.client.shows_documents:
            self.tell(subject, f"That is line {line + 1}")
            return
        opened, start = self._in_editor(subject), {"line": line, "character": 0}
        params = {
            "uri": opened.uri if opened else subject.uri,
            "takeFocus": True,
            "selection": {"start": start, "end": start},
        }
        self.server.ask(types.WINDOW_SHOW_DOCUMENT, params, lambda _: None)
