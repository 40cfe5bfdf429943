"""Saving, commands, menus and the Tab key."""

from playwright.sync_api import expect

from tests.editors.vscode.session import eventually, until

RAGGED = "|名前|n|\n|-|-|\n|😀|2|\n|b|1|\n"
ALIGNED = "| 名前 | n   |\n| ---- | --- |\n| 😀   | 2   |\n| b    | 1   |\n"
EMPTY_TOC = "<!-- toc -->\n<!-- tocstop -->\n\n"


def save(window, path):
    """The bytes that a save writes."""
    before = path.read_bytes()
    window.press("Control+s")

    def written():
        assert path.read_bytes() not in (before, b"")
        return path.read_bytes().decode()

    return eventually(written)


def test_a_save_aligns_and_refreshes_with_no_set_up(window):
    text = "\ufeff" + EMPTY_TOC + "## 概要\n\n* as  it was \n\n"
    path = window.open("save.md", (text + RAGGED).replace("\n", "\r\n"))
    saved = save(window, path)
    assert saved.startswith("\ufeff<!-- toc -->\r\n")
    assert "- [概要](#概要)\r\n" in saved
    assert saved.endswith(("* as  it was \n\n" + ALIGNED).replace("\n", "\r\n"))


def test_a_save_works_beside_prettier(window):
    window.configure({"editor.formatOnSave": True, "editor.defaultFormatter": "tests.neighbour"})
    saved = save(window, window.open("prettier.md", EMPTY_TOC + "## A\n\n* item\n\n" + RAGGED))
    assert "- [A](#a)\n" in saved
    assert saved.endswith("- item\n\n" + ALIGNED)


def test_settings_reach_the_server_and_the_toc_is_an_action_on_save(window):
    window.configure(
        {
            "marktidy.format-on-save": False,
            "marktidy.toc.bullet": "*",
            "editor.codeActionsOnSave": {"source.marktidy.refreshToc": "explicit"},
        }
    )
    saved = save(window, window.open("action.md", EMPTY_TOC + "## A\n\n" + RAGGED))
    assert "* [A](#a)\n" in saved
    assert saved.endswith(RAGGED)


def test_settings_appear_with_descriptions(window):
    window.run("Preferences: Open Settings (UI)")
    expect(window.page.locator(".settings-editor .setting-item-contents").first).to_be_visible()
    window.type("@id:marktidy.table.style")
    expect(window.page.locator(".settings-editor")).to_contain_text("Pad cells so that pipes")


def test_palette_edits_an_untitled_document_and_one_undo_takes_it_back(window):
    window.page.locator(".editor-group-container").dblclick()
    expect(window.editor).to_be_visible()
    window.run("Change Language Mode")
    window.pick(None, "markdown", "Markdown")
    window.copy(RAGGED)
    window.press("Control+v")
    window.expect_text(RAGGED)
    window.go_to(1)
    window.run("Marktidy: Align Table")
    window.expect_text(ALIGNED)
    window.press("Control+z")
    window.expect_text(RAGGED)


def test_code_action_aligns(window):
    window.open("lightbulb.md", RAGGED)
    window.choose_action("Align")
    window.expect_text(ALIGNED)


def test_table_menus_and_export(window):
    window.open("menus.md", ALIGNED + "\ntext\n")
    window.go_to(3, 3)
    window.run("Marktidy: Edit Table…")
    window.pick(None, "Move row down", "Move row down")
    window.expect_text("| 名前 | n   |\n| ---- | --- |\n| b    | 1   |\n| 😀   | 2   |\n\ntext\n")

    def entry(name):
        return window.page.get_by_role("menuitem", name=name, exact=True)

    window.press("Shift+F10")
    entry("Table").hover()
    entry("Copy Table as CSV").click(delay=200)
    expect(window.page.locator(".statusbar")).to_contain_text("copied")
    copied = window.page.evaluate("navigator.clipboard.readText()")
    assert copied.splitlines() == ["名前,n", "b,1", "😀,2"]

    window.go_to(6)

    def no_table_menu():
        window.press("Escape", "Shift+F10")
        expect(entry("Paste as Markdown")).to_be_visible()
        assert not entry("Table").count()

    eventually(no_table_menu)


def test_the_cursor_goes_with_edits_chosen_from_the_menus(window):
    window.open("follow.md", "|a|\n|-|\n|1|\n|2|\n|3|\n|4|\n")
    window.go_to(3, 2)
    for title, line in (("Move row down", 4), ("Move row down", 5), ("Insert row below", 6)):
        window.choose_action("Edit table")
        window.pick(None, title, title)
        window.expect_cursor(f"Ln {line},")
    window.type("x")
    window.go_to(3, 3)
    window.press("Shift+ArrowDown", "Shift+ArrowRight")
    window.run("Marktidy: Delete Row")
    window.expect_text("| a   |\n| --- |\n| 1   |\n| x   |\n| 4   |\n")


def test_a_command_mends_other_pages_and_keeps_the_cursor(window):
    other = window.workspace / "links.md"
    other.write_text("[茶](sections.md#tea)\n")
    window.open("sections.md", "# Title\n\n## Tea\n")
    window.go_to(3, 5)
    window.run("Marktidy: Number Headings")
    window.expect_cursor("Ln 3, Col 8")
    window.expect_text("# Title\n\n## 1. Tea\n")
    until(lambda: other.read_text() == "[茶](sections.md#1-tea)\n")


def test_context_menu_converts_html(window):
    window.open("html.md", "<ul><li>one</li></ul>\n")
    window.press("Shift+F10")
    window.page.get_by_role("menuitem", name="Marktidy").hover()
    window.page.get_by_role("menuitem", name="Convert HTML to Markdown").click(delay=200)
    window.expect_text("- one\n")


def test_a_refusal_is_told(window):
    window.open("refusal.md", "text\n")
    window.run("Marktidy: Delete Row")
    window.expect_notification("Marktidy: ")
    window.expect_text("text\n")


def test_clear_history_archives_and_undoes(window):
    window.open("chat.md", "question\n\nanswer\n\nnext\n")
    window.go_to(5)
    window.run("Marktidy: Clear Chat History")
    expect(window.editor).to_contain_text("(history cleared)")
    assert "answer" not in window.text()
    assert "question\n\nanswer" in (window.workspace / "chat.history.md").read_text()
    window.press("Control+z")
    window.expect_text("question\n\nanswer\n\nnext\n")


def enter_table(window, name):
    """Leaves the cursor at the end of `b`, once the key bindings know that it is in a table."""
    window.open(name, ALIGNED + "\ntext\n")
    window.go_to(4, 4)
    window.wait_for_table()


def test_tab_moves_between_cells_and_indents_elsewhere(window):
    enter_table(window, "tab.md")
    window.press("Shift+Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab")
    window.expect_cursor("Ln 1, Col 5 (2 selected)")
    window.press("Tab")
    window.expect_cursor("Ln 1, Col 9 (1 selected)")
    window.press("Control+End", "ArrowUp", "Tab")
    window.expect_text(ALIGNED + "\n    text\n")


def test_tab_yields_to_inline_completions(window):
    enter_table(window, "ghost.md")
    window.type(" ghost")
    expect(window.editor.locator(".ghost-text-decoration, .ghost-text").first).to_be_visible()
    window.press("Tab")
    window.expect_cursor("Ln 4, Col 17")
    expect(window.editor).to_contain_text("b ghostwritten")


def test_tab_yields_to_suggestions_and_snippets(window):
    enter_table(window, "snippet.md")
    window.type(" link")
    window.press("Control+Space")
    expect(window.page.locator(".suggest-widget .focused")).to_contain_text("Insert link")
    window.press("Tab")
    expect(window.editor).to_contain_text("b [text](")
    window.press("Tab")
    window.type("a.org")
    expect(window.editor).to_contain_text("b [text](a.org)")
