"""The short cut for untouched lists may spare work, and never change a result."""

import random

import pytest

from marktidy.toc import planning
from tests.toc.test_properties import PAIRS
from tests.toc.texts import refreshed

TITLES = [
    *("A", "A", "A 1", "AB", "B", "B b", "茶", "绿茶 😀", "`x()`", "*C*", "C", "D {#ID}", "!!!"),
    *("[E](e.md)", "![i](i.png) F", "G <!-- omit in toc -->", "top", "<a id='a'></a>H", "I]"),
]
VIM = "<!-- vim-markdown-toc GFM -->", "<!-- vim-markdown-toc -->"
OTHERS = ["text", "<a id='b'></a>", "> ## B", "<h2>A</h2>", "--8<-- 'part.md'"]


def random_line(chance):
    if chance.random() < 0.1:
        return chance.choice(OTHERS)
    title = chance.choice(TITLES).replace("ID", f"d{chance.random()}")
    return f"{'#' * chance.choice([1, 2, 2, 3, 3, 4])} {title}"


def test_the_short_cut_gives_what_planning_gives(monkeypatch, rounds=400):
    chance, short_cut, taken = random.Random(5), planning.renewed_list, []

    def noted(document, toc, old, *rest):
        new = short_cut(document, toc, old, *rest)
        taken.append(new not in (None, old))
        return new

    for _ in range(rounds):
        flavor, bullet = chance.choice(["gfm", "mkdocs", "hugo"]), chance.choice("-*")
        prefix = chance.choice(["", "", "> "])
        start, end = chance.choice([PAIRS[0], *PAIRS, VIM])
        body = [random_line(chance) for _ in range(chance.randint(1, 7))]
        head = f"{random_line(chance)}\n\n{prefix}{start}\n{prefix}{end}\n\n"
        text = refreshed(head + "\n\n".join(body), flavor=flavor, bullet=bullet)
        head = text.removesuffix("\n\n".join(body))
        for _ in range(chance.randint(0, 3)):
            at = chance.randrange(len(body) + 1)
            new = chance.choice([[], [random_line(chance)], [line + "x" for line in body[at:][:1]]])
            body[at : at + chance.randint(0, 1)] = new
        if chance.random() < 0.1:
            chance.shuffle(body)
        text = head + "\n\n".join(body)
        monkeypatch.setattr(planning, "renewed_list", lambda *_: None)
        planned = refreshed(text, flavor=flavor)
        monkeypatch.setattr(planning, "renewed_list", noted)
        assert refreshed(text, flavor=flavor) == planned, (flavor, text)
    assert sum(taken) > rounds / 20


def test_an_entry_under_a_renamed_one_takes_no_namesake_from_above_the_list():
    entries = "- [B](#b) why\n- [Old](#old)\n  - [A](#a-1)"
    text = f"## A\n\n<!-- toc -->\n{entries}\n<!-- tocstop -->\n\n## B\n\n## New\n\n### A\n"
    assert refreshed(text) == text.replace("[Old](#old)", "[New](#new)")


def test_a_namesake_above_the_list_stays_unlisted_where_anchors_are_not_numbered():
    text = "# A b\n\n<!-- toc -->\n- [A b](#A%20b)\n- [C d](#C%20d)\n<!-- tocstop -->\n\n## A b\n"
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
