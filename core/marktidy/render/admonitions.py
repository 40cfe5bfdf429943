"""Alerts, and MkDocs admonitions and content tabs, put in terms that comrak parses."""

import re
from itertools import pairwise
from typing import NamedTuple

from marktidy.document import Block
from marktidy.document.inlines import inlines
from marktidy.document.lines import BOM
from marktidy.document.prefixes import container_prefix

# MkDocs: `!!! note "Title"`, `??? note` or `=== "Title"`.
_OPENER = re.compile(r'([ \t>]*)(?:!!!|\?\?\?\+?|(===)[+!]*) *([\w-]*)[^"]*(?:"(.*)")?')
_ALERT = re.compile(r"\[!(note|tip|important|warning|caution)\](.*)", re.IGNORECASE)
_ALERT_KINDS = {
    **dict.fromkeys(("tip", "hint", "success", "check", "done"), "tip"),
    **dict.fromkeys(("important", "example", "question", "help", "faq"), "important"),
    **dict.fromkeys(("warning", "attention"), "warning"),
    **dict.fromkeys(("caution", "danger", "error", "failure", "fail", "bug"), "caution"),
}


class Callout(NamedTuple):
    kind: str
    title: str


def markdown_of(block: Block, *, is_in_html: bool = False) -> tuple[str, dict[int, Callout]]:
    """The source to parse, and each alert and admonition by its line."""
    lines, callouts = _with_plain_dollars_escaped(block).split("\n"), {}
    # Where several quotes start on a line, the innermost has the line's text.
    for node in {node.start: node for node in block.nodes if node.kind == "block_quote"}.values():
        prefix = container_prefix(lines[node.start])
        if marker := _ALERT.match(lines[node.start], len(prefix)):
            kind, title = marker.groups()
            # GitHub draws none that is inside something, has a title or is empty.
            if node.top_level and not (is_in_html or title.strip()) and node.end > node.start + 1:
                callouts[node.start] = Callout(kind.lower(), kind.capitalize())
                lines[node.start] = f"{prefix.rstrip()} [!NOTE]"
            else:
                lines[node.start] = f"{prefix}\\[!{kind}]{title}"
    for node in block.nodes:
        if node.kind == "admonition" and (opener := _OPENER.match(lines[node.start])):
            prefix, is_tab, kind, title = opener.groups()
            callouts[node.start] = Callout(
                "tab" if is_tab else _ALERT_KINDS.get(kind.lower(), "note"),
                kind.capitalize() if title is None else title,
            )
            # A footnote holds the same lines as an admonition does: those indented by four.
            lines[node.start] = f"{prefix}[^\ufffd]: ___"
    return "\n".join(lines), callouts


def _with_plain_dollars_escaped(block: Block) -> str:
    """comrak would take prices and shell variables for formulas."""
    text = "\n".join(block.lines)
    if text.count("$") < 2:
        return block.source
    cuts = [0, *(each.start for each in inlines(block) if each.kind == "dollar"), len(text)]
    text = "\\".join(text[start:end] for start, end in pairwise(cuts))
    return text.removeprefix(BOM) if block.start == 0 else text
