"""Reads in a block what its flavor's table of mentions lists, and addresses with a bare space."""

from collections.abc import Iterator

from marktidy.document import Block
from marktidy.document.blocks import PROSE, Node
from marktidy.document.inline.inlines import Inline, inlines, masked, site_code
from marktidy.document.inline.reading import mention_in
from marktidy.document.inline.syntax import unescaped
from marktidy.document.source_map import source_map
from marktidy.patterns import regex

# The start of an address that a space interrupts, where no title follows.
TRIGGER_OF_SPACES = regex(r"""\]\((?!https?://)[^\s()<]++ ++[^\s"'()]""")
TRIGGER_OF_FRONT_MATTER = regex(r"\A\ufeff?(?:---|\+\+\+)")
_SPACED_TAIL = regex(
    r"""\]\((?P<address>[^\s()<>{}"]++(?: ++[^\s()<>{}"'][^\s()<>{}"]*+)++)"""
    r"""(?: ++(?:"[^"\n]*+"|'[^'\n]*+'))? *+\)"""
)
_PATH_OF_A_LINK = regex(r"""\]\((?![\w+-]++:|//|#)([^\s()<>{}"'\\]++)[\s)]""")
_SCRIPT = regex(r"(?s)<script\b[^<>]*+>(.*?)(?:</script>|\Z)")
# The fence in which Docusaurus runs code, and does not show it.
_RUN_FENCE = regex(r" *+(?:`{3,}+|~{3,}+)mdx-code-block\b")


def in_site_code(block: Block) -> list[Inline]:
    """The shortcodes and tags that name something."""
    return [inline._replace(kind=inline.label) for inline in site_code(block) if inline.address]


def includes(block: Block) -> Iterator[Inline]:
    text = source_map(block).text
    for form in block.flavor.mentions.forms:
        for found in form.pattern.finditer(text) if form.stands not in ("address", "code") else ():
            at = found.start("path")
            node = block.innermost_at(source_map(block).position(at).line)
            if form.stands == "line" and not (node and node.kind == "site_code"):
                continue
            is_shown = form.stands == "anywhere if there" and _is_in_code(block, node, at)
            for named in form.each.finditer(text, *found.span("path")) if form.each else [found]:
                inline = mention_in(named, form)
                yield inline._replace(kind=inline.label + ":shown" * is_shown)


def imports(block: Block) -> Iterator[Inline]:
    # Imported here because most projects have no scripts in their pages.
    from marktidy.flavors.mentions.scripts import named_in

    text = source_map(block).text
    named = (each for run in _scripts(block) for each in named_in(text, *run))
    for path, kind in {path.start: (path, kind) for kind, path in named}.values():
        if block.flavor.mentions.rule_for(kind):
            span = path.start, path.end
            yield Inline(kind, *span, *span, str(path), quoting=path.quoting)


def in_front_matter(block: Block) -> Iterator[Inline]:
    table = block.flavor.mentions.front_matter
    if not (table and block.is_front_matter):
        return
    source = source_map(block)
    start, end = source.starts[1], source.starts[-2]
    if not table.trigger.search(source.text, start, end):
        return
    from marktidy.flavors.mentions.scalars import picked

    extension = ".toml" if "+" in block.lines[0] else ".yaml"
    for kind, value in picked(source.text[start:end], extension, table.pick):
        span = start + value.start, start + value.end
        yield Inline(kind, *span, *span, str(value), quoting=value.quoting)


def in_values(block: Block) -> Iterator[Inline]:
    """Each Markdown link within a value of the front matter."""
    if block.is_front_matter:
        for found in _PATH_OF_A_LINK.finditer(source_map(block).text):
            yield Inline("in_value", *found.span(1), *found.span(1), found[1])


def with_bare_spaces(block: Block) -> Iterator[Inline]:
    """Each `[text](a b.md)`: a link where the site allows that, and else of the kind "spaced"."""
    text, source, found = masked(block), source_map(block), inlines(block)
    # The parser has taken the text in brackets for a label.
    labels = {each.end - 1: each.start for each in found if each.kind == "shortcut"}
    for tail in _SPACED_TAIL.finditer(text):
        closer = tail.start()
        start = labels.get(closer, closer - 2 if text.endswith("![", 0, closer) else None)
        node = block.innermost_at(source.position(closer).line)
        if start is None or not node or node.kind not in (*PROSE, "table"):
            continue
        kind = "image" if text[start] == "!" else "link"
        kind = kind if block.flavor.mentions.allows_spaces else "spaced"
        # `(#1 on the list)` names no file that could show it to be more than prose.
        is_prose = kind == "spaced" and tail["address"].startswith(("#", "?"))
        if not is_prose and (closer in labels or not _is_in_code(block, node, closer)):
            address = unescaped(tail["address"])
            yield Inline(kind, start, tail.end(), *tail.span("address"), address, text_end=closer)


def _is_in_code(block: Block, node: Node | None, offset: int) -> bool:
    if node and node.kind == "code_block":
        return True
    return any(each.kind == "code" and each.start <= offset < each.end for each in inlines(block))


def _scripts(block: Block) -> Iterator[tuple[int, int]]:
    """The offsets of the page's own code: MDX's statements and expressions, or a `<script>`."""
    source, is_mdx = source_map(block), block.flavor.syntax.mdx
    for node in block.nodes:
        start, end = source.offsets_of(node)
        if is_mdx and node.kind == "site_code":
            yield start, end
        elif is_mdx and node.kind == "code_block" and _RUN_FENCE.match(source.text, start):
            first = source.starts[node.start + 1]
            yield first, max(first, len(source.text[:end].rstrip("`~ ")))
        elif not is_mdx and node.kind == "html_block":
            yield from (found.span(1) for found in _SCRIPT.finditer(source.text, start, end))
    if is_mdx:
        yield from ((each.start, each.end) for each in site_code(block) if each.kind == "site_code")
