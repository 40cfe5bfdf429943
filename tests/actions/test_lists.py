import random
import re
from contextlib import suppress

import pytest

from marktidy import MarktidyError
from marktidy.actions.keys import after_typing
from marktidy.actions.menu import ACTIONS
from marktidy.actions.offer import Context
from marktidy.document import Document, Edit, Position, Span
from marktidy.document.tracking import span_after
from marktidy.settings import DEFAULTS, with_options
from tests.actions.marked import range_in, run
from tests.document.strategies import random_edit, random_text
from tests.support import github_html


def after_enter(marked, indent=""):
    above, below = marked.split("‸")
    document = Document(above + ("\r\n" if "\r" in marked else "\n") + indent + below)
    cursor = Position(above.count("\n") + 1, len(indent))
    outcome = after_typing(Context(document, DEFAULTS, Span.caret(cursor)), "\n")
    edits = outcome.edits if outcome else []
    # An editor that has only on-type formatting leaves the cursor where the edits carry it.
    assert not outcome or span_after(Span.caret(cursor), edits) == outcome.selection
    after = Document(document.text_after(edits))
    return after.text_after([Edit(span_after(Span.caret(cursor), edits), "‸")])


@pytest.mark.parametrize("indent", ["", "  ", "\t"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- a‸", "- a\n- ‸"),
        ("\ufeff*   a‸\r\n", "\ufeff*   a\r\n*   ‸\r\n"),
        ("- [x] a‸\n", "- [x] a\n- [ ] ‸\n"),
        ("- 名‸ b\n", "- 名\n- ‸b\n"),
        ("- ‸a\n", "- \n- ‸a\n"),
        ("> - a\n> \t+ b‸\n", "> - a\n> \t+ b\n> \t+ ‸\n"),
        ("- 1) a‸\n", "- 1) a\n  2) ‸\n"),
        ("1. a\n1. b‸\n", "1. a\n1. b\n1. ‸\n"),
        ("1. a‸\n1. b\n", "1. a\n1. ‸\n1. b\n"),
        ("8. a‸\n9. b\n   c\n4. d\n", "8. a\n9. ‸\n10. b\n    c\n4. d\n"),
        ("9. a‸\n   - b\n", "9. a\n10. ‸\n    - b\n"),
        ("- a\\‸\n", "- a\\\n  ‸\n"),
        ("- a\n- ‸\n", "- a\n\n‸\n"),
        ("- a\r\n- [ ] ‸", "- a\r\n\r\n‸"),
        ("- ‸", "‸"),
        ("> - a\n> -‸\n", "> - a\n>\n> ‸\n"),
        ("1. a\n2. ‸\n3. b\n", "1. a\n\n‸\n2. b\n"),
        ("1. [x] a\n   - b\n   - ‸\n2. c\n", "1. [x] a\n   - b\n2. [ ] ‸\n3. c\n"),
        ("- a\n  - ‸\n", "- a\n- ‸\n"),
        ("- a\n\n  b‸", "- a\n\n  b\n- ‸"),
        ("- > a‸", "- > a\n  > ‸"),
        ("> a‸ b", "> a\n> ‸b"),
        ("> a\nlazy‸", "> a\nlazy\n> ‸"),
        ("> > a\n> > ‸", "> > a\n>\n> ‸"),
        ("> a\n> ‸\n> b", "> a\n>\n> ‸\n> b"),
        ("> ```\n>   a‸", "> ```\n>   a\n>   ‸"),
        ("1. ```\n   a\n   ```‸\n2. b", "1. ```\n   a\n   ```\n2. ‸\n3. b"),
        ("1. ‸[x] a\n2. b", "1. [ ] \n2. [x] ‸a\n3. b"),
        ("- [/] a‸", "- [/] a\n- [ ] ‸"),
        ("|a|b|\n|-|-|\n|1‸|2|\n", "| a   | b   |\n| --- | --- |\n| 1   | 2   |\n| ‸    |     |\n"),
        ("|a|b‸|\n|-|-|\n|1|2|\n", "| a   | b   |\n| --- | --- |\n| 1‸   | 2   |\n"),
        ("> |a|\n> |-|\n> |1|‸\n", "> |a|\n> |-|\n> |1|\n> ‸\n"),
        ("|a|\n|-|\n| ‸ |\n", "|a|\n|-|\n\n‸\n"),
    ],
)
def test_enter(before, after, indent):
    assert after_enter(before, indent) == after


@pytest.mark.parametrize(
    "text",
    [
        *("text‸", "‸- a", "* * *‸", "text\n1986. A year‸"),
        *("```\n- a‸\n```", "    - a‸", "---\n- a‸\n---\n", "$$\n- a‸\n$$", "<div>\n- a‸", "a\n-‸"),
    ],
)
def test_enter_elsewhere_is_only_a_line_break(text):
    assert after_enter(text) == text.replace("‸", "\n‸")


@pytest.mark.parametrize("typed", ["- ", "x"])
def test_enter_adds_nothing_once_more_has_been_typed(typed):
    assert after_enter("- a‸", typed) == f"- a\n{typed}‸"


def test_the_cursor_stays_with_its_text(editor):
    assert run(editor, "renumberList", "9. a\n9. b$0c$0\n") == "9. a\n10. b$0c$0\n"
    assert run(editor, "toggleTask", "- $0a\n") == "- [ ] $0a\n"


@pytest.mark.parametrize(
    ("marked", "titles"),
    [
        ("1. [ ] a$0\n3. b\n", ["Toggle task", "Renumber list"]),
        ("- a\n  - b\n  - c$0\n", ["Add task box", "Indent item", "Outdent item"]),
        ("1. a$0\n2. b\n", ["Add task box"]),
        ("a$0\n", []),
    ],
)
def test_the_menu_has_only_what_would_change_something(editor, marked, titles):
    editor.open(marked.replace("$0", ""))
    offered = editor.actions(range_in(marked), only=["refactor.rewrite.marktidy"])
    assert [action["title"] for action in offered if "TOC" not in action["title"]] == titles


def test_content_keeps_the_indent_that_a_site_needs():
    settings = with_options(flavor="mkdocs")
    document = Document("1. a\n10. b\n\n    c\n", settings)
    edits = ACTIONS["renumberList"].run(Context(document, settings, document.span)).edits
    assert document.text_after(edits) == "1. a\n2. b\n\n    c\n"


def random_list(chance, depth=0):
    lines = []
    for _ in range(chance.randint(1, 3)):
        marker = chance.choice(["1.", "1.", "8.", "9.", "10.", "99.", "01."]) if lines else "1."
        marker = "9." if not (lines or depth) else marker
        marker += " " * chance.choice([1, 1, 1, 2])
        content = chance.choice([[], ["b"], ["", "b"], ["", "    code"], ["```", "\tx", "```"]])
        if depth < 2 and chance.random() < 0.3:
            content = content + random_list(chance, depth + 1)
        lines += [marker + "a", *(" " * len(marker) * bool(line) + line for line in content)]
    return lines


def test_renumbering_shows_the_same_list():
    changed = 0
    for seed in range(1000):
        chance = random.Random(seed)
        prefix = chance.choice(["", "", "> ", " "])
        text = "".join(f"{prefix}{line}\n" for line in random_list(chance))
        document = Document(text)
        context = Context(document, DEFAULTS, document.span, by_name=True)
        result = document.text_after(ACTIONS["renumberList"].run(context).edits)
        assert github_html(result) == github_html(text), text
        changed += result != text
    assert changed > 500


def test_renumbering_an_uneven_list_shows_the_same_list_or_is_refused():
    changed = 0
    for seed in range(1000):
        chance = random.Random(seed)
        starts = [*["1. ", "9. ", "10. ", "100. ", "10000.\t"] * 2, "", "- ", "> "]
        lines = [" " * chance.randrange(6) + chance.choice(starts) + "a" for _ in range(3)]
        document = Document("1. a\n" + "\n".join(lines))
        context = Context(document, DEFAULTS, document.span, by_name=True)
        with suppress(MarktidyError):
            result = document.text_after(ACTIONS["renumberList"].run(context).edits)
            assert github_html(result) == github_html(document.text), document.text
            changed += result != document.text
    assert changed > 300


def test_enter_loses_no_text_anywhere():
    changed = 0
    for seed in range(3000):
        chance = random.Random(seed)
        text = random_text(chance, 6).replace("\r", "")
        column = chance.choice([found.end() for found in re.finditer(r"(?m)$|\b", text)])
        result = after_enter(f"{text[:column]}‸{text[column:]}")
        assert re.sub(r"[\s\d.>|‸-]", "", result) == re.sub(r"[\s\d.>|-]", "", text), text
        changed += result != f"{text[:column]}\n‸{text[column:]}"
    assert changed > 50


def test_a_place_follows_its_text_through_edits():
    for seed in range(1000):
        chance = random.Random(seed)
        document = Document(f"{random_text(chance, 4)}‸{random_text(chance, 4)}".replace("\r", ""))
        line = next(number for number, text in enumerate(document.lines) if "‸" in text)
        mark = Position(line, document.lines[line].index("‸"))
        edits = []
        for start, end, text in sorted(random_edit(chance, document.lines) for _ in range(4)):
            if not start <= mark < end and not (edits and start <= edits[-1].span.end):
                edits.append(Edit(Span(Position(*start), Position(*end)), text))
        line, column = span_after(Span.caret(mark), edits).start
        assert Document(document.text_after(edits)).lines[line][column] == "‸"
