"""The page stays true and in place, in Chromium and in Firefox.

Starting a server and a page costs more than any step, so each test takes several.
"""

import pytest
from turbohtml import parse_fragment

from tests.lsp.client import at, between

FILLER = "".join(f"Paragraph {n}\n\n" for n in range(60))
WIDE = '<svg xmlns="http://www.w3.org/2000/svg" width="41" height="30"/>'


def move_cursor(client, uri, line, character=0, **more):
    params = {"textDocument": {"uri": uri}, "position": at(line, character), **more}
    client.notify("marktidy/cursor", params)


def line_of(client, uri, text):
    return client.texts[uri].partition(text)[0].count("\n")


def test_what_the_reader_opened_and_where_they_were_outlast_typing_and_loading(
    tab, client, preview, workspace, other_server
):
    (workspace / "docs/sub").mkdir()
    (workspace / "docs/sub/readme.md").write_text("# Other")
    details = "<details><summary>More</summary>\n\n<b id=NAME>NAME</b>\n\n</details>\n\n"
    uri, url = preview(
        f"[away](sub/) [![badge]({other_server[0]}/a.svg)](sub/)\n\n"
        f"{details.replace('NAME', 'one')}{details.replace('NAME', 'two')}{FILLER}# End\n"
    )
    only_second = "$('#two').checkVisibility() && !$('#one').checkVisibility()"
    tab.goto(url)
    tab.click("details:has(#two) > summary")
    tab.until(only_second)
    for typed, shown in [
        ("```", "!$('main details')"),
        ("<!--", "!$('main details')"),
        ("<details>", f"$('details details') && {only_second}"),
    ]:
        client.change(between((1, 0)), f"\n{typed}\n", uri)
        tab.until(shown)
        client.change(between((1, 0), (3, 0)), "", uri)
        tab.until(f"!$('details details') && {only_second}")

    move_cursor(client, uri, line_of(client, uri, "# End"))
    tab.shows("#end")
    tab.evaluate("scrollTo(0, 0)")
    tab.click("main a")
    tab.says("main", "Other")
    tab.back()
    tab.until(f"{only_second} && scrollY === 0")

    tab.click(".remote-image")
    tab.until(f"$('main img').naturalWidth === 7 && {only_second}")
    client.close(uri)
    client.open(f"![]({other_server[0]}/a.svg) read again", uri)
    tab.says("main", "read again")
    tab.until("$('main img').naturalWidth === 7")


def test_the_page_follows_files_on_disk(tab, client, preview, workspace):
    path, picture = workspace / "docs/page.md", workspace / "docs/new.svg"
    path.write_text("saved")
    uri, url = preview("![](new.svg) ![](/top.svg) unsaved")
    tab.goto(url)
    tab.until("document.images[1].naturalWidth === 30 && !document.images[0].naturalWidth")
    picture.write_text(WIDE)
    (workspace / "top.svg").write_text(WIDE)
    tab.until("[...document.images].every((image) => image.naturalWidth === 41)")
    client.close(uri)
    tab.says(".status", "saved file")
    tab.until("$('main').textContent.trim() === 'saved'")
    path.write_text("changed by another program")
    tab.says("main", "another program")


def test_the_cursor_and_a_double_click_find_their_line_in_any_block(tab, client, preview):
    cells = "".join(f"<tr>\n<td>\n<b id=c{n}>cell</b>\n</td>\n</tr>\n" for n in range(40))
    prose = "".join(f"{'word ' * (200 if n < 8 else 1)}<b id=p{n}>prose</b>\n" for n in range(40))
    uri, url = preview(
        f"a[^n]\n\n[^n]: first\n    <b id=note>second</b>\n\n<table>\n{cells}</table>\n\n{prose}\n"
        f"{'long ' * 3000}<b id=far>far</b>\n\n```\na\n{'w' * 200}\nb\n```\n\n{FILLER}"
    )
    tab.goto(url)
    for name in ("c30", "p8", "far", "note", "c3"):
        before = client.texts[uri].partition(f"<b id={name}>")[0]
        move_cursor(client, uri, before.count("\n"), len(before.rpartition("\n")[2]))
        tab.shows(f"#{name}")
    for css, text in [(f"#{name}", f"id={name}>") for name in ("c20", "p20", "note")] + [
        ("pre", "www")
    ]:
        tab.double_click(css)
        shown = client.wait_for(lambda message: "selection" in message.get("params", {}))
        assert shown["params"]["selection"]["start"] == at(line_of(client, uri, text))

    # A save reports the cursor again, and must not pull the page back to it.
    tab.evaluate("scrollTo(0, 5000)")
    move_cursor(client, uri, line_of(client, uri, "id=c3>"))
    client.change(between((0, 0)), "saved", uri)
    tab.says("main", "saved")
    tab.until("scrollY === 5000")


def test_a_diagram_follows_the_theme_and_keeps_its_picture_while_mistyped(tab, client, preview):
    uri, url = preview("```mermaid\nflowchart LR\n  A[登录] --> B\n```\n\n```mermaid\nno\n```\n")
    tab.goto(url)
    drawn = "$('.diagram img').naturalWidth && $('.diagram img').src"
    first = tab.until(drawn)
    tab.until("!$('pre').checkVisibility() && $('.diagram:has(> p) > pre').checkVisibility()")
    tab.click(".theme")
    second = tab.until(f"({drawn}) !== {first!r} && {drawn}")
    client.change(between((2, 13)), " --> C[", uri)
    tab.says(".diagram > p", "missing `]`")
    assert tab.until(drawn) == second
    client.change(between((2, 20)), "c]", uri)
    tab.until(f"!$('.diagram').querySelector('p') && ({drawn}) !== {second!r}")
    client.change(between((2, 0)), "%% " + "x" * 50_000 + "\n", uri)
    tab.says(".diagram > p", "over 50,000 characters")
    tab.until("$('pre').checkVisibility() && !$('.diagram img')")


def test_pictures_fit_the_window_and_the_theme(tab, preview):
    far = "https://images.invalid"
    tab.goto(
        preview(
            '<img id=wide src="/top.svg" width="3000" height="1500">\n\n'
            f"![dark]({far}/d#gh-dark-mode-only) ![light]({far}/l#gh-light-mode-only)\n\n"
            f'<picture><source srcset="{far}/s"><img src="/top.svg"></picture>\n'
        )[1]
    )
    tab.until("$('#wide').naturalWidth && Math.abs($('#wide').width / 2 - $('#wide').height) < 2")
    shown = (
        "[...document.querySelectorAll('.remote-image')].filter((one) => one.checkVisibility())"
        ".map((one) => one.textContent).join()"
    )
    assert tab.until(shown) == "light,image"
    tab.click(".theme")
    assert tab.until(shown) == "dark,image"


@pytest.mark.parametrize("above", ["x", "<b title='<td>'>x</b>", "<table><tr><td>x</table>"])
def test_a_key_in_a_cell_changes_that_cell(tab, client, preview, above):
    uri, url = preview(f"a | b\n-|-:\nc | {above}\nd | e\nf | g\n")
    tab.goto(url)
    tab.says("main", "g")
    client.change(between((3, 5)), " *new*", uri)
    tab.says("tr[data-line='3'] > td[align=right] > em", "new")
    assert tab.evaluate("document.querySelector('main').textContent").split()[-4:] == [
        *("e", "new", "f", "g")
    ]


def test_long_lists_and_tables_show_each_edit(tab, client, preview):
    items = "".join(f"{'   ' * (n > 300)}1{'.)'[n == 300]} item {n}\n" for n in range(600))
    rows = "".join(f"row {n} | <b>x</b>\n" for n in range(1100))
    uri, url = preview(f"turn\n\n{items}\na | b\n--|--\n{rows}")
    tab.goto(url)
    tab.until("$('ol > li') && document.querySelectorAll('tr').length === 1101")
    # Each is (first line, lines removed, new text).
    edits = [(900, 0, "new | row\n"), (603, 1, "head | er\n"), (450, 1, "   1. a\n")]
    edits += [(1000, 1, "row 394 | <i title='<td>'>y</i>\n"), (1200, 1, "row 594 | *z*\n")]
    edits += [(300, 200, ""), (2, 1, "7. x\n")]
    edits += [(200, 0, "\ncut\n\n"), (200, 3, ""), (500, 300, ""), (0, 0, "<div>\n\n")]
    for turn, (line, count, text) in enumerate(edits):
        client.change(between((line, 0), (line + count, 0)), text, uri)
        where = line_of(client, uri, "turn")
        client.change(between((where, 0), (where, 9)), f"turn {turn}", uri)
        tab.says("main p", f"turn {turn}")
        text = tab.evaluate("document.querySelector('main').textContent")
        html = client.ask("marktidy/preview", uri)["html"]
        assert text.split() == parse_fragment(html).text.split()


def test_a_large_diagram_scrolls_and_its_error_stays_in_view_with_the_line(tab, client, preview):
    wide = "".join(f"  A --> wide{n}\n" for n in range(20))
    tall = "".join(f"  tall{n} --> tall{n + 1}\n" for n in range(20))
    uri, url = preview(f"text\n\n```mermaid\ngraph TD\n{wide}{tall}```\n")
    tab.goto(url)
    tab.until("$('.diagram img').width > 1500 && $('picture').scrollWidth > 1500")
    tab.until("document.documentElement.scrollWidth <= innerWidth")
    move_cursor(client, uri, 34)
    client.change(between((34, 99)), "[", uri)
    tab.says(".error", "Line 35: ")
    tab.until("scrollY > 600")
    tab.shows(".error")
    client.change(between((0, 0)), "more\n", uri)
    tab.says(".error", "Line 36: ")


def test_blocked_elements_are_folded(tab, preview):
    path = f'<path d="{"M0 0 " * 500}"/>'
    tab.goto(
        preview(
            f"<svg>\n{path}\n<text>label</text>\n</svg>\n\na <svg><svg>{path}</svg></svg> b\n\n"
            f"{path} List<T>\n\n<script>\nif (a < b) run()\n</script>\n"
        )[1]
    )
    shown = tab.until("$('main').textContent").split()
    assert " ".join(shown) == "<svg>… a <svg>… b <path …> List<T> <script>…"
    assert "M0 0" in tab.until("$('.folded').title")
