"""Decorate a TOC at random, edit the headings at random and save: what the writer added stays."""

import random
import re
from itertools import count

import pytest

from marktidy.checks import findings
from marktidy.document import Document
from marktidy.headings.headings import headings
from marktidy.settings import with_options
from tests.support import github_html
from tests.toc.texts import Page, refreshed, rename_edits

# Each has one word of the writer's, `{w}`. The later lines are indented under the entry.
DECORATIONS = [
    "[{label} {w}](#{anchor})",
    "[{w}](#{anchor})",
    "[x] [{label}](#{anchor}) {w}",
    "🚀 **[{label}](#{anchor})** — {w}",
    "Part {w}: [{label}](#{anchor})",
    '[{label}](#{anchor} "{w}")',
    "[{label}](#{anchor}) <!-- {w} -->",
    "[{label}](#{anchor})\n- {w}",
    "[{label}](#{anchor})\n{w}",
    "[{label}](#{anchor})\n\n{w}\n",
    "[{label}](#{anchor})\n- [{w}](#top)",
    "[{label}](#{anchor})\n- [{w}](other.md)\n  - more",
    "[{label}](#{anchor})\n- as {w} says in [this](#s1x)",
    "[{label}](#{anchor})\n```\n- [{w}](#code)\n```",
]
MARKERS = [("<!-- toc -->", "<!-- tocstop -->"), ("<!-- TOC -->", "<!-- /TOC -->")]
ENTRY = re.compile(r"( *(?:[-*]|\d+\.) )\[(.*)\]\(#(.*)\)")


def decorated(lines, chance, words):
    for line in lines:
        start, label, anchor = ENTRY.fullmatch(line).groups()
        if start[0] != " " and chance.random() < 0.15:
            yield from ("", f"**group{next(words)}**", "")
        if chance.random() < 0.4:
            text = chance.choice(DECORATIONS).format(
                label=label, anchor=anchor, w=f"w{next(words)}w"
            )
            line = start + re.sub(r"\n(?=.)", "\n" + " " * len(start), text)
        yield from line.split("\n")


def edit(sections, chance, names):
    """A heading keeps its `s…x`, which tells whose entry a line is."""
    at = chance.randrange(len(sections))
    level, text = sections[at]
    match chance.randrange(6):
        case 0 if len(sections) > 1:
            del sections[at]
        case 1:
            sections.insert(at, (chance.randint(2, 4), f"S{next(names)}x"))
        case 2:
            sections[at] = (level, text + chance.choice(["?", " zone", " 茶"]))
        case 3:
            sections[at] = (level, f"S{next(names)}x")
        case 4:
            sections[at] = (chance.randint(2, 4), text)
        case _:
            sections.insert(chance.randrange(len(sections)), sections.pop(at))


def owners(text):
    """For each of the writer's words: the section of the entry that it is rendered in."""
    found, open_items = {}, []
    for piece in re.findall(r"</?li>|href=\"#s\d+x|w\d+w|group\d+", github_html(text)):
        if piece == "<li>":
            open_items.append({"entry": None, "words": []})
        elif piece == "</li>":
            item = open_items.pop()
            # A link that follows a word may be a note's.
            if item["entry"] and not (item["entry"] == "s1x" and item.get("is_note")):
                found |= dict.fromkeys(item["words"], item["entry"])
            elif open_items:
                open_items[-1]["words"] += item["words"]
        elif piece.startswith("href"):
            open_items[-1]["entry"] = open_items[-1]["entry"] or piece[7:]
        elif piece.startswith("group"):
            found[piece] = len(open_items)
        else:
            open_items[-1]["words"].append(piece)
            open_items[-1]["is_note"] = open_items[-1].get("is_note") or f"as {piece} " in text
    return found


@pytest.mark.parametrize("bullet", ["-", "1."])
def test_every_word_that_the_writer_added_stays_under_its_entry(bullet, rounds=150):
    chance, settings = random.Random(bullet), with_options(bullet=bullet)
    for _ in range(rounds):
        names, words, (start, end) = count(1), count(), chance.choice(MARKERS)
        sections = [(chance.randint(2, 4), f"S{next(names)}x") for _ in range(chance.randint(1, 8))]

        def page(body, start=start, end=end, sections=sections):
            rest = (f"{'#' * level} {text}" for level, text in sections)
            return "\n".join(["# Title", "", start, "", *body, "", end, *rest])

        plain = [line for line in refreshed(page([]), bullet=bullet).split("\n") if "](#" in line]
        body = list(decorated(plain, chance, words))
        assert refreshed(page(body), bullet=bullet) == page(body)
        for _ in range(chance.randint(1, 4)):
            edit(sections, chance, names)
        before = page(body)
        after = refreshed(before, bullet=bullet)

        assert owners(after) == owners(before), before
        document, fragments = Document(after, settings), Page(after).fragments
        anchors = [heading.anchor for heading in headings(document)][1:]
        if start == MARKERS[0][0]:
            assert set(anchors) <= set(fragments), before
        bare = re.findall(r"(?m)^ *\S+ \[S\w+\]\(#(.*)\)$", after)
        assert len(bare) == len(set(bare)), before
        dead = ["#" + name for name in fragments if name not in (*anchors, "top", "title")]
        reported = [document.text_in(each.span) for each in findings(document, settings)]
        assert reported == dead, before


@pytest.mark.parametrize("decoration", DECORATIONS)
def test_a_decorated_entry_follows_a_rename(decoration):
    def page(name):
        entry = decoration.format(label=name, anchor=name.lower(), w="mine").replace("\n", "\n  ")
        return f"<!-- toc -->\n- [S1x](#s1x)\n- {entry}\n<!-- tocstop -->\n## S1x\n## {name}\n"

    document = Document(page("Old"))
    edits = rename_edits(document, with_options(), headings(document)[1].text_span.start, "New")
    # A label with words of the writer's is theirs altogether.
    assert document.text_after(edits) == page("New").replace("New mine", "Old mine")


@pytest.mark.parametrize(
    ("heading", "entry"),
    [("## Tea pots too\n", "- [Tea pots too](#tea-pots-too)"), ("", "- [Tea pots](#tea-pots)")],
)
def test_a_note_does_not_go_to_a_heading_above_the_list_for_its_like_words(heading, entry):
    entries = "{}\n  - a note\n- [Cups](#cups)\n"
    page = ("## Tea\n<!-- toc -->\n" + entries + "<!-- tocstop -->\n{}## Cups\n").format
    assert refreshed(page("- [Tea pots](#tea-pots)", heading)) == page(entry, heading)
