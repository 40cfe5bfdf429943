"""What can follow in a link that is being typed: a path, an anchor or a label.

A half-typed link is not one yet, so this is where its text is read by hand.
"""

import posixpath
import re
from typing import NamedTuple

from marktidy.document import Document, Position, Span
from marktidy.document.inline.definitions import definitions
from marktidy.document.inline.inlines import inlines
from marktidy.document.source_map import source_map
from marktidy.document.verbatim import is_literal, verbatim
from marktidy.errors import MarktidyError
from marktidy.flavors.configuration import texts_at
from marktidy.flavors.mentions.rules import FileRule
from marktidy.flavors.routes import is_markdown, joined
from marktidy.html.addresses import as_fragment
from marktidy.links.addresses import Address, is_literal_kind, parse_address
from marktidy.links.navigation import link_at
from marktidy.links.quoting import QUOTINGS
from marktidy.links.resolving import LinkResolver
from marktidy.links.spelling import spelled_name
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
_REST_OF_NAME = regex(r"""[^\s()<>"'\[\]|/#?]*+(?=[)>"'\]|/#?])""")


class Completion(NamedTuple):
    label: str
    text: str
    kind: str  # "anchor", "file", "folder" or "label"
    description: str = ""


def completions_at(
    resolver: LinkResolver, cursor: Position
) -> tuple[Span, list[Completion]] | None:
    """The text to replace, and all that could stand there."""
    document, line = resolver.document, resolver.document.lines[cursor.line]
    before = line[max(0, cursor.column - _REACH) : cursor.column]
    in_html = False
    if document.flavor.syntax.wiki_links and (opened := _OPEN_WIKI_LINK.search(before)):
        typed, choices = _in_address(resolver, opened[2], "embed" if opened[1] else "wiki", "wiki")
    elif opened := _OPEN_LABEL.search(before):
        typed, choices = opened[1], _labels(document, footnotes=opened[1].startswith("^"))
    elif (opened := _OPEN_ADDRESS.search(before)) and not _OPEN_FOOTNOTE_DEFINITION.search(before):
        context, in_html = opened.lastgroup or "", bool(opened["attribute"])
        kind = opened["attribute"] or ("image" if _OPEN_IMAGE.search(before) else "link")
        typed, choices = _in_address(resolver, opened[context], kind, context)
    else:
        return _in_site_mention(resolver, cursor)
    if not choices or _is_in_code(document, cursor, in_html=in_html):
        return None
    return _replaced(line, cursor, typed, choices), choices


def _in_site_mention(
    resolver: LinkResolver, cursor: Position
) -> tuple[Span, list[Completion]] | None:
    """In an include, an import, a shortcode or front matter, once its path has been begun."""
    link = link_at(resolver.document, cursor)
    if not (link and link.inline.quoting):
        return None
    (start, end), line = link.address_span, resolver.document.lines[cursor.line]
    if not (start <= cursor <= end and start.line == cursor.line):
        return None
    written = line[start.column : cursor.column]
    typed, choices = _in_address(resolver, written, link.inline.kind, link.inline.quoting)
    return (_replaced(line, cursor, typed, choices), choices) if choices else None


def _replaced(line: str, cursor: Position, typed: str, choices: list[Completion]) -> Span:
    is_name = choices[0].kind in ("file", "folder")
    rest = (_REST_OF_NAME if is_name else _REST_OF_FRAGMENT).match(line, cursor.column)
    end = rest.end() if rest else cursor.column
    return Span.on_line(cursor.line, cursor.column - len(typed), end)


def _in_address(
    resolver: LinkResolver, typed: str, kind: str, context: str
) -> tuple[str, list[Completion]]:
    """The part of `typed` that a choice replaces, and the choices."""
    address = parse_address(typed, kind)
    if address is None:
        return "", []
    if address.fragment is not None:
        return typed.partition("#")[2], _anchors(resolver, address, kind)
    try:
        if context == "wiki":
            return typed, _wiki_names(resolver, kind)
        return typed.rpartition("/")[2], _names(resolver, address.path, kind, context)
    except MarktidyError:
        return "", []


def _anchors(resolver: LinkResolver, address: Address, kind: str) -> list[Completion]:
    known = resolver.targets_of(resolver.route(address, kind))
    choices: dict[str, Completion] = {}
    for target in known.all if known else ():
        if target.anchor and target.anchor not in choices:
            text = target.anchor if kind in ("wiki", "embed") else as_fragment(target.anchor)
            about = f"{'#' * target.level} {target.text}" if target.level else "HTML anchor"
            choices[target.anchor] = Completion(text, text, "anchor", about)
    return list(choices.values())


def _names(resolver: LinkResolver, path: str, kind: str, context: str) -> list[Completion]:
    """The files and folders in the folder typed so far, as the site would have them named."""
    snapshot, routes = resolver.snapshot, resolver.flavor.routes
    if snapshot is None:
        return []
    typed = path[: path.rfind("/") + 1]
    if path.startswith("/"):
        starts = [routes.folder or snapshot.repository_of(resolver.page)]
    else:
        starts = [posixpath.dirname(resolver.page)]
    folders = [joined(start, typed) for start in starts if start]
    rule = resolver.flavor.mentions.rule_for(kind)
    if isinstance(rule, FileRule):
        folders = list(rule.places(resolver.page, typed))
    choices = []
    for folder in folders:
        for name, found in sorted(snapshot.names_in(folder).items()):
            if name.startswith(".") and not path[len(typed) :].startswith("."):
                continue
            if found == "folder" and name != "node_modules":
                choices.append(Completion(f"{name}/", _spelled(name, kind, context) + "/", found))
            elif found == "file" and not (kind in ("image", "src") and is_markdown(name)):
                name = _as_linked(resolver, typed, posixpath.join(folder, name), kind)
                choices.append(Completion(name, _spelled(name, kind, context), found))
    return [choice for choice in choices if choice.label and choice.text.rstrip("/")]


def _spelled(name: str, kind: str, context: str) -> str:
    """The name as it is written there, or "" if it cannot be."""
    try:
        return (
            QUOTINGS[context].spelled(name)
            if is_literal_kind(kind)
            else spelled_name(name, context)
        )
    except MarktidyError:
        return ""


def _as_linked(resolver: LinkResolver, typed: str, file: str, kind: str) -> str:
    """The file's name in the first form that works after the folders typed."""
    assert resolver.snapshot
    rule = resolver.routes_for(Address(typed, None), kind)
    forms = rule.spellings(resolver.page, file, kind, resolver.snapshot).values()
    names = dict.fromkeys(form.rstrip("/").rpartition("/")[2] for form in forms)
    working = (
        name for name in names if resolver.route(Address(typed + name, None), kind).path == file
    )
    return next(working, "")


def _wiki_names(resolver: LinkResolver, kind: str) -> list[Completion]:
    snapshot, routes = resolver.snapshot, resolver.flavor.routes
    if snapshot is None:
        return []
    choices = []
    for file in snapshot.under(routes.folder or snapshot.project.root):
        shown = snapshot.project.shown(file)
        if "/." not in f"/{shown}" and (kind == "embed" or is_markdown(file)):
            name = next(iter(routes.spellings(resolver.page, file, kind, snapshot).values()), "")
            aliases = texts_at(snapshot.front_matter(file), "aliases") if kind == "wiki" else []
            for text in (name, *(f"{name}|{alias}" for alias in aliases)) if name else ():
                choices.append(Completion(text, text, "file", shown))
    return choices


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
    source = source_map(block)
    start = source.offset(cursor.line - block.start)
    end, spans = start + cursor.column, ("code", "math", "comment")
    for each in inlines(block):
        if each.kind in spans and each.start < end:
            start = max(start, each.end)
    # A backtick after the last span opens code that is not closed yet.
    return (
        is_literal(document, cursor.line)
        or start > end
        or "`" in source.text[start:end].replace("\\`", "")
    )
