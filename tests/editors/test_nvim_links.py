"""Links across a project, in a real Neovim."""

import pytest

from tests.editors.nvim_session import VERSIONS, with_plugin
from tests.links.projects import read_project, write_project

FILES = {
    "a.md": "## 茶 Beds\n\n![p](p.png)\n",
    "open.md": "[x](a.md#茶-beds)\n\na | b\n-|-",
    "docs/closed.mdx": "\ufeff中文 [x](../a.md#茶-beds)\r\n",
    "p.png": "",
}
in_oldest = pytest.mark.parametrize("neovim", VERSIONS[:1], indirect=True)
in_newest = pytest.mark.parametrize("neovim", VERSIONS[-1:], indirect=True)


@pytest.fixture(params=VERSIONS)
def neovim(request, tmp_path):
    (project := tmp_path / "project").mkdir()
    write_project(project, FILES)
    with with_plugin(request.param, tmp_path) as neovim:
        neovim.project = project
        neovim.type(":cd project<CR>")
        for page in ("open.md", "a.md"):
            neovim.type(f":edit {page}<CR>")
            neovim.wait_for_server()
        yield neovim


def test_a_move_mends_open_and_closed_pages_and_no_other_byte(neovim):
    neovim.type(":Marktidy move new/my\\ page.md<CR>")
    assert read_project(neovim.project) == {
        "new/my page.md": "## 茶 Beds\n\n![p](../p.png)\n",
        "open.md": FILES["open.md"].replace("a.md", "new/my%20page.md"),
        "docs/closed.mdx": FILES["docs/closed.mdx"].replace("a.md", "new/my%20page.md"),
        "p.png": "",
    }
    neovim.type(":Marktidy move p.png new/<CR>ggA!<Esc>:write<CR>")
    assert read_project(neovim.project)["new/my page.md"] == "## 茶 Beds!\n\n![p](p.png)\n"
    neovim.type(":Marktidy move open.md<CR>")
    assert "exists already" in neovim.notices[-1]


def test_a_rename_reaches_closed_pages(neovim):
    neovim.lua("vim.lsp.buf.rename('Lots')")
    neovim.until(lambda: neovim.text.startswith("## Lots"))
    assert neovim.notices == ["marktidy: changed 2 other files; save with :wall"]
    neovim.type(":wall<CR>")
    assert read_project(neovim.project)["docs/closed.mdx"] == "\ufeff中文 [x](../a.md#lots)\r\n"


def test_mdx_is_served_and_the_health_check_names_the_flavor(neovim):
    neovim.type(":edit docs/closed.mdx<CR>")
    neovim.wait_for_server()
    neovim.type(":checkhealth marktidy<CR>")
    neovim.until(lambda: "a.md is read as on GitHub" in neovim.text)


def test_a_move_keeps_what_was_written_behind_a_buffer(neovim):
    newer = {name: f"{FILES[name]}\n\n[newer](a.md)\n" for name in ("a.md", "open.md")}
    write_project(neovim.project, newer)
    neovim.lua("vim.cmd('Marktidy move b.md')")
    after = read_project(neovim.project)
    assert [after["b.md"], after["open.md"]] == [t.replace("a.md", "b.md") for t in newer.values()]


def test_a_move_takes_unsaved_text_along_and_spares_a_new_buffer(neovim):
    neovim.type(":edit b.md<CR>")
    neovim.wait_for_server()
    neovim.type(":edit a.md<CR>A!<Esc>:Marktidy move b.md<CR>")
    assert "exists already" in neovim.notices[-1]
    neovim.type("A?<Esc>:Marktidy move c.md<CR>A.<Esc>:write<CR>")
    assert read_project(neovim.project)["c.md"].startswith("## 茶 Beds!?.\n")


def newer_on_disk(neovim, *names):
    newer = {name: f"[newer](a.md#茶-beds)\n\n{FILES[name]}" for name in names}
    write_project(neovim.project, newer)
    return newer


@in_newest
def test_a_rename_through_a_link_keeps_what_was_written_behind_the_buffers(neovim):
    neovim.type(":edit new.md<CR>i[x](a.md)<Esc>")
    neovim.wait_for_server()
    newer = newer_on_disk(neovim, "a.md", "open.md")
    neovim.lua("vim.lsp.buf.rename('b.md')")
    neovim.until(lambda: neovim.text == "[x](b.md)\n")
    after = read_project(neovim.project)
    assert [after["b.md"], after["open.md"]] == [t.replace("a.md", "b.md") for t in newer.values()]


@in_oldest
def test_a_rename_through_a_link_asks_before_unsaved_text_replaces_newer_text(neovim):
    neovim.type("A!<Esc>:edit new.md<CR>i[x](a.md)<Esc>")
    neovim.wait_for_server()
    newer = newer_on_disk(neovim, "a.md")
    neovim.lua(
        """vim.uv.new_timer():start(10, 10, function()
          return vim.api.nvim_get_mode().mode:match("^r") and vim.api.nvim_input("n")
        end)
        vim.lsp.buf.rename('b.md')"""
    )
    neovim.until(lambda: "nothing was moved" in "".join(neovim.notices))
    assert read_project(neovim.project) == FILES | newer


@pytest.mark.parametrize(
    ("command", "anchor"),
    [("lua vim.lsp.buf.rename('Lots')", "lots"), ("Marktidy number-headings", "1-茶-beds")],
)
@in_newest
def test_a_new_anchor_is_written_into_the_newer_text_of_other_pages(neovim, command, anchor):
    newer = newer_on_disk(neovim, "open.md")["open.md"]
    neovim.lua("vim.cmd(...)", command)
    neovim.until(lambda: not neovim.text.startswith("## 茶"))
    neovim.lua("vim.cmd.buffer('open.md')")
    assert neovim.text == newer.replace("茶-beds", anchor) + "\n"


@in_oldest
def test_a_rename_counts_the_latest_changes_to_another_buffer(neovim):
    neovim.lua(
        """for _ = 1, 3 do vim.fn.appendbufline("open.md", 0, "some more words") end
        vim.lsp.buf.rename('Lots')"""
    )
    neovim.until(lambda: neovim.text.startswith("## Lots"))
    neovim.type(":buffer open.md<CR>")
    assert neovim.text.startswith("some more words\n" * 3 + "[x](a.md#lots)\n")


@in_newest
def test_what_a_move_leaves_is_in_the_quickfix_list(neovim):
    (neovim.project / "tool.py").write_text('\nPICTURE = "p.png"\n')
    neovim.type(":Marktidy move p.png q.png<CR>:cfirst<CR>iX<Esc>")
    assert neovim.text.startswith("\nXPICTURE")


@in_oldest
def test_a_file_managers_move_spares_a_buffer_that_the_server_does_not_see(neovim):
    neovim.type(":edit open.md<CR>:lua vim.lsp.buf_detach_client(0, 1)<CR>Onew<Esc>:edit a.md<CR>")
    neovim.lua(
        """local client = vim.lsp.get_clients()[1]
        local move = { oldUri = vim.uri_from_bufnr(0), newUri = vim.uri_from_fname(...) }
        local answer = client:request_sync("workspace/willRenameFiles", { files = { move } }, 30000)
        vim.lsp.util.apply_workspace_edit(answer.result, client.offset_encoding)""",
        str(neovim.project / "b.md"),
    )
    neovim.type(":wall<CR>:cfirst<CR>")
    assert neovim.text == f"new\n{FILES['open.md']}\n"
    assert "b.md" in read_project(neovim.project)["docs/closed.mdx"]
