"""How the reader and the writer move between pages, and how a browser gets there."""

import os
import sys

import pytest
from playwright.sync_api import expect

from tests.editors.nvim_session import with_plugin
from tests.lsp.client import between
from tests.preview.test_view import FILLER, line_of, move_cursor

expect.set_options(timeout=60_000)


@pytest.mark.parametrize("tells_focus", [True, False])
def test_a_link_opens_its_page_at_the_top_and_typing_leads_back(
    page, client, preview, workspace, tells_focus
):
    (workspace / "docs/other.md").write_text("saved")
    other = client.open(f"# Start\n\n{FILLER}", (workspace / "docs/other.md").as_uri())
    uri, url = preview("[away](other.md)\n")
    move_cursor(client, other, 110, hasFocus=tells_focus)
    move_cursor(client, uri, 0, hasFocus=tells_focus)
    client.ask("marktidy/preview", uri)
    page.goto(url)
    page.get_by_text("away").click()
    expect(page.get_by_text("Start")).to_be_in_viewport()
    client.change(between((1, 0)), "typed", uri)
    expect(page.locator("main")).to_have_text("away typed")


def test_typing_opens_the_details_that_it_is_in(tab, client, preview):
    uri, url = preview(
        "<details><summary>Other</summary>\n\n<b id=other>b</b>\n\n</details>\n\n"
        "<details><summary>Outer</summary>\n\n<details>\n<summary>Inner</summary>\n\n"
        "<b id=inner>word</b>\n\n</details>\n</details>\n"
    )
    tab.goto(url)
    tab.says("main", "word")
    client.change(between((0, 18)), "An", uri)
    tab.says("main", "AnOther")
    client.change(between((line_of(client, uri, "word"), 12)), "new ", uri)
    tab.shows("#inner")
    assert tab.evaluate("document.querySelector('#other').checkVisibility()") is False


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is Linux's opener")
@pytest.mark.parametrize("version", ["0.11", "0.12"])
def test_neovim_starts_the_systems_opener_and_lets_it_run(page, tmp_path, version):
    # As xdg-open does without a desktop, it lasts for as long as its browser.
    opener = tmp_path / "bin/xdg-open"
    opener.parent.mkdir()
    opener.write_text(
        '#!/bin/sh\necho "$1" > new && mv new address\n'
        "for _ in $(seq 600); do [ -e closed ] && break; sleep 0.1; done\ntouch ended\n"
    )
    opener.chmod(0o755)
    path = f"{opener.parent}{os.pathsep}{os.environ['PATH']}"
    with with_plugin(version, tmp_path, PATH=path) as neovim:
        neovim.open("# Title\n")
        neovim.lua("package.loaded['vim.ui'] = nil; vim.ui = require('vim.ui')")
        neovim.type(":Marktidy preview<CR>")
        neovim.until("vim.uv.fs_stat('address') ~= nil")
        page.goto((tmp_path / "address").read_text().strip())
        neovim.type("A typed<Esc>")
        expect(page.locator("h1")).to_have_text("Title typed")
        (tmp_path / "closed").touch()
        neovim.until("vim.uv.fs_stat('ended') ~= nil")
        assert neovim.lua("return _G.notices") in ([], {})
