"""A heading's id in Jekyll comes from other lines than its own, and must follow edits to them."""

import random

from marktidy.document import Document, Edit, Position, Span
from marktidy.headings.headings import headings
from marktidy.settings import with_options

LINES = [
    "",
    "",
    "## Tea",
    "## Pot",
    "---",
    "Text",
    "{: #a}",
    "{:#b .wide}",
    "{: .wide}",
    "> ## Lid",
]


def anchors_of(document):
    return [each.anchor for each in headings(document)]


def test_the_anchors_after_any_edits_are_those_of_a_fresh_document():
    settings, chance, seen = with_options(flavor="jekyll"), random.Random(1), set()
    for _ in range(150):
        document = Document("\n".join(chance.choices(LINES, k=8)) + "\n", settings)
        for _ in range(8):
            anchors_of(document)
            line = chance.randrange(len(document.lines))
            end = min(line + chance.randrange(2), len(document.lines) - 1)
            text = "".join(f"{each}\n" for each in chance.choices(LINES, k=chance.randrange(2)))
            document.apply([Edit(Span(Position(line, 0), Position(end, 0)), text)])
            fresh = Document("\n".join(document.lines), settings)
            assert anchors_of(document) == anchors_of(fresh), document.lines
            seen.update(anchors_of(fresh))
    assert seen >= {"a", "b", "tea", "tea-1"}
