"""The anchors that most links name, found without building a block."""

from marktidy.document import Document
from marktidy.document.verbatim import verbatim
from marktidy.headings.attribute_lines import attributes_by_line
from marktidy.headings.headings import headings
from marktidy.headings.sources import after_hashes
from marktidy.headings.titles import markdown_title


def usual_anchors(document: Document) -> frozenset[str]:
    """Anchors that the page certainly has. It may have more, such as a namesake's numbered one."""
    rule = document.flavor.anchors
    has_attributes = rule.attribute_line and attributes_by_line(document)
    if has_attributes or (found := document.unbuilt_headings()) is None:
        return frozenset(headings(document).by_name)
    hidden, lines = verbatim(document), document.lines
    sources = [after_hashes(lines[at], level)[1] for at, level in found if not hidden.at(at)]
    # What a bracket shows depends on the page's definitions.
    titles = [markdown_title(source, rule) for source in sources if "[" not in source]
    # If a term or a namesake takes a slug's first anchor, the page has that anchor all the same.
    first_of = rule.numbered or (lambda slug, _: slug)
    return frozenset([title.fixed_anchor or first_of(title.slug, 0) for title in titles])
