"""Chooses delimiters for emphasis that parse as meant, or HTML tags where none do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from unicodedata import category

from marktidy.from_html.emitter.marks import (
    DEL,
    EDGE,
    EM,
    EMPHASIS_CLOSERS,
    EMPHASIS_OPENERS,
    END_EM,
    LINK,
    MARKDOWN,
    PLACEHOLDERS,
    SPACES,
    STRONG,
)
from marktidy.patterns import regex

_MARKS = EMPHASIS_OPENERS + EMPHASIS_CLOSERS
_TAGS = {EM: "em", STRONG: "strong", DEL: "del"}
# So many are not worth several attempts to save a tag.
_MANY_MARKS = 200
_MARK = regex(f"([{_MARKS}])")

# The classes of neighbouring characters, each written as one of its members.
_SPACE, _WORD, _PUNCTUATION, _TILDE = " ", "a", ".", "~"
# Punctuation to CommonMark 0.31, and a letter to GitHub.
_SYMBOL = "\xa9"
_FORBIDDEN = "*"


@dataclass(slots=True)
class _Opener:
    character: str
    length: int
    left: int
    could_close: bool


def write_emphasis(text: str) -> str:
    """The text with a delimiter or a tag for each mark of emphasis."""
    # Texts and marks take turns. Pairs that neither nest nor touch do not affect each other.
    pieces = _MARK.split(text)
    classes = list(map(_outline, pieces[::2]))
    first = depth = 0
    for index, mark in enumerate(pieces[1::2]):
        depth += 1 if mark in EMPHASIS_OPENERS else -1
        if not depth and (classes[index + 1].strip(_TILDE) or index + 2 == len(classes)):
            cluster = slice(2 * first + 1, 2 * index + 2, 2)
            marks = "".join(pieces[cluster])
            pieces[cluster] = _spelling(marks, tuple(classes[first : index + 2]))
            first = index + 1
    return "".join(pieces)


def _outline(text: str) -> str:
    """The classes of the characters that matter to delimiters on either side of the text."""
    if not text:
        return ""
    if "~" not in (text[0], text[-1]):
        return _class_of(text[0]) + _class_of(text[-1])
    inner = _outline(text.strip("~"))
    return _TILDE * (text[0] == "~") + inner + _TILDE * (text[-1] == "~")


def _class_of(character: str) -> str:
    if character in SPACES or character == "\n":
        return _SPACE
    if character in (EDGE, MARKDOWN):
        return _FORBIDDEN
    if character in PLACEHOLDERS or character == LINK:
        return _PUNCTUATION
    group = category(character)[0]
    if group == "S" and not character.isascii():
        return _SYMBOL
    return _PUNCTUATION if group in "PS" else _WORD


@lru_cache(maxsize=4096)
def _spelling(marks: str, texts: tuple[str, ...]) -> tuple[str, ...]:
    """What to write for each mark: the attempt with the fewest tags."""
    pairs = list(_pairs(marks))
    best: list[str] = []
    fewest = len(marks) + 1
    for character_for in _ATTEMPTS if len(marks) < _MANY_MARKS else _ATTEMPTS[:1]:
        # The delimiter's character, or nothing for a tag.
        chosen = [""] * len(marks)
        for number, (start, end, depth) in enumerate(pairs):
            character = "~" if marks[start] == DEL else character_for(marks[start], depth, number)
            chosen[start] = chosen[end] = character
        for _ in range(6):
            misread = _misread(marks, texts, chosen, True) or _misread(marks, texts, chosen, False)
            if not misread:
                break
            for start, end, _ in pairs:
                if start in misread or end in misread:
                    chosen[start] = chosen[end] = ""
        else:
            chosen = [""] * len(marks)
        if chosen.count("") < fewest:
            best, fewest = chosen, chosen.count("")
        if not fewest:
            break
    written = [""] * len(marks)
    for start, end, _ in pairs:
        delimiter, tag = best[start] * _width(marks[start]), _TAGS[marks[start]]
        written[start], written[end] = delimiter or f"<{tag}>", delimiter or f"</{tag}>"
    return tuple(written)


_ATTEMPTS: tuple[Callable[[str, int, int], str], ...] = (
    lambda mark, depth, number: "*",
    lambda mark, depth, number: "_" if mark == EM else "*",
    lambda mark, depth, number: "*_"[depth % 2],
    lambda mark, depth, number: "_*"[depth % 2],
    lambda mark, depth, number: "*_"[number % 2],
    lambda mark, depth, number: "" if depth else "*",
    lambda mark, depth, number: "*" if depth else "",
)


def _pairs(marks: str) -> Iterator[tuple[int, int, int]]:
    """Where each pair starts and ends, and how many are around it."""
    starts = []
    for index, mark in enumerate(marks):
        if mark in EMPHASIS_OPENERS:
            starts.append(index)
        else:
            yield starts.pop(), index, len(starts)


def _misread(marks: str, texts: tuple[str, ...], chosen: list[str], on_github: bool) -> set[int]:
    """The marks that a parser would not pair as they are meant. It follows CommonMark's rules."""
    stack: list[_Opener] = []
    # cmark-gfm never again looks below the place where a run of the same kind found no opener.
    floors: dict[tuple[str, int], int] = {}
    runs = list(_runs(marks, texts, chosen, on_github))
    unable = {
        index
        for _, indices, can_open, can_close in runs
        for index in indices
        if not (can_open if marks[index] in EMPHASIS_OPENERS else can_close)
    }
    if unable:
        return unable
    for character, indices, can_open, can_close in runs:
        left = length = sum(_width(marks[index]) for index in indices)
        kind = (character, length % 3)
        if character == "~" and length != 2:
            return {indices[-1]}
        for index in indices:
            if marks[index] in EMPHASIS_OPENERS:
                if can_close:
                    if any(_match(opener, character, length, True) for opener in stack):
                        return {index}
                    floors[kind] = len(stack)
                stack.append(_Opener(character, length, left, can_close))
                break
            opener = stack[-1]
            used = min(opener.left, left, 2)
            if (
                used != _width(marks[index])
                or not _match(opener, character, length, can_open)
                or len(stack) <= floors.get(kind, 0)
            ):
                return {index}
            left -= used
            opener.left -= used
            if not opener.left:
                stack.pop()
                floors = {key: min(floor, len(stack)) for key, floor in floors.items()}
    return set()


def _width(mark: str) -> int:
    return 1 if mark in (EM, END_EM) else 2


def _match(opener: _Opener, character: str, length: int, closer_could_open: bool) -> bool:
    """Whether two runs pair. CommonMark's "rule of three" keeps those of `*a**b` apart."""
    return opener.character == character and not (
        (opener.could_close or closer_could_open)
        and (opener.length + length) % 3 == 0
        and length % 3 != 0
    )


def _runs(
    marks: str, texts: tuple[str, ...], chosen: list[str], on_github: bool
) -> Iterator[tuple[str, list[int], bool, bool]]:
    """The runs of delimiters: each one's character, marks, and whether it can open and close."""
    # One character for each mark, and the outline of each text. Marks have their index.
    line: list[tuple[str, int]] = [(_SPACE, -1), *((one, -1) for one in texts[0])]
    for index in range(len(marks)):
        line.append((chosen[index], index) if chosen[index] else (_PUNCTUATION, -1))
        line += [(one, -1) for one in texts[index + 1]]
    line.append((_SPACE, -1))
    end = 0
    for (character, is_run), group in groupby(line, lambda entry: (entry[0], entry[1] >= 0)):
        indices = [index for _, index in group]
        start, end = end, end + len(indices)
        if not is_run:
            continue
        # For `*` and `_`, GitHub looks past tildes.
        skipped = _TILDE if on_github and character != "~" else ""
        before = _neighbour(line, start - 1, -1, skipped, on_github)
        after = _neighbour(line, end, 1, skipped, on_github)
        left_flanking = after != _SPACE and (after != _PUNCTUATION or before != _WORD)
        right_flanking = before != _SPACE and (before != _PUNCTUATION or after != _WORD)
        if _FORBIDDEN in (before, after):
            yield character, indices, False, False
        elif character == "_":
            can_open = left_flanking and (not right_flanking or before == _PUNCTUATION)
            can_close = right_flanking and (not left_flanking or after == _PUNCTUATION)
            yield character, indices, can_open, can_close
        else:
            yield character, indices, left_flanking, right_flanking


def _neighbour(line: list[tuple[str, int]], at: int, step: int, skipped: str, github: bool) -> str:
    while line[at][0] == skipped:
        at += step
    character, index = line[at]
    if index >= 0 or character == _TILDE:
        return _PUNCTUATION
    if character == _SYMBOL:
        return _WORD if github else _PUNCTUATION
    return character
