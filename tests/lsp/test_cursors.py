"""What the server tells a client that keeps its own cursors, and what Enter and Tab do."""

import random

import pytest

from marktidy import format_markdown
from tests.editors.rows import cells
from tests.lsp.client import applied, at, between

WORDS = ["a", "tea", "绿茶", "b c", "\\|", "<br>", "12", ""]


def position_of(text, offset):
    *above, before = text[:offset].split("\n")
    return at(len(above), len(before))


def saved(editor, before, after):
    """The text on each side of the cursor, after a save."""
    editor.open(before + after)
    answer = editor.ask("marktidy/format", reason=1, cursors=[position_of(before, len(before))])
    [cursor] = answer.get("cursors", [position_of(before, len(before))])
    editor.edit(answer["edits"])
    return editor.change({"start": cursor, "end": cursor}, "‸").split("‸")


@pytest.mark.parametrize("seed", range(12))
def test_a_save_in_the_middle_of_typing_changes_no_cell(editor, seed):
    choose = random.Random(seed).choice
    prefix = choose(["", "> ", "  "])
    delimiters = "|".join(choose(["-", ":-:", "-:"]) for _ in range(3))
    head = f"{prefix}|a|wide one|c|\n{prefix}|{delimiters}|\n{prefix}|"
    row = "".join(choose(["", " "]) + choose(WORDS) + choose(["|", " |"]) for _ in range(3))
    end = choose(range(len(row)))
    for text, rest in ((row[:end], row[end:]), (row, "")):
        for place in range(len(text)):
            before, after = saved(editor, head + text[:place], rest + "\n")
            assert cells(before + text[place:] + after)[2:] == cells(head + row)[2:], text[:place]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("|a|b|\n|-|-|\n|‸|1|\n", "| ‸    | 1   |\n"),
        ("a|b\n-|-\n‸xy|1\n", "| ‸xy  | 1   |\n"),
        ("|a|b|\n|-:|-|\n|‸ x|1|\n", "|  ‸ x | 1   |\n"),
        ("|a|b|\n|-|:-‸|\n", "| --- | :--‸ |\n"),
        ("<!-- toc -->\n<!-- tocstop -->\n\n## A\n\n## B‸c\n", "## B‸c\n"),
    ],
)
def test_a_cursor_stays_with_its_text(editor, before, after):
    assert "‸".join(saved(editor, *before.split("‸"))).endswith(after)


def test_on_type_formatting_continues_a_list(editor):
    assert editor.server["documentOnTypeFormattingProvider"]["moreTriggerCharacter"] == ["\n", " "]
    editor.open("- [x] a\n\n")
    edits = editor.ask("textDocument/onTypeFormatting", position=at(1), ch="\n", options={})
    assert editor.edit(edits) == "- [x] a\n- [ ] \n"


@pytest.mark.parametrize("ahead", ["", "|a|b|", "|a|b|\r\n|-|-|\r\n|c|\r\n", "|a|b|\n|-|-|\n"])
def test_a_key_is_answered_for_the_text_that_it_was_pressed_in(editor, ahead):
    editor.open(ahead)
    text = "|a|b|\n|-|-|\n"
    answer = editor.ask("marktidy/key", key="Tab", position=at(0, 1), text=text)
    assert applied(text, answer["edits"]) == "| a   | b   |\n| --- | --- |\n"
    assert answer["selection"] == between((0, 8), (0, 9))
    assert editor.ask("marktidy/key", key="Tab", position=at(0), text="prose") is None
    editor.change(between((0, 0)), "x")
    assert editor.save() == format_markdown("x" + ahead)
