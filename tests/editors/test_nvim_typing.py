"""Typing around a save, a pipe, Enter, Tab and the cell mappings, in real Neovim."""

import pytest

from tests.editors import slow_server
from tests.editors.nvim_session import CURSOR, VERSIONS, with_plugin
from tests.editors.rows import CELLS, HEAD, ROW, cells
from tests.editors.typists import random_typing
from tests.support import cases_with

KEY_NAMES = {"⏎": "<CR>", "⇥": "<Tab>", "⇤": "<S-Tab>", "⌫": "<BS>", "<": "<lt>"}
TABLE = "|‸一二|b|\n|-|-|\n|🎉||\n"


@pytest.fixture(scope="module", params=VERSIONS)
def neovim(request, tmp_path_factory):
    with with_plugin(request.param, tmp_path_factory.mktemp("nvim")) as neovim:
        yield neovim


@pytest.fixture
def editor(neovim):
    neovim.lua("require('marktidy').setup({ tab = true, align_on_type = true, enter = false })")
    neovim.lua("pcall(vim.keymap.del, 'i', '<Tab>'); vim.cmd('set selection&')")
    neovim.lua("vim.g.markdown_recommended_style = 0")
    return neovim


@pytest.mark.parametrize("save", ["<Cmd>w<CR>", "<C-o>:silent w<CR>", "<Esc>:w<CR>a"])
def test_typing_goes_on_after_a_save_at_any_place_in_a_row(editor, save):
    editor.open(HEAD)
    for place in range(1, len(ROW)):
        editor.type(f"Go{ROW[:place]}{save}{ROW[place:]}<Esc>")
    assert cells(editor.text)[2:] == [CELLS] * (len(ROW) - 1)
    editor.type(":w<CR>")
    assert len(set(editor.text.splitlines()[2:])) == 1


def test_a_save_leaves_a_half_typed_delimiter_row_open(editor):
    editor.open("| a | b |\n")
    editor.type("o|-|:-<Cmd>w<CR>-:|<Esc>:w<CR>")
    assert editor.text == "| a   |  b  |\n| --- | :-: |\n"


LIST = "1. [ ] a\n   - ‸n\n2. z\n"
LIST_KEYS = ["A<CR>", "绿茶<CR>", "<CR>", "c<CR>", "<CR>", "text<CR>", "more<Esc>"]
LIST_TYPED = "1. [ ] a\n   - n\n   - 绿茶\n2. [ ] c\n\ntext\nmore\n3. z\n"


def test_enter_continues_a_list_only_if_asked_to(editor):
    editor.open("- a\n")
    editor.type("A<CR>b<Esc>:w<CR>")
    assert editor.text == "- a\nb\n"
    editor.lua("require('marktidy').setup({ enter = true })")
    editor.open(LIST)
    editor.type("".join(LIST_KEYS))
    assert editor.text == LIST_TYPED


def in_neovim(keys):
    return keys.translate({ord(key): name for key, name in KEY_NAMES.items()})


def type_at_cursor(editor, marked, keys):
    """The text once the keys have been typed in Insert mode, each string of them at once."""
    editor.open(marked)
    *above, before = marked.partition(CURSOR)[0].split("\n")
    editor.type(f"i<Cmd>call cursor({len(above) + 1}, {len(before.encode()) + 1})<CR>")
    for burst in keys:
        editor.type(in_neovim(burst))
    editor.type("<Esc>")
    return editor.text


@pytest.mark.parametrize("case", cases_with("keys"))
def test_case(editor, case):
    editor.lua("require('marktidy').setup({ enter = true })")
    assert type_at_cursor(editor, case["input"], [case["keys"]]) == case["equals"]


def test_enter_keeps_its_other_uses(editor):
    editor.lua("require('marktidy').setup({ enter = true })")
    editor.open("- ‸a\n")
    editor.type(":iabbrev <buffer> tb table<CR>A tb<CR>b<C-v><CR>c<Esc>")
    assert editor.text == "- a table\n- b\rc\n"
    editor.type("u")
    assert editor.text == "- a\n"
    editor.open("- a\n")
    editor.type("qqA<CR><Tab>b<Esc>q@q")
    assert editor.text == "- a\n  - b\n    - b\n"


def test_fast_keys_and_a_late_server_give_the_text_of_slow_typing(editor, tmp_path):
    editor.lua("require('marktidy').setup({ enter = true })")
    with with_plugin(VERSIONS[-1], tmp_path) as late:
        late.lua("vim.lsp.config('marktidy', { cmd = ... })", slow_server.COMMAND)
        late.lua("require('marktidy').setup({ tab = true, enter = true })")
        late.lua("vim.g.markdown_recommended_style = 0")
        for start, keys in random_typing(seed=editor.lua("return vim.version().minor"), count=2):
            assert type_at_cursor(late, start, [keys]) == type_at_cursor(editor, start, keys), keys
        assert late.notices == []


def test_typing_a_pipe_aligns_and_typing_goes_on_in_place(editor):
    text = "| a   | b   |\n| --- | --- |\n| ‸x   | y   |\n"
    editor.open(text)
    editor.type("o| 很长的字 |")
    editor.until(lambda: editor.text.startswith("| a        | b   |\n"))
    editor.type(" z")
    assert editor.marked_text.splitlines()[-1].startswith("| 很长的字 | z‸")
    editor.type("<Esc>u")
    assert editor.text == text.replace(CURSOR, "")


def test_aligning_while_typing_can_be_turned_off(editor):
    editor.open("|a|b|\n|-|‸-|\n")
    editor.lua("require('marktidy').setup({ align_on_type = false })")
    editor.type("o|long|")
    editor.lua("vim.lsp.buf_request_sync(0, 'textDocument/documentSymbol', {})")
    assert editor.text == "|a|b|\n|-|-|\n|long|\n"


@pytest.mark.parametrize("selection", ["inclusive", "exclusive"])
def test_tab_selects_each_cell_and_adds_a_row(editor, selection):
    editor.open(TABLE)
    editor.type(f":set selection={selection}<CR>")
    editor.type("i<Tab>B<Tab>C<Tab>D<Tab>E<S-Tab><S-Tab><S-Tab><S-Tab>甲<Esc>:w<CR>")
    assert editor.text == "| 甲  | B   |\n| --- | --- |\n| C   | D   |\n| E   |     |\n"


def test_tab_is_a_tab_outside_tables(editor):
    editor.open("‸text\n\n```\n|a|b|\n|-|-|\n```\n")
    editor.type("A<Tab><Tab>x<Esc>4GA<Tab><Esc>")
    assert editor.text == "text\t\tx\n\n```\n|a|b|\t\n|-|-|\n```\n"


@pytest.mark.parametrize(
    ("mapping", "typed"),
    [
        ("inoremap <Tab> mine", "minemine"),
        ("imap <expr> <Tab> v:false ? 'x' : '<Tab>'", "\t\t"),
        ("inoremap <buffer> <Tab> local", "locallocal"),
    ],
)
def test_tab_falls_through_to_the_users_mapping(editor, mapping, typed):
    editor.open("‸a\n\n|a|b|\n|-|-|\n")
    editor.lua("vim.cmd(...); require('marktidy').setup()", mapping)
    editor.type("A<Tab><Tab><Esc>3G0a<Tab>B<Esc>")
    assert editor.text.startswith(f"a{typed}\n\n| a   | B   |\n")


def test_tab_yields_to_a_snippet(editor):
    editor.open(TABLE)
    editor.type("i<Cmd>lua vim.snippet.expand('<lt>$1>')<CR>x")
    assert editor.lua("return vim.snippet.active()")
    editor.type("<Tab><Esc>")
    assert "|-|-|" in editor.text


def test_no_key_is_mapped_unless_asked_for(editor):
    editor.open(TABLE)
    editor.lua("require('marktidy').setup({ tab = false })")
    editor.type("i<Tab><Esc>")
    assert editor.text.startswith("|\t一二|")
    for mode in "nis":
        keys = editor.lua(
            """local api = vim.api
            return vim.iter({ api.nvim_get_keymap(...), api.nvim_buf_get_keymap(0, ...) })
              :flatten()
              :map(function(map) return (map.desc or ""):find("Marktidy") and map.lhs or nil end)
              :totable()""",
            mode,
        )
        assert sorted(keys) == ["<Plug>(marktidy-next-cell)", "<Plug>(marktidy-previous-cell)"]


def test_the_plug_mappings_move_the_cursor_in_normal_mode(editor):
    editor.open(TABLE)
    editor.type(":nmap <buffer> ]c <lt>Plug>(marktidy-next-cell)<CR>]c]c")
    assert editor.marked_text.endswith("| ‸🎉   |     |\n")
    assert editor.lua("return vim.fn.mode()") == "n"
