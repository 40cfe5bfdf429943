"""Finding, writing and mending links, in a real VS Code."""

from playwright.sync_api import expect

from tests.editors.vscode.session import until


def test_a_site_has_one_live_completion_for_each_target(window):
    target = "---\ntitle: Oolong leaves\n---\n\n## Café & tea\n"
    window.write({"site/mkdocs.yml": "site_name: x\n", "site/docs/sub/kinds.md": target})
    window.open("site/docs/completing.md", "[a]")
    window.go_to(1, 4)
    offered = window.page.locator(".suggest-widget .label-name")
    window.type("(olong")
    window.press("Control+Space")
    expect(offered).to_have_text(["sub/kinds.md"])
    window.press("Enter")
    window.type("#")
    expect(offered).to_have_text(["cafe-tea"])
    window.press("Escape")
    window.pick("F1", "#Oolong", "Oolong leaves")


def test_a_retyped_heading_is_listed_and_mended(window):
    window.write({"retyped/from.md": "[a](to.md#pots)\n", "retyped/dead.md": "[a](new.md)\n"})
    window.open("retyped/to.md", "## Pots\n")
    window.go_to(1, 8)
    window.type("herd")
    window.run("Marktidy: Check Project")
    problems = window.page.locator(".markers-panel .marker-message")
    window.page.get_by_placeholder("Filter (e.g. text").fill("**/retyped/**")
    expect(problems).to_have_count(3)
    expect(problems.filter(has_text="1 link in 1 file still leads to #pots")).to_have_count(1)
    window.open("retyped/to.md")
    window.choose_action("Update 1 link to #potsherd")
    expect(problems).to_have_count(1)
    until(lambda: (window.workspace / "retyped/from.md").read_text() == "[a](to.md#potsherd)\n")
    window.press("Control+z")
    expect(problems.filter(has_text="still leads to #pots")).to_have_count(1)
    window.expect_text("## Potsherd\n")
    window.choose_action("Update 1 link to #potsherd")
    window.open("retyped/dead.md")
    window.go_to(1, 6)
    window.choose_action("Create retyped/new.md")
    window.expect_text("# a\n")
    expect(problems).to_have_count(0)
    # The findings of closed pages would be in the way of other tests.
    window.page.get_by_placeholder("Filter (e.g. text").fill("")
    with window.new_server():
        window.run("Marktidy: Restart Server")
    window.run("View: Toggle Panel Visibility")
