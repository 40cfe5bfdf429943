"""A site's marks within a line: styled text, keys, formulas, notes and attribute lists.

Each is looked for in the text that the block's inlines leave over, so never in code or an address.
"""

import re
from collections.abc import Iterator
from functools import cache

from marktidy.document.inline.inlines import Inline
from marktidy.document.inline.syntax import PIPE
from marktidy.flavors import Flavor
from marktidy.patterns import regex
from marktidy.render.fragments import EMPTY_SPAN, Replacement
from marktidy.render.sanitizing.embedded_html import OWN_CLASS
from marktidy.render.sites.components import as_text

# `{: …}`, or braces that start with a class, an id or an attribute. A quoted value may hold braces.
ATTRIBUTE_LIST = regex(
    r"""\{(?::(?!:)| *+(?:[.#][\w-]|(?=[\w-]++=)|data-))(?:="[^"\n]*+"|[^{}\n])*+\}"""
)
# Stands for each character of an inline's own syntax.
_MASK = "\0"
# What an attribute list may directly follow besides an inline: emphasis, an icon or a key.
_ENDS_OF_ELEMENTS = "*_:~=^+"
# As in `\sum_{i=1}`, this is an attribute list only after an inline.
_MAY_BE_TEXT = regex(r"""\{[\w-]++=[^"']""")
_KEY = r"""[\w-]++|"[^"\n]++"|'[^'\n]++'"""
_KEYS = regex(rf"(?<![+\\])\+\+((?:{_KEY})(?:\+(?:{_KEY}))*+)\+\+")
_ONE_KEY = regex(_KEY)
_KEY_SIGNS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "plus": "+", "minus": "-"}
_TILDES = regex(r"\\.|~++")
_BOLD = regex(r"(?<![*\\])\*\*(?=[^\s*])([^*\n]++)(?<![\s\\])\*\*(?!\*)")
_NOTE_BRACKET = regex(r"\\.|\^\[|[\[\]]")
_ENVIRONMENT = regex(r"(?s)[ \t>]*+(\\begin\{([a-z]++\*?)\}.*\\end\{\2\})\s*\Z")


def text_marks(
    run: str, offset: int, own: list[Inline], flavor: Flavor, *, is_table: bool
) -> Iterator[Replacement]:
    """The replacements in a run of prose, which starts at `offset` and has the inlines `own`."""
    syntax, prose = flavor.syntax, _masked(run, offset, own)
    if is_table:
        # No mark reaches into the next cell.
        prose = PIPE.sub("\n", prose)
    found = [*_formulas(run, prose, syntax.math_delimiters)]
    if syntax.keys:
        found += ((*keys.span(), _keys_html(keys[1])) for keys in _KEYS.finditer(prose))
    for opener, closer, tag in syntax.text_marks:
        for marked in _marked_text(opener, closer).finditer(prose):
            found += _in_tags(marked, f"<{tag}>", f"</{tag}>")
    if syntax.loose_emphasis:
        found += _bold_beside_punctuation(prose)
    if "~" not in syntax.strike_marks:
        found += _literal_tildes(prose, syntax.strike_marks)
    if syntax.inline_notes:
        found += _inline_notes(prose)
    if syntax.attribute_lists:
        found += _attribute_lists(prose)
    for block_id in re.finditer(flavor.anchors.in_prose, prose) if flavor.anchors.in_prose else ():
        found.append((*block_id.span(1), f'<a id="{as_text(block_id[1])}"></a>'))
    return ((offset + start, offset + end, new) for start, end, new in found)


def _masked(run: str, offset: int, own: list[Inline]) -> str:
    """The run with its inlines masked, but for the text of links."""
    characters = list(run)
    for each in own:
        start, end = each.start - offset, each.end - offset
        if each.kind == "dollar" or (each.kind == "shortcut" and run[start - 1 : start] == "^"):
            continue
        # In `[label][]` the text is the label, which must stay as it is.
        if each.kind in ("link", "reference") and each.target_start > each.text_end:
            characters[run.index("[", start)] = _MASK
            start = each.text_end - offset
        characters[start:end] = _MASK * (end - start)
    return "".join(characters)


def _formulas(
    run: str, prose: str, delimiters: tuple[tuple[str, str, bool], ...]
) -> Iterator[Replacement]:
    """Puts formulas between the delimiters that the parser knows."""
    if delimiters and (environment := _ENVIRONMENT.match(prose)):
        yield *environment.span(1), f"$${run[slice(*environment.span(1))]}$$"
    for opener, closer, is_display in delimiters:
        for formula in _formula(opener, closer, is_display).finditer(prose):
            tex = run[slice(*formula.span("tex"))]
            yield *formula.span("whole"), f"$${tex}$$" if is_display else f"$`{tex}`$"


@cache
def _formula(opener: str, closer: str, is_display: bool) -> re.Pattern[str]:
    opener, closer = re.escape(opener), re.escape(closer)
    whole = rf"(?P<whole>{opener}(?P<tex>(?:(?!{opener}|{closer})(?:\\\\|.))++){closer})"
    # Within a line, `\[1\]` is more often a pair of escaped brackets.
    return re.compile(rf"(?sm)^[ \t>]*+{whole}[ \t]*+$" if is_display else rf"(?s)(?<!\\){whole}")


@cache
def _marked_text(opener: str, closer: str) -> re.Pattern[str]:
    """The pattern of text between two marks. Its first group is the text."""
    first, last = re.escape(opener[0]), re.escape(closer[-1])
    # A mark of one character holds one word, so that `~5 or ~6` stays text.
    character = r"\\ |\S" if len(opener) == 1 else "."
    opener, closer = re.escape(opener), re.escape(closer)
    text = rf"(?![\s{first}])((?:(?!{opener}|{closer})(?:{character}))++)(?<![\s\\])"
    return re.compile(rf"(?<![\\{first}]){opener}{text}{closer}(?!{last})")


def _in_tags(found: re.Match[str], start_tag: str, end_tag: str) -> list[Replacement]:
    """Replaces what stands before and after the match's first group."""
    return [(found.start(), found.start(1), start_tag), (found.end(1), found.end(), end_tag)]


def _keys_html(written: str) -> str:
    names = (
        key[1:-1]
        if key[0] in "\"'"
        else _KEY_SIGNS.get(key.removeprefix("arrow-"), key.replace("-", " ").title())
        for key in _ONE_KEY.findall(written)
    )
    return "+".join(f"<kbd>{as_text(name)}</kbd>" for name in names)


def _bold_beside_punctuation(prose: str) -> Iterator[Replacement]:
    for bold in _BOLD.finditer(prose):
        before, after = prose[bold.start() - 1 : bold.start()], prose[bold.end() : bold.end() + 1]
        cannot_open = before.isalnum() and not bold[1][0].isalnum()
        if cannot_open or (after.isalnum() and not bold[1][-1].isalnum()):
            yield from _in_tags(bold, "<strong>", "</strong>")


def _literal_tildes(prose: str, strike_marks: tuple[str, ...]) -> Iterator[Replacement]:
    for tildes in _TILDES.finditer(prose):
        if tildes[0][0] == "~" and tildes[0] not in strike_marks:
            yield *tildes.span(), as_text(tildes[0])


def _inline_notes(prose: str) -> Iterator[Replacement]:
    """Shows each `^[note]` where it stands."""
    waiting: list[re.Match[str]] = []
    for bracket in _NOTE_BRACKET.finditer(prose):
        if bracket[0] in ("^[", "["):
            waiting.append(bracket)
        elif bracket[0] == "]" and waiting and (opener := waiting.pop())[0] == "^[":
            yield *opener.span(), f' <small {OWN_CLASS}="inline-note">&#40;'
            yield *bracket.span(), "&#41;</small>"


def _attribute_lists(prose: str) -> Iterator[Replacement]:
    """Hides the lists that follow an element, or end a line or a cell."""
    for found in ATTRIBUTE_LIST.finditer(prose):
        start, end = found.span()
        before = prose[start - 1] if start else "\n"
        ends_line = not prose[end : end + 80].partition("\n")[0].strip()
        is_placed = before in _ENDS_OF_ELEMENTS or (before.isspace() and ends_line)
        if before == _MASK or (is_placed and not _MAY_BE_TEXT.match(found[0])):
            # An empty line would end the paragraph.
            yield start, end, EMPTY_SPAN if before.isspace() else ""
