"""What an action is given and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from marktidy.document import Document, Edit, Position, Span
from marktidy.settings import Settings

if TYPE_CHECKING:
    from marktidy.workspace.changes import PageEdits, Unmended
    from marktidy.workspace.snapshot import Snapshot, Workspace


class Context(NamedTuple):
    document: Document
    settings: Settings
    selection: Span
    # False where the editor asks by itself, as it does on every cursor move.
    invoked: bool = True
    # True where the user named this very action, so that it need not guess whether it is wanted.
    by_name: bool = False
    workspace: "Workspace | None" = None
    # All of the editor's cursors, where it tells them.
    cursors: Sequence[Position] = ()

    @property
    def cursor(self) -> Position:
        return self.selection.start

    def snapshot(self) -> "Snapshot | None":
        """A snapshot of the document's project, or None for text that is in no file."""
        path = self.document.path
        return self.workspace.snapshot(path) if self.workspace and path else None


@dataclass(frozen=True, slots=True)
class Outcome:
    edits: Sequence[Edit] = ()
    # What to select afterwards, in the text as the edits leave it.
    selection: Span | None = None
    # One line for the user, such as what a conversion left out.
    message: str | None = None
    # A result that goes elsewhere than into the document.
    text: str | None = None
    # Edits to other pages, and then the new path of each file that moves, by its old one.
    elsewhere: Sequence["PageEdits"] = ()
    moves: Mapping[str, str] = field(default_factory=dict)
    # What those leave for the writer to mend. The message names the first few.
    unmended: Sequence["Unmended"] = ()


class Offer(NamedTuple):
    """An action that applies here. Made on every keystroke, so the work belongs in `perform`."""

    title: str
    perform: Callable[[], Outcome]
