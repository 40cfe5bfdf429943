"""A previewed document, and each page that shows it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from marktidy.checks.blocked_content import blocked_content
from marktidy.render.options import Options
from marktidy.render.sections import Rendering, Section
from marktidy.settings import DEFAULTS, Settings
from marktidy.workspace.local_files import Surroundings
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.preview.patches import patch_between

_MAX_LISTED = 100


@dataclass(eq=False)
class Subject:
    uri: str
    path: Path | None
    # None for an untitled document outside any workspace, which can show no files.
    surroundings: Surroundings | None
    # Whether the user has asked for this document's remote images.
    has_consent: bool = False
    # As last seen, in the editor or on disk.
    settings: Settings = DEFAULTS
    cursor: int | None = None
    # How many pages have connected so far.
    visits: int = 0
    views: list["View"] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.path.name if self.path else "Untitled"

    @property
    def loads_remote_images(self) -> bool:
        return self.has_consent or self.settings.preview.remote_images

    def is_for(self, opened: OpenDocument) -> bool:
        # Editors differ in which characters of a URI they escape.
        return opened.path == self.path if self.path else opened.uri == self.uri

    def tell(self, message: Json) -> None:
        for view in self.views:
            view.send(message)


class View:
    """Remembers what its page has, and sends only what differs."""

    def __init__(self, subject: Subject, send: Callable[[Json], None]) -> None:
        self.subject = subject
        self.send = send
        self.restart()

    def restart(self) -> None:
        """For a page that has just loaded, and is empty."""
        self._rendering = Rendering()
        self._sections: list[Section] = []
        self._state: Json = {}

    def show(self, opened: OpenDocument) -> None:
        document, settings = opened.document, opened.settings
        self.subject.settings = settings
        remote_images = self.subject.loads_remote_images
        options = Options.from_settings(settings)._replace(live=True, remote_images=remote_images)
        listed = list(islice(blocked_content(document, settings), _MAX_LISTED + 1))
        sections = self._rendering.update(document, settings, options)
        state = {
            "blocked": [[found.span.start.line, found.message] for found in listed[:_MAX_LISTED]],
            "moreBlocked": len(listed) > _MAX_LISTED,
            "remoteImages": remote_images,
        }
        message: Json = {"type": "update"}
        if patch := patch_between(self._sections, sections):
            message["patch"] = patch
        if state != self._state:
            message["state"] = state
        if not self._sections:
            message["cursor"] = self.subject.cursor
        self._sections, self._state = sections, state
        if len(message) > 1:
            self.send(message)

    def refuse(self, reason: str) -> None:
        """The page keeps what it has, under the reason why that is out of date."""
        self._state = {}
        self.send({"type": "problem", "text": reason})
