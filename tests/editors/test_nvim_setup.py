"""Installing, configuring and checking the plugin, in real Neovim."""

import re
import shutil
import subprocess

import pytest

from tests.editors.nvim_session import (
    PLUGIN,
    VERSIONS,
    Neovim,
    neovim_program,
    private_environment,
    with_plugin,
)
from tests.support import ROOT

RAGGED, ALIGNED = "|a|b|\n|--|-|\n", "| a   | b   |\n| --- | --- |\n"
MANUAL = ROOT / "docs/neovim.md"
each_version = pytest.mark.parametrize("version", VERSIONS)


def snippet(words):
    blocks = re.findall(r"```lua\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)
    return next(block for block in blocks if words in block)


def save_and_quit(version, folder, configuration):
    """What a Neovim with this `init.lua` leaves in a ragged file that it saves straight away."""
    (folder / "CONFIG/nvim").mkdir(parents=True)
    (folder / "CONFIG/nvim/init.lua").write_text(configuration)
    (folder / "page.md").write_text(RAGGED)
    command = [neovim_program(version), "--headless", "page.md", "-c", "wq"]
    subprocess.run(command, cwd=folder, env=private_environment(folder), check=True, timeout=120)
    return (folder / "page.md").read_text()


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "origin/marktidy"
    shutil.copytree(PLUGIN, folder / "editors/nvim")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True)
    return folder


@each_version
def test_the_runtime_path_lines_of_the_manual(version, tmp_path):
    lines = snippet("/path/to/marktidy").replace("/path/to/marktidy", str(ROOT))
    assert save_and_quit(version, tmp_path, lines) == ALIGNED


def test_the_vim_pack_lines_of_the_manual(tmp_path, repository):
    lines = snippet("vim.pack").replace("REPOSITORY_URL", repository.as_uri())
    assert (
        save_and_quit("0.12", tmp_path, "vim.fn.confirm = function() return 1 end\n" + lines)
        == ALIGNED
    )


@each_version
def test_the_lazy_lines_work_after_a_buffer_has_opened(version, tmp_path):
    (tmp_path / "page.md").write_text(RAGGED)
    command = [neovim_program(version), "--clean", "--headless", "page.md"]
    with Neovim(command, tmp_path, private_environment(tmp_path)) as editor:
        editor.until("vim.v.vim_did_enter == 1")
        editor.lua(
            f"local spec = {snippet('config = function')} spec.config({{ dir = ... }})", str(ROOT)
        )
        editor.type(":w<CR>")
        assert editor.text == ALIGNED
        assert editor.lua("return #vim.lsp.get_clients()") == 1


@each_version
def test_the_settings_of_the_manual_reach_the_server(version, tmp_path):
    lines = f"vim.opt.runtimepath:prepend([[{PLUGIN}]])\n" + snippet("settings =")
    assert save_and_quit(version, tmp_path, lines) == "| a | b |\n| --- | --- |\n"


@each_version
def test_a_missing_server_is_named_once_and_saving_still_works(version, tmp_path):
    with with_plugin(version, tmp_path, "a.md", path=str(tmp_path)) as editor:
        editor.type("itext<Esc>:w<CR>:edit b.md<CR>")
        (notice,) = editor.notices
        assert "marktidy-lsp was not found" in notice
        editor.type(":Marktidy align<CR>")
        assert editor.notices == [notice, notice]
        editor.type(":checkhealth marktidy<CR>")
        editor.until(lambda: "ERROR marktidy-lsp was not found" in editor.text)
    assert (tmp_path / "a.md").read_text() == "text\n"


@each_version
def test_a_hover_window_does_not_ask_for_the_server(version, tmp_path):
    with with_plugin(version, tmp_path, "a.txt", path=str(tmp_path)) as editor:
        editor.until("vim.v.vim_did_enter == 1")
        editor.lua("vim.lsp.util.open_floating_preview({ '*help*' }, 'markdown')")
        assert editor.notices == []


@each_version
def test_the_address_of_a_preview_that_no_browser_opened_is_told(version, tmp_path):
    with with_plugin(version, tmp_path) as editor:
        editor.open("text\n")
        editor.lua("vim.ui.open = function() return nil, 'no browser' end")
        editor.type(":Marktidy preview<CR>")
        editor.until(lambda: editor.notices)
        assert editor.notices[0].startswith("marktidy: the preview is at http://127.0.0.1:")


@each_version
def test_health_help_and_completion(version, tmp_path):
    with with_plugin(version, tmp_path) as editor:
        editor.open("text\n")
        completions = "return vim.fn.getcompletion(..., 'cmdline')"
        assert editor.lua(completions, "%Marktidy ex") == ["export-csv", "export-tsv"]
        editor.type(":checkhealth marktidy<CR>")
        editor.until(lambda: "Running for 1 buffer" in editor.text)
        assert "OK marktidy-lsp" in editor.text and "ERROR" not in editor.text

        editor.type(":help marktidy<CR>")
        for name in editor.lua(completions, "Marktidy "):
            assert re.search(rf"(?<![\w-]){name}(?![\w-])", editor.text), name
        shutil.copytree(PLUGIN / "doc", tmp_path / "doc")
        editor.type(":helptags doc<CR>")
        assert (tmp_path / "doc/tags").read_text() == (PLUGIN / "doc/tags").read_text()
