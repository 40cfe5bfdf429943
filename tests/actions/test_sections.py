import random
import re

import pytest

from marktidy import MarktidyError, format_markdown
from marktidy.actions.menu import ACTIONS
from marktidy.actions.offer import Context
from marktidy.document import Document, Position, Span
from marktidy.settings import DEFAULTS
from tests.actions.marked import range_in, run
from tests.lsp.client import at
from tests.support import github_html

NAMES = [name for name in ACTIONS if name.endswith("Headings") or "Section" in name]


def test_the_cursor_stays_with_its_text(editor):
    toc = "<!-- toc -->\n<!-- tocstop -->\n\n"
    assert run(editor, "numberHeadings", f"{toc}## A$0b\n").endswith("## 1. A$0b\n")
    assert run(editor, "moveSectionUp", "\ufeff# A\n\n# $0B\n\nb$0") == "\ufeff# $0B\n\nb$0\n\n# A"


@pytest.mark.parametrize(
    ("marked", "titles"),
    [
        ("# T$0\n## A\n", ["Demote section", "Number headings"]),
        (
            "## 1. A\n## 2. B$0\n",
            ["Promote section", "Demote section", "Move section up", "Remove heading numbers"],
        ),
        ("## A\n\ntext$0\n## B\n", []),
    ],
)
def test_the_menu_has_only_what_applies_to_the_heading(editor, marked, titles):
    editor.open(marked.replace("$0", ""))
    offered = editor.actions(range_in(marked), only=["refactor.rewrite.marktidy"])
    assert [action["title"] for action in offered if "TOC" not in action["title"]] == titles


@pytest.mark.parametrize(
    ("name", "fragment"), [("numberHeadings", "21-notes"), ("moveSectionDown", "notes")]
)
def test_links_in_other_pages_follow(editor, tmp_path, name, fragment):
    (tmp_path / ".git").mkdir()
    page, other = tmp_path / "a.md", tmp_path / "b.md"
    page.write_text("## A\n### Notes\n## B\n### Notes\n")
    other.write_text("[x](a.md#notes-1)\n")
    for path in (page, other):
        editor.open(path.read_text(), path.as_uri())
    editor.command(name, page.as_uri(), position=at(0))
    assert editor.texts[other.as_uri()] == f"[x](a.md#{fragment})\n"


def random_page(chance):
    """Each section's text is a word of its own, and a link to it is named after that word."""
    spellings = ["## {}", "## {}", "### {}", "#### {} ####", "# {}", "\n{}\n---", "<h3>{}</h3>\n"]
    titles = ["Notes", "Notes", "notes 1", "緑茶", "`a` *b*", "2.5 cups", "1\\. Notes"]
    fillers = ["", "", "- item", "```\n# no\n```", "> ## Notes", "| a |\n|-|", "<hr>\n"]
    parts = [
        [chance.choice(spellings).format(chance.choice(titles)), f"own{n}x", chance.choice(fillers)]
        for n in range(chance.randint(1, 6))
    ]
    gap = chance.choice(["\n", "\n\n", "\n\n"])

    def text():
        return gap.join(gap.join(filter(None, part)) for part in parts) + "\n"

    for anchor, word in words_by_anchor(text()).items():
        chance.choice(parts)[1] += f" [{word}](#{anchor})"
    toc = chance.choice(["", "<!-- toc -->\n<!-- tocstop -->\n\n"])
    return format_markdown(toc + text()).replace("\n", chance.choice(["\n", "\r\n"]))


def words_by_anchor(text):
    """By GitHub's parser and its rule for anchors, and not by the product's."""
    found, taken = {}, set()
    for title, word in re.findall(r"(?s)<h\d>(.*?)</h\d>\s*(?:<p>(own\d+x))?", github_html(text)):
        slug = re.sub(r"[^\w -]", "", re.sub("<.*?>", "", title)).lower().replace(" ", "-")
        anchor = next(a for n in range(99) if (a := f"{slug}-{n}" if n else slug) not in taken)
        taken.add(anchor)
        if word:
            found[anchor] = word
    return found


def words(text):
    text = re.sub(r"(?s)<!-- toc -->.*<!-- tocstop -->|\(#.*?\)", "", text)
    return sorted(re.findall(r"own\d+x|2\.5|[^\W\d]+", text))


def test_links_lead_to_the_same_text_and_none_is_lost():
    done = dict.fromkeys(NAMES, 0)
    for seed in range(150):
        chance = random.Random(seed)
        document = Document(random_page(chance))
        for name in chance.sample(NAMES, 4):
            before = document.text
            word = chance.choice(list(words_by_anchor(before).values()))
            line = next(n for n, text in enumerate(document.lines) if text.startswith(word))
            context = Context(document, DEFAULTS, Span.caret(Position(line, 2)), by_name=True)
            try:
                outcome = ACTIONS[name].run(context)
            except MarktidyError as refusal:
                assert re.search("already at|no section of|no heading", str(refusal)), before
                continue
            document.apply(outcome.edits)
            after, leads = document.text, words_by_anchor(document.text)
            for label, anchor in re.findall(r"\[(own\d+x)\]\(#(.*?)\)", after):
                assert leads.get(anchor) == label, (name, before)
            assert words(after) == words(before), (name, before)
            assert format_markdown(after) == after
            line, column = outcome.selection.start
            assert document.lines[line].startswith(word) and column == 2, (name, before)
            done[name] += after != before
    assert min(done.values()) > 10, done
