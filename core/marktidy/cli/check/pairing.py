"""Tells which of today's findings an earlier commit had too. Each old one excuses one."""

from collections.abc import Callable, Hashable
from pathlib import Path

from marktidy.cli.check.pages import Row

# Findings by their page's path from the top of the repository.
_ByPage = dict[str, list[Row]]
# What two findings must have in common. It is given the top of the tree that the finding is in.
_Trait = Callable[[Row, Path], Hashable]


class OldFindings:
    """The findings of the tree at `then` that no finding of the tree at `now` was paired with."""

    def __init__(self, then: Path, now: Path) -> None:
        self._then, self._now = then, now
        self._rows: _ByPage = {}
        # The strictest first, so that of two like findings the one that was added is left.
        self._traits: list[_Trait] = [_line_of, _text_of, self._target_of]

    def add(self, rows: _ByPage) -> None:
        self._rows |= {page: list(own) for page, own in rows.items()}

    def unpaired_in_own_page(self, found: _ByPage) -> _ByPage:
        left: _ByPage = {}
        for page, rows in found.items():
            new = {page: rows}
            for trait in self._traits:
                new = self._unpaired(new, [page] if page in self._rows else [], trait)
            left |= new
        return left

    def unpaired_in_any_page(self, found: _ByPage) -> _ByPage:
        """The findings that came neither with their line, nor with a page that was moved."""
        found = self._unpaired(found, list(self._rows), _line_of)
        gone = [page for page in self._rows if not (self._now / page).is_file()]
        added = {page: rows for page, rows in found.items() if not (self._then / page).is_file()}
        for trait in self._traits[1:]:
            added = self._unpaired(added, gone, trait)
        return found | added

    def _unpaired(self, found: _ByPage, old_pages: list[str], trait: _Trait) -> _ByPage:
        """What is left of the findings after pairing them with those of the old pages."""
        waiting: dict[Hashable, list[tuple[str, Row]]] = {}
        for page in old_pages:
            for row in self._rows[page]:
                waiting.setdefault((_kind_of(row), trait(row, self._then)), []).append((page, row))
            self._rows[page] = []
        left: _ByPage = {page: [] for page in found}
        for page, rows in found.items():
            for row in rows:
                if partners := waiting.get((_kind_of(row), trait(row, self._now))):
                    partners.pop()
                else:
                    left[page].append(row)
        for partners in waiting.values():
            for page, row in partners:
                self._rows[page].append(row)
        return left

    def _target_of(self, row: Row, top: Path) -> Hashable:
        """The file and fragment that a link names, which a move respells but does not change."""
        if row.target is None or not (file := Path(row.target.file)).is_relative_to(top):
            return row.text
        path = file.relative_to(top)
        is_moved = (self._then / path).exists() != (self._now / path).exists()
        return None if is_moved and row.code == "broken-fragment" else path, row.target.fragment


def _line_of(row: Row, _top: Path) -> Hashable:
    return row.text, row.line


def _text_of(row: Row, _top: Path) -> Hashable:
    return row.text


def _kind_of(row: Row) -> str:
    """The code that the finding has where history is not read, as in the earlier commit."""
    return "unjudged-link" if row.target and row.target.is_doubted else row.code
