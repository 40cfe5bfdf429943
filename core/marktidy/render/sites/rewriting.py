"""Rewrites a block, line for line, as Markdown that comrak renders as the block's site would."""

from marktidy.document import Block
from marktidy.document.inline.inlines import inlines
from marktidy.document.lines import BOM
from marktidy.document.prefixes import container_prefix, continuation_prefix
from marktidy.flavors import Flavor
from marktidy.patterns import regex
from marktidy.render.fragments import Replacement
from marktidy.render.placement import Placement
from marktidy.render.sites.callouts import Callout
from marktidy.render.sites.mdx_indentation import without_free_indentation

# MkDocs: `!!! note "Title"`, `??? note` or `=== "Title"`.
_ADMONITION = regex(r'(.*?)(!!!|\?\?\?\+?|===)[+!]* *([\w-]*)[^"]*(?:"(.*)")?')
_FOLDS = {"???": "-", "???+": "+"}
_ALERT = regex(r"\[!([\w-]+)(?:\|[^\]]*)?\]([+-]?)(.*)")
_GITHUB_ALERTS = ("note", "tip", "important", "warning", "caution")


def markdown_of(block: Block, placement: Placement, strict: bool) -> tuple[str, dict[int, Callout]]:
    """The block's source to parse, and each of its alerts and admonitions by its line."""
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
        lines = without_free_indentation(lines, block.nodes, strict)
    callouts = _rewrite_alerts(lines, block, placement) | _rewrite_admonitions(lines, block)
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


def _rewrite_alerts(lines: list[str], block: Block, placement: Placement) -> dict[int, Callout]:
    """Changes `lines` so that comrak finds an alert just where the site draws one."""
    callouts = {}
    # Where several quotes start on a line, the innermost has the line's text.
    quotes = {node.start: node for node in block.nodes if node.kind == "block_quote"}
    for first, quote in quotes.items():
        prefix, below = container_prefix(lines[first]), first + 1
        if not (marker := _ALERT.match(lines[first], len(prefix))):
            continue
        name, fold, title = marker.groups()
        # GitHub draws none that is inside something, has a title or is empty. Some are less strict.
        is_plain = quote.top_level and not (placement.is_in_html or fold or title.strip())
        is_on_github = is_plain and name.lower() in _GITHUB_ALERTS and below < quote.end
        if not (is_on_github or block.flavor.syntax.loose_alerts):
            lines[first] = f"{prefix}\\{marker[0]}"
            continue
        callouts[first] = Callout.named(name, title.strip() or None, fold)
        lines[first] = f"{prefix.rstrip()} [!NOTE]"
        if below < quote.end and ">" not in container_prefix(lines[below]):
            # A line may continue a quote without its mark, but not what comrak takes for an alert.
            quoted = continuation_prefix(container_prefix(lines[first]))
            lines[below] = quoted + lines[below].lstrip()
    return callouts


def _rewrite_admonitions(lines: list[str], block: Block) -> dict[int, Callout]:
    """Changes each admonition in `lines` to a footnote, which also holds lines indented by four."""
    callouts = {}
    for node in block.nodes:
        first = node.start
        if node.kind == "admonition" and (
            opener := _ADMONITION.match(block.lines[first].removeprefix(BOM))
        ):
            prefix, marks, name, title = opener.groups()
            name = "tab" if marks == "===" else name
            callouts[first] = Callout.named(name, title, _FOLDS.get(marks, ""))
            prefix = prefix.replace(":", "-")  # A definition is shown as an item.
            lines[first] = f"{prefix}[^\ufffd]: ___"
            # comrak ends a footnote at a blank line with fewer spaces, unless it is quite empty.
            indent = continuation_prefix(prefix) + "    "
            for number in range(first + 1, node.end):
                if lines[number] and lines[number].split() == indent.split():
                    lines[number] = indent
    return callouts
