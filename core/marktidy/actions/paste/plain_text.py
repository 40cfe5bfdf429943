"""Plain text that needs more than to be put in: lines in nested code, an address over words."""

import re

from marktidy.document import Document, Span
from marktidy.document.blocks import PROSE
from marktidy.document.inline.inlines import inlines
from marktidy.document.inline.syntax import PIPE
from marktidy.document.lines import BOM
from marktidy.document.prefixes import container_prefix, continuation_prefix, has_text
from marktidy.document.source_map import offset_in
from marktidy.from_html.emitter.destinations import destination
from marktidy.from_html.emitter.writer import prefixed
from marktidy.from_html.fitting import prefix_at
from marktidy.html.addresses import runs_code
from marktidy.patterns import regex

_ADDRESS = regex(r"\s*+(?:[a-z][a-z0-9+.-]*+://|mailto:)\S++\s*+", re.IGNORECASE)
_MARKERS = regex(r"(?:#{1,6}[ \t]+|\[[ xX]\] )?")
_LINKS = ("link", "autolink", "reference", "wiki", "definition")
_BRACKET = regex(r"(?<!\\)[\[\]]")


def is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None and not runs_code(text)


def into_code(text: str, document: Document, span: Span, *, may_have_prefix: bool) -> str:
    """The lines, with what keeps them in the list items and quotes around the code.

    With `may_have_prefix`, lines that all start with that already are left as they are.
    """
    (first, start), (last, end) = span
    leaf = document.leaf_at(first)
    if leaf and leaf.kind == "code_block":
        prefix = continuation_prefix(container_prefix(document.lines[leaf.start]))
    else:
        prefix = prefix_at(document, span)
    head, tail = document.lines[first][:start].removeprefix(BOM), document.lines[last][end:]
    # An editor may have trimmed the prefix off an empty line, or the cursor stands inside it.
    missing = prefix[len(head) :] if prefix.startswith(head) else ""
    opens_item = has_text(container_prefix(tail)) and leaf and first == leaf.start
    if not text or not prefix or (missing and opens_item):
        return text
    # The first line needs the prefix only where the place lacks it.
    lines = text.split("\n")[0 if missing == prefix else 1 :]
    if may_have_prefix and all(line.startswith(prefix) for line in lines if has_text(line)):
        return text
    if text.endswith("\n"):
        own = head if missing and tail.startswith(missing) else prefix
        return missing + prefixed(text[:-1], prefix) + "\n" + own
    return missing + prefixed(text, prefix)


def link_over(address: str, document: Document, span: Span) -> str:
    """The selected words as a link, or nothing where they cannot be one."""
    first, start = span.start
    leaf, block = document.leaf_at(first), document.block_at(first)
    if leaf is None or leaf.kind not in PROSE:
        return ""
    # A selection of the whole line takes in its markers and its line end.
    line = document.lines[first]
    markers = _MARKERS.match(line, len(container_prefix(line)))
    lead = line[start : markers.end()] if markers else ""
    selected = document.text_in(span).replace("\r\n", "\n")[len(lead) :]
    words = selected.strip()
    before, _, after = selected.partition(words or " ")
    left = offset_in(block, span.start) + len(lead + before)
    right = left + len(words)
    last = leaf.end - 1 if leaf.kind == "paragraph" else first
    if not words or first + (before + words).count("\n") > last:
        return ""
    if leaf.kind == "table" and PIPE.search(words):
        return ""
    for inline in inlines(block):
        is_inside = left <= inline.start and inline.end <= right and inline.kind not in _LINKS
        if inline.start < right and left < inline.end and not is_inside:
            return ""
    if words.count("[") != words.count("]"):
        words = _BRACKET.sub(r"\\\g<0>", words)
    target = destination(bare_address(address, document, span), None)
    return f"{lead}{before}[{words}]({target}){after}"


def bare_address(address: str, document: Document, span: Span) -> str:
    leaf = document.leaf_at(span.start.line)
    return address.replace("|", "%7C") if leaf and leaf.kind == "table" else address
