"""Reads the inlines of runs of text. `inlines.py` says which runs a block has.

comrak's columns are off below definitions, after tabs and in cells with escaped pipes, and they
count bytes. So it is shown each run as one line of ASCII of the same length, where they are exact.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from marktidy.document.caching.pausing import pause_point
from marktidy.document.inline.syntax import (
    CODE_SPAN,
    DEFINITION,
    ESCAPE,
    FORMULA,
    LINK_TAIL,
    PLAIN_LINK_TAIL,
    WIKI_LINK,
    normalized,
    unescaped,
)
from marktidy.document.parsing.markdown_parser import inline_places
from marktidy.flavors.flavor import Syntax
from marktidy.flavors.mentions.table import Form
from marktidy.html.tokens import COMMENT, Token, tokens
from marktidy.patterns import regex

_RUNS_IN_ONE_PARSE = 200
# Encoding leaves "?" for all that is not ASCII. "%" can make no tag, and may stand in any address.
_STAND_INS = bytes.maketrans(b"?\1\0\n", b"%?% ")
_BRACKET = regex(r"\\.|[\[\]]")
_DOLLAR_OR_MASK = regex(rf"\\.|(?P<math>\$\0++\$|{FORMULA})|\$|%++")
# Where a wiki link has its text first, one that starts with such a name shows that picture.
_PICTURE_NAME = regex(r"(?i)\.(?:png|jpe?g|gif|svg|webp|bmp|ico) *\Z")
_SHOWN_AS_WRITTEN = ("pre", "code")


class Inline(NamedTuple):
    """A link, code span, tag or the like. Its places are offsets in the block's text.

    | Kind | Written as |
    | --- | --- |
    | link, image | `[text](address)`, `![text](address)` |
    | autolink | `<https://…>`, or an address in the text |
    | wiki, embed | `[[address|text]]`, `![[address]]` |
    | reference | `[text][label]` or `[label][]`, also after a `!` |
    | shortcut | `[label]`, which is most often mere text |
    | footnote | `[^label]` |
    | definition, footnote_definition | `[label]: address`, `[^label]:` |
    | code, math | With their backticks and dollars |
    | dollar | A `$` that is no delimiter, though another could pass for its partner |
    | html, comment | One tag or comment, in a line or in a block of HTML. MDX's is `{/* … */}`. |
    | site_code | A shortcode, an expression or an include, which a generator replaces |
    | ref | One of those that names a page, as `{{< ref "address" >}}` does |

    Site code that names a file has its `address`, and as its `label` the kind of link that it is.
    """

    kind: str
    start: int
    end: int
    # Where the address is written, without angle brackets, or else the label.
    target_start: int = 0
    target_end: int = 0
    address: str = ""  # without Markdown's escapes, and still percent-encoded
    label: str = ""  # as `normalized` gives it; a footnote's has its "^"
    text_end: int = 0  # where the `]` after a link's text stands
    title: str = ""
    token: Token | None = None
    quoting: str = ""  # of an address that is not in Markdown's own syntax; see `links/quoting.py`


def read_prose(text: str, runs: list[tuple[int, int]], syntax: Syntax) -> list[Inline]:
    found = []
    for first in range(0, len(runs), _RUNS_IN_ONE_PARSE):
        if first:
            pause_point()
        some = runs[first : first + _RUNS_IN_ONE_PARSE]
        places = inline_places([_as_ascii(text[start:end]) for start, end in some])
        for (start, end), parsed in zip(some, places, strict=True):
            read = (
                _inline(text, name, start + left, start + right) for name, left, right in parsed
            )
            own = list(filter(None, read))
            if text.count("$", start, end) > 1:
                own = _with_math(text, start, end, own)
            if text.count("[", start, end) > sum(1 for each in own if each.text_end):
                own = _with_brackets(text, start, end, own, syntax)
            found += own
    return found


def read_html(text: str, start: int, end: int) -> Iterator[Inline]:
    shown = 0
    for token in tokens(text[start:end], start):
        if token.name in _SHOWN_AS_WRITTEN:
            shown = max(0, shown + (1 if token.is_start else -1))
        kind = "comment" if token.name == COMMENT and not shown else "html"
        yield Inline(kind, token.start, token.end, token=token)


def read_site_code(
    text: str, start: int, end: int, syntax: Syntax, forms: tuple[Form, ...]
) -> Iterator[Inline]:
    assert syntax.code_span
    # Whichever starts first hides the others.
    pattern = rf"(?P<site_code>{syntax.code_span.pattern})|{ESCAPE}|(?s:{CODE_SPAN}|<!--.*?-->)"
    for found in re.compile(pattern).finditer(text, start, end):
        if found.lastgroup != "site_code":
            continue
        first, last = found.span()
        for form in forms:
            if form.stands in ("address", "code") and (
                named := form.pattern.match(text, first, end)
            ):
                yield mention_in(named, form)._replace(start=first, end=last)
                break
        else:
            is_comment = found[0].startswith("{/*") and found[0].endswith("*/}")
            yield Inline("comment" if is_comment else "site_code", first, last)


def mention_in(found: re.Match[str], form: Form) -> Inline:
    """The site's code that the form's pattern has matched."""
    groups = found.groupdict()
    fragment, word = groups.get("fragment") or "", groups.get("word")
    return Inline(
        "ref" if form.stands == "address" else "site_code",
        *found.span(),
        found.start("path"),
        found.end("fragment" if fragment else "path"),
        found["path"] + fragment,
        f"{form.kind}:{word}" if word else form.kind,
        quoting=groups.get("quote") or form.quoting,
    )


def read_definitions(text: str, offset: int, *, only_at_start: bool) -> Iterator[Inline]:
    """The definitions in `text`, which starts at `offset` and has spaces for containers."""
    done = 0
    while done < len(text):
        found = DEFINITION.match(text, done)
        if found and (label := normalized(found["label"])):
            start, end = found.span("whole")
            yield _with_address("definition", start, end, found, offset)._replace(
                label=label, text_end=offset + found.end("label")
            )
            done = found.end()
        elif only_at_start or not (done := text.find("\n", done) + 1):
            return


def _as_ascii(run: str) -> str:
    return run.replace("?", "\1").encode("ascii", "replace").translate(_STAND_INS).decode()


def _inline(text: str, name: str, start: int, end: int) -> Inline | None:
    if name == "code":
        return Inline(name, start, end)
    if name == "html_inline":
        return next(read_html(text, start, end), None)
    if name == "link" and text[start] != "[":
        inset = text[start] == "<"
        left, right = start + inset, end - inset
        return Inline("autolink", start, end, left, right, text[left:right])
    closer = text.rfind("](", start, end)
    if PLAIN_LINK_TAIL.fullmatch(text, closer, end):
        return Inline(name, start, end, closer + 2, end - 1, text[closer + 2 : end - 1], "", closer)
    opener = start
    while (opener := text.find("](", opener + 1, end)) > 0:
        if tail := LINK_TAIL.fullmatch(text, opener, end):
            return _with_address(name, start, end, tail)._replace(text_end=opener)
    # A line ends inside its angle brackets, which the one line that comrak saw hid.
    return None


def _with_address(kind: str, start: int, end: int, found: re.Match[str], offset: int = 0) -> Inline:
    group = "bare" if found["bracketed"] is None else "bracketed"
    places = (offset + place for place in (start, end, *found.span(group)))
    title = re.sub(r"\n[ \t]+", "\n", unescaped((found["title"] or "")[1:-1]))
    first, last, target_start, target_end = places
    return Inline(kind, first, last, target_start, target_end, unescaped(found[group]), title=title)


def _without(text: str, start: int, end: int, inlines: list[Inline]) -> str:
    """The run with NUL for its code and math, and `%` for its tags and its links' own syntax."""
    characters = list(text[start:end])
    for inline in inlines:
        first, last = inline.start - start, inline.end - start
        if inline.text_end:
            characters[first + (inline.kind == "image")] = "%"
            first = inline.text_end - start
        if inline.kind != "dollar":
            characters[first:last] = ("\0" if inline.kind in ("code", "math") else "%") * (
                last - first
            )
    return "".join(characters)


def _with_math(text: str, start: int, end: int, inlines: list[Inline]) -> list[Inline]:
    """The inlines with formulas. A bare address hides its dollars, unless it starts in one."""
    links = (each for each in inlines if each.kind == "autolink")
    bare = {each.start: each.end for each in links if text[each.start] != "<"}
    # Only an address's first character is masked, where the search can stop and skip the rest.
    masks = [each._replace(end=each.start + 1) if each.start in bare else each for each in inlines]
    run, found, done = _without(text, start, end, masks), [], 0
    while mark := _DOLLAR_OR_MASK.search(run, done):
        if mark[0][0] == "$":
            kind = "math" if mark["math"] else "dollar"
            found.append(Inline(kind, start + mark.start(), start + mark.end()))
        done = bare.get(start + mark.end() - 1, start + mark.end()) - start
    return _outside(inlines, [each for each in found if each.kind == "math"]) + found


def _with_brackets(
    text: str, start: int, end: int, inlines: list[Inline], syntax: Syntax
) -> list[Inline]:
    if syntax.wiki_links and text.find("[[", start, end) >= 0:
        literal = [each for each in inlines if each.kind in ("code", "math", "comment")]
        links = []
        for found in WIKI_LINK.finditer(_without(text, start, end, literal)):
            if syntax.wiki_text_first and text.startswith("(", start + found.end()):
                # `[[1]](address)` is a plain link, whose text is in brackets.
                continue
            kind, group = "embed" if found[1] else "wiki", 2
            if syntax.wiki_text_first and _PICTURE_NAME.search(found[2]):
                kind = "embed"
            elif syntax.wiki_text_first and found[3] and "\0" not in found[3]:
                group = 3
            first, last, left, right = (start + at for at in (*found.span(), *found.span(group)))
            links.append(Inline(kind, first, last, left, right, text[left:right]))
        inlines = _outside(inlines, links) + links
    return inlines + list(_references(text, start, _without(text, start, end, inlines)))


def _outside(inlines: list[Inline], stronger: list[Inline]) -> list[Inline]:
    """The `inlines` that neither start nor end inside one of the `stronger`."""
    inside = {offset for each in stronger for offset in range(each.start, each.end)}
    return [each for each in inlines if each.start not in inside and each.end - 1 not in inside]


def _references(text: str, offset: int, run: str) -> Iterator[Inline]:
    # For each `[` that is closed: where, and whether other brackets stand in between.
    pairs: dict[int, tuple[int, bool]] = {}
    waiting, last = [], 0
    for bracket in _BRACKET.finditer(run):
        at = offset + bracket.start()
        if bracket[0] == "[":
            waiting.append(last := at)
        elif bracket[0] == "]" and waiting:
            opener = waiting.pop()
            pairs[opener] = (at, opener != last)

    def label_of(opener: int) -> str:
        closer, is_nested = pairs[opener]
        is_label = not is_nested and closer - opener <= 1000
        return normalized(text[opener + 1 : closer]) if is_label else ""

    taken = -1
    for opener in sorted(pairs):
        closer, label = pairs[opener][0], label_of(opener)
        start = opener - (text[opener - 1 : opener] == "!")
        if opener == taken:
            continue
        if label.startswith("^") and len(label) > 1 and " " not in label:
            yield Inline("footnote", opener, closer + 1, opener + 1, closer, "", label)
            continue
        second = closer + 1
        if second in pairs and (named := label_of(second)) and not named.startswith("^"):
            taken, last = second, pairs[second][0]
            yield Inline("reference", start, last + 1, second + 1, last, "", named, closer)
        elif label and text.startswith("[]", second):
            yield Inline("reference", start, second + 2, opener + 1, closer, "", label, closer)
        elif label:
            yield Inline("shortcut", start, second, opener + 1, closer, "", label, closer)
