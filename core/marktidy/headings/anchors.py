"""Turns the text of headings into the anchors that GitHub, GitLab and MkDocs give them."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote

_WORD_CATEGORIES = frozenset({"Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd", "Nl", "Pc"})
# Letters in circles and squares are symbols by category, yet Unicode counts them as alphabetic.
_ENCLOSED_LETTER = re.compile("[Ⓐ-ⓩ🄰-🅉🅐-🅩🅰-🆉]")

_MKDOCS_DROPPED = re.compile(r"[^\w\s-]")
_MKDOCS_SEPARATORS = re.compile(r"[-\s]+")
_MKDOCS_NUMBERED = re.compile(r"(.*)_([0-9]{1,18})")

# What would end or change a link's destination, and the variation selectors, which nobody can see.
_UNFIT_IN_LINK = re.compile(r"[\s\x00-\x1f\x7f\"'%&()<>\\`|$\ufe00-\ufe0f]")


class _GitHubCharacters(dict[int, str]):
    """A table for `str.translate` that fills itself with the characters it meets."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        stays = unicodedata.category(character) in _WORD_CATEGORIES
        kept = self[code] = character if stays or _ENCLOSED_LETTER.match(character) else ""
        return kept


_GITHUB_CHARACTERS = _GitHubCharacters({ord(" "): "-", ord("-"): "-"})


def slug(text: str, style: str) -> str:
    """The anchor of a heading with this rendered text, before duplicates are numbered."""
    if style == "mkdocs":
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        return _MKDOCS_SEPARATORS.sub("-", _MKDOCS_DROPPED.sub("", plain).strip().lower())
    return text.lower().translate(_GITHUB_CHARACTERS)


class Numbering:
    """Hands out a document's anchors in order, each one once."""

    def __init__(self, style: str, reserved: Iterable[str] = ()) -> None:
        self._is_mkdocs = style == "mkdocs"
        self._taken = {"", *reserved} if self._is_mkdocs else set(reserved)
        self._last_numbers: dict[str, int] = {}

    def unique(self, wanted: str) -> str:
        anchor = wanted
        if anchor in self._taken:
            stem, number = wanted + ("_" if self._is_mkdocs else "-"), 0
            if self._is_mkdocs and (numbered := _MKDOCS_NUMBERED.fullmatch(wanted)):
                stem, number = numbered[1] + "_", int(numbered[2])
            number = self._last_numbers.get(wanted, number)
            while anchor in self._taken:
                number += 1
                anchor = f"{stem}{number}"
            self._last_numbers[wanted] = number
        self._taken.add(anchor)
        return anchor


def as_fragment(anchor: str, *, ascii_only: bool = False) -> str:
    """The anchor as it is written after the `#` of a link."""
    if ascii_only:
        return quote(anchor, safe="", errors="replace")
    return _UNFIT_IN_LINK.sub(lambda unfit: quote(unfit[0], safe=""), anchor)
