"""Rewrites a block, line for line, as Markdown that comrak renders as the block's site would."""

from marktidy.document import Block
from marktidy.document.blocks import Node
from marktidy.document.inline.inlines import inlines
from marktidy.document.lines import BOM
from marktidy.document.prefixes import container_prefix, continuation_prefix
from marktidy.flavors import Flavor
from marktidy.patterns import regex
from marktidy.render.fragments import Replacement
from marktidy.render.placement import Placement
from marktidy.render.sites.callouts import Callout

# MkDocs: `!!! note "Title"`, `??? note` or `=== "Title"`.
_ADMONITION = regex(r'(.*?)(!!!|\?\?\?\+?|===)[+!]* *([\w-]*)[^"]*(?:"(.*)")?')
_FOLDS = {"???": "-", "???+": "+"}
_ALERT = regex(r"\[!([\w-]+)(?:\|[^\]]*)?\]([+-]?)(.*)")
_GITHUB_ALERTS = ("note", "tip", "important", "warning", "caution")


def markdown_of(block: Block, placement: Placement, strict: bool) -> tuple[str, dict[int, Callout]]:
    """The source to parse, and each alert and admonition by its line."""
    text, flavor = "\n".join(block.lines), block.flavor
    replacements: list[Replacement] = []
    if text.count("$") > 1:
        # comrak would take prices and shell variables for formulas.
        dollars = (each for each in inlines(block) if each.kind == "dollar")
        replacements = [(each.start, each.end, "\\$") for each in dollars]
    if has_site_markup(flavor):
        from marktidy.render.sites import site_markup

        replacements += site_markup.replacements(block, text, placement, strict)
    text = _replaced(text, replacements)
    lines = (text.removeprefix(BOM) if block.start == 0 else text).split("\n")
    if flavor.syntax.mdx:
        lines = site_markup.without_free_indentation(lines, block.nodes, strict)
    callouts: dict[int, Callout] = {}
    # Where several quotes start on a line, the innermost has the line's text.
    for node in {node.start: node for node in block.nodes if node.kind == "block_quote"}.values():
        lines[node.start] = _alert(lines[node.start], node, block, placement, callouts)
        below = node.start + 1
        if (
            node.start in callouts
            and below < node.end
            and ">" not in container_prefix(lines[below])
        ):
            # A line may continue a quote without its mark, but not what comrak takes for an alert.
            prefix = continuation_prefix(container_prefix(lines[node.start]))
            lines[below] = prefix + lines[below].lstrip()
    for node in block.nodes:
        if node.kind == "admonition" and (
            opener := _ADMONITION.match(block.lines[node.start].removeprefix(BOM))
        ):
            prefix, marks, name, title = opener.groups()
            name = "tab" if marks == "===" else name
            callouts[node.start] = Callout.named(name, title, _FOLDS.get(marks, ""))
            # A footnote holds the same lines as an admonition does: those indented by four.
            prefix = prefix.replace(":", "-")  # A definition is shown as an item.
            lines[node.start] = f"{prefix}[^\ufffd]: ___"
    return "\n".join(lines), callouts


def has_site_markup(flavor: Flavor) -> bool:
    return bool(flavor.syntax.has_blocks or flavor.syntax.code_span or flavor.anchors.explicit_ids)


def _replaced(text: str, replacements: list[Replacement]) -> str:
    """The text after the replacements. Of two that overlap, the earlier wins, then the longer."""
    parts: list[str] = []
    done = 0
    for start, end, new in sorted(replacements, key=lambda each: (each[0], -each[1])):
        if start >= done:
            parts += (text[done:start], new)
            done = end
    return "".join(parts) + text[done:]


def _alert(
    line: str, quote: Node, block: Block, placement: Placement, callouts: dict[int, Callout]
) -> str:
    """The quote's first line, such that comrak finds an alert just where the site draws one."""
    prefix, syntax = container_prefix(line), block.flavor.syntax
    if not (marker := _ALERT.match(line, len(prefix))):
        return line
    name, fold, title = marker.groups()
    # GitHub draws none that is inside something, has a title or is empty. Some are less strict.
    is_plain = quote.top_level and not (placement.is_in_html or fold or title.strip())
    if not (
        syntax.loose_alerts
        or (is_plain and name.lower() in _GITHUB_ALERTS and quote.end > quote.start + 1)
    ):
        return f"{prefix}\\{marker[0]}"
    callouts[quote.start] = Callout.named(name, title.strip() or None, fold)
    return f"{prefix.rstrip()} [!NOTE]"
