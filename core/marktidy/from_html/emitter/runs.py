"""Turns a run of text and marks into Markdown."""

import re
from itertools import groupby

from marktidy.from_html.emitter import marks
from marktidy.from_html.emitter.dialect import Dialect
from marktidy.from_html.emitter.emphasis import write_emphasis
from marktidy.from_html.emitter.escaping import escape_line_starts, escape_text
from marktidy.from_html.emitter.marks import (
    BREAK,
    CLOSERS,
    DEL,
    EDGE,
    EM,
    END_LINK,
    LINK,
    OPENERS,
    PLACEHOLDER,
    PLACEHOLDERS,
    SPACES,
    SPAN,
    STRONG,
    TAG,
)
from marktidy.from_html.emitter.place import Place
from marktidy.from_html.emitter.spans import code_span, code_text
from marktidy.patterns import regex

# Two plain spaces at the start let the search skip along.
_SPACES_IN_A_ROW = regex("   *")
_TRAILING_SPACES = regex(f"(?<![ \xa0])[ \xa0]++(?={BREAK}|$)")
_SPACES_AT_BREAK = regex(f" ?{BREAK} ?")
_MARK = regex(f"([{marks.ALL}])")
_PADDING = SPACES + BREAK
_INVISIBLE = _PADDING + "\x85\u200b\u200c\u200d\u2060\ufeff\xad\u034f"

_UNTIDY = regex(
    f"""[{OPENERS}{CLOSERS}{SPAN}] (?:
        (?<={SPAN}) {SPAN}                       # code spans that touch
      | (?<=[{OPENERS}]) [{_PADDING}{CLOSERS}]   # a pair that is empty, or starts with whitespace
      | (?<=[{CLOSERS}]) [{OPENERS}]             # pairs that touch, and may merge
      | (?<=[{_PADDING}][{CLOSERS}])             # a pair that ends with whitespace
    )""",
    re.VERBOSE,
)
_CLOSER_OF = dict(zip(OPENERS, CLOSERS, strict=True))
_MAY_START_A_BLOCK = frozenset("#>-+*_=~`|:<[$0123456789")


def finish_run(
    run: str, atoms: list[str], place: Place, dialect: Dialect, *, one_line: bool, crowded: bool
) -> str:
    """The run's Markdown, which is empty where nothing shows."""
    has_neighbours = bool(place.before or place.after)
    text = run.replace("\n", " ")
    if has_neighbours:
        text = _between_neighbours(text, place)
    text = text.replace("\t", " ")
    if _UNTIDY.search(text):
        text, atoms = _tidy_pairs(text, atoms)
    text = escape_text(_tidy_spaces(text), crowded, place.labels)
    if not one_line and (text[:1] in _MAY_START_A_BLOCK or BREAK in text):
        text = escape_line_starts(text)
    text = dialect.respell(text)
    text = text.replace(BREAK, dialect.break_tag if one_line else dialect.hard_break)
    if EM in text or STRONG in text or DEL in text:
        text = write_emphasis(text)
    if has_neighbours:
        text = _without_neighbours(text, place)
    return _with_atoms(text.replace(LINK, "["), atoms)


def _with_atoms(text: str, atoms: list[str]) -> str:
    texts = PLACEHOLDER.split(text)
    pieces = texts + atoms
    pieces[::2], pieces[1::2] = texts, atoms
    return "".join(pieces)


def _between_neighbours(text: str, place: Place) -> str:
    if text.endswith("\xa0"):
        text = text.rstrip("\xa0 ") + " "
    return place.before + text + place.after


def _without_neighbours(text: str, place: Place) -> str:
    """The text less its neighbours' stand-ins, whose spaces a break may have taken already."""
    text = text[len(place.before.strip()) : len(text) - len(place.after.strip())]
    text = text.removeprefix(" ") if " " in place.before else text
    return (text.removesuffix(" ") if " " in place.after else text).replace(EDGE, "")


def _tidy_spaces(text: str) -> str:
    if "\xa0" in text:
        text = _TRAILING_SPACES.sub("", text)
    if "  " in text:
        text = _SPACES_IN_A_ROW.sub(" ", text)
    if BREAK in text:
        text = _SPACES_AT_BREAK.sub(BREAK, text).strip(BREAK)
    return text.strip(" ") if text.strip(_INVISIBLE) else ""


def _tidy_pairs(text: str, atoms: list[str]) -> tuple[str, list[str]]:
    """Moves whitespace out of pairs, drops empty pairs and merges equal neighbours."""
    tokens: list[tuple[str, str]] = []
    # Pairs that touch are merged before their whitespace comes between them.
    for token in _tokens(text, atoms):
        if token[0] in _CLOSER_OF:
            _open(tokens, [token])
        else:
            tokens.append(token)
    done: list[tuple[str, str]] = []
    # Openers wait here for content, and whitespace for whatever follows it.
    openers: list[tuple[str, str]] = []
    padding: list[str] = []
    for token in tokens:
        piece = token[0]
        if piece in _CLOSER_OF:
            openers.append(token)
        elif piece in CLOSERS:
            if openers:
                openers.pop()
            else:
                done.append((piece, token[1]))
        elif not (content := piece.strip(_PADDING)):
            padding.append(piece)
        else:
            start = len(piece) - len(piece.lstrip(_PADDING))
            if space := "".join(padding) + piece[:start]:
                done.append((space, ""))
            _open(done, openers)
            done.append((content, token[1]))
            padding = [piece[start + len(content) :]]
    done.append(("".join(padding), ""))
    done = _merge_code(done)
    return (
        "".join([piece for piece, _ in done]),
        [atom for piece, atom in done if atom and piece != LINK],
    )


def _tokens(text: str, atoms: list[str]) -> list[tuple[str, str]]:
    """The texts and marks, each with its atom. A link's start gets the atom of its end."""
    tokens: list[tuple[str, str]] = []
    remaining = iter(atoms)
    link = 0
    for piece in filter(None, _MARK.split(text)):
        atom = next(remaining) if piece in PLACEHOLDERS else ""
        if piece == LINK:
            link = len(tokens)
        elif piece == END_LINK:
            tokens[link] = (LINK, atom)
        tokens.append((piece, atom))
    return tokens


def _open(done: list[tuple[str, str]], openers: list[tuple[str, str]]) -> None:
    """Writes the waiting openers, or takes back the closers that they would only undo."""
    for opener, atom in openers:
        closing_atom = atom.replace("<", "</") if opener == TAG else atom
        # Two keys are not one key.
        if done and done[-1] == (_CLOSER_OF[opener], closing_atom) and atom != "<kbd>":
            done.pop()
        else:
            done.append((opener, atom))
    openers.clear()


def _merge_code(tokens: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Makes one code span of touching ones, whose inner backticks would otherwise show."""
    merged: list[tuple[str, str]] = []
    for is_code, group in groupby(tokens, lambda token: token[0] == SPAN and token[1][0] == "`"):
        same = list(group)
        if is_code and len(same) > 1:
            merged.append((SPAN, code_span("".join([code_text(atom) for _, atom in same]))))
        else:
            merged += same
    return merged
