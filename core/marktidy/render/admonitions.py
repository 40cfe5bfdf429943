"""MkDocs admonitions and content tabs, put in terms that comrak parses."""

import re
from itertools import pairwise

from marktidy.document import Block
from marktidy.document.inlines import inlines
from marktidy.document.lines import BOM

# MkDocs: `!!! note "Title"`, `??? note` or `=== "Title"`.
_OPENER = re.compile(r'([ \t>]*)(?:!!!|\?\?\?\+?|(===)[+!]*) *([\w-]*)[^"]*(?:"(.*)")?')
_ALERT_KINDS = {
    **dict.fromkeys(("tip", "hint", "success", "check", "done"), "tip"),
    **dict.fromkeys(("important", "example", "question", "help", "faq"), "important"),
    **dict.fromkeys(("warning", "attention"), "warning"),
    **dict.fromkeys(("caution", "danger", "error", "failure", "fail", "bug"), "caution"),
}


def markdown_of(block: Block) -> tuple[str, dict[int, tuple[str, str]]]:
    """The source to parse, and the kind and title of each MkDocs admonition by its line."""
    lines, admonitions = _with_plain_dollars_escaped(block).split("\n"), {}
    for node in block.nodes:
        if node.kind == "admonition" and (opener := _OPENER.match(lines[node.start])):
            prefix, is_tab, kind, title = opener.groups()
            admonitions[node.start] = (
                "tab" if is_tab else _ALERT_KINDS.get(kind.lower(), "note"),
                kind.capitalize() if title is None else title,
            )
            # A footnote holds the same lines as an admonition does: those indented by four.
            lines[node.start] = f"{prefix}[^\ufffd]: ___"
    return "\n".join(lines), admonitions


def _with_plain_dollars_escaped(block: Block) -> str:
    """comrak would take prices and shell variables for formulas."""
    text = "\n".join(block.lines)
    if text.count("$") < 2:
        return block.source
    cuts = [0, *(each.start for each in inlines(block) if each.kind == "dollar"), len(text)]
    text = "\\".join(text[start:end] for start, end in pairwise(cuts))
    return text.removeprefix(BOM) if block.start == 0 else text
