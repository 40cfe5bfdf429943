"""The shipped eglot set-up, in real Emacs."""

import os
import shutil
import subprocess

from tests.support import PYTHON_BIN, ROOT, required

SET_UP = ROOT / "editors/emacs/marktidy.el"
TEXT = "|😀|名前|\n|-|-|\n\n<!-- toc -->\n<!-- tocstop -->\n\n## 概要\n"
ALIGNED = "| 😀  | 名前 |\n| --- | ---- |\n"


def edit_in_emacs(folder, lisp, text=TEXT, set_up=f'(load "{SET_UP}")'):
    page = folder / "page.md"
    page.write_text(text)
    # eglot connects after the next command, and a batch run has no command loop.
    # Emacs fails if it is left to answer a server's request while it exits.
    script = f"""(progn (package-initialize) {set_up} (setq eglot-sync-connect 60)
        (find-file "page.md") (run-hooks 'post-command-hook) {lisp}
        (eglot-shutdown (eglot-current-server) nil 60))"""
    subprocess.run(
        [required(shutil.which("emacs") or "emacs"), "--batch", "--eval", script],
        cwd=folder,
        env=os.environ
        | {"HOME": str(folder), "LC_ALL": "C.UTF-8", "PATH": f"{PYTHON_BIN}:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        check=True,
    )
    return page.read_bytes().decode()


def test_a_save_straight_after_typing_aligns_and_refreshes(tmp_path):
    saved = edit_in_emacs(tmp_path, '(insert "text\\n\\n") (save-buffer)')
    assert saved.startswith("text\n\n" + ALIGNED)
    assert "- [概要](#概要)\n" in saved


def test_a_save_without_the_shipped_advice_leaves_the_text_whole(tmp_path):
    bare = SET_UP.read_text().split("\n\n")[1]
    typed = "Important sentence\n\n"
    assert edit_in_emacs(tmp_path, f'(insert "{typed}") (save-buffer)', set_up=bare) == typed + TEXT


def test_a_lone_carriage_return_scrambles_nothing(tmp_path):
    text = "one\rtwo\n\n|a|b|\n|-|-|\n|first|second|\n\nlast line\n"
    assert edit_in_emacs(tmp_path, '(insert "x") (save-buffer)', text) == "x" + text


def test_a_save_obeys_the_project(tmp_path):
    (tmp_path / ".marktidy.toml").write_text("format-on-save = false\n")
    assert edit_in_emacs(tmp_path, '(insert "\n") (save-buffer)') == "\n" + TEXT


def test_a_code_action_aligns(tmp_path):
    saved = edit_in_emacs(
        tmp_path,
        """(eglot-code-actions (point) nil "refactor.rewrite.marktidy.alignTable" t)
        (write-region nil nil "page.md")""",
    )
    assert saved == ALIGNED + TEXT.split("\n", 2)[2]


def test_the_manual_shows_the_shipped_file():
    assert SET_UP.read_text().split("\n\n", 1)[1] in (ROOT / "docs/editors.md").read_text()
