"""Headings that have the same words or the same anchor."""

import random

import pytest

from marktidy.document import Document, Position, Span
from marktidy.headings.headings import headings
from marktidy.links.targets import targets
from marktidy.settings import with_options
from marktidy.toc.refresh import refresh_edits
from tests.toc.test_properties import PAIRS, answers
from tests.toc.texts import refreshed

TITLES = [
    *("A", "A", "A 1", "AB", "B", "B b", "茶", "绿茶 😀", "`x()`", "*C*", "C", "D {#ID}", "!!!"),
    *("[E](e.md)", "![i](i.png) F", "G <!-- omit in toc -->", "top", "<a id='a'></a>H", "I]"),
]
VIM = "<!-- vim-markdown-toc GFM -->", "<!-- vim-markdown-toc -->"
OTHERS = ["text", "<a id='b'></a>", "> ## B", "<h2>A</h2>", "--8<-- 'part.md'"]
NOTES = [
    *[""] * 8,
    *("\n**Contents** *by [a tool](https://example.com)*\n", "\n## Contents\n", "\nwords"),
    *("\n<details>\n", "\n\n</details>", "\n\n  more", "\n\n[Top](#a)", "\n\n> said", "\n```\n"),
    *("\n\n- note\n", "\n<!--\n"),
]


def random_line(chance):
    if chance.random() < 0.1:
        return chance.choice(OTHERS)
    title = chance.choice(TITLES).replace("ID", f"d{chance.random()}")
    return f"{'#' * chance.choice([1, 2, 2, 3, 3, 4])} {title}"


@pytest.mark.parametrize("flavor", ["gfm", "mkdocs", "hugo", "obsidian"])
def test_typing_in_headings_gives_the_answers_of_a_fresh_document(flavor, rounds=15):
    chance, settings = random.Random(flavor), with_options(flavor=flavor)
    for _ in range(rounds):
        body = [random_line(chance) + chance.choice(["", "\n", "\n"]) for _ in range(8)]
        text = "\n".join(["# T", *chance.choice(PAIRS), "", *body, "<!-- omit in toc -->\n## Z"])
        document = Document(refreshed(text, flavor=flavor), settings)
        for _ in range(20):
            heading = chance.choice(headings(document).all)
            start, end = heading.text_span
            span, typed = chance.choice(
                [
                    (Span.caret(end), chance.choice(["B", " 1", "-1", "_1", "\n", "[r]", "[s]"])),
                    (Span.caret(document.span.end), "\n\n[r]: #a\n"),
                    (
                        Span(start, end),
                        chance.choice([*TITLES[:11], "Z", "A!", "[A][r]", "[A][s]"]),
                    ),
                    (Span.caret(Position(start.line, 0)), "#" * (heading.level < 6)),
                ]
            )
            document.replace(span, typed)
            fresh = Document(document.text, settings)
            assert answers(document, settings) == answers(fresh, settings), document.text
            assert headings(document).texts == headings(fresh).texts
            assert named(document) == named(fresh), document.text
            if chance.random() < 0.4:
                document.apply(refresh_edits(document, settings))
                refresh_edits(document, settings)


def named(document):
    """Where each name leads, also in another letter case."""
    names = {spell(name) for name in headings(document).by_name for spell in (str, str.swapcase)}
    return {name: (found := targets(document).find(name)) and found.span for name in names}


def test_an_entry_under_a_renamed_one_takes_no_namesake_from_above_the_list():
    entries = "- [B](#b) why\n- [Old](#old)\n  - [A](#a-1)"
    text = f"## A\n\n<!-- toc -->\n{entries}\n<!-- tocstop -->\n\n## B\n\n## New\n\n### A\n"
    assert refreshed(text) == text.replace("[Old](#old)", "[New](#new)")


@pytest.mark.parametrize("note", ["", "- a note\n"])
def test_a_namesake_above_the_list_stays_unlisted_where_anchors_are_not_numbered(note):
    text = "# A b\n\n<!-- toc -->\n- [A b](#A%20b)\n- [C d](#C%20d)\n<!-- tocstop -->\n\n## A b\n"
    text = text.replace("<!-- tocstop", note + "<!-- tocstop")
    expected = text.replace("- [C d](#C%20d)\n", "")
    assert refreshed(text, flavor="obsidian") == expected


@pytest.mark.parametrize(
    ("above", "old", "new", "below"),
    [
        ("", "- [Z](#z)\n- [茶](#%E8%8C%B6)", "- [Z](#z)\n- [水](#%E6%B0%B4)", "## Z\n## 水"),
        ("", "- [Z](#z)\n    - [A](#a)", "- [Z](#z)\n    - [B](#b)", "## Z\n### B"),
        ("## A\n", "- [A](#a-1)\n- [Z](#z)", "- [A](#a)\n- [Z](#z)", "## Z"),
    ],
)
def test_a_dead_entry_still_tells_how_the_list_is_written(above, old, new, below):
    page = f"# T\n{above}<!-- toc -->\n{{}}\n<!-- tocstop -->\n{below}\n".format
    assert refreshed(page(old)) == page(new)


@pytest.mark.parametrize("markers", PAIRS)
def test_headings_that_share_an_anchor_keep_an_entry_each(markers):
    text = "\n".join([*markers, "# A", "## C", "## C", "## A", "# B {x:y}"])
    entries = "- [A](#A)\n  - [C](#C)\n  - [C](#C)\n  - [A](#A)\n- [B {x:y}](#B%20%7Bx%20y%7D)\n"
    listed = refreshed(text, flavor="obsidian")
    assert entries in listed
    noted = listed.replace(entries, entries + "- a note\n")
    assert refreshed(noted, flavor="obsidian") == noted


@pytest.mark.parametrize("flavor", ["hugo", "vitepress"])
def test_a_list_does_not_grow_where_an_id_is_another_headings_anchor(flavor):
    entries = "- [A](#a)\n  - [C](#a)\n"
    text = f"# A\n## C {{#a}}\n<!-- toc -->\n{entries}- a note\n<!-- tocstop -->\n"
    assert refreshed(text, flavor=flavor) == text


def test_of_headings_that_a_link_fits_alike_the_first_is_meant_whichever_was_typed_last():
    document = Document("## Tea!\n\n## Te\n", with_options(flavor="obsidian"))
    assert targets(document).find("tea").heading == 0
    document.replace(Span.on_line(2, 5, 5), "a")
    assert targets(document).find("tea").heading == 0


@pytest.mark.parametrize(
    ("flavor", "title", "old", "new", "below"),
    [
        ("obsidian", "A", "- [B](#B)\n  - [C](#C)", "- [A](#A)\n- [C](#C)", "## A\n## C"),
        ("hugo", "B {#a}", "- [B](#a)\n- [B](#b)", "- [B](#a)\n- [C](#c)", "## B {#a}\n## C"),
    ],
)
def test_a_dead_entry_goes_to_no_title_that_a_heading_below_is_just_like(
    flavor, title, old, new, below
):
    page = f"# {title}\n<!-- toc -->\n{{}}\n<!-- tocstop -->\n{below}\n".replace
    assert refreshed(page("{}", old), flavor=flavor) == page("{}", new)


@pytest.mark.parametrize(
    ("above", "old", "new", "below"),
    [
        ("# B", "- [A](#a)\n  - [B](#b)", "- [A](#a)\n  - [B](#b-1)", "## A\n### B"),
        ("## A\n## A", "- [A 1](#a-1)", "- [A 1](#a-1-1)", "## A 1"),
    ],
)
def test_a_heading_above_that_takes_an_entry_s_anchor_stays_unlisted(above, old, new, below):
    page = f"{above}\n<!-- toc -->\n{{}}\n<!-- tocstop -->\n{below}\n".format
    assert refreshed(page(old)) == page(new)
