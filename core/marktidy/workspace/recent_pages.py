"""Keeps closed pages parsed, for when they are asked for again."""

from marktidy.document import Document


class RecentPages:
    """The last page, and as many before it as fit in `most_bytes` of text."""

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._pages: dict[str, Document] = {}

    def shared(self, document: Document) -> Document:
        """The same text as it was parsed earlier, or else this document."""
        page = str(document.path)
        if known := self._pages.pop(page, None):
            self._room += known.size
            if (known.flavor, known.lines) == (document.flavor, document.lines):
                document = known
        self._room -= document.size
        while self._room < 0 and self._pages:
            self._room += self._pages.pop(next(iter(self._pages))).size
        self._pages[page] = document
        return document
