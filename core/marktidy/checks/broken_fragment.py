"""A `#fragment` link that matches no heading and no HTML anchor."""

from collections.abc import Iterator
from functools import partial

from marktidy.checks.finding import Finding, Fix
from marktidy.document import Document, Edit, Span
from marktidy.settings import Settings
from marktidy.toc.refresh import stale_tocs

_LONGEST_SHOWN = 80


def broken_fragment(document: Document, settings: Settings) -> Iterator[Finding]:
    from marktidy.headings.anchors import as_fragment
    from marktidy.links.targets import broken_links, targets

    broken = broken_links(document, settings)
    if not broken:
        return
    known = targets(document, settings)
    # A stale TOC has a finding of its own, and its fix mends all of its entries.
    in_stale_toc = {line for stale in stale_tocs(document, settings) for line in stale.lines}
    for link in broken:
        span = link.span
        if span.start.line in in_stale_toc:
            continue
        message = f"No heading or anchor matches #{_shown(document.text_in(span))}."
        fixes: tuple[Fix, ...] = ()
        if nearest := known.nearest(link.name):
            fragment = as_fragment(nearest)
            message += f" Did you mean #{_shown(fragment)}?"
            fixes = (Fix(f"Link to #{_shown(fragment)}", partial(_relink, span, fragment)),)
        yield Finding(link.span_with_hash, "broken-fragment", message, fixes)


def _relink(span: Span, fragment: str) -> list[Edit]:
    return [Edit(span, fragment)]


def _shown(fragment: str) -> str:
    """One short line, with nothing in it that a terminal would obey."""
    shown = "".join(filter(str.isprintable, fragment[:_LONGEST_SHOWN]))
    return shown + "…" * (len(fragment) > _LONGEST_SHOWN)
