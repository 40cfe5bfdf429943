"""The preview panel."""

import re

from playwright.sync_api import expect

from tests.editors.vscode.session import eventually, until

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="37" height="20"/>'
LONG = "".join(f"## Part {number}\n\nText {number}.\n\n" for number in range(100))


def open_preview(window, name, text):
    window.open(name, text)
    button = window.page.locator(".editor-actions").get_by_label(re.compile("^Open Preview"))
    expect(button).to_have_count(1)
    button.click()
    expect(window.preview.locator("main > div").first).to_be_attached()


def test_is_live_in_the_editors_theme_with_local_images(window):
    (window.workspace / "图 1.svg").write_text(PICTURE)
    (window.workspace / "docs").mkdir()
    open_preview(window, "docs/live.md", "![a](<../图 1.svg>) ![b](/图%201.svg)\n\n")
    for name in "ab":
        expect(window.preview.get_by_alt_text(name)).to_have_js_property("naturalWidth", 37)
    window.go_to(3)
    window.type("# Unsaved")
    expect(window.preview.locator("h1")).to_have_text("Unsaved")

    page = window.preview.locator("html")
    expect(page).to_have_attribute("data-theme", "light")
    window.configure({"workbench.colorTheme": "Monokai"})
    expect(page).to_have_attribute("data-theme", "dark")
    expect(window.preview.locator("body")).to_have_css("background-color", "rgb(39, 40, 34)")


def test_runs_nothing_and_loads_nothing_remote_until_asked(window):
    remote = "https://images.invalid/a.svg"
    asked = []

    def serve(route):
        asked.append(route.request.url)
        route.fulfill(content_type="image/svg+xml", body=PICTURE)

    window.page.context.route(remote, serve)
    script = "<script>document.body.dataset.ran = 1</script>"
    open_preview(window, "unsafe.md", f"{script}\n\n![far]({remote})\n")
    expect(window.preview.locator("main")).to_contain_text("<script>…")
    assert window.preview.locator("body").get_attribute("data-ran") is None
    policy = window.preview.locator("meta[http-equiv=Content-Security-Policy]")
    assert "default-src 'none'" in policy.get_attribute("content")
    assert not asked

    window.preview.get_by_role("button", name="Load 1 remote image").click()
    expect(window.preview.locator("main img")).to_have_attribute("src", remote)
    window.page.context.unroute(remote)


def test_scrolls_with_the_editor_both_ways_and_jumps_to_the_source(window):
    open_preview(window, "long.md", LONG)
    window.go_to(241)

    def same_part_on_top():
        part = re.search(r"## (Part \d+)", window.text())[1]
        heading = window.preview.get_by_text(part, exact=True)
        assert -50 < heading.evaluate("heading => heading.getBoundingClientRect().top") < 150
        return int(part.split()[1])

    assert eventually(same_part_on_top) > 50
    window.preview.get_by_text("Part 20", exact=True).evaluate("part => part.scrollIntoView()")
    expect(window.editor).to_contain_text("Part 22")
    assert 18 <= eventually(same_part_on_top) <= 21

    window.preview.get_by_text("Text 22.").dblclick()
    window.expect_cursor("Ln 91,")


def test_opens_links_to_other_files_and_follows_the_active_one(window):
    (window.workspace / "next page.md").write_text(f"{LONG}[back](links.md)\n")
    open_preview(
        window,
        "links.md",
        f"[gone](gone.md) [next](next%20page.md#part-50)\n\n{LONG}[on](next%20page.md)",
    )
    window.preview.get_by_text("gone").click()
    window.expect_notification("there is no file gone.md")
    window.preview.get_by_text("next").click()
    expect(window.editor).to_contain_text("## Part 50")
    expect(window.preview.get_by_text("Part 50", exact=True)).to_be_in_viewport()
    expect(window.page.locator("iframe.webview")).to_have_count(1)
    # Without a fragment, a page opens at its top and not where it was left.
    window.preview.get_by_text("back").click()
    window.preview.get_by_role("link", name="on", exact=True).click()
    expect(window.page.locator(".tab", has_text="Preview next page.md")).to_be_visible()
    expect(window.editor).to_contain_text("## Part 0")
    expect(window.preview.get_by_text("Part 0", exact=True)).to_be_in_viewport()


def test_a_web_link_keeps_its_escapes(window):
    address = "https://links.invalid/a%2Fb?q=c%26d%2B"
    open_preview(window, "web.md", f"[away]({address})\n")
    window.page.evaluate("() => { window.open = (address) => { window.opened = address; }; }")
    window.preview.get_by_text("away").click()
    window.page.locator(".monaco-dialog-box").get_by_role("button", name="Open").click()
    assert until(lambda: window.page.evaluate("window.opened")) == address


def test_draws_diagrams_and_notices_a_changed_picture(window):
    picture = window.workspace / "changing.svg"
    picture.write_text(PICTURE)
    open_preview(window, "drawn.md", "![a](changing.svg)\n\n```mermaid\ngraph LR; A-->B\n```\n")
    expect(window.preview.locator(".diagram img")).to_be_visible()
    expect(window.preview.get_by_alt_text("a", exact=True)).to_have_js_property("naturalWidth", 37)
    picture.write_text(PICTURE.replace("37", "53"))
    expect(window.preview.get_by_alt_text("a", exact=True)).to_have_js_property("naturalWidth", 53)


def test_stays_in_sight_follows_a_new_file_and_comes_back_after_a_reload(window):
    # The Explorer draws only the rows in view, and this one is just above the open file's.
    (window.workspace / "kept-2.md").write_text("# Second\n")
    open_preview(window, "kept.md", "# Kept\n")
    window.page.locator(".tab", has_text="Preview kept.md").click()
    window.page.locator(".explorer-folders-view").get_by_text("kept-2.md").dblclick()
    expect(window.preview.locator("h1")).to_have_text("Second")
    expect(window.page.locator(".tab.active", has_text="Preview kept-2.md")).to_be_visible()

    window.pick("F1", ">workbench.action.files.newUntitledFile", "File: New Untitled Text File")
    expect(window.editor).to_have_attribute("data-uri", re.compile("^untitled"))
    window.type("fresh")
    window.run("Change Language Mode")
    expect(window.page.get_by_placeholder("Select Language Mode")).to_be_visible()
    window.pick(None, "Markdown", "Markdown")
    expect(window.preview.locator("main")).to_have_text("fresh")
    window.run("View: Revert and Close Editor")
    expect(window.preview.locator("h1")).to_have_text("Second")

    with window.new_server():
        window.run("Developer: Reload Window")
    expect(window.preview.locator("h1")).to_have_text("Second")
    window.editor.click()
    window.type("typed")
    expect(window.preview.locator("main")).to_contain_text("typed")


def test_a_document_that_is_not_served_gets_the_built_in_preview(window):
    window.run("Neighbour: Open a Revision")
    expect(window.editor).to_contain_text("# Revision")
    window.page.locator(".editor-actions").get_by_label(re.compile("^Open Preview")).click()
    expect(window.preview.locator("h1.code-line")).to_have_text("Revision")
