"""The hooks, installed and run by real pre-commit."""

import json
import os
import shutil
import subprocess

from tests.support import PYTHON_BIN, ROOT

RAGGED = "|名前|n|\n|-|-|\n"


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True).strip()


def commit_all(folder):
    git(folder, "init", "--quiet")
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--message", "Start")
    return git(folder, "rev-parse", "HEAD")


def test_hooks_format_and_check_markdown_files(tmp_path):
    hooks, project = tmp_path / "hooks", tmp_path / "project"
    for name in ("core", "lsp"):
        shutil.copytree(ROOT / name, hooks / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, hooks)
    ids = [{"id": "marktidy-format"}, {"id": "marktidy-check"}, {"id": "marktidy-check-new"}]
    config = {"repos": [{"repo": str(hooks), "rev": commit_all(hooks), "hooks": ids}]}
    files = {
        ".pre-commit-config.yaml": json.dumps(config),
        ".marktidy.toml": 'exclude = ["vendored.md"]\n',
        "my page.md": RAGGED,
        "vendored.md": RAGGED,
        "notes.txt": RAGGED,
        "links.md": "[a](#nowhere)\n",
    }
    project.mkdir()
    for name, text in files.items():
        (project / name).write_text(text)
    commit_all(project)

    def run():
        return subprocess.run(
            [PYTHON_BIN / "pre-commit", "run", "--all-files"],
            cwd=project,
            env=os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "cache")},
            capture_output=True,
            text=True,
        )

    first = run()
    assert first.returncode == 1
    assert "files were modified by this hook" in first.stdout
    assert "links.md:1:" in first.stdout
    assert git(project, "diff", "--name-only") == "my page.md"
    assert (project / "my page.md").read_text() == "| 名前 | n   |\n| ---- | --- |\n"

    (project / "links.md").write_text("[a](#top)\n")
    assert run().returncode == 0

    (project / "links.md").write_text("[a](notes.txt) [b](old.txt)\n")
    commit_all(project)
    git(project, "rm", "--quiet", "notes.txt")
    only_new = run().stdout.partition("hook id: marktidy-check-new")[2]
    assert ("notes.txt" in only_new, "old.txt" in only_new) == (True, False)
