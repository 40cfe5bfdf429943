"""Enter, Tab and typed markers, in an editor that repeats the indentation and waits for answers."""

import random
import re

import pytest
from wcwidth import wcswidth

from marktidy.actions.keys import after_typing, on_tab
from marktidy.actions.menu import ACTIONS
from marktidy.actions.offer import Context, Outcome
from marktidy.document import Document, Edit, Position, Span
from marktidy.document.tracking import span_after
from marktidy.errors import MarktidyError
from marktidy.settings import DEFAULTS
from tests.actions.test_lists import random_list
from tests.support import cases_with, github_html


def typed(marked, keys):
    *above, before = marked.partition("‸")[0].split("\n")
    document = Document(marked.replace("‸", ""))
    selection = Span.caret(Position(len(above), len(before)))
    for key in keys:
        (line, column), replaced = selection.start, document.text_in(selection)
        if key == "⌫":
            document.replace(Span.on_line(line, column - 1, column), "")
            outcome = Outcome((), Span.caret(Position(line, column - 1)))
        elif key in "⇥⇤":
            outcome = on_tab(Context(document, DEFAULTS, selection), backward=key == "⇤")
            outcome = outcome or ordinary_tab(document, selection, backward=key == "⇤")
        else:
            indent = re.match("[ \t]*", document.lines[line][:column])[0]
            document.replace(selection, document.line_end + indent if key == "⏎" else key)
            place = Position(line + 1, len(indent)) if key == "⏎" else Position(line, column + 1)
            selection = Span.caret(place)
            context, key = Context(document, DEFAULTS, selection), key.replace("⏎", "\n")
            outcome = after_typing(context, key, replaced) if key in "\n |" else None
        if outcome:
            document.apply(outcome.edits)
            selection = outcome.selection
    return document.text


def ordinary_tab(document, selection, *, backward):
    line, column = selection.start
    text = document.lines[line]
    if backward:
        indent = len(text) - len(text.lstrip(" "))
        edits = [Edit(Span.on_line(line, 0, indent and (indent - 1) % 4 + 1), "")]
        return Outcome(edits, span_after(selection, edits)) if column > indent - 1 else None
    edits = [Edit(selection, " " * (4 - wcswidth(text[:column]) % 4))]
    return Outcome(edits, span_after(selection, edits))


@pytest.mark.parametrize("case", cases_with("keys"))
@pytest.mark.parametrize(("bom", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_case(case, bom, line_end):
    result = typed(bom + case["input"].replace("\n", line_end), case["keys"])
    assert result == bom + case["equals"].replace("\n", line_end)


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        ("- a‸", "⇥b⇤", "- a b"),
        ("1. a‸\n2. z", "⏎1. b⇥", "1. a\n   1. b\n2. z"),
        ("- a\n- b‸", "⇥", "- a\n  - b"),
        ("- a\n- b‸c", "⇥", "- a\n- b c"),
        ("- a\n  - b‸c", "⇤", "- a\n- bc"),
        ("- a‸", "⏎⇥⇥b⏎⇥c⏎⏎⏎⏎d", "- a\n  - b\n    - c\n\nd"),
        ("1. a‸", "⏎- ⇥b⏎⇤c", "1. a\n   - b\n2. c"),
        ("1. a‸", "⏎⇥- b", "1. a\n   - b"),
        ("> - a‸", "⏎> - b⏎⇥c⏎⏎⏎⏎d", "> - a\n> - b\n>   - c\n\nd"),
        ("- a‸", "⏎⏎* * *", "- a\n\n* * *"),
        ("- a‸", "⏎⏎- - -", "- a\n\n- - -"),
        ("‸", "- - a", "- - a"),
        ("```\n- a\n‸", "- - > > ", "```\n- a\n- - > > "),
        ("- a‸", "⏎| b | c |⇥", "- a\n- | b   | c   |\n  | --- | --- |\n  |     |     |"),
        ("a | b‸", "⇥", "a | b   "),
        ("‸", "|a|b|⏎|-|-|⏎|1|2|⏎⏎c", "| a   | b   |\n| --- | --- |\n| 1   | 2   |\n\nc"),
    ],
)
def test_keys(before, keys, after):
    assert typed(before, keys) == after


def test_no_keys_lose_a_word():
    marks = ["⏎", "⏎", "⏎", "⇥", "⇥", "⇤", "- ", "1. ", "[ ] ", "> ", "```", " "]
    for seed in range(400):
        chance = random.Random(seed)
        keys = "".join(chance.choice([*marks, *[f"w{n}w"] * 6]) for n in range(25))
        result = typed(chance.choice(["- a‸\n- z\n", "9. a‸\n10. z\n", "> - [x] a‸"]), keys)
        assert re.findall(r"w\d+w", result) == re.findall(r"w\d+w", keys), keys


@pytest.mark.parametrize(("name", "step"), [("indentItem", 1), ("outdentItem", -1)])
def test_nesting_changes_only_the_depth(name, step):
    def depth(text, line):
        return sum(node.kind == "item" for node in Document(text).nodes_at(line))

    def without_lists(text):
        return re.sub(r"</?(?:[ou]l|li|p)\b[^>]*>\n?", "", github_html(text)).split()

    moved = 0
    for seed in range(500):
        chance = random.Random(seed)
        prefix = chance.choice(["", "", "> "])
        text = "".join(f"{prefix}{line}\n" for line in random_list(chance))
        document = Document(text)
        line = chance.choice([at for at, one in enumerate(document.lines) if one.endswith("a")])
        context = Context(document, DEFAULTS, Span.caret(Position(line, 0)), by_name=True)
        try:
            result = document.text_after(ACTIONS[name].run(context).edits)
        except MarktidyError as error:
            assert "how the text" not in str(error), text
            continue
        assert depth(result, line) == depth(text, line) + step, text
        assert "".join(without_lists(result)) == "".join(without_lists(text)), text
        moved += 1
    assert moved > 100
