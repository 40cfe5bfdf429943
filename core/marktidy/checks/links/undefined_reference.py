"""A reference or a footnote whose label nothing defines, which is shown with its brackets."""

import re
from collections.abc import Iterator

from marktidy.checks.finding import Finding, Fix, shown
from marktidy.document import Block, Document, Edit, Span
from marktidy.document.caching.pausing import pause_point
from marktidy.document.caching.queries import only_blocks_with, per_block
from marktidy.document.inline.definitions import definitions
from marktidy.document.inline.inlines import Inline, inlines
from marktidy.document.inline.syntax import normalized
from marktidy.document.source_map import source_map, span_of
from marktidy.document.verbatim import verbatim
from marktidy.links.instructions import instructions
from marktidy.links.resolving import LinkResolver
from marktidy.links.targets import clearly_meant
from marktidy.patterns import regex
from marktidy.settings import Settings
from marktidy.workspace.snapshot import Snapshot

_MOST_LABELS_COMPARED = 200
# `grid[i][j]`, `f(x)[0][1]` and `a[1][2][3]` are indexes.
_BEFORE_AN_INDEX = regex(r"[A-Za-z0-9_\])\\]")
# Citations, as in `[1][2]`, and the classes of a regular expression, as in `[a-z][0-9]`.
_NO_WORDS = regex(r"(?:[a-zA-Z0-9]-[a-zA-Z0-9]|\\\w|[\W\d_])++")
# A type, as in `[string, number][]` and `[Map<K>][]`.
_ARRAY_TYPE = regex(r"\[[^\[\]]*?(?:, |<)[^\[\]]*+\]\[\]")
# A key and an index, as in `["root key"][100]`.
_KEY_AND_INDEX = regex(r"""\[(["'])[^\[\]]*\1\]\[\d++\]""")
_POSSIBLE_LABEL = regex(r"\[(?:(?<=\]\[)([^\[\]]++)|([^\[\]]++(?=\]\[\])|\^[^\[\]]++))")
_FOOTNOTE_NAME = regex(r"\^(?!(?:\w-\w)+\Z)[\w-]+")


def undefined_reference(
    document: Document, settings: Settings, snapshot: Snapshot | None
) -> Iterator[Finding]:
    undefined = list(_undefined(document))
    if not undefined or _is_joined_with_others(document, snapshot):
        return
    # What a hook or a shortcode is given, it may define.
    given = {word.casefold() for text, _ in instructions(document) for word in text.split()}
    labels = list(definitions(document))
    reported = (each for each in undefined if each[1].label not in given)
    for count, (span, reference) in enumerate(reported, 1):
        pause_point()
        few = max(count, len(labels)) <= _MOST_LABELS_COMPARED
        yield _finding(document, span, reference, labels if few else [])


def _undefined(document: Document) -> Iterator[tuple[Span, Inline]]:
    """The references whose label neither the page nor its site defines, each with its place."""
    by_site = document.flavor.syntax.labels
    for block, labels in _possible_labels.everywhere(document):
        pause_point()
        defined = definitions(document)
        for reference in () if labels <= defined.keys() else _certain_references(block):
            label = reference.label
            if label in defined or (by_site and re.fullmatch(by_site, label, re.I)):
                continue
            span = span_of(block, reference.target_start, reference.target_end)
            if not verbatim(document).at(span.start.line):
                yield span, reference


def _is_joined_with_others(document: Document, snapshot: Snapshot | None) -> bool:
    """Whether the page includes another or is included, so that they share their definitions."""
    includes = document.flavor.syntax.includes
    return bool(includes) and (
        any(re.search(includes or "", text) for text, _ in instructions(document))
        or not LinkResolver(document, snapshot).is_published
    )


def _finding(document: Document, span: Span, reference: Inline, labels: list[str]) -> Finding:
    is_footnote = reference.kind == "footnote"
    what = "footnote" if is_footnote else "link"
    message = f"No {what} is defined as [{shown(document.text_in(span))}]."
    alike = [label for label in labels if label.startswith("^") == is_footnote]
    meant = clearly_meant(reference.label, alike, 0.8)
    if meant is None or re.findall(r"\d+", meant) != re.findall(r"\d+", reference.label):
        return Finding(span, "undefined-reference", message)
    edit = Edit(span, meant)
    if reference.target_end == reference.text_end:
        # In `[text][]` the label is also what the reader sees.
        edit = Edit(Span.caret(span.end._replace(column=span.end.column + 2)), meant)
    fix = Fix(f"Refer to [{shown(meant)}]", lambda: [edit])
    return Finding(span, "undefined-reference", f"{message} Did you mean [{shown(meant)}]?", (fix,))


@only_blocks_with("][", "[^")
@per_block
def _possible_labels(block: Block) -> set[str]:
    """Whatever may be a label, in code too. A block in which all are defined is not read."""
    text = "\n".join(block.lines)
    return {normalized(first + second) for first, second in _POSSIBLE_LABEL.findall(text)}


@per_block
def _certain_references(block: Block) -> list[Inline]:
    """The forms that can be nothing but a link."""
    return [each for each in inlines(block) if _is_certain(source_map(block).text, each)]


def _is_certain(text: str, inline: Inline) -> bool:
    if inline.kind == "footnote":
        # `[^"]*` and `[^a-z]` are regular expressions.
        return bool(_FOOTNOTE_NAME.fullmatch(inline.label)) and not text.startswith("+", inline.end)
    return (
        inline.kind == "reference"
        and not (inline.start and _BEFORE_AN_INDEX.match(text, inline.start - 1))
        and not _NO_WORDS.fullmatch(text, inline.start, inline.end)
        and not text.startswith("[", inline.end)
        and not _ARRAY_TYPE.fullmatch(text, inline.start, inline.end)
        and not _KEY_AND_INDEX.fullmatch(text, inline.start, inline.end)
    )
