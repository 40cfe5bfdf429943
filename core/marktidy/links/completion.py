"""What can follow in a link that is being typed: a path, an anchor or a label.

A half-typed link is not one yet, so this is where its text is read by hand.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import NamedTuple

from marktidy.document import Document, Position, Span
from marktidy.document.inline.definitions import definitions
from marktidy.document.inline.inlines import inlines
from marktidy.document.source_map import offset_in, source_map
from marktidy.document.verbatim import is_literal, verbatim
from marktidy.errors import MarktidyError
from marktidy.flavors.configuration import texts_at
from marktidy.html.addresses import as_fragment
from marktidy.links.addresses import WIKI_KINDS, Address, parse_address
from marktidy.links.catalog import cards_of
from marktidy.links.file_search import matches, path_for
from marktidy.links.navigation import link_at
from marktidy.links.resolving import LinkResolver
from marktidy.links.spelling import spelled_path
from marktidy.patterns import regex

# How far from the cursor a line is searched, however long it is.
_REACH = 2000
_OPEN_ADDRESS = regex(
    r"""(?: (?:\]\(|\]:)\ *+ (?: <(?P<enclosed>[^<>]*+)
                                | (?P<bare>(?:[^\s()<>"']|\([^\s()]*+\))*+) )
          | \b(?P<attribute>href|src)=["'] (?P<html>[^<>"']*+) )\Z""",
    re.VERBOSE,
)
_OPEN_WIKI_LINK = regex(r"(!?)\[\[([^\[\]|]*+)\Z")
_OPEN_LABEL = regex(r"(?:\]\[(?!\^)|\[(?=\^))([^\[\]]*+)\Z")
_OPEN_FOOTNOTE_DEFINITION = regex(r"\[\^[^\[\]]*+\]: *\S*\Z")
_OPEN_IMAGE = regex(r"!\[[^\[\]]*+\]\([^()]*+\Z")
# Only in a link that is closed does the rest of the word belong to it, and not to the sentence.
_REST_OF_FRAGMENT = regex(r"""[^\s()<>"'\[\]|]*+(?=[)>"'\]|])""")
_REST_OF_PATH = regex(r"""[^\s()<>"'\[\]|#?]*+(?=[)>"'\]|#?])""")
# What may close an instruction whose path is being typed, in any site's syntax.
_CLOSERS = ('" >}}', '" %}}', " >}}", " %}", "' | relative_url }}", '" | relative_url }}')
# The list is asked for again at each letter, and every entry costs a check.
_MOST_FILES_OFFERED = 100
_MOST_FILES_TRIED = 300


class Completion(NamedTuple):
    label: str
    text: str
    kind: str  # "anchor", "file", "folder" or "label"
    description: str = ""


class Completions(NamedTuple):
    # The text to replace, and its part before the cursor.
    span: Span
    typed: str
    choices: list[Completion]
    # Whether the choices were searched for by that text, so that more text needs a new search.
    is_search: bool


class _OpenAddress(NamedTuple):
    """An address that is being typed."""

    typed: str
    kind: str
    # A name in `links/quoting.py`.
    quoting: str


def completions_at(
    resolver: LinkResolver, cursor: Position, before_search: Callable[[], object] = lambda: None
) -> Completions | None:
    """What could stand at the cursor. A check would accept each choice.

    `before_search` is called where the pages' titles are about to be used.
    """
    document, line = resolver.document, resolver.document.lines[cursor.line]
    before = line[max(0, cursor.column - _REACH) : cursor.column]
    opened = _in_instruction(document, before) or _in_site_mention(document, cursor)
    if opened is None:
        opened = _in_markdown_or_html(document, before)
        label = None if opened else _OPEN_LABEL.search(before)
        is_html = opened is not None and opened.quoting == "html"
        if not (opened or label) or _is_in_code(document, cursor, in_html=is_html):
            return None
        if label:
            labels = _labels(document, footnotes=label[1].startswith("^"))
            return _completions(line, cursor, label[1], labels, is_search=False)
    if opened is None or (address := parse_address(opened.typed, opened.kind)) is None:
        return None
    if address.fragment is not None:
        anchors = _anchors(resolver, address, opened.kind)
        return _completions(line, cursor, opened.typed.partition("#")[2], anchors, is_search=False)
    before_search()
    files = islice(_files(resolver, address.path, opened.kind, opened.quoting), _MOST_FILES_OFFERED)
    return _completions(line, cursor, opened.typed, list(files), is_search=True)


def _in_markdown_or_html(document: Document, before: str) -> _OpenAddress | None:
    if document.flavor.syntax.wiki_links and (found := _OPEN_WIKI_LINK.search(before)):
        return _OpenAddress(found[2], "embed" if found[1] else "wiki", "wiki")
    if _OPEN_LABEL.search(before) or _OPEN_FOOTNOTE_DEFINITION.search(before):
        return None
    if (found := _OPEN_ADDRESS.search(before)) is None:
        return None
    quoting = found.lastgroup or ""
    kind = found["attribute"] or ("image" if _OPEN_IMAGE.search(before) else "link")
    return _OpenAddress(found[quoting], kind, quoting)


def _in_site_mention(document: Document, cursor: Position) -> _OpenAddress | None:
    """The address in an include, an import or front matter."""
    link = link_at(document, cursor)
    if not (link and link.inline.quoting) or link.inline.kind in WIKI_KINDS:
        return None
    start, end = link.address_span
    if not (start <= cursor <= end and start.line == cursor.line):
        return None
    typed = document.lines[cursor.line][start.column : cursor.column]
    return _OpenAddress(typed, link.inline.kind, link.inline.quoting)


def _in_instruction(document: Document, before: str) -> _OpenAddress | None:
    """The address in a tag or a shortcode, read as it would be with a letter more, and an end."""
    forms = [form for form in document.flavor.mentions.forms if form.stands == "address"]
    for form, closer in product(forms, _CLOSERS) if "{" in before else ():
        for found in form.pattern.finditer(f"{before}x{closer}"):
            quote, typed = found.groupdict().get("quote"), before[found.start("path") :]
            is_at_cursor = found.start("path") <= len(before) < found.end()
            if not is_at_cursor or (quote and closer[0] not in "'\""):
                continue
            if not re.search(r"""["'}]""", typed):
                return _OpenAddress(typed, form.kind, quote or form.quoting)
            if found.groupdict().get("fragment"):
                # It stands after the tag's end, as in `{% link a.md %}#b`.
                fragment = before[found.start("fragment") :]
                return _OpenAddress(found["path"] + fragment, form.kind, form.quoting)
    return None


def _completions(
    line: str, cursor: Position, typed: str, choices: list[Completion], *, is_search: bool
) -> Completions:
    rest = (_REST_OF_PATH if is_search else _REST_OF_FRAGMENT).match(line, cursor.column)
    end = rest.end() if rest else cursor.column
    span = Span.on_line(cursor.line, cursor.column - len(typed), end)
    return Completions(span, typed, choices, is_search)


def _anchors(resolver: LinkResolver, address: Address, kind: str) -> list[Completion]:
    """The page's own anchors, and then those of its parts."""
    route = resolver.route(address, kind)
    if route.reason or (known := resolver.targets_of(route)) is None:
        return []
    choices: dict[str, Completion] = {}
    for part in (known, *resolver.parts_of(route, known).files.values()):
        for target in part.all:
            if target.anchor and target.anchor not in choices:
                text = target.anchor if kind in WIKI_KINDS else as_fragment(target.anchor)
                about = f"{'#' * target.level} {target.text}" if target.level else "HTML anchor"
                choices[target.anchor] = Completion(text, text, "anchor", about)
    return list(choices.values())


def _files(resolver: LinkResolver, typed: str, kind: str, quoting: str) -> Iterator[Completion]:
    """One choice for each file or folder."""
    if (snapshot := resolver.snapshot) is None:
        return
    cards, offered, folder = cards_of(snapshot), set(), typed[: typed.rfind("/") + 1]
    for match in islice(matches(resolver, snapshot, typed, kind), _MOST_FILES_TRIED):
        try:
            if (path := path_for(resolver, snapshot, match, typed, kind)) is None:
                continue
            text = spelled_path(path, kind, quoting)
        except MarktidyError:
            continue
        # A folder and its page are one target.
        route = resolver.route(Address(path, None), kind)
        if (target := route.page or route.path) in offered:
            continue
        offered.add(target)
        label = (match.is_beside and path.removeprefix(folder)) or path
        about = cards[target].title if target in cards else ""
        yield Completion(label, text, snapshot.kind(match.file), about)
        for alias in texts_at(snapshot.front_matter(target), "aliases") if kind == "wiki" else ():
            yield Completion(f"{text}|{alias}", f"{text}|{alias}", "file", about)


def _labels(document: Document, *, footnotes: bool) -> list[Completion]:
    choices = []
    for label, (block, inline) in reversed(definitions(document).items()):
        if label.startswith("^") == footnotes:
            text = source_map(block).text
            written = " ".join(
                text[inline.start + 1 : inline.text_end or inline.target_end].split()
            )
            about = inline.address or text[inline.end : inline.end + 200].partition("\n")[0].strip()
            choices.append(Completion(written, written, "label", about[:200]))
    return choices


def _is_in_code(document: Document, cursor: Position, *, in_html: bool) -> bool:
    leaf = document.leaf_at(cursor.line)
    if in_html and leaf and leaf.kind == "html_block":
        return verbatim(document).at(cursor.line) is not None
    block = document.block_at(cursor.line)
    end = offset_in(block, cursor)
    start = end - cursor.column
    for each in inlines(block):
        if each.kind in ("code", "math", "comment") and each.start < end:
            start = max(start, each.end)
    # A backtick after the last span opens code that is not closed yet.
    is_left_open = "`" in source_map(block).text[start:end].replace("\\`", "")
    return is_literal(document, cursor.line) or start > end or is_left_open
