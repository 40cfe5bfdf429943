"""A document's links into its project.

Each kind of link is one row of `_LINK_KINDS`. `links_in` gives all of a block's links with their
places. `mentions` gives the same links without places, and takes the commonest kind from the
parser's pass over the whole page.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote

from marktidy.document import Block, Document, Span
from marktidy.document.blocks import Trigger, find
from marktidy.document.caching.queries import only_blocks_with, per_block, query
from marktidy.document.inline.inlines import Inline, defined_in, inlines
from marktidy.document.inline.syntax import PLAIN_LINK_TAIL, unescaped
from marktidy.document.source_map import source_map, span_of
from marktidy.document.verbatim import verbatim
from marktidy.flavors import Flavor
from marktidy.flavors.routing import full_addresses
from marktidy.links import site_mentions, tag_mentions
from marktidy.links.addresses import WIKI_KINDS, Address, parse_address, parse_full_address
from marktidy.links.quoting import QUOTINGS
from marktidy.patterns import regex

_TRIGGER_OF_IMPORTS = regex(r"""['"`](?<=[\s(mt].)[.@~/!]""")
_LIKE_A_PATH = regex(r"\w\.\w|/")


class _LinkKind(NamedTuple):
    read: Callable[[Block], Iterable[Inline]]
    # A block is read only if its text has one of these.
    triggers: tuple[Trigger, ...]
    # Whether a flavor has such links at all.
    is_in: Callable[[Flavor], object] = lambda flavor: True


class Mention(NamedTuple):
    """A link without its place in the page."""

    address: Address
    kind: str


class BlockLink(NamedTuple):
    """A link as its block has it. In HTML, the inline's kind is "href" or "src"."""

    inline: Inline
    address: Address


class Label(NamedTuple):
    """A link's text that spells its address, or its file's name."""

    span: Span
    # Without escapes, and without the backticks of code.
    text: str
    is_code: bool


class WrittenLink(NamedTuple):
    """All that it takes to mend a link, without its document."""

    address: Address
    kind: str
    # The address: where it stands, and how it is spelled, with any escapes.
    span: Span
    text: str
    # A name in `quoting.py`.
    quoting: str
    label: Label | None = None


class Link(NamedTuple):
    block: Block
    inline: Inline
    address: Address

    @property
    def span(self) -> Span:
        return span_of(self.block, self.inline.start, self.inline.end)

    @property
    def address_span(self) -> Span:
        return span_of(self.block, self.inline.target_start, self.inline.target_end)

    @property
    def written(self) -> WrittenLink:
        text, inline = source_map(self.block).text, self.inline
        spelled = text[inline.target_start : inline.target_end]
        is_enclosed = text[inline.target_start - 1] == "<" and inline.kind != "autolink"
        usual = "html" if inline.kind in ("href", "src") else "enclosed" if is_enclosed else "bare"
        if inline.kind == "chapter":
            usual = "summary <" if is_enclosed else "summary"
        quoting, label = inline.quoting or usual, self._label() if inline.text_end else None
        return WrittenLink(self.address, inline.kind, self.address_span, spelled, quoting, label)

    def _label(self) -> Label | None:
        source, inline, (path, fragment) = source_map(self.block), self.inline, self.address
        written = source.text[inline.start + 1 : inline.text_end]
        if inline.kind not in ("link", "chapter") or not _LIKE_A_PATH.search(written):
            return None
        inset = int(written[0] == written[-1] == "`")
        text = written[1:-1] if inset else unescaped(written)
        shown, mark, anchor = unquote(text).partition("#")
        is_path = shown and shown in (path, path.removeprefix("./"), path.rpartition("/")[2])
        node = self.block.innermost_at(source.position(inline.start).line)
        # In a heading, another text would make another anchor.
        if not is_path or (mark and anchor != fragment) or (node and node.kind == "heading"):
            return None
        span = span_of(self.block, inline.start + 1 + inset, inline.text_end - inset)
        return Label(span, text, bool(inset))


@query
def links(document: Document) -> list[Link]:
    """The document's links, in order. A reference is listed only as its definition."""
    return [
        link for block, _ in links_in.everywhere(document) for link in links_of(document, block)
    ]


def links_of(document: Document, block: Block) -> list[Link]:
    """One block's part of the document's `links`."""
    found = [Link(block, *each) for each in links_in(block)]
    if _is_summary(document):
        found = list(map(_as_chapter, found))
    if found and (hidden := verbatim(document)).regions:
        return [each for each in found if not hidden.at(each.span.start.line)]
    return found


def mentions(document: Document) -> list[tuple[Block, list[Mention]]]:
    """The document's `links` by block, without their places and also in math."""
    by_block: dict[Block, list[Mention]] = {}
    for kind, mentions_in in _MENTIONS_BY_KIND.items():
        for block, own in mentions_in.everywhere(document) if kind.is_in(document.flavor) else ():
            by_block[block] = by_block[block] + own if block in by_block else own
    found = sorted(by_block.items(), key=lambda entry: entry[0].start)
    if not _is_summary(document):
        return found
    return [
        (block, [Mention(link.address, link.inline.kind) for link in links_of(document, block)])
        for block, _ in found
    ]


def _is_summary(document: Document) -> bool:
    summary = document.flavor.mentions.summary
    return bool(summary and document.path and document.path.as_posix() == summary)


def _as_chapter(link: Link) -> Link:
    address = parse_address(link.inline.address, "chapter")
    if link.inline.kind != "link" or not address or link.address.is_full:
        return link
    return Link(link.block, link.inline._replace(kind="chapter"), address)


def _markdown_links(block: Block) -> list[Inline]:
    return [inline for inline in inlines(block) if inline.kind in ("link", "image")]


def _autolinks(block: Block) -> list[Inline]:
    return [inline for inline in inlines(block) if inline.kind == "autolink"]


def _definitions(block: Block) -> list[Inline]:
    return [inline for inline in defined_in(block) if inline.kind == "definition"]


def _wiki_links(block: Block) -> list[Inline]:
    found = [inline for inline in inlines(block) if inline.kind in WIKI_KINDS]
    if block.is_front_matter:
        return [_in_quotes(each, source_map(block).text) for each in found]
    return found


def _in_quotes(link: Inline, text: str) -> Inline:
    """A wiki link that is a property's value, and so has YAML's escapes."""
    quoting = "yaml " + max("'\"", key=lambda quote: text.rfind(quote, 0, link.start))
    return link._replace(address=QUOTINGS[quoting].read(link.address), quoting=quoting)


# Few links to the web are of interest here, and most blocks have no other.
_MARKDOWN_LINKS = _LinkKind(
    _markdown_links, (regex(r"\]\((?!https?://)"), *full_addresses.TRIGGERS)
)
_LINK_KINDS = (
    _MARKDOWN_LINKS,
    _LinkKind(_definitions, (regex(r"\]:\s*+(?!https?://)"), *full_addresses.TRIGGERS)),
    _LinkKind(_autolinks, full_addresses.TRIGGERS),
    _LinkKind(_wiki_links, ("[[",), lambda flavor: flavor.syntax.wiki_links),
    _LinkKind(site_mentions.in_site_code, ("{{", "{%"), lambda flavor: flavor.mentions.forms),
    _LinkKind(tag_mentions.in_tags, (tag_mentions.TRIGGER,)),
    _LinkKind(
        site_mentions.includes,
        ("{{", "{%", "{!", "@include", "<<< ", "8<-"),
        lambda flavor: flavor.mentions.forms,
    ),
    _LinkKind(
        site_mentions.imports,
        (_TRIGGER_OF_IMPORTS, "useBaseUrl("),
        lambda flavor: flavor.mentions.has_imports,
    ),
    _LinkKind(
        site_mentions.in_front_matter,
        (site_mentions.TRIGGER_OF_FRONT_MATTER,),
        lambda flavor: flavor.mentions.front_matter,
    ),
    _LinkKind(
        site_mentions.in_values,
        (site_mentions.TRIGGER_OF_FRONT_MATTER,),
        lambda flavor: flavor.mentions.front_matter,
    ),
    _LinkKind(site_mentions.with_bare_spaces, (site_mentions.TRIGGER_OF_SPACES,)),
)
_TRIGGERS_OF_LINKS = dict.fromkeys(trigger for kind in _LINK_KINDS for trigger in kind.triggers)


@only_blocks_with(*_TRIGGERS_OF_LINKS)
@per_block
def links_in(block: Block) -> list[BlockLink]:
    """The block's links into the project, in order and at their exact places."""
    found = [inline for kind in _kinds_in(block) for inline in kind.read(block)]
    return [
        BlockLink(inline, address)
        for inline in sorted(found, key=lambda inline: inline.start)
        if (
            address := parse_address(inline.address, inline.kind)
            or parse_full_address(inline.address)
        )
    ]


def _kinds_in(block: Block) -> list[_LinkKind]:
    text = "\n".join(block.lines)
    return [
        kind
        for kind in _LINK_KINDS
        if kind.is_in(block.flavor) and any(find(trigger, text) >= 0 for trigger in kind.triggers)
    ]


def _mentions_of(kind: _LinkKind, block: Block) -> list[Mention]:
    """The addresses and kinds of those `links_in(block)` that are of one kind."""
    parsed = _parsed_links(block) if kind is _MARKDOWN_LINKS else None
    return [
        Mention(address, name)
        for name, written in parsed or [(each.kind, each.address) for each in kind.read(block)]
        if (address := parse_address(written, name) or parse_full_address(written))
    ]


# Each kind searches the whole page for its own triggers, so that no block is searched again.
_MENTIONS_BY_KIND = {
    kind: only_blocks_with(*kind.triggers)(per_block(partial(_mentions_of, kind)))
    for kind in _LINK_KINDS
}


def _parsed_links(block: Block) -> list[tuple[str, str]] | None:
    """The kind and address of each Markdown link, if the parser's pass has found just those."""
    text, syntax = block.source, block.flavor.syntax
    # The parser knows no math, wiki links or site's code, each of which can hide a link.
    if "$" in text or "[[" in text or (syntax.code_span and syntax.code_span.search(text)):
        return None
    # It also lists references and autolinks, and is not shown a table's body.
    written = set(tails := PLAIN_LINK_TAIL.findall(text))
    found = [(kind, address) for kind, address in block.parsed_links if address in written]
    is_same = sorted(tails) == sorted([address for _, address in found])
    return found if is_same and len(found) == text.count("](") else None
