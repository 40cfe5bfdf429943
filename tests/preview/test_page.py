"""The page, in real Chromium."""

import random
import re

import pytest
from playwright.sync_api import expect

from marktidy import markdown_to_html
from tests.editors.nvim_session import with_plugin
from tests.lsp.client import at, between
from tests.render.samples import RICH_LINES, unsafe

expect.set_options(timeout=60_000)
LONG = "".join(f"## Part {n}\n\nfirst {n}\nsecond{n}\n\n" for n in range(200))


def loaded_images(page):
    return page.evaluate(
        """() => Promise.all([...document.images].map((image) =>
            image.decode().then(() => image.naturalWidth, () => 0)))"""
    )


@pytest.mark.parametrize("has_policy", [True, False], ids=["both lines", "the sanitizer alone"])
def test_on_a_page_of_unsafe_constructs_nothing_runs_or_loads(
    browser, preview, other_server, has_policy
):
    remote, asked = other_server
    _, url = preview("\n\n".join([*unsafe(remote, "window.ran=1"), "the end"]))
    with browser.new_context(bypass_csp=not has_policy) as context:
        page, requests = context.new_page(), []
        context.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        expect(page.get_by_text("the end")).to_be_visible()
        for link in page.locator("main a:not([href^=http])").all():
            link.dispatch_event("click")
        loaded_images(page)
        assert page.evaluate("window.ran") is None
        assert asked == [] and all(request.startswith(url) for request in requests)
        assert page.locator(".bar").count() == 1
        page.locator(".report summary").click()
        expect(page.get_by_text("Line 1: the preview shows <script> as text")).to_be_visible()


def test_no_id_or_name_disturbs_the_pages_script(page, client, preview):
    uri, url = preview("start")
    page.goto(url)
    names = sorted(set(re.findall(r"[A-Za-z]\w+", page.locator("script").text_content())))
    tags = "".join(
        f'<a id="{n}" name="{n}"></a><img id="{n}" name="{n}" class="{n}"><form name="{n}"></form>'
        for n in names
    )
    client.change(between((0, 0), (0, 5)), f"<div>{tags}</div>\n\n[down](#part-150)\n\n{LONG}", uri)
    client.diagnostics(uri)
    page.get_by_role("link", name="down").click()
    expect(page.get_by_text("Part 150")).to_be_in_viewport()
    client.change(between((754, 0)), "typed\n\n", uri)
    client.notify("marktidy/cursor", {"textDocument": {"uri": uri}, "position": at(504)})
    # Unread, so many diagnostics would fill the pipe.
    client.diagnostics(uri)
    expect(page.get_by_text("Part 100")).to_be_in_viewport()
    page.get_by_text("typed", exact=True).dblclick()
    shown = client.wait_for(lambda message: "selection" in message.get("params", {}))
    assert shown["params"]["selection"]["start"] == at(754)
    page.get_by_role("button", name="Switch theme").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator(".report summary")).to_have_text("100+ blocked")


def test_a_very_long_table_follows_the_cursor_and_widens_after_typing(page, client, preview):
    rows = "".join(f"row{n} | {'word ' * 30}\n" for n in range(1500))
    uri, url = preview(f"a | b\n--|--\n{rows}")
    page.goto(url)
    expect(page.locator("td")).to_have_count(3000)
    client.change(between((1202, 0), (1202, 3)), "a_much_longer_name", uri)
    client.notify("marktidy/cursor", {"textDocument": {"uri": uri}, "position": at(1202)})
    expect(page.get_by_text("a_much_longer_name1200")).to_be_in_viewport()
    page.wait_for_function("() => document.querySelector('th').offsetWidth > 150")


def test_the_policy_stops_what_the_sanitizer_might_miss(page, preview, other_server, tmp_path):
    remote, asked = other_server
    standalone = tmp_path / "page.html"
    standalone.write_text(markdown_to_html("text", standalone=True))
    for url in (preview("text")[1], standalone.as_uri()):
        page.goto(url)
        expect(page.locator("main")).to_have_css("max-width", "920px")
        page.evaluate(
            "(html) => document.body.insertAdjacentHTML('beforeend', html)",
            f'<img src="{remote}/a.png" onerror="window.ran=1">',
        )
        assert loaded_images(page) == [0]
        assert (page.evaluate("window.ran"), asked) == (None, [])


def test_one_click_loads_the_remote_images_of_that_document_alone(
    page, client, preview, other_server
):
    remote, asked = other_server
    text = (
        f"![Build status]({remote}/badge.svg) ![](<图 1.svg>) ![](/top.svg) ![](../../outside.svg)"
    )
    page.goto(preview(text)[1])
    expect(page.locator(".remote-image")).to_have_text("Build status")
    assert (loaded_images(page), asked) == ([30, 30, 0], [])
    with page.expect_navigation():
        page.get_by_role("button", name="Load 1 remote image").click()
    expect(page.locator("img")).to_have_count(4)
    assert (loaded_images(page), asked) == ([7, 30, 30, 0], [("/badge.svg", None)])
    page.goto(client.command("preview", client.open(text))["url"])
    expect(page.locator(".remote-image")).to_have_count(1)


def test_typing_keeps_the_scroll_the_images_and_open_details(page, client, preview):
    uri, url = preview(
        f"{LONG}<details><summary>More</summary>\n\n![](/top.svg) word\n\n</details>"
    )
    page.goto(url)
    page.get_by_text("More").click()
    image = page.locator("img").element_handle()
    assert loaded_images(page) == [30]
    top = image.bounding_box()["y"]
    client.change(between((1002, 14)), "new ", uri)
    client.change(between((0, 0)), "added\n\n" * 5, uri)
    expect(page.get_by_text("new word")).to_be_visible()
    expect(page.get_by_text("added")).to_have_count(5)
    assert image.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_after_random_edits_the_page_equals_a_fresh_one(page, client, preview):
    chance = random.Random(6)
    items = "".join(f"- a long item, number {n}\n" for n in range(80))
    uri, url = preview(f"0\n\n{items}" + "\n".join(chance.choices(RICH_LINES, k=40)))
    page.goto(url)
    fresh = page.context.new_page()
    for turn in range(1, 31):
        line = chance.randrange(2, client.texts[uri].count("\n") - 2)
        new = "".join(f"{text}\n" for text in chance.choices(RICH_LINES, k=chance.randrange(4)))
        edits = [{"range": between((line, 0), (line + chance.randrange(3), 0)), "newText": new}]
        if turn % 3:
            client.edit(edits, uri)
            client.diagnostics(uri) if turn % 6 == 1 else page.wait_for_timeout(60)
            continue
        client.edit([*edits, {"range": between((0, 0), (0, 9)), "newText": str(turn)}], uri)
        fresh.goto(url)
        for tab in (page, fresh):
            expect(tab.locator("main p").first).to_have_text(str(turn))
        # Typing opens the `details` that it is in.
        edited, loaded = (tab.inner_html("main").replace(' open=""', "") for tab in (page, fresh))
        assert edited == loaded


def test_links_open_other_markdown_files_and_back_returns(page, client, preview, workspace):
    (workspace / "other.md").write_text(f"{LONG}# 目标\n\n![](top.svg)")
    page.goto(preview(f"[down](#part-150)\n\n{LONG}[gone](gone.md) [on](../other.md#目标)")[1])
    page.get_by_text("down").click()
    expect(page.get_by_text("Part 150")).to_be_in_viewport()
    page.get_by_text("gone").click()
    expect(page.locator(".status")).to_contain_text("gone.md is not a Markdown file")
    page.get_by_role("link", name="on", exact=True).click()
    expect(page.get_by_text("目标")).to_be_in_viewport()
    assert loaded_images(page) == [30]
    client.open("unsaved", (workspace / "other.md").as_uri())
    expect(page.locator("main")).to_have_text("unsaved")
    page.go_back()
    expect(page.get_by_role("link", name="gone")).to_be_in_viewport()


def test_themes_follow_the_system_and_the_button(page, preview):
    page.emulate_media(color_scheme="dark")
    page.goto(preview("text")[1])
    expect(page.locator("body")).to_have_css("background-color", "rgb(13, 17, 23)")
    page.get_by_role("button", name="Switch theme").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_refused_document_says_why_and_recovers(page, client, preview):
    uri, url = preview("text\n")
    page.goto(url)
    expect(page.locator("main")).to_have_text("text")
    client.change(between((1, 0)), ">" * 600, uri)
    expect(page.locator(".status")).to_contain_text("deep")
    client.change(between((1, 0), (1, 600)), "more", uri)
    expect(page.locator("main")).to_have_text("text more")
    expect(page.locator(".status")).to_be_hidden()


def test_the_same_page_works_in_an_editors_panel(page, client):
    uri = client.open(f"[link](other.md)\n\n{LONG}")
    html = client.ask("marktidy/openPanel", cspSource="'self'", imageBase="")["html"]
    page.evaluate(
        "window.sent = []; window.acquireVsCodeApi = () => ({postMessage: (m) => sent.push(m)}); 0"
    )
    page.set_content(html.replace("<body>", '<body class="vscode-dark">'))

    def from_page():
        return page.wait_for_function("() => sent.shift()").json_value()

    def to_page():
        sent = client.wait_for(lambda message: message.get("method") == "marktidy/panelMessage")
        page.evaluate("(message) => postMessage(message, '*')", sent["params"]["message"])

    client.notify("marktidy/panelMessage", {"uri": uri, "message": from_page()})
    to_page()
    page.get_by_text("link").click()
    assert from_page() == {"type": "open", "href": "other.md"}
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    client.notify("marktidy/cursor", {"textDocument": {"uri": uri}, "position": at(502)})
    to_page()
    expect(page.get_by_text("Part 100")).to_be_in_viewport()
    assert page.get_by_text("Part 100").bounding_box()["y"] == pytest.approx(0, abs=2)
    page.get_by_text("Part 120").evaluate(
        "(heading) => scrollBy(0, heading.getBoundingClientRect().top)"
    )
    assert from_page() == {"type": "scrolled", "line": 602}


@pytest.mark.parametrize("version", ["0.11", "0.12"])
def test_driven_from_neovim(page, tmp_path, version):
    with with_plugin(version, tmp_path) as neovim:
        neovim.open(LONG)
        neovim.lua(
            """vim.ui.open = function(url)
              vim.g.url = url
              return { wait = function() return { code = 0 } end }
            end"""
        )
        neovim.type(":Marktidy preview<CR>")
        page.goto(neovim.until("vim.g.url"))
        neovim.type("A 未保存<Esc>")
        expect(page.locator("h2").first).to_have_text("Part 0 未保存")
        neovim.type("751G")
        expect(page.get_by_text("Part 150")).to_be_in_viewport()
        paragraph = page.get_by_text("second151")
        paragraph.dblclick(position={"x": 100, "y": 10})
        neovim.until("vim.fn.getline('.') == 'second151'")

        status, main = page.locator(".status"), page.locator("main")
        neovim.type(":saveas copy.md<CR>ggA!<Esc>")
        expect(page).to_have_title("copy.md")
        expect(page.locator("h2").first).to_have_text("Part 0 未保存!")
        (tmp_path / "other.md").write_text("on disk")
        neovim.type(":edit other.md<CR>A, typed<Esc>")
        expect(main).to_have_text("on disk, typed")
        neovim.type(":buffer copy.md<CR>:buffer other.md<CR>:buffer copy.md<CR>")
        expect(page).to_have_title("copy.md")
        neovim.type(":wall<CR>A?<Esc>")
        expect(page.locator("h2").first).to_have_text("Part 0 未保存!?")
        expect(status).to_be_hidden()
        neovim.type(":%bdelete!<CR>")
        expect(status).to_contain_text("this is the saved file")
        (tmp_path / "copy.md").unlink()
        expect(status).to_contain_text("Not live")
    expect(page.locator(".status")).to_have_text("The editor has closed this preview")


def test_links_and_pictures_follow_the_sites_rules(page, preview, workspace):
    for name, text in {
        ".vitepress/config.js": "export default {}",
        "public/logo.svg": (workspace / "top.svg").read_text(),
        "guide/index.md": "# Guide",
    }.items():
        (workspace / "docs" / name).parent.mkdir()
        (workspace / "docs" / name).write_text(text)
    page.goto(preview("![](/logo.svg) [on](/guide/index.html)")[1])
    expect(page.locator("main img")).to_have_js_property("naturalWidth", 30)
    page.get_by_role("link", name="on").click()
    expect(page.locator("h1")).to_have_text("Guide")


def test_an_embedded_section_has_the_definitions_of_its_note(page, preview, workspace):
    (workspace / ".obsidian").mkdir()
    (workspace / "Note.md").write_text("# A\n\n![square][s]\n\n# B\n\n[s]: top.svg\n")
    page.goto(preview("![[Note#A]]")[1])
    expect(page.locator(".embed img")).to_have_js_property("naturalWidth", 30)


def test_a_vaults_embedded_note_stays_live(page, client, preview, workspace):
    (workspace / ".obsidian").mkdir()
    (workspace / "Other note.md").write_text("---\naliases: [别名]\n---\nsaved ![[top.svg]]")
    page.goto(preview("![[other note]]\n\n[[别名]]")[1])
    expect(page.locator(".embed img")).to_have_js_property("naturalWidth", 30)
    client.open("---\naliases: [别名]\n---\ntyped", (workspace / "Other note.md").as_uri())
    expect(page.locator(".embed p")).to_have_text("typed")
    page.get_by_role("link", name="别名").click()
    expect(page).to_have_title("Other note.md")
