"""The server's state, and what its features share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import converters, types
from pygls.exceptions import JsonRpcContentModified, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from marktidy import __version__
from marktidy.actions.offer import Context, Outcome
from marktidy.document import Span
from marktidy.errors import MarktidyError
from marktidy.links.resolving import LinkResolver
from marktidy.settings import DEFAULTS, Settings
from marktidy.workspace.settings_files import FileSettings, settings_for
from marktidy.workspace.snapshot import Snapshot, Workspace
from marktidy_lsp.background import Background
from marktidy_lsp.client import Client, lookup
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.locations import Locations
from marktidy_lsp.mended_pages import MendedPages, without_configuration
from marktidy_lsp.positions import Json
from marktidy_lsp.protocol import Protocol, as_refusal

DocumentCallback = Callable[[OpenDocument], None]


class Server(LanguageServer):
    """The server. Features register with `feature` and `command`; a command takes one argument."""

    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(
            "marktidy",
            __version__,
            protocol_cls=Protocol,
            converter_factory=converters.get_converter,
        )
        self.client = Client()
        self.project_files = Workspace(settings_of=self._settings_of)
        self.initial_settings = self.editor_settings = DEFAULTS
        self.documents: dict[str, OpenDocument] = {}
        self.background = Background(lambda error: self.warn_once(as_refusal(error).message))
        # Handlers and background work hold this. Any other thread must, to touch a document.
        self.lock = self.background.lock
        self.mended_pages = MendedPages(self.project_files)
        self.closing_callbacks: list[DocumentCallback] = []
        self._settled_callbacks: list[tuple[DocumentCallback, float]] = []
        self._warned: set[str] = set()

    @property
    def folders(self) -> list[Path]:
        return self.project_files.folders

    def serve(self) -> int:
        return self.protocol.serve(self.background)

    def document(self, uri: str, version: int | None = None) -> OpenDocument:
        """The open document. Refuses one that is unfit to work on, or no longer at `version`."""
        opened = self.documents.get(uri)
        if opened is None:
            raise JsonRpcInvalidParams(f"{uri} is not open")
        if version is not None and version != opened.version:
            raise JsonRpcContentModified("the document has changed; try again")
        opened.check()
        return opened

    def context(self, opened: OpenDocument, selection: Span, **how: Any) -> Context:
        return Context(
            opened.document, opened.settings, selection, workspace=self.project_files, **how
        )

    def snapshot(self, opened: OpenDocument) -> Snapshot | None:
        return self.project_files.snapshot(opened.path) if opened.path else None

    def resolver(self, opened: OpenDocument) -> LinkResolver:
        return LinkResolver(opened.document, self.snapshot(opened))

    def locations(self, asker: OpenDocument | None = None) -> Locations:
        return Locations(self.client, self.documents.values(), asker)

    def workspace_edit(self, outcome: Outcome, asker: OpenDocument | None = None) -> Json:
        outcome, withheld = without_configuration(outcome, self.client)
        for page, edits, *_ in withheld:
            place = f"{Path(page).name}:{edits[0].span.start.line + 1}"
            self.tell(f"left for you to mend: {place}", types.MessageType.Warning)
        self.mended_pages.note(outcome)
        return self.locations(asker).workspace_edit(outcome)

    def unmended_places(self, outcome: Outcome) -> list[Json]:
        uri = self.locations().uri
        return [{"uri": uri(path), "line": at, "reason": why} for path, at, why in outcome.unmended]

    def tell_of(self, outcome: Outcome) -> None:
        """Shows the outcome's message, or hands its places to a client that can open them."""
        lists_places = lookup(self.client.capabilities, "experimental.marktidyUnmended")
        if outcome.unmended and lists_places:
            self.protocol.notify("marktidy/unmended", {"places": self.unmended_places(outcome)})
        elif outcome.message:
            kind = types.MessageType.Warning if outcome.unmended else types.MessageType.Info
            self.tell(outcome.message, kind)

    def folder_of(self, opened: OpenDocument) -> Path | None:
        """The document's workspace folder. An untitled one belongs to the first."""
        return self.folder_around(opened.path) if opened.path else next(iter(self.folders), None)

    def folder_around(self, path: Path) -> Path | None:
        """The innermost workspace folder that holds the path."""
        return max(filter(path.is_relative_to, self.folders), default=None)

    def load_settings(self, opened: OpenDocument) -> None:
        """Brings the document's settings up to date with the editor's and the files on disk."""
        editor, error = self.editor_settings, None
        found = FileSettings(editor)
        try:
            if opened.path:
                # The folder matters only to the editor's own patterns.
                folder = self.folder_of(opened) if editor.exclude or editor.leaks.exclude else None
                found = settings_for(opened.path, editor, folder)
            elif folder := self.folder_of(opened):
                found = FileSettings(self._settings_of(folder / "untitled"))
        except MarktidyError as failure:
            error = f"{failure}. Nothing is formatted until that is mended."
            if error != opened.settings_error:
                self.warn_once(error)
        if opened.settings_error and not error:
            self._warned.discard(opened.settings_error)
        opened.settings_error = error
        if opened.configure(found):
            self.project_files.forget_settings()
            self.note_change(opened)

    def on_settled(self, callback: DocumentCallback, delay: float = 0.25) -> None:
        """Calls back, in the background, `delay` seconds after a document or its settings changed.

        The callback may be stopped at any `pause_point`, and is then called again. It should
        call `check` on the document first.
        """
        self._settled_callbacks.append((callback, delay))

    def on_closed(self, callback: DocumentCallback) -> None:
        self.closing_callbacks.append(callback)

    def note_change(self, opened: OpenDocument) -> None:
        for callback, delay in self._settled_callbacks:
            work = partial(self._call_if_open, callback, opened.uri)
            self.background.schedule((callback, opened.uri), delay, work)

    def ask(self, method: str, params: object, then: Callable[[Any], None]) -> None:
        """Sends a request. `then` gets the result as plain JSON, or None if the client refuses."""

        def contained(result: Any) -> None:
            try:
                then(result)
            except Exception as error:
                self.tell(as_refusal(error).message, types.MessageType.Warning)

        self.protocol.send_request(method, params, contained)

    def apply(self, opened: OpenDocument, outcome: Outcome, label: str) -> None:
        def report(result: Any) -> None:
            if not lookup(result, "applied"):
                reason = lookup(result, "failureReason") or "the document may have changed"
                raise MarktidyError(f"the editor did not apply “{label}”: {reason}")

        params = {"label": label, "edit": self.workspace_edit(outcome, opened)}
        self.ask(types.WORKSPACE_APPLY_EDIT, params, report)

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        params = {"type": kind.value, "message": f"marktidy: {message}"}
        self.protocol.notify(types.WINDOW_SHOW_MESSAGE, params)

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.tell(message, types.MessageType.Warning)

    def _settings_of(self, page: Path) -> Settings:
        return settings_for(page, self.editor_settings).settings

    def _call_if_open(self, callback: DocumentCallback, uri: str) -> None:
        if opened := self.documents.get(uri):
            callback(opened)
