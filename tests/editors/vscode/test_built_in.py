"""Living beside VS Code's own Markdown support."""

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
    files = window.page.locator(".peekview-widget .reference-file", has_text="asks.")
    expect(files.locator(".monaco-count-badge")).to_have_text(["1", "1"])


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
