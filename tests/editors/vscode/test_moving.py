"""Moving files in the Explorer and through a link, and undoing that."""

import re

from playwright.sync_api import expect

from tests.editors.vscode.session import PATIENCE, eventually


def expect_files(window, files, seconds=PATIENCE):
    """The files' saved texts. None stands for no file."""

    def check():
        paths = {name: window.workspace / name for name in files}
        found = {name: path.read_bytes().decode() for name, path in paths.items() if path.exists()}
        assert {name: found.get(name) for name in files} == files

    eventually(check, seconds)


def expect_after_saving_all(window, files):
    """Save All skips a changed page until VS Code has given it a tab, so it is repeated."""

    def save():
        window.run("File: Save All Files")
        expect_files(window, files, seconds=2)

    eventually(save)


def rename_through_link(window, new_name):
    window.go_to(1, 6)
    window.press("F2")
    window.page.locator(".rename-box input:focus").fill(new_name)
    window.press("Enter")


def test_links_follow_a_move_its_undo_and_its_redo(window):
    def pages(path, above="", row="|[a]({})|"):
        closed = f"\ufeff|茶|\r\n|-|\r\n|[a]({path})|\n"
        return {"redo/closed.md": closed, "redo/open.md": f"{above}|a|\n|-|\n{row.format(path)}"}

    window.write(pages("a.csv"))
    window.open("redo/a.csv", "")
    window.move_in_explorer("a.csv", "sub/a.csv")
    expect_files(window, pages("sub/a.csv"))

    # Other text in the page, and in the link's own line, does not hide the link.
    edited = {"above": "Text\n\n", "row": "| [a]({}) and more |"}
    window.write(pages("sub/a.csv", **edited))
    window.open("redo/open.md")
    window.in_explorer("Control+z")
    expect_files(window, pages("a.csv", **edited) | {"redo/sub/a.csv": None})
    window.in_explorer("Control+y")
    expect_files(window, pages("sub/a.csv", **edited))


def test_an_undone_move_of_an_open_page_leaves_no_copy(window):
    before = {"undo/a.md": "[b](b.md)\n", "undo/b.md": "[a](a.md)\n", "undo/sub/a.md": None}
    window.write({"undo/b.md": before["undo/b.md"]})
    window.open("undo/a.md", before["undo/a.md"])
    window.move_in_explorer("a.md", "sub/a.md")
    expect_files(window, {"undo/sub/a.md": "[b](../b.md)\n", "undo/b.md": "[a](sub/a.md)\n"})
    window.in_explorer("Control+z")
    expect_files(window, before)
    window.open("undo/b.md")
    window.move_in_explorer("b.md", "c.md")
    expect_files(window, {"undo/a.md": "[b](c.md)\n", "undo/sub/a.md": None})
    expect(window.unsaved_tabs).to_have_count(0)


def test_a_move_mends_unsaved_configuration_and_lists_the_rest(window):
    nav = "site_name: x\nnav:\n  - {}\n"
    window.write({"nav/mkdocs.yml": nav.format("tea.md"), "nav/run.sh": "\ncat docs/tea.md\n"})
    window.open("nav/mkdocs.yml")
    window.type("# One\n# Two\n")
    window.open("nav/docs/tea.md", "")
    window.move_in_explorer("tea.md", "pot.md")
    window.page.get_by_role("button", name="Show", exact=True).click()
    listed = window.page.locator(".markers-panel .marker-message", has_text="docs/tea.md")
    listed.dblclick()
    expect(window.editor).to_have_attribute("data-uri", re.compile("run.sh$"))
    window.expect_cursor("Ln 2,")
    window.type("cat docs/pot.md")
    expect(listed).to_have_count(0)
    window.run("View: Toggle Panel Visibility")
    window.open("nav/mkdocs.yml")
    window.expect_text("# One\n# Two\n" + nav.format("pot.md"))
    expect_files(window, {"nav/mkdocs.yml": nav.format("tea.md")})


def test_beside_the_built_in_mending_each_link_is_mended_once(window):
    window.configure({"markdown.updateLinksOnFileMove.enabled": "always"})
    window.write({"to-both.md": "[a](both.md)\n"})
    window.open("both.md", "[b](to-both.md)\n")
    window.move_in_explorer("both.md", "moved/both.md")
    window.page.locator(".monaco-dialog-box .monaco-button", has_text="OK").click()
    expect(window.editor).to_have_attribute("data-uri", re.compile("/moved/"))
    window.expect_text("[b](../to-both.md)\n")
    expect_after_saving_all(
        window, {"to-both.md": "[a](moved/both.md)\n", "moved/both.md": "[b](../to-both.md)\n"}
    )


def test_a_move_in_the_explorer_keeps_what_another_program_wrote(window):
    window.configure({"files.watcherExclude": {"**/*": True}})
    window.write({"beside.md": "Text\n"})
    window.open("unseen.md", "[b](beside.md)\n")
    window.expect_text("[b](beside.md)\n")
    window.write({"unseen.md": "Newer [b](beside.md)\n"})
    window.move_in_explorer("unseen.md", "away/unseen.md")
    expect_files(window, {"away/unseen.md": "Newer [b](../beside.md)\n", "unseen.md": None})
    window.expect_text("Newer [b](../beside.md)\n")


def test_a_rename_through_a_link_keeps_what_another_program_wrote(window):
    def refused(newer, why):
        window.open("leads.md")
        page.write_text(newer)
        rename_through_link(window, "sub/behind.md")
        window.expect_notification(f"nothing was moved, as behind.md {why}")
        assert page.read_text() == newer

    window.configure({"files.watcherExclude": {"**/*": True}})
    (window.workspace / "leads.md").write_text("[p](behind.md)\n")
    page = window.open("behind.md", "[i](leads.md)\n")
    refused("New [i](leads.md)", "has changed on disk")
    window.open("behind.md")
    window.expect_text("New [i](leads.md)")
    window.type("Unsaved")
    refused("Newer [i](leads.md)", "could not be saved")


def test_a_rename_through_a_link_mends_unsaved_configuration_and_is_undone(window):
    nav = "site_name: x\nnav:\n  - {}\n"
    pages = {"via/docs/tea.md": "[f](from.md)\n", "via/docs/from.md": "[t](tea.md)\n"}
    window.write(pages | {"via/mkdocs.yml": nav.format("tea.md")})
    window.open("via/mkdocs.yml")
    window.type("# One\n# Two\n")
    window.open("via/docs/from.md")
    rename_through_link(window, "sub/pot.md")
    mended = {"via/mkdocs.yml": "# One\n# Two\n" + nav.format("sub/pot.md")}
    expect_files(window, mended | {"via/docs/sub/pot.md": "[f](../from.md)\n"})
    expect(window.unsaved_tabs).to_have_count(0)
    window.press("Control+z")
    window.expect_text("[t](tea.md)\n")
    window.move_in_explorer("from.md", "to.md")
    # A save that is under way while its file moves would fail.
    expect(window.editor).to_have_attribute("data-uri", re.compile("/to.md$"))
    expect_after_saving_all(
        window, {"via/docs/tea.md": "[f](to.md)\n", "via/docs/sub/pot.md": None}
    )

    # VS Code still holds the page under its undone name, and no link may count as leading there.
    window.open("via/docs/dead.md", "[p](sub/pot.md)\n")
    expect(window.editor.locator(".squiggly-warning")).to_have_count(1)
