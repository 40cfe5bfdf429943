"""Enter and Tab in lists, quotes and tables, at any speed and however late the server answers."""

import os
import re
import signal
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.actions.test_keys import typed
from tests.editors import slow_server
from tests.editors.typists import random_typing
from tests.editors.vscode.session import eventually, until
from tests.support import cases_with

KEY_NAMES = {"⏎": "Enter", "⇥": "Tab", "⇤": "Shift+Tab", "⌫": "Backspace", "→": "Control+]"}
TABLE = "| a   | b   |\n| --- | --- |\n| c‸   | old |\n"


def press(window, keys):
    for key in keys:
        if key in KEY_NAMES:
            window.press(KEY_NAMES[key])
        else:
            window.type(key)


def start(window, marked):
    """Replaces the text of the open page, and puts the cursor at its mark."""
    before, _, after = marked.partition("‸")
    *above, line = before.split("\n")
    window.copy(before + after)

    def replace():
        window.press("Control+a", "Control+v")
        until(lambda: window.text() == before + after, 3)

    # The last answer may still move the cursor, which takes the selection away.
    eventually(replace)
    window.press("Control+Home", *["ArrowDown"] * len(above), "End")
    window.press(*["ArrowLeft"] * len(after.partition("\n")[0]))
    window.expect_cursor(f"Ln {len(above) + 1}, Col {len(line) + 1}")


@pytest.fixture
def page(window, request):
    window.open(re.sub(r"\W", "", request.node.name) + ".md", "")
    return window


@contextmanager
def late_server(window):
    """Gives a context in which the server answers nothing at all."""
    program, number = window.home / "slow-server", window.home / "slow-server.pid"
    command = f'exec "{sys.executable}" "{slow_server.__file__}"'
    program.write_text(f'#!/bin/sh\necho $$ > "{number}"\n{command}\n')
    program.chmod(0o755)

    @contextmanager
    def silent():
        os.kill(int(number.read_text()), signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(int(number.read_text()), signal.SIGCONT)

    with window.new_server():
        window.configure({"marktidy.server.path": str(program)})
    try:
        yield silent
    finally:
        with window.new_server():
            window.configure({})


def test_cases_with_no_pause(page):
    for case in (each.values[0] for each in cases_with("keys")):
        start(page, case["input"])
        press(page, case["keys"])
        page.expect_text(case["equals"])


def test_a_late_server_gives_the_text_of_slow_typing(page):
    with late_server(page) as silent:
        for marked, keys in random_typing(seed=1, count=3):
            start(page, marked)
            press(page, keys)
            page.expect_text(typed(marked, keys))
        another_extension_edits(page, silent)
        undo_shows_whole_rows(page, silent)
        an_input_method_composes(page, silent)
        giving_up_deletes_nothing(page, silent)


def another_extension_edits(page, silent):
    start(page, "Notes\n\n- Budget‸\n")
    with silent():
        press(page, "⏎→Q1⏎Q2")
        page.press("Control+Alt+2")
        expect(page.editor).to_contain_text("# Notes")
        press(page, "⏎⇤Hiring")
    page.expect_text("# Notes\n\n- Budget\n  - Q1\n  - Q2\n- Hiring\n")


def undo_shows_whole_rows(page, silent):
    keys = "⇥new tea⇥1 2⏎3 4"
    start(page, TABLE)
    with silent():
        press(page, keys)
    page.expect_text(typed(TABLE, keys))
    page.press("Control+z")
    page.expect_text(TABLE.replace("‸", ""))


def giving_up_deletes_nothing(page, silent):
    start(page, TABLE)
    press(page, "⇥")
    page.expect_cursor("(3 selected)")
    with silent():
        press(page, "⇥12")
        # Where a second cursor would be after the answer is not certain.
        page.press("Control+Shift+ArrowUp")
        page.expect_cursor("2 selections")
    page.expect_text("| a   | b   |\n| --- | --- |\n| c   | old12 |\n")


def an_input_method_composes(page, silent):
    keyboard = page.page.context.new_cdp_session(page.page)

    def compose(text):
        place = {"selectionStart": len(text), "selectionEnd": len(text)}
        keyboard.send("Input.imeSetComposition", {"text": text, **place})

    for marked, key in (("- 茶‸\n", "⏎"), (TABLE, "⇥")):
        start(page, marked)
        with silent():
            press(page, key)
            compose("l")
            compose("lv")
        # The answer comes while the composition is open.
        page.page.wait_for_timeout(500)
        compose("lv cha")
        keyboard.send("Input.insertText", {"text": "绿茶"})
        press(page, key)
        page.expect_text(typed(marked, f"{key}绿茶{key}"))


def test_only_a_pressed_key_is_enter(window):
    window.configure({"files.insertFinalNewline": True, "files.trimTrailingWhitespace": True})
    path = window.open("saved.md", "- a")
    window.press("End")
    window.type("b")
    window.save()
    window.type("c")
    window.press("Control+Alt+1")
    window.expect_text("- abc\n\n")
    window.press("Control+Home", "End", "Enter")
    window.expect_text("- abc\n- \n\n")
    assert path.read_text() == "- ab\n"


def test_tab_is_the_editors_elsewhere_and_a_task_has_a_key(page):
    start(page, "- a\n- b‸c\n- d\n")
    press(page, "⇥x")
    page.press("Alt+x")
    page.expect_text("- a\n- [ ] b xc\n- d\n")
    page.press("Shift+ArrowDown", "Tab")
    page.expect_text("- a\n  - [ ] b xc\n  - d\n")

    def choose_from_the_menu():
        page.press("Escape", "Shift+F10")
        page.page.get_by_role("menuitem", name="Marktidy").hover(timeout=3000)
        expect(page.page.get_by_role("menuitem", name="Move Section Up")).to_be_visible()

    eventually(choose_from_the_menu)
