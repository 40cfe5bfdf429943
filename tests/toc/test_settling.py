"""Namesakes, doubled ids and headings between the markers: one refresh is enough."""

import random
import re

from marktidy.document import Document
from marktidy.settings import with_options
from marktidy.toc.refresh import refresh_edits
from tests.toc.test_properties import PAIRS
from tests.toc.texts import refreshed

TITLES = ["A", "A", "A", "AB", "B", "B", "C", "D", "茶", "水", "B {#a}", "C {#a}", "A 1"]
MARKERS = [PAIRS[0], PAIRS[0], *PAIRS[2:], ("<!-- TOC -->", "<!-- /TOC -->")]
DECORATIONS = [
    r"\1\2[\3](\4): note",
    r"\1\2[note](\4)",
    r"\1\2note: [\3](\4)",
    r"\1\2[\3](\4)\n\1    - note",
    r"\1\2[\3](\4)\n\1    - see the note on [it](#a)",
    r"\n**note**\n\n\1\2[\3](\4)",
    r"\n## A\n\n\1\2[\3](\4)",
]


def random_page(chance):
    """A flavor, and a page whose TOC was right before it was decorated and the headings changed."""

    def heading():
        return f"{'#' * chance.choice([1, 2, 2, 3, 3, 4])} {chance.choice(TITLES)}"

    def decorated(entry):
        return entry.expand(chance.choice(DECORATIONS)) if chance.random() < 0.2 else entry[0]

    flavor = chance.choice(["gfm", "mkdocs", "hugo", "obsidian"])
    start, end = chance.choice(MARKERS)
    parts = [heading() for _ in range(chance.randint(1, 7))]
    settings = with_options(flavor=flavor)
    document = Document("\n".join([*PAIRS[0], *parts[chance.randint(0, 1) :]]), settings)
    body = document.text_after(refresh_edits(document, settings)).split("-->")[1].split("<!--")[0]
    body = re.sub(r"(?m)^( *)(- )\[(.*)\]\((.*)\)$", decorated, body)
    for _ in range(chance.randint(0, 3)):
        at = chance.randrange(len(parts) + 1)
        parts[at : at + chance.randint(0, 1)] = chance.choice([[], [heading()]])
    parts.insert(chance.choice([0, 0, 1, 1, 2]), f"{start}{body}{end}\n\nEND")
    return flavor, "\n\n".join(parts) + "\n"


def test_a_refresh_settles_and_keeps_every_note(rounds=600):
    chance = random.Random(1)
    for _ in range(rounds):
        flavor, text = random_page(chance)
        assert refreshed(text, flavor=flavor).count("note") == text.count("note"), (flavor, text)
