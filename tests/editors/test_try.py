"""`editors/try`, from nothing installed to saving the corpus."""

import shutil
import subprocess

import pytest

from marktidy import format_markdown
from tests.editors.nvim_session import VERSIONS, Neovim, neovim_program, private_environment
from tests.support import PYTHON_BIN, ROOT, corpus, github_html

TRY = ROOT / "editors/try"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("try") / "a home"
    (folder / "CONFIG/nvim").mkdir(parents=True)
    (folder / "CONFIG/nvim/init.lua").write_text("vim.g.own_configuration = true")
    return folder


def start(version, home, *arguments):
    path = f"{neovim_program(version).parent}:/usr/bin:/bin"
    variables = {"MARKTIDY_TRY_DIR": str(home / "private"), "PYTHON": str(PYTHON_BIN / "python")}
    return Neovim(
        [TRY, *arguments, "--headless"], home, private_environment(home, path, **variables)
    )


@pytest.mark.parametrize("version", VERSIONS)
def test_the_tour_does_what_it_says(version, home):
    tour = (ROOT / "editors/tour/tour.md").read_text(encoding="utf-8")
    with start(version, home) as editor:
        editor.wait_for_server()
        assert editor.text == tour
        assert editor.lua("return vim.g.own_configuration") is None
        editor.type("/First put<CR>j:Marktidy toc<CR>")
        assert "- [Align a table](#align-a-table)" in editor.text
        editor.lua("vim.ui.input = function(_, answer) answer('改名') end")
        editor.type("/^## Rename<CR>wgrn")
        editor.until(lambda: "[links to it](#改名)" in editor.text)
        assert "- [改名](#改名)" in editor.text
        editor.lua("vim.ui.select = function(items, _, choose) choose(items[1], 1) end")
        editor.until("#vim.diagnostic.get(0) == 1")
        editor.type("/#senca<CR>gra")
        editor.until(lambda: "(teas.md#sencha)" in editor.text)
        editor.type("<C-]>")
        editor.until(lambda: "(tour.md#改名)" in editor.text)
        editor.type(":Marktidy move notes/teas.md<CR>:b tour.md<CR>")
        assert "(notes/teas.md#sencha)" in editor.text
        editor.type("/ticks this<CR>:Marktidy toggle-task<CR>:Marktidy move-section-down<CR>")
        assert editor.text.index("## Align") < editor.text.index("- [x] `:Marktidy")
        editor.type("/Ada<CR>:Marktidy align<CR>")
        assert "| Ada     |  東京  |     9 |" in editor.text
        editor.type("/Price<CR>:Marktidy make-table<CR>")
        assert "| Tea | 名前 | Price |\n| --- | ---- | ----- |\n" in editor.text
        editor.type("/<lt>ul><CR>:Marktidy convert<CR>")
        assert "- 你好 **世界**\n- [A](https://example.com)\n" in editor.text
        editor.type(":Marktidy preview<CR>:w<CR>")
        assert editor.until("_G.opened[1]").startswith("http://127.0.0.1:")
    assert (ROOT / "editors/tour/tour.md").read_text(encoding="utf-8") == tour


@pytest.mark.parametrize("version", VERSIONS)
def test_saves_the_corpus_aligned_and_rendering_the_same(version, home, tmp_path):
    copies = [shutil.copyfile(path, tmp_path / path.name) for path in corpus()]
    changed = 0
    with start(version, home, *copies) as editor:
        editor.wait_for_server()
        # Neovim itself would add a missing last line end.
        editor.type(":set nofixendofline | argdo write<CR>")
    for path, copy in zip(corpus(), copies, strict=True):
        before, after = path.read_bytes().decode(), copy.read_bytes().decode()
        assert after == format_markdown(before), path.name
        assert github_html(after) == github_html(before), path.name
        changed += after != before
    assert changed


def test_says_how_to_get_neovim(tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("bash", "dirname", "grep"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    environment = {"PATH": str(tmp_path / "bin"), "MARKTIDY_TRY_DIR": str(tmp_path)}
    finished = subprocess.run([TRY], env=environment, capture_output=True, text=True)
    assert finished.returncode == 2
    assert finished.stderr.count("\n") == 1 and "Neovim 0.11" in finished.stderr
