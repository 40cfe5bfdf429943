"""Pasting from the browser's real clipboard."""

from playwright.sync_api import expect

from tests.editors.vscode.session import until
from tests.support import write
from tests.workspace.test_pictures import PNG, embedded

RICH = ("bold $1", "<p><b>bold</b> <code>$1 ${x} \\</code></p>")
MARKDOWN = "**bold** `$1 ${x} \\`"


def test_rich_text_pastes_as_markdown_with_plain_text_on_offer(window):
    window.open("rich.md", "")
    window.copy(*RICH)
    window.press("Control+v")
    window.expect_text(MARKDOWN)
    window.page.locator(".post-edit-widget").click()
    expect(window.page.locator(".action-widget").first).to_contain_text("Insert Plain Text")
    window.press("ArrowDown", "Enter")
    window.expect_text("bold $1")


def test_a_paste_is_indented_once_and_leaves_the_cursor_after_it(window):
    window.open("list.md", "- a\n  - \n")
    window.go_to(2, 5)
    window.copy("one\n\ntwo", "<p><i>one</i></p><p>two</p>")
    window.press("Control+v")
    window.expect_text("- a\n  - *one*\n\n    two\n")
    window.expect_cursor("Ln 4, Col 8")


def test_plain_text_editors_code_and_pastes_into_code_stay_as_they_are(window):
    window.open("code.py", "x = a * b * c  # <b>")
    window.press("Control+a", "Control+c")
    window.open("plain.md", "```\n\n```\n\n")
    window.go_to(5)
    window.press("Control+v")
    window.expect_text("```\n\n```\n\nx = a * b * c  # <b>")
    window.copy(" <i>*</i>")
    window.press("Control+v")
    window.expect_text("```\n\n```\n\nx = a * b * c  # <b> <i>*</i>")
    window.go_to(2)
    window.copy(*RICH)
    window.press("Control+v")
    window.expect_text("```\nbold $1\n```\n\nx = a * b * c  # <b> <i>*</i>")


def test_the_command_converts_where_pastes_are_set_to_stay_plain(window):
    window.configure({"marktidy.editor.paste-as-markdown": False})
    window.open("command.md", "")
    window.copy(*RICH)
    window.press("Control+v")
    window.expect_text("bold $1")
    window.press("Control+a")
    window.run("Marktidy: Paste as Markdown")
    window.expect_text(MARKDOWN)


def test_the_user_is_told_of_a_dropped_link(window):
    window.open("link.md", "")
    window.copy("call now", '<a href="ftp://example.org/">call</a> <b>now</b>')
    window.press("Control+v")
    window.expect_text("call **now**")
    window.expect_notification("link")


PAGE = """<h1>Whetting the blade</h1><p>One __two__.</p><p>Home | About</p>
    <ul><li>red<li>green<li>blue</ul><pre class=sh>get https://example.com/a\n  done</pre>"""


def copy_from_page(window, first, last=None):
    """A real copy, in a tab of its own, from the start of `first` to the end of `last`."""
    tab = window.page.context.browser.new_page()
    tab.set_content(PAGE)
    tab.evaluate(
        """([first, last]) => {
            find(first, true);
            const { anchorNode, anchorOffset } = getSelection();
            if (last) find(last, true);
            const { focusNode, focusOffset } = getSelection();
            getSelection().setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
        }""",
        [first, last],
    )
    tab.keyboard.press("Control+c")
    tab.close()


def test_everyday_copies_fit(window):
    window.open("everyday.md", "> \n\nOn .\n\ndocs\n\n- ```\n  \n  ```\n")
    for line, column, keys, words, expected in [
        (8, 3, (), ("get", "done"), "- ```\n  get https://example.com/a\n    done\n  ```"),
        (5, 1, ("Shift+End",), ("https://example.com/a",), "\n[docs](https://example.com/a)\n"),
        (3, 4, (), ("Whetting",), "\nOn Whetting.\n"),
        (1, 3, (), ("One", "About"), "> One \\_\\_two\\_\\_.\n>\n> Home | About\n"),
    ]:
        copy_from_page(window, *words)
        window.go_to(line, column)
        window.press(*keys, "Control+v")
        until(lambda expected=expected: expected in window.text())


def test_three_lines_go_to_three_cursors(window):
    window.open("cursors.md", "a \nb \nc ")
    copy_from_page(window, "red", "blue")
    window.go_to(1, 3)
    window.press("Control+Shift+ArrowDown", "Control+Shift+ArrowDown", "Control+v")
    window.expect_text("a red\nb green\nc blue")


def test_an_embedded_picture_is_saved_only_once_markdown_is_chosen(window):
    window.configure({"marktidy.editor.paste-as-markdown": False})
    window.open("picture.md", "")
    window.copy("See", f'See <img alt="A" src="{embedded(PNG)}">')
    window.press("Control+v")
    window.expect_text("See")
    assert not (window.workspace / "images").exists()
    window.page.locator(".post-edit-widget").click()
    expect(window.page.locator(".action-widget").first).to_contain_text("Insert as Markdown")
    window.press("ArrowDown", "Enter")
    file = until(lambda: next(window.workspace.glob("images/*.png"), None))
    window.expect_text(f"See ![A](images/{file.name})")
    assert file.read_bytes() == PNG


def test_an_address_links_the_selected_words_in_mdx(window):
    window.open("address.mdx", "https://example.com/b\none\ntwo\n")
    window.copy("https://example.com/a")
    window.go_to(2)
    window.press("Shift+End", "Control+v")
    window.expect_text("https://example.com/b\n[one](https://example.com/a)\ntwo\n")
    window.go_to(1)
    window.press("Shift+End", "Control+c")
    window.go_to(3)
    window.press("Shift+End", "Control+v")
    until(lambda: window.text().endswith("\n[two](https://example.com/b)\n"))


def paste_screenshot(window, page):
    """The page's text once a picture without any HTML is pasted into it."""
    window.open(page, "")
    window.page.evaluate(
        """async () => {
            const canvas = new OffscreenCanvas(4, 4);
            canvas.getContext("2d").fillRect(0, 0, 2, 2);
            const picture = await canvas.convertToBlob();
            await navigator.clipboard.write([new ClipboardItem({ "image/png": picture })]);
        }"""
    )
    window.press("Control+v")
    until(lambda: "![" in window.text())
    # While a paste is under way, VS Code draws a space for its progress icon.
    return window.text().strip()


def test_a_screenshot_is_saved_where_the_page_can_show_it(window):
    write(window.workspace / "shots", {"site/hugo.toml": "", "site/content/other.md": ""})
    text = paste_screenshot(window, "shots/shot.mdx")
    (file,) = window.workspace.glob("shots/images/*.png")
    assert text == f"![](images/{file.name})"
    assert paste_screenshot(window, "shots/site/content/post.md") == f"![](/images/{file.name})"
    assert (window.workspace / "shots/site/static/images" / file.name).is_file()
    assert paste_screenshot(window, "shots/ordinary.md") == "![alt text](image.png)"


def test_a_whole_line_goes_above_the_cursor_and_stays_in_the_fence(window):
    window.open("line.py", "sow()\n")
    window.press("Control+c")
    window.open("fence.md", "- a\n\n  ```\n  dig()\n  ```\n\ntext\n")
    window.go_to(4, 5)
    window.press("Control+v")
    window.expect_text("- a\n\n  ```\n  sow()\n  dig()\n  ```\n\ntext\n")
    window.expect_cursor("Ln 5, Col 5")
    window.press("Control+c", "Control+v")
    window.expect_text("- a\n\n  ```\n  sow()\n  dig()\n  dig()\n  ```\n\ntext\n")
    window.go_to(9, 3)
    window.press("Control+c", "Control+v")
    until(lambda: window.text().endswith("```\n\ntext\ntext\n"))
    window.go_to(7, 1)
    window.press("Control+v")
    until(lambda: "  dig()\n  text\n  ```\n" in window.text())
