"""Keys land where the writer meant them around a save."""

from itertools import count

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


@pytest.mark.parametrize("stays_in_view", [True, False])
def test_a_save_on_a_change_of_focus_keeps_the_cursor(window, stays_in_view):
    window.configure({"files.autoSave": "onFocusChange"})
    window.open("elsewhere.md", "text\n")
    names = (f"left-{number}.md" for number in count())

    def leave_a_page():
        """On a busy machine VS Code may stop waiting, and save the page before it is formatted."""
        path = window.open(
            next(names), "<!-- toc -->\n<!-- tocstop -->\n\n## A\n\n|a|b|\n|-|-|\n||1|"
        )
        window.go_to(8, 2)
        window.type("sen")
        if stays_in_view:
            window.press("Control+p")
        else:
            window.page.locator(".tab", has_text="elsewhere.md").click()
        until(lambda: "sen" in path.read_text())
        assert "| sen | 1   |" in path.read_text()
        return path.name

    window.open(eventually(leave_a_page))
    window.expect_cursor("Ln 11, Col 6")
    window.type("cha")
    expect(window.editor).to_contain_text("| sencha | 1   |")
