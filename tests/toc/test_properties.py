"""What holds for any document and any run of edits."""

import random
import re
from collections import Counter

import pytest

from marktidy.checks.links.broken_links import broken_links
from marktidy.checks.links.link_inquiry import LinkInquiry
from marktidy.document import Document, Edit, Position, Span
from marktidy.folding import folds
from marktidy.headings.headings import headings
from marktidy.links.mentions import links
from marktidy.links.targets import targets
from marktidy.links.written_anchors import anchors
from marktidy.settings import DEFAULTS, with_options
from marktidy.toc import planning
from marktidy.toc.markers import tocs
from marktidy.toc.refresh import refresh_edits
from tests.toc.texts import refreshed, rename_edits

LINES = [
    *[""] * 12,
    *("# A", "## A", "## B", "### 茶 😀", "#### A", "## [r] x[^n]", "> ## B", "===", "---", "text"),
    *("<h2>A</h2>", "## C {#a}", "<!-- omit in toc -->", "<a id='b'></a>", "```", "$$"),
    *("<!--", "-->"),
    *("- [A](#a)", "- [B](#b)", "  - [A](#a-1)", "      * [X](#x)", "1. [B](#b) why", "- note"),
    *("[r]: #b", "[^n]: note", "x[^m]", "[^m]: other", "see [a](#a) [b](#b-1)", "  more", "<div>"),
]  # fmt: skip
PAIRS = [
    ("<!-- toc -->", "<!-- tocstop -->"),
    ("<!--TOC-->", "<!--TOC-->"),
    ("<!-- TOC depthTo:2 -->", "<!-- /TOC -->"),
    ("<!-- mdformat-toc start -->", "<!-- mdformat-toc end -->"),
]


# An HTML block runs on to the next blank line. The one that a new list needs ends it early.
CLOSED_LINES = [line + "\n" * line.startswith(("<div", "<h2", "<a")) for line in LINES]


def random_text(chance, choices=CLOSED_LINES):
    def some(most):
        return chance.choices(choices, k=chance.randint(0, most))

    start, end = chance.choice(PAIRS)
    entries = chance.choices([line for line in LINES if "](#" in line], k=chance.randint(0, 4))
    lines = [*some(4), start, *some(2), *entries, *some(2), end, *some(25)]
    return chance.choice(["\n", "\r\n"]).join(lines)


def answers(document, settings):
    return (
        [
            (h.place.line, h.text_span, h.level, h.title, h.anchor, h.is_omitted, h.aliases)
            for h in headings(document)
        ],
        refresh_edits(document, settings),
        folds(document),
        [(link.address, link.span) for link in links(document)],
        [(anchor.name, anchor.span) for anchor in anchors(document)],
        [
            (finding.span, finding.message)
            for finding in broken_links(document, settings, None, LinkInquiry())
        ],
    )


@pytest.mark.parametrize("style", ["github", "mkdocs"])
def test_after_any_edits_the_answers_are_those_of_a_fresh_document(style, rounds=70):
    chance, settings = random.Random(style), with_options(anchors=style)
    for _ in range(rounds):
        document = Document(random_text(chance, LINES), settings)
        for _ in range(15):
            line = chance.randrange(len(document.lines))
            last = min(line + chance.choice([0, 0, 0, 1, 2]), len(document.lines) - 1)
            start, end = sorted(
                Position(each, chance.choice([0, size, chance.randint(0, size)]))
                for each in (line, last)
                for size in [len(document.lines[each])]
            )
            typed = chance.choice(
                ["", "x", "\n", chance.choice(LINES), chance.choice(LINES) + "\n"]
            )
            document.replace(Span(start, end), typed)
            fresh = Document(document.text, settings)
            assert answers(document, settings) == answers(fresh, settings), document.text
            if chance.random() < 0.4:
                document.apply(refresh_edits(document, settings))
                refresh_edits(document, settings)


def assert_only_lists_change(text):
    """The markers stay paired, and all that is outside them stays byte for byte."""

    def outside(document):
        pairs = [toc for toc in tocs(document) if toc.closing]
        return document.text_after(Edit(Span(toc.start.end, toc.end.start), "") for toc in pairs)

    document = Document(text)
    result = document.text_after(refresh_edits(document, DEFAULTS))
    # A list's blank lines end an HTML block around it, and so can hide or reveal later markers.
    around = (document.nodes_at(toc.start.start.line)[-1] for toc in tocs(document))
    if text.count("<!--") == 2 or all(node.end - node.start == 1 for node in around):
        assert outside(Document(result)) == outside(document), ascii(text)


def assert_refresh_is_safe(text):
    """It settles at once, and every line but blank ones and bare entries stays."""

    def other_lines(text):
        lines = (line.strip(" \t>") for line in Document(text).lines)
        unmarked = (re.sub(r"\A(?:[-*+]|\d+\.) ", "", line) for line in lines if line)
        return Counter(line for line in unmarked if not re.fullmatch(r"\[.*\]\(#\S*\)", line))

    assert_only_lists_change(text)
    assert other_lines(refreshed(text)) == other_lines(text), text


def test_a_refresh_loses_nothing_and_settles(rounds=1500):
    chance = random.Random(2)
    for _ in range(rounds):
        assert_refresh_is_safe(random_text(chance))


def test_after_a_rename_every_link_leads_where_it_did(rounds=800):
    def destinations(document):
        known = targets(document)
        found = [
            known.find(link.address.fragment or "")
            for link in links(document)
            if not document.lines[link.span.start.line].lstrip(" -*.0123456789").startswith("[")
            or link.inline.kind == "definition"
        ]
        return [target and target.heading for target in found]

    chance = random.Random(3)
    for _ in range(rounds):
        # A name that an HTML anchor has as well leads to whichever comes first.
        document = Document(refreshed(random_text(chance).replace("id='b'", "id='c'")))
        plain = [h for h in headings(document) if h.written.source in ("A", "B")]
        if plain:
            before, text = destinations(document), document.text
            cursor = chance.choice(plain).text_span.start
            document.apply(rename_edits(document, DEFAULTS, cursor, chance.choice(["A", "B", "N"])))
            after = zip(before, destinations(document), strict=True)
            assert all(old in (None, new) for old, new in after), text
            assert refresh_edits(document, DEFAULTS) == [], text


@pytest.mark.parametrize("line", ["text", "- item", "see [a](#a)", "x = 1"])
def test_a_keystroke_outside_a_heading_reads_no_heading_or_list_again(line, monkeypatch):
    text = refreshed(f"<!-- toc -->\n<!-- /toc -->\n# A\n{line}\n\n## B [b]\n$$\nx = 1\n$$\n")
    document = Document(text)
    before = headings(document)
    assert refresh_edits(document, DEFAULTS) == []
    monkeypatch.setattr(planning, "plan_change", None)
    number = len(document.lines) - 1 - document.lines[-2::-1].index(line) - 1
    document.replace(Span.caret(Position(number, len(line))), "y\n")
    assert refresh_edits(document, DEFAULTS) == []
    assert headings(document) is before
    assert document.lines[before[1].place.line] == "## B [b]"
