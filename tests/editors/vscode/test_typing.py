"""Keys land where the writer meant them around a save."""

import pytest
from playwright.sync_api import expect

from tests.editors.rows import CELLS, HEAD, ROW, cells
from tests.editors.vscode.session import eventually, until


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
