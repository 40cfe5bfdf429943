"""How much of one text is still in another, in any language."""

from itertools import pairwise

from marktidy.patterns import regex

# A word, or one character of a script that is written without spaces.
_WORD = regex(r"[^\W\u0e00-\u0eff\u2e80-\u9fff]+|\w")
_COMPARED_LENGTH = 20_000

# A text's pairs of neighbouring words, each as its hash.
Wording = frozenset[int]


def wording_of(text: str) -> Wording:
    words = _WORD.findall(text[:_COMPARED_LENGTH].lower())
    return frozenset(map(hash, pairwise(["", *words])))


def likeness(one: Wording, other: Wording) -> float:
    """How alike two texts are: 0 with nothing in common, or no words, and 1 with the same words."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)
