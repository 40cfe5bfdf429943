"""One page that shows a document."""

from collections.abc import Callable, Iterable
from html import unescape
from itertools import islice
from pathlib import Path

from marktidy.checks.blocked_content import blocked_content
from marktidy.document import Document
from marktidy.document.caching.pausing import pause_point
from marktidy.document.lines import common_ends
from marktidy.patterns import regex
from marktidy.render.fragments import Section
from marktidy.render.options import Options
from marktidy.render.sections import Rendering
from marktidy.render.sites.embeds import Embeds
from marktidy.workspace.local_files import version_of
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.preview.patches import patch_between
from marktidy_lsp.preview.previewed_document import PreviewedDocument

_MAX_LISTED = 100
_MOST_TYPED_LINES = 3
_LOCAL_PICTURE = regex(r' data-src(?:set)?="([^"]*)"')

# Gives the address that loads a picture, from its written address, its file and its version.
PictureAddress = Callable[[str, Path, str], str]


class View:
    """One connected page, which is sent only what it lacks. Any thread may `send`."""

    def __init__(
        self,
        previewed: PreviewedDocument,
        send: Callable[[Json], None],
        picture_address: PictureAddress,
        *,
        is_panel: bool = False,
    ) -> None:
        self.previewed = previewed
        self.send = send
        self.is_panel = is_panel
        self._picture_address = picture_address
        self.restart()

    def restart(self) -> None:
        """Starts afresh, for a page that has just loaded and is empty."""
        self._rendering = Rendering()
        self._sections: list[Section] = []
        self._state: Json = {}
        self._lines: list[str] = []
        self._embeds: Embeds | None = None
        # Where each local picture loads from, and those that the page has yet to be told.
        self._pictures: dict[str, str] = {}
        self._unsent_pictures: dict[str, str] = {}

    def show(self, opened: OpenDocument) -> None:
        document, settings, previewed = opened.document, opened.settings, self.previewed
        previewed.settings = settings
        remote_images = previewed.loads_remote_images
        options = Options.from_settings(settings)._replace(
            live=True, has_styles=True, remote_images=remote_images
        )
        listed = list(islice(blocked_content(document, settings), _MAX_LISTED + 1))
        sections = self._rendering.update(document, options)
        if document.flavor.syntax.embeds_notes:
            if not (self._embeds and self._embeds.options == options):
                self._embeds = Embeds(options)
            embeds, files = self._embeds, previewed.linked_files()
            sections = [Section(embeds.with_notes(html, files), lines) for html, lines in sections]
        state = {
            "blocked": [[found.span.start.line, found.message] for found in listed[:_MAX_LISTED]],
            "moreBlocked": len(listed) > _MAX_LISTED,
            "remoteImages": remote_images,
            "isInEditor": opened is not previewed.saved,
        }
        message: Json = {}
        if patch := patch_between(self._sections, sections):
            message["patch"] = patch
            if opened is not previewed.saved and (line := self._typed_line(document)) is not None:
                message["typedLine"] = line
            added = sections[patch["at"] : patch["at"] + len(patch["insert"])]
            written = _LOCAL_PICTURE.findall("".join(section.html for section in added))
            if new := set(map(unescape, written)) - self._pictures.keys():
                self._locate_pictures(new)
        if state != self._state:
            message["state"] = state
        if not self._sections:
            message["cursor"] = previewed.cursor
        self._sections, self._state, self._lines = sections, state, document.lines[:]
        self._update(message)

    def has_stale_embeds(self) -> bool:
        return bool(self._embeds and self._embeds.forget_changed(self.previewed.linked_files()))

    def refresh_pictures(self) -> None:
        """Makes the page reload each local picture that was created, changed or deleted."""
        if self._state and self._pictures:
            self._locate_pictures(list(self._pictures))
            self._update({})

    def show_problem(self, reason: str) -> None:
        """Shows why the page is out of date. The page keeps its content."""
        self._state = {}
        self.send({"type": "problem", "text": reason})

    def _typed_line(self, document: Document) -> int | None:
        """The last line that is new since the last update, if so few are that keys made them."""
        head, tail = common_ends(self._lines, document.lines)
        end = len(document.lines) - tail
        return end - 1 if self._lines and 0 < end - head <= _MOST_TYPED_LINES else None

    def _locate_pictures(self, pictures: Iterable[str]) -> None:
        linked_files = self.previewed.linked_files()
        for written in pictures:
            pause_point()
            found = linked_files.image(written)
            address = (
                self._picture_address(written, found, version_of(found)) if found else "data:,"
            )
            if address != self._pictures.get(written):
                self._pictures[written] = self._unsent_pictures[written] = address

    def _update(self, message: Json) -> None:
        if self._unsent_pictures:
            message["pictures"], self._unsent_pictures = list(self._unsent_pictures.items()), {}
        if message:
            self.send({"type": "update", **message})
