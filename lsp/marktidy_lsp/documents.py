"""Our copy of a document that is open in the editor."""

from itertools import count

from lsprotocol import types

from marktidy.document import Document
from marktidy.document.limits import check_size
from marktidy.errors import MarktidyError
from marktidy.patterns import regex
from marktidy.settings import DEFAULTS, flavor_of
from marktidy.workspace.settings_files import FileSettings
from marktidy_lsp.client import Client, path_of
from marktidy_lsp.positions import Positions

_LONE_CARRIAGE_RETURN = regex(r"\r(?!\n)")
_revisions = count()


class OpenDocument:
    """A document with its version and settings. `positions` converts to and from the protocol."""

    def __init__(self, uri: str, version: int, client: Client) -> None:
        self.uri = uri
        self.path = path_of(uri)
        # The path as the project's index spells it.
        self.page = self.path.as_posix() if self.path else None
        self.version = version
        # A cache key. Unlike the version, it is never used twice, and changes with the settings.
        self.revision = next(_revisions)
        self.settings = DEFAULTS
        self.excluded = False
        # Why the project's settings could not be read.
        self.settings_error: str | None = None
        # The text that the editor opened, until the background has noted its headings.
        self.first_text: str | None = None
        self._client = client
        self._out_of_step: str | None = "the document could not be read; open it again"
        self._hold(Document(""))

    def check(self) -> None:
        """Refuses a document that is too large, or that the editor may hold differently."""
        if self._out_of_step:
            raise MarktidyError(self._out_of_step)
        check_size(self.document.size, self.settings)

    def configure(self, found: FileSettings) -> bool:
        """Takes on the settings that were found for the file. Returns whether anything changed."""
        if (found.settings, found.excluded) == (self.settings, self.excluded):
            return False
        self.settings, self.excluded = found.settings, found.excluded
        self.document.use_flavor(flavor_of(found.settings))
        self.revision = next(_revisions)
        return True

    def set_text(self, text: str) -> None:
        self.revision = next(_revisions)
        self._out_of_step = None
        # Text somewhat over the limit is still followed, so that it can come back under it.
        followed = 2 * max(self.settings.max_bytes, DEFAULTS.max_bytes)
        try:
            if len(text) > followed:
                check_size(len(text), self.settings)
            self._hold(Document(text, self.settings._replace(max_bytes=4 * followed), self.path))
        except MarktidyError as error:
            self.lose_step(str(error))
        self._notice_carriage_returns(text)

    def change(self, range: types.Range | None, text: str) -> None:
        if range is None:
            before = self.document
            self.set_text(text)
            self.document.inherit_edited(before)
        elif not self._out_of_step:
            self.revision = next(_revisions)
            span = self.positions.span(range)
            if self._client.keeps_carriage_returns and (
                # In a file with mixed line ends, such an editor can type after the "\r" of one.
                self.document.line_ends[span.end.line] == "\r\n"
                and self.positions.lsp_position(span.end)["character"] < range.end.character
            ):
                self._notice_carriage_returns("\r")
            self.document.replace(span, text)
            self._notice_carriage_returns(text)

    def lose_step(self, reason: str) -> None:
        self._out_of_step = f"{reason}; mend that and open the file again"
        self.revision = next(_revisions)

    def renew(self) -> None:
        """Starts a new revision, for when answers about the document change but not its text."""
        self.revision = next(_revisions)

    def checked_document(self) -> Document:
        self.check()
        return self.document

    def _hold(self, document: Document) -> None:
        self.document = document
        self.positions = Positions(document.lines, self._client.position_encoding)

    def _notice_carriage_returns(self, text: str) -> None:
        if self._client.keeps_carriage_returns and _LONE_CARRIAGE_RETURN.search(text):
            self.lose_step(
                "a line holds a carriage return (^M), which ends a line in Markdown but not in "
                "this editor, so edits could land in the wrong place"
            )
