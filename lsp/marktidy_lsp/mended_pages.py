"""Remembers the pages whose links the editor was asked to mend, to know them at their save."""

from dataclasses import replace

from marktidy.actions.offer import Outcome
from marktidy.document import Document
from marktidy.document.editing import lines_after
from marktidy.document.lines import BOM, split_lines
from marktidy.flavors.routing.routes import is_markdown
from marktidy.workspace.changes import PageEdits, saved_texts
from marktidy.workspace.snapshot import Workspace
from marktidy_lsp.client import Client, lookup


class MendedPages:
    """A page is known by its text alone, since it may be saved under another name."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._untouched: set[int] = set()
        # The moves of our last rename, and the text that its edit gives the page that asked.
        self._renamed: tuple[dict[str, str], str, int] | None = None

    def note(self, outcome: Outcome) -> None:
        """Notes the outcome's other pages, before and after, unless the user has typed in them."""
        for edited in outcome.elsewhere:
            opened = self._workspace.open_pages.get(edited.page)
            if not opened or 1 not in opened().edited or self.is_untouched(opened()):
                self._untouched.update(self._fingerprints(edited))

    def is_untouched(self, document: Document) -> bool:
        """Whether nothing but such a mending, or its undoing, has changed the page."""
        return bool(self._untouched) and _fingerprint(document.lines) in self._untouched

    def note_rename(self, outcome: Outcome, page: str | None) -> None:
        own = next((each for each in outcome.elsewhere if each.page == page), None)
        self._renamed = own and (dict(outcome.moves), own.page, self._fingerprints(own)[1])

    def has_mended_for(self, moves: dict[str, str]) -> bool:
        """Whether these are the moves of our last rename, and the editor has made its edits."""
        renamed, self._renamed = self._renamed, None
        if renamed is None or renamed[0] != moves:
            return False
        opened = self._workspace.open_pages.get(renamed[1])
        return opened is not None and _fingerprint(opened().lines) == renamed[2]

    def _fingerprints(self, edited: PageEdits) -> list[int]:
        if edited.content is not None:
            texts = saved_texts(edited)
            return [_fingerprint(split_lines(text.removeprefix(BOM))[0]) for text in texts]
        if opened := self._workspace.open_pages.get(edited.page):
            document = opened()
            return [_fingerprint(document.lines), _fingerprint(lines_after(document, edited.edits))]
        return []


def without_configuration(outcome: Outcome, client: Client) -> tuple[Outcome, list[PageEdits]]:
    """The outcome as the client can safely apply it, and the edits that are withheld from it.

    Editors show us only their Markdown. Edits to `mkdocs.yml` are made from the disk, and would
    garble it if it is open and changed. A client that sets `marktidyUnmended` guards against that.
    """
    if lookup(client.capabilities, "experimental.marktidyUnmended"):
        return outcome, []
    safe, withheld = list[PageEdits](), list[PageEdits]()
    for each in outcome.elsewhere:
        (safe if each.content is None or is_markdown(each.page) else withheld).append(each)
    return replace(outcome, elsewhere=safe), withheld


def _fingerprint(lines: list[str]) -> int:
    return hash(tuple(lines))
