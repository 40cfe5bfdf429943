"""The shipped languages.toml, in real Helix."""

import os
import shutil
import subprocess
import tempfile

import pytest

from tests.editors.vscode.session import until
from tests.support import PYTHON_BIN, ROOT, TOOLS, required

LANGUAGES = ROOT / "editors/helix/languages.toml"
TEXT = "|名前|😀|\n|-|-|\n\n<!-- toc -->\n<!-- tocstop -->\n\n## 概要\n"
ALIGNED = "| 名前 | 😀  |\n| ---- | --- |\n"


@pytest.fixture
def helix(tmp_path):
    """Sends keys to Helix and returns its screen, once the server has found the stale TOC."""
    program, tmux = required(TOOLS / "helix/bin/hx"), required(shutil.which("tmux") or "tmux")
    (tmp_path / "helix").mkdir()
    shutil.copy(LANGUAGES, tmp_path / "helix")
    (tmp_path / "page.md").write_text(TEXT)
    environment = os.environ | {
        "PATH": f"{PYTHON_BIN}{os.pathsep}{os.environ['PATH']}",
        "XDG_CONFIG_HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path),
        "HELIX_RUNTIME": str(TOOLS / "helix/libexec/helix/runtime"),
    }
    # A socket's path must be shorter than pytest's folders may be.
    with tempfile.TemporaryDirectory() as sockets:

        def run(*arguments):
            command = [tmux, "-u", "-f", os.devnull, "-S", f"{sockets}/tmux", *arguments]
            return subprocess.check_output(command, env=environment, cwd=tmp_path, text=True)

        def press(*keys):
            run("send-keys", *keys)
            return run("capture-pane", "-p")

        run("new-session", "-d", "-x", "120", "-y", "40", program, "page.md")
        try:
            until(lambda: "●" in press())
            yield press
        finally:
            run("kill-session")


def test_a_save_aligns_and_refreshes(helix, tmp_path):
    helix(":write", "Enter")
    until(lambda: "written" in helix())
    saved = (tmp_path / "page.md").read_text()
    assert saved.startswith(ALIGNED)
    assert "- [概要](#概要)\n" in saved


def test_a_save_obeys_format_on_save_and_formatting_a_selection_still_aligns(helix, tmp_path):
    (tmp_path / ".marktidy.toml").write_text("format-on-save = false\n")
    helix(":write", "Enter")
    until(lambda: "written" in helix())
    assert (tmp_path / "page.md").read_text() == TEXT
    helix("%", "=")
    until(lambda: "| ---- | --- |" in helix())


def test_a_save_aligns_only_edited_tables_where_the_project_says_so(helix, tmp_path):
    (tmp_path / ".marktidy.toml").write_text('[table]\non-save = "edited"\n')
    helix(":write", "Enter")
    until(lambda: "written" in helix())
    saved = (tmp_path / "page.md").read_text()
    assert saved.startswith("|名前|😀|\n") and "- [概要](#概要)\n" in saved
    helix("l", "r", "x", ":write", "Enter")
    until(lambda: "| x前 |" in (screen := helix()) and "written" in screen)
    assert (tmp_path / "page.md").read_text().startswith("| x前 | 😀  |\n")


def test_a_code_action_aligns(helix, tmp_path):
    helix("Space", "a")
    until(lambda: "Align" in helix())
    helix("Enter")
    until(lambda: "| ---- | --- |" in helix())
    helix(":write --no-format", "Enter")
    until(lambda: "written" in helix())
    assert (tmp_path / "page.md").read_text() == ALIGNED + TEXT.split("\n", 2)[2]


def test_the_manual_shows_the_shipped_file():
    assert LANGUAGES.read_text() in (ROOT / "docs/editors.md").read_text()
