"""GitHub, the reference for every page that belongs to no site."""

import unicodedata

from marktidy.flavors.flavor import Anchors, Flavor
from marktidy.patterns import regex

_WORD_CATEGORIES = frozenset({"Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Me", "Nd", "Nl", "Pc"})
# Letters in circles and squares are symbols by category, yet Unicode counts them as alphabetic.
_ENCLOSED_LETTER = regex("[Ⓐ-ⓩ🄰-🅉🅐-🅩🅰-🆉]")


class _Characters(dict[int, str]):
    """A table for `str.translate` that fills itself with the characters it meets."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        stays = category in _WORD_CATEGORIES or (
            category == "So" and _ENCLOSED_LETTER.match(character)
        )
        kept = self[code] = character if stays else ""
        return kept


_CHARACTERS = _Characters({ord(" "): "-", ord("-"): "-"})


def slug(text: str) -> str:
    return text.lower().translate(_CHARACTERS)


FLAVOR = Flavor(
    "gfm",
    "GitHub",
    Anchors(
        slug,
        prefix="user-content-",
        # The README's box and the tabs beside it on a repository's page, and lines of the source.
        generated=r"readme|[\w.-]+-ov-file|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?",
    ),
)
