"""Keys land where the writer meant them, around a save and however late the server answers."""

import sys

import pytest
from playwright.sync_api import expect

from tests.editors import slow_server
from tests.editors.rows import CELLS, HEAD, ROW, cells
from tests.editors.vscode.session import eventually, until

TABLE = "| a   | b   |\n| --- | --- |\n| c   | old |\n"


def expect_cells(window, *rows):
    def check():
        assert cells(window.text())[2:] == [*rows]

    eventually(check)


def test_typing_goes_on_after_a_save_at_any_place_in_a_row(window):
    window.open("row.md", HEAD.rstrip())
    for place in range(1, len(ROW)):
        window.press("Control+End", "Enter")
        window.type(ROW[:place])
        window.save()
        window.type(ROW[place:])
    expect_cells(window, *[CELLS] * (len(ROW) - 1))


@pytest.mark.parametrize("settings", [{}, {"editor.formatOnSave": True}])
def test_a_save_keeps_several_cursors(window, settings):
    window.configure(settings)
    window.open("cursors.md", "|a|b|\n|-|-|\n||1|\n||2|")
    window.go_to(3, 2)
    window.run("Add Cursor Below")
    window.type("sen")
    window.save()
    window.type("cha")
    window.expect_text("| a   | b   |\n| --- | --- |\n| sencha | 1   |\n| sencha | 2   |")


def test_a_save_on_a_change_of_tab_keeps_the_cursor(window):
    window.configure({"files.autoSave": "onFocusChange"})
    path = window.open("left.md", "<!-- toc -->\n<!-- tocstop -->\n\n## A\n\n|a|b|\n|-|-|\n||1|")
    window.go_to(8, 2)
    window.type("sen")
    window.open("other.md", "text\n")
    until(lambda: "| sen | 1   |" in path.read_text())
    window.open("left.md")
    window.type("cha")
    expect(window.editor).to_contain_text("| sencha | 1   |")


def test_keys_go_where_they_belong_when_the_server_is_late(window):
    program = window.home / "slow-server"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{slow_server.__file__}"\n')
    program.chmod(0o755)
    with window.new_server():
        window.configure({"marktidy.server.path": str(program)})
    try:
        window.open("late.md", "- one\n\n" + TABLE)
        window.go_to(5, 4)
        window.wait_for_table()
        window.press("Tab")
        window.type("绿茶")
        window.press("Tab", "1", "2", "x", "Backspace", "Tab")
        window.type("[a](b)")
        table = "| a   | b    |\n| --- | ---- |\n| c   | 绿茶 |\n| 12  | [a](b)     |\n"
        window.expect_text("- one\n\n" + table)
        window.go_to(1, 6)
        window.type("\ntwo\nthree\n\ntext")
        window.expect_text("- one\n- two\n- three\n\ntext\n\n" + table)
    finally:
        with window.new_server():
            window.configure({})
