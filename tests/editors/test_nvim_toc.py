"""A hand-written table of contents, in real Neovim."""

from tests.editors.nvim_session import VERSIONS, with_plugin


def test_adopting_a_stale_list_and_saving_keeps_the_writer_s_lines(tmp_path):
    with with_plugin(VERSIONS[-1], tmp_path) as editor:
        editor.open(
            "- [Ol‸d](#old)\n- [x] [Safe](#safe)\n- [Danger](#danger)\n  - deletes all\n\n"
            "## New\n\n## Safe\n\n## Danger\n"
        )
        editor.choose("Adopt this list as the TOC")
        editor.type("gra")
        editor.until(lambda: "tocstop" in editor.text)
        editor.type("GA zo<C-o>:w<CR>ne<Esc>:w<CR>")
        assert editor.marked_text == (
            "<!-- toc -->\n\n- [New](#new)\n- [x] [Safe](#safe)\n- [Danger zone](#danger-zone)\n"
            "  - deletes all\n\n<!-- tocstop -->\n\n## New\n\n## Safe\n\n## Danger zon‸e\n"
        )
