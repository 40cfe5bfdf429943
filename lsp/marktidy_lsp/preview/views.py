"""One page that shows a document."""

from collections.abc import Callable, Iterable
from html import unescape
from itertools import islice
from pathlib import Path

from marktidy.checks.blocked_content import blocked_content
from marktidy.document.caching.pausing import pause_point
from marktidy.patterns import regex
from marktidy.render.fragments import Section
from marktidy.render.linked_files import LinkedFiles
from marktidy.render.options import Options
from marktidy.render.sections import Rendering
from marktidy.render.sites.embeds import Embeds
from marktidy.workspace.local_files import version_of
from marktidy_lsp.documents import OpenDocument
from marktidy_lsp.positions import Json
from marktidy_lsp.preview.patches import html_in, patch_between
from marktidy_lsp.preview.subjects import Subject

_MAX_LISTED = 100
_LOCAL_PICTURE = regex(r' data-src(?:set)?="([^"]*)"')

# From a picture's written address, its file and that file's version to an address that loads.
PictureAddress = Callable[[str, Path, str], str]


class View:
    """A view remembers what its page has, and sends only what differs. Any thread may `send`."""

    def __init__(
        self,
        subject: Subject,
        send: Callable[[Json], None],
        picture_address: PictureAddress,
        *,
        is_panel: bool = False,
    ) -> None:
        self.subject = subject
        self.send = send
        self.is_panel = is_panel
        self._picture_address = picture_address
        self.restart()

    def restart(self) -> None:
        """Starts afresh, for a page that has just loaded and is empty."""
        self._rendering = Rendering()
        self._sections: list[Section] = []
        self._state: Json = {}
        self._embeds: Embeds | None = None
        # Where each local picture loads from, and those that the page has yet to be told.
        self._pictures: dict[str, str] = {}
        self._untold: dict[str, str] = {}

    def show(self, opened: OpenDocument) -> None:
        document, settings, subject = opened.document, opened.settings, self.subject
        subject.settings = settings
        remote_images = subject.loads_remote_images
        options = Options.from_settings(settings)._replace(
            live=True, has_styles=True, remote_images=remote_images
        )
        listed = list(islice(blocked_content(document, settings), _MAX_LISTED + 1))
        sections = self._rendering.update(document, options)
        if document.flavor.syntax.embeds_notes:
            if not (self._embeds and self._embeds.options == options):
                self._embeds = Embeds(options)
            linked_files = subject.linked_files()
            sections = [_filled(section, self._embeds, linked_files) for section in sections]
        state = {
            "blocked": [[found.span.start.line, found.message] for found in listed[:_MAX_LISTED]],
            "moreBlocked": len(listed) > _MAX_LISTED,
            "remoteImages": remote_images,
            "isInEditor": opened is not subject.saved,
        }
        message: Json = {}
        if patch := patch_between(self._sections, sections):
            message["patch"] = patch
            written = {found for html in html_in(patch) for found in _LOCAL_PICTURE.findall(html)}
            if new := set(map(unescape, written)) - self._pictures.keys():
                self._locate(new)
        if state != self._state:
            message["state"] = state
        if not self._sections:
            message["cursor"] = subject.cursor
        self._sections, self._state = sections, state
        self._update(message)

    def has_stale_embeds(self) -> bool:
        return bool(self._embeds and self._embeds.forget_changed(self.subject.linked_files()))

    def refresh_pictures(self) -> None:
        """Has the page load again each local picture that has come, changed or gone."""
        if self._state and self._pictures:
            self._locate(list(self._pictures))
            self._update({})

    def refuse(self, reason: str) -> None:
        """The page keeps what it has, under the reason why that is out of date."""
        self._state = {}
        self.send({"type": "problem", "text": reason})

    def _locate(self, pictures: Iterable[str]) -> None:
        linked_files = self.subject.linked_files()
        for written in pictures:
            pause_point()
            found = linked_files.image(written)
            address = (
                self._picture_address(written, found, version_of(found)) if found else "data:,"
            )
            if address != self._pictures.get(written):
                self._pictures[written] = self._untold[written] = address

    def _update(self, message: Json) -> None:
        if self._untold:
            message["pictures"], self._untold = list(self._untold.items()), {}
        if message:
            self.send({"type": "update", **message})


def _filled(section: Section, embeds: Embeds, linked_files: LinkedFiles) -> Section:
    if 'class="embed"' not in section.html:
        return section
    return Section(embeds.filled(section.html, linked_files), section.lines)
