"""References to footnotes, and the list of them that ends a page.

Their ids hold a colon, which no heading's anchor does.
"""

from marktidy.render.options import Options
from marktidy.render.placement import Footnotes


def reference_html(number: int, earlier: int, options: Options) -> str:
    """The link to a footnote. `earlier` counts the references to it before this one."""
    start = f'<a href="#fn:{number}" id="{_reference_id(number, earlier)}">'
    if options.strict:
        return f"{start}[{number}]</a>"
    return f'<sup class="footnote-ref">{start}{number}</a></sup>'


def footnotes_html(notes: dict[str, str], footnotes: Footnotes, options: Options) -> str:
    if not notes:
        return ""
    items = "".join(
        _item(notes[label], number, footnotes.counts[label])
        for label, number in footnotes.numbers.items()
    )
    if options.strict:
        return f"<hr />\n<ol>\n{items}</ol>\n"
    return f'<section class="footnotes">\n<ol>\n{items}</ol>\n</section>\n'


def _item(note: str, number: int, references: int) -> str:
    # The variation selector keeps the arrow from being drawn as an emoji.
    links = "".join(
        f' <a href="#{_reference_id(number, earlier)}" aria-label="Back to the reference">'
        f"↩\ufe0e{earlier + 1 if earlier else ''}</a>"
        for earlier in range(references)
    )
    end = "</p>\n" if note.endswith("</p>\n") else ""
    return f'<li id="fn:{number}">{note.removesuffix(end)}{links}{end}</li>\n'


def _reference_id(number: int, earlier: int) -> str:
    return f"fnref:{number}:{earlier + 1}" if earlier else f"fnref:{number}"
