"""Mending links, in a real Neovim."""

from tests.editors.nvim_session import VERSIONS, with_plugin
from tests.links.projects import read_project, write_project

FILES = {"a.md": "## Pots\n", "closed.md": "\n中文 [x](a.md#pots)\n"}
WARNINGS = "return vim.tbl_map(function(each) return each.message end, vim.diagnostic.get())"
LISTED = """return vim.tbl_map(function(item)
  return { vim.fs.basename(vim.fn.bufname(item.bufnr)), item.lnum, item.col }
end, vim.fn.getqflist())"""


def test_a_retyped_heading_is_listed_and_mended(tmp_path):
    (project := tmp_path / "project").mkdir()
    write_project(project, FILES)
    with with_plugin(VERSIONS[0], tmp_path) as neovim:
        neovim.type(":edit project/a.md<CR>")
        neovim.wait_for_server()
        neovim.type("Aherd<Esc>:write<CR>")
        neovim.until(lambda: neovim.lua(WARNINGS) == ["1 link in 1 file still leads to #pots"])
        neovim.type(":Marktidy check-project<CR>")
        neovim.until(lambda: neovim.lua(LISTED) == [["a.md", 1, 4], ["closed.md", 2, 12]])
        neovim.lua("vim.lsp.buf.code_action({ context = { only = { 'quickfix' } }, apply = true })")
        neovim.until(lambda: neovim.lua("return #vim.fn.getbufinfo({ bufmodified = 1 })"))
        neovim.type(":wall<CR>")
        assert read_project(project)["closed.md"] == "\n中文 [x](a.md#potsherd)\n"
        neovim.until(lambda: not neovim.lua(WARNINGS))
