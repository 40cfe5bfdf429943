"""Living beside VS Code's own Markdown support."""

import re

import pytest
from playwright.sync_api import expect

from tests.editors.vscode.session import eventually, until

TEXT = "<!-- toc -->\n\n- [Alpha](#alpha)\n\n<!-- tocstop -->\n\n## Alpha\n\n"


def test_outline_and_completion_show_once(window):
    window.open("once.md", TEXT)
    window.press("Control+Shift+o")
    expect(window.page.locator(".quick-input-list .label-name")).to_have_text(["## Alpha"])
    window.press("Escape")
    window.go_to(9)
    window.type("[a](#al")
    window.press("Control+Space")
    expect(window.page.locator(".suggest-widget .label-name")).to_have_text(["alpha"])


def test_a_broken_link_is_reported_once_whoever_checks(window):
    window.open("broken.md", TEXT + "[a](#alpah) [b](gone.md) <video poster=gone.png>\n")
    window.run("Problems: Focus on Problems View")
    codes = window.page.locator(".markers-panel .marker-code")
    ours = ["broken-fragment", "broken-link", "broken-link"]
    expect(codes).to_have_text(ours)
    window.configure({"markdown.validate.enabled": True})
    expect(codes).to_have_text(["link.no-such-header-in-own-file", "link.no-such-file", ours[2]])
    window.configure({})
    expect(codes).to_have_text(ours)
    window.run("View: Toggle Panel Visibility")


def test_renaming_a_heading_updates_the_toc_and_other_files(window):
    other = window.open("other.md", "[see](renamed.md#alpha)\n")
    window.open("renamed.md", TEXT + "[me](renamed.md#alpha)")
    window.go_to(7, 5)
    window.press("F2")
    name = window.page.locator(".rename-box input")
    expect(name).to_be_focused()
    name.fill("Beta 二")
    window.press("Enter")
    renamed = TEXT + "[me](renamed.md#alpha)"
    window.expect_text(renamed.replace("Alpha", "Beta 二").replace("alpha", "beta-二"))

    def check():
        assert other.read_text() == "[see](renamed.md#beta-二)\n"

    eventually(check)


def test_references_show_once(window):
    (window.workspace / "asks.md").write_text("[a](asked.md#pots)\n")
    (window.workspace / "asks.mdx").write_text("[a](asked.md#pots)\n")
    window.open("asked.md", "Text\n\n## Pots\n")
    window.go_to(3, 5)
    window.press("Shift+F12")
    expect(window.page.locator(".peekview-title .meta")).to_contain_text("(2)")


def test_mdx_is_served_and_the_status_bar_names_the_flavor(window):
    (window.workspace / "book/src").mkdir(parents=True)
    (window.workspace / "book/book.toml").write_text("[book]\n")
    status = window.page.locator('[id="marktidy.marktidy.flavor"]')
    window.open("book/src/chapter.md", "# A\n")
    expect(status).to_contain_text("mdBook")
    page = window.open("page.mdx", "a | b\n-|-\n")
    expect(status).not_to_contain_text("mdBook")
    window.press("Control+s")
    until(lambda: page.read_text().startswith("| a   |"))


def move_in_explorer(window, name, new_name):
    box = window.page.locator(".explorer-item input")

    def ask():
        """An editor that is still opening takes the keyboard, which shuts the box."""
        window.run("File: Reveal Active File in Explorer View")
        focused = window.page.locator(".explorer-folders-view .monaco-list:focus .focused")
        expect(focused).to_contain_text(name, timeout=3000)
        window.press("F2")
        box.fill(new_name, timeout=3000)

    eventually(ask)
    window.press("Enter")


@pytest.mark.parametrize("built_in", ["never", "always"])
def test_a_move_in_the_explorer_mends_each_link_once(window, built_in):
    window.configure({"markdown.updateLinksOnFileMove.enabled": built_in})
    linking = window.workspace / f"to-{built_in}.md"
    linking.write_text(f"[a]({built_in}.md)\n")
    window.open(f"{built_in}.md", f"[b]({linking.name})\n")
    move_in_explorer(window, f"{built_in}.md", f"moved/{built_in}.md")
    window.page.locator(".monaco-dialog-box .monaco-button", has_text="OK").click()
    expect(window.editor).to_have_attribute("data-uri", re.compile("/moved/"))
    window.expect_text(f"[b](../{linking.name})\n")

    def saved():
        window.run("File: Save All Files")
        until(lambda: linking.read_text() == f"[a](moved/{built_in}.md)\n", 5)

    eventually(saved)
    window.expect_text(f"[b](../{linking.name})\n")


def test_a_move_in_the_explorer_keeps_what_another_program_wrote(window):
    window.configure({"files.watcherExclude": {"**/*": True}})
    (window.workspace / "beside.md").write_text("Text\n")
    page = window.open("unseen.md", "[b](beside.md)\n")
    window.expect_text("[b](beside.md)\n")
    newer = "Newer [b](beside.md)\n"
    page.write_text(newer)
    move_in_explorer(window, "unseen.md", "away/unseen.md")
    window.expect_notification("the links in unseen.md were not mended, as it has changed on disk")
    expect(window.editor).to_have_attribute("data-uri", re.compile("/away/"))
    window.expect_text(newer)
    moved = window.workspace / "away/unseen.md"
    assert moved.read_text() == newer and not page.exists()
    # The editor has nothing older that a save could write over it.
    expect(window.page.locator(".tabs-container .tab.dirty")).to_have_count(0)


def test_a_rename_through_a_link_keeps_what_another_program_wrote(window):
    def refused(newer, why):
        window.open("leads.md")
        page.write_text(newer)
        window.go_to(1, 6)
        window.press("F2")
        window.page.locator(".rename-box input:focus").fill("sub/behind.md")
        window.press("Enter")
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
