"""A document that is previewed, whether the editor has it open or not."""

from dataclasses import dataclass
from pathlib import Path

from marktidy.render.linked_files import LinkedFiles
from marktidy.settings import DEFAULTS, Settings, flavor_of
from marktidy.workspace.local_files import LocalFiles
from marktidy.workspace.snapshot import Workspace
from marktidy_lsp.documents import OpenDocument


@dataclass(eq=False)
class PreviewedDocument:
    uri: str
    path: Path | None
    # None for an untitled document outside any workspace, which can show no files.
    files: LocalFiles | None
    workspace: Workspace
    # Whether the user has asked for this document's remote images.
    allows_remote_images: bool = False
    # The document's latest settings, whether it is open or closed.
    settings: Settings = DEFAULTS
    # The cursor's line, with the share of that line that stands before it.
    cursor: float | None = None
    # The editor's version of the text when it last settled. Another one means typing.
    version: int | None = None
    # How many pages have connected so far.
    visits: int = 0
    # While the editor does not have the document: the saved file, and its version when it was read.
    saved: OpenDocument | None = None
    saved_version: str | None = None

    @property
    def title(self) -> str:
        return self.path.name if self.path else "Untitled"

    @property
    def loads_remote_images(self) -> bool:
        return self.allows_remote_images or self.settings.preview.remote_images

    def linked_files(self) -> LinkedFiles:
        """The files that the document links to, as they are on disk now."""
        snapshot = self.workspace.snapshot(self.path) if self.path else None
        return LinkedFiles(self.files, self.path, flavor_of(self.settings), snapshot)

    def is_for(self, opened: OpenDocument) -> bool:
        # Editors differ in which characters of a URI they escape.
        return opened.path == self.path if self.path else opened.uri == self.uri
