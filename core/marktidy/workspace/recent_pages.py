"""Keeps closed pages parsed, for when they are asked for again."""

from marktidy.document import Document


class RecentPages:
    """The last pages that a link led to, and the last that were checked, in so many bytes of text.

    The first kind wait for their own check. Few of the second are ever asked for again.
    """

    def __init__(self, linked_bytes: int = 0, checked_bytes: int = 0) -> None:
        self._linked, self._checked = _LastPages(linked_bytes), _LastPages(checked_bytes)

    def shared(self, document: Document, *, is_checked: bool = False) -> Document:
        """The document that was parsed earlier from the same text, or else this one."""
        page = str(document.path)
        known = self._linked.take(page) or self._checked.take(page)
        if known and (known.flavor, known.lines) == (document.flavor, document.lines):
            document = known
        (self._checked if is_checked else self._linked).add(page, document)
        return document


class _LastPages:
    """The last page, and as many before it as fit in `most_bytes` of text."""

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._pages: dict[str, Document] = {}

    def take(self, page: str) -> Document | None:
        if document := self._pages.pop(page, None):
            self._room += document.size
        return document

    def add(self, page: str, document: Document) -> None:
        self._room -= document.size
        while self._room < 0 and self._pages:
            self.take(next(iter(self._pages)))
        self._pages[page] = document
