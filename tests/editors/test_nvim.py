"""Commands, code actions and saves, in real Neovim."""

import re

import pytest

from marktidy import format_markdown
from tests.editors.nvim_session import CURSOR, VERSIONS, with_plugin

RAGGED = "|名前|n|\n|-|-|\n|🎉 é|‸22|\n|b|1|\n"
ALIGNED = "| 名前 | n   |\n| ---- | --- |\n| 🎉 é | ‸22  |\n| b    | 1   |\n"
HEADINGS = "# Tea\n\n‸\n## 水\n"
TOC = "<!-- toc -->\n\n- [水](#水)\n\n<!-- tocstop -->"


def plain(text):
    return text.replace(CURSOR, "")


def cells(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()]


@pytest.fixture(scope="module", params=VERSIONS)
def editor(request, tmp_path_factory):
    with with_plugin(request.param, tmp_path_factory.mktemp("nvim")) as neovim:
        yield neovim


@pytest.mark.parametrize(
    "keys", [":Marktidy align<CR>", ":w<CR>", "<Cmd>lua vim.lsp.buf.format()<CR>"]
)
def test_aligning_keeps_the_cursor_and_is_one_undo(editor, keys):
    editor.open(RAGGED)
    editor.type(keys)
    assert editor.marked_text == ALIGNED
    editor.type("u")
    assert editor.text == plain(RAGGED)


def test_a_save_keeps_the_cursor_on_any_character(editor):
    text = plain(RAGGED)
    for index in (index for index, character in enumerate(text) if character not in "-\n"):
        editor.open(text[:index] + CURSOR + text[index:])
        editor.type(":w<CR>")
        before, _, after = editor.marked_text.partition(CURSOR)
        assert after[0] == text[index]
        assert re.sub("[ -]", "", before) == re.sub("[ -]", "", text[:index])


def test_a_save_keeps_the_cursor_among_a_thousand_ragged_tables(editor):
    others = (plain(RAGGED) + "\n") * 500
    editor.open(others + RAGGED + "\n" + others)
    editor.type(":w<CR>")
    assert ALIGNED in editor.marked_text


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_save_aligns_refreshes_and_keeps_the_file_format(editor, start, line_end):
    text = start + f"{plain(RAGGED)}\n<!-- toc -->\n<!-- tocstop -->\n\n# 水\n".replace(
        "\n", line_end
    )
    path = editor.open(text)
    editor.type(":w<CR>")
    assert path.read_bytes().decode() == format_markdown(text) != text


@pytest.mark.parametrize(
    ("text", "subcommand", "title", "expected"),
    [
        (RAGGED, "align", "align table", plain(ALIGNED)),
        ("‸<p>你好 <b>世界</b></p>\n", "convert", "html", "你好 **世界**\n"),
        (HEADINGS, "toc", "insert toc", f"# Tea\n\n{TOC}\n\n## 水\n"),
        (TOC.replace("水", "old") + "\n\n## 水\n", "toc", "refresh toc", f"{TOC}\n\n## 水\n"),
    ],
)
def test_each_action_by_command_and_from_the_menu(editor, text, subcommand, title, expected):
    editor.choose(title)
    for keys in (f":Marktidy {subcommand}<CR>", "gra"):
        editor.open(text)
        editor.type(keys)
        editor.until(lambda: editor.text != plain(text))
        assert editor.text == expected
        editor.type("u")
        assert editor.text == plain(text)


@pytest.mark.parametrize("keys", [":Marktidy preview<CR>", "gra"])
def test_the_preview_opens_and_hears_of_the_cursor(editor, keys):
    editor.open(HEADINGS)
    editor.choose("preview")
    editor.lua(
        """_G.opened, _G.cursors = {}, {}
        local rpc = vim.lsp.get_clients()[1].rpc
        _G.notify = _G.notify or rpc.notify
        rpc.notify = function(method, params)
          _G.cursors.last = method == "marktidy/cursor" and params.position or _G.cursors.last
          return _G.notify(method, params)
        end"""
    )
    editor.type(keys)
    assert editor.until("_G.opened[1]").startswith("http://127.0.0.1:")
    editor.type("G0")
    editor.until("vim.deep_equal(_G.cursors.last, { line = 3, character = 0 })")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("vf界:Marktidy convert<CR>", "<i>a</i> **你好**界 <i>c</i>\n"),
        ("vf界<Cmd>Marktidy convert<CR>", "<i>a</i> **你好**界 <i>c</i>\n"),
        ("V:Marktidy convert<CR>", "*a* **你好**界 *c*\n"),
        (":%Marktidy convert<CR>", "*a* **你好**界 *c*\n"),
    ],
)
def test_ranges(editor, keys, expected):
    editor.open("<i>a</i> ‸<b>你好</b>界 <i>c</i>\n")
    editor.type(keys)
    assert editor.text.replace("_", "*") == expected


@pytest.mark.parametrize(
    ("subcommand", "expected"),
    [
        ("insert-row-above", "a b,,1 3,2 0"),
        ("insert-row-below", "a b,1 3,,2 0"),
        ("delete-row", "a b,2 0"),
        ("move-row-down", "a b,2 0,1 3"),
        ("move-column-left", "b a,3 1,0 2"),
        ("delete-column", "a,1,2"),
        ("sort-ascending", "a b,2 0,1 3"),
        ("transpose", "a 1 2,b 3 0"),
    ],
)
def test_table_editing(editor, subcommand, expected):
    text = "|a|b|\n|-|-|\n|1|‸3|\n|2|0|\n"
    editor.open(text)
    editor.type(f":Marktidy {subcommand}<CR>")
    header, _, *body = cells(editor.text)
    assert ",".join(" ".join(row).strip() for row in [header, *body]) == expected
    editor.type("u")
    assert editor.text == plain(text)


@pytest.mark.parametrize("keys", [":Marktidy edit-table<CR>", "gra"])
def test_the_cursor_goes_with_an_edit_chosen_from_a_menu(editor, keys):
    editor.open("|a|\n|-|\n|‸1|\n|2|\n|3|\n")
    editor.choose("edit table", "move row down")
    for order in ("213", "231"):
        editor.type(keys)
        editor.until(lambda: re.sub(r"\D", "", editor.text) == order)  # noqa: B023
    assert editor.marked_text.endswith("| ‸1   |\n")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("Vj:Marktidy delete-row<CR>", "a b c,7 8 9"),
        ("Vjgra", "a b c,7 8 9"),
        ("vll:Marktidy delete-column<CR>", "a,1,4,7"),
        ("<C-v>j:Marktidy delete-column<CR>", "a c,1 3,4 6,7 9"),
    ],
)
def test_a_table_edit_takes_the_whole_selection(editor, keys, expected):
    editor.open("|a|b|c|\n|-|-|-|\n|1|‸2|3|\n|4|5|6|\n|7|8|9|\n")
    editor.choose("edit table", "delete row")
    editor.type(keys)
    editor.until(lambda: "5" not in editor.text)
    header, _, *body = cells(editor.text)
    assert ",".join(map(" ".join, [header, *body])) == expected


@pytest.mark.parametrize(
    ("subcommand", "title", "before", "after"),
    [
        ("toggle-task", "task", "- 绿‸茶\n", "- [ ] 绿‸茶\n"),
        ("renumber-list", "renumber", "9. a\n3. b‸c\n", "9. a\n10. b‸c\n"),
        ("demote-section", "demote", "# T\n\n## A\n\n## B‸c\n", "# T\n\n## A\n\n### B‸c\n"),
        ("move-section-down", "down", "## A‸b\n\nx\n\n## C\n", "## C\n\n## A‸b\n\nx\n"),
    ],
)
def test_structure_edits_keep_the_cursor_and_are_one_undo(editor, subcommand, title, before, after):
    editor.choose(title, "section")
    for keys in (f":Marktidy {subcommand}<CR>", "gra"):
        editor.open(before)
        editor.type(keys)
        editor.until(lambda: editor.marked_text == after)
        editor.type("u")
        assert editor.text == plain(before)


def test_a_command_mends_the_links_of_other_pages(editor):
    (editor.folder / "site/.git").mkdir(parents=True)
    other = editor.folder / "site/other.md"
    other.write_text("[茶](page.md#tea)\n")
    editor.open("# Title\n\n## T‸ea\n", "site/page.md")
    editor.type(":Marktidy number-headings<CR>:wall<CR>")
    assert editor.marked_text == "# Title\n\n## 1. T‸ea\n"
    assert other.read_text() == "[茶](page.md#1-tea)\n"


def test_there_is_a_subcommand_for_every_server_command(editor):
    editor.open(RAGGED)
    editor.lua(
        """_G.sent = {}
        local client = vim.lsp.get_clients({ bufnr = 0 })[1]
        client.request = function(_, _, params, handler)
          _G.sent[params.command] = true
          handler({ message = "not sent" })
        end
        for _, name in ipairs(vim.fn.getcompletion("Marktidy ", "cmdline")) do
          vim.cmd.Marktidy(name)
        end
        client.request = nil"""
    )
    offered = "vim.lsp.get_clients()[1].server_capabilities.executeCommandProvider.commands"
    assert set(editor.lua("return _G.sent")) == set(editor.lua(f"return {offered}")) - {
        "marktidy.showMessage"
    }


def test_make_export_and_the_editing_menu(editor):
    editor.open("x,y\n2,b\n1,a\n")
    editor.type(":%Marktidy make-table<CR>G")
    editor.choose("delete row")
    editor.type(":Marktidy edit-table<CR>")
    editor.until(lambda: "1" not in editor.text)
    editor.type("gg:Marktidy export-tsv<CR>")
    assert editor.lua("return vim.fn.getreg('\"')").split() == ["x", "y", "2", "b"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (":Marktidy align<CR>", "table"),
        (":Marktidy<CR>", "name a subcommand"),
        (":Marktidy tidy<CR>", "unknown subcommand tidy"),
        (":Marktidy paste<CR>", "no system clipboard"),
        (":setlocal nomodifiable | Marktidy toc<CR>", "not modifiable"),
        (":enew | Marktidy align<CR><C-^>", "not a Markdown buffer"),
    ],
)
def test_a_refusal_is_one_plain_line(editor, keys, words):
    editor.open("# Prose\n")
    editor.type(keys)
    (notice,) = editor.notices
    assert words in notice and "\n" not in notice
    assert editor.text == "# Prose\n"


def test_buffers_without_a_name_do_not_mix(editor):
    editor.open("text\n")
    editor.type(":Marktidy preview<CR>")
    editor.type(":enew | set filetype=markdown<CR>i|a|b|<CR>|-|-|<Esc>")
    editor.type(":new | set filetype=markdown<CR>iother<Esc><C-w>p:Marktidy align<CR>")
    assert editor.text == "| a   | b   |\n| --- | --- |\n"


@pytest.mark.parametrize("keys", [":saveas new.md<CR>", ":file new.md<CR>:w<CR>"])
def test_the_first_save_under_a_new_name_is_formatted(editor, keys):
    editor.open(RAGGED)
    (editor.folder / "new.md").unlink(missing_ok=True)
    editor.type(keys)
    assert (editor.folder / "new.md").read_text() == plain(ALIGNED)


def test_a_command_starts_a_server_that_has_stopped(editor):
    editor.open(RAGGED)
    editor.lua("for _, client in ipairs(vim.lsp.get_clients()) do client:stop() end")
    editor.until("#vim.lsp.get_clients() == 0")
    editor.type(":Marktidy align<CR>")
    assert editor.marked_text == ALIGNED


def test_a_leak_is_a_diagnostic_with_a_fix(editor):
    editor.open("完成。‸</｜DSML｜parameter>\n</｜DSML｜invoke>\n")
    editor.until("#vim.diagnostic.get(0) == 2")
    editor.choose("remove all")
    editor.type("gra")
    editor.until(lambda: editor.text == "完成。\n")


def test_clear_history_archives_and_is_one_undo(editor):
    text = "---\nmodel: x\n---\n\n问\n\n答\n\n‸Next\n"
    path = editor.open(text)
    editor.type(":Marktidy clear-history<CR>")
    assert editor.marked_text == "---\nmodel: x\n---\n\n(history cleared)\n\n‸Next\n"
    assert path.with_suffix(".history.md").read_text().endswith("\n\n问\n\n答\n")
    editor.type("u")
    assert editor.text == plain(text)


def test_clear_history_refuses_while_a_reply_arrives(editor):
    editor.open("Question\n\n‸Reply\n")
    editor.lua(
        """vim.schedule(function() vim.fn.append(1, "more") end)
        vim.cmd("Marktidy clear-history")"""
    )
    assert editor.text == "Question\nmore\n\nReply\n"
    assert "changed meanwhile" in editor.notices[0]
