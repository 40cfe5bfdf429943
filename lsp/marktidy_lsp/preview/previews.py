"""All open previews. Every method is called with the server's lock held."""

import re
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from lsprotocol import types

from marktidy.document.limits import check_size
from marktidy.errors import MarktidyError
from marktidy.workspace.local_files import Surroundings
from marktidy_lsp.client import Client, lookup
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.preview.listener import Listener
from marktidy_lsp.preview.page import live_page
from marktidy_lsp.preview.views import Subject, View
from marktidy_lsp.server import Server

_SETTLE_SECONDS = 0.03
_BROWSER_SECONDS = 5.0
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd")
# What could end a directive or the attribute that holds the policy.
_NOT_IN_A_SOURCE = re.compile(r'[^ -~]|[;,"<>]')


class Previews:
    def __init__(self, server: Server) -> None:
        self.server = server
        # A document's place here is its number in the browser's address.
        self.subjects: list[Subject] = []
        self._panels: dict[str, View] = {}
        server.on_settled(self._show_everywhere, _SETTLE_SECONDS)
        server.on_closed(self._forget)

    def open_browser(self, opened: OpenDocument, line: int | None) -> str:
        subject = self._subject_of(opened)
        subject.cursor = subject.cursor if line is None else line
        url = self._listener.url_of(self.subjects.index(subject))
        server, visits = self.server, subject.visits

        def show_address() -> None:
            if subject.visits == visits:
                server.tell(f"the preview is at {url}")

        def answered(result: Any) -> None:
            if not lookup(result, "success"):
                server.background.schedule(url, 0, show_address)

        if server.client.shows_documents:
            # Over SSH an editor can report success with no browser in sight.
            server.background.schedule(url, _BROWSER_SECONDS, show_address)
            server.ask(types.WINDOW_SHOW_DOCUMENT, {"uri": url, "external": True}, answered)
        else:
            show_address()
        return url

    def open_panel(self, opened: OpenDocument, sources: str, folder: str, root: str) -> str:
        if _NOT_IN_A_SOURCE.search(sources):
            raise MarktidyError("cspSource must be a list of sources for a content security policy")
        subject, uri = self._subject_of(opened), opened.uri

        def send(message: Json) -> None:
            self.server.protocol.notify("marktidy/panelMessage", {"uri": uri, "message": message})

        self.close_panel(uri)
        self._panels[uri] = View(subject, send)
        setup = {"panel": True, "imageBase": folder, "rootBase": root}
        return self.page_of(subject, setup, images=sources, connect="'none'")

    def from_panel(self, uri: str, message: Any) -> None:
        if view := self._panels.get(uri):
            self.receive(view, message)

    def close_panel(self, uri: str) -> None:
        if view := self._panels.pop(uri, None):
            self.detach(view)

    def follow(self, opened: OpenDocument, line: int) -> None:
        for subject in self.subjects:
            if subject.is_for(opened):
                subject.cursor = line
                subject.tell({"type": "cursor", "line": line})

    def page_of(self, subject: Subject, setup: Json, *, images: str, connect: str) -> str:
        if opened := self._in_editor(subject):
            subject.settings = opened.settings
        remote = subject.loads_remote_images
        return live_page(subject.title, setup, images=images, connect=connect, remote_images=remote)

    def receive(self, view: View, message: Any) -> None:
        """Acts on a message from a page. One that makes no sense is dropped."""
        kind, line, subject = lookup(message, "type"), lookup(message, "line"), view.subject
        if kind == "ready":
            view.restart()
            subject.visits += 1
            if view not in subject.views:
                subject.views.append(view)
            self._show_soon(subject)
        elif kind == "loadRemoteImages":
            subject.has_consent = True
            self._show_soon(subject)
        elif kind == "reveal" and type(line) is int and 0 <= line < 2**31:
            self._reveal(subject, line)

    def detach(self, view: View) -> None:
        if view in view.subject.views:
            view.subject.views.remove(view)

    def linked_from(self, subject: Subject, address: str) -> int | None:
        """The number of the Markdown file that a relative link names, or of a folder's README."""
        around = subject.surroundings
        path = around.find(address) if around else None
        if around and path and path.is_dir():
            path = around.find(f"{address.partition('#')[0].rstrip('/')}/README.md")
        if not (around and path and path.suffix.lower() in _MARKDOWN_SUFFIXES and path.is_file()):
            return None
        # The editor may know the file by a path through a symbolic link.
        for opened in self.server.documents.values():
            if opened.path and opened.path.name == path.name and opened.path.resolve() == path:
                return self.subjects.index(self._subject_of(opened, around.root))
        linked = Subject(path.as_uri(), path, Surroundings(path.parent, around.root))
        return self.subjects.index(self._known(linked))

    @cached_property
    def _listener(self) -> Listener:
        return Listener(self)

    def _subject_of(self, opened: OpenDocument, root: Path | None = None) -> Subject:
        root = root or self.server.folder_of(opened)
        folder = opened.path.parent if opened.path else root
        around = Surroundings(folder, root or folder) if folder else None
        return self._known(Subject(opened.uri, opened.path, around))

    def _known(self, subject: Subject) -> Subject:
        for known in self.subjects:
            if (known.path or known.uri) == (subject.path or subject.uri):
                return known
        self.subjects.append(subject)
        return subject

    def _in_editor(self, subject: Subject) -> OpenDocument | None:
        return next(filter(subject.is_for, self.server.documents.values()), None)

    def _show_soon(self, subject: Subject) -> None:
        # In the background, where a request can interrupt it. A file is read once, not at each try.
        read: list[OpenDocument] = []
        self.server.background.schedule(subject, 0, partial(self._show, subject, read))

    def _show_everywhere(self, opened: OpenDocument) -> None:
        for subject in self.subjects:
            if subject.views and subject.is_for(opened):
                self._show(subject, [])

    def _show(self, subject: Subject, read: list[OpenDocument]) -> None:
        try:
            opened = self._in_editor(subject)
            if opened is None:
                read[:] = read or [self._from_disk(subject)]
                opened = read[0]
            opened.check()
            for view in subject.views:
                view.show(opened)
        except MarktidyError as error:
            for view in subject.views:
                view.refuse(str(error))

    def _from_disk(self, subject: Subject) -> OpenDocument:
        if subject.path is None:
            raise MarktidyError("the document has been closed")
        copy = OpenDocument(subject.uri, 0, Client())
        self.server.load_settings(copy)
        try:
            check_size(subject.path.stat().st_size, copy.settings)
            copy.set_text(subject.path.read_bytes().decode())
        except OSError as error:
            raise MarktidyError(f"{subject.title}: {error.strerror}") from error
        except UnicodeError as error:
            raise MarktidyError(f"{subject.title} is not in the UTF-8 encoding") from error
        return copy

    def _forget(self, opened: OpenDocument) -> None:
        for subject in self.subjects:
            if subject.is_for(opened):
                subject.has_consent, subject.cursor = False, None
                if subject.views:
                    self._show_soon(subject)

    def _reveal(self, subject: Subject, line: int) -> None:
        if not self.server.client.shows_documents:
            subject.tell({"type": "notice", "text": f"That is line {line + 1}"})
            return
        opened, start = self._in_editor(subject), {"line": line, "character": 0}
        params = {
            "uri": opened.uri if opened else subject.uri,
            "takeFocus": True,
            "selection": {"start": start, "end": start},
        }
        self.server.ask(types.WINDOW_SHOW_DOCUMENT, params, lambda _: None)
