"""Installed outside the checkout, from a wheel and from a Git URL, everything works."""

import subprocess
import sys

import pytest

from tests.links.projects import read_project, rename_in_editor, write_project
from tests.lsp.client import Client, at
from tests.support import PYTHON_BIN, ROOT

EXAMPLES = [
    (["html2md"], "<h1>标题</h1><p>你好 <b>世界</b></p>", "# 标题\n\n你好 **世界**\n"),
    (["md2html"], "[x](javascript:alert(1))", "<p>x</p>\n"),
    (["table"], "a|b\n1|2\n", "| a   | b   |\n| --- | --- |\n| 1   | 2   |\n"),
    (["toc"], "# 标题一\n## 小节\n", "- [标题一](#标题一)\n  - [小节](#小节)\n"),
    (["clean"], "Done.:contentReference[oaicite:0]{index=0}\n", "Done.\n"),
    (["format", "-"], "名|b\n-|-\n", "| 名  | b   |\n| --- | --- |\n"),
]
DIAGRAM = "```mermaid\ngraph LR; A-->B\n```\n"
SITE = {
    "mkdocs.yml": "site_name: Tea\n",
    "docs/a.md": "[1](b.md#pots-pans) [2](gone.md)\n",
    "docs/b.md": "# Pots & Pans\n",
}


def run(*command, **options):
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, encoding="utf-8", **options
    ).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_works(tmp_path, source):
    uv, installed = PYTHON_BIN / "uv", tmp_path / "env/bin"
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    run(uv, "venv", "--quiet", "--python", sys.executable, installed.parent)
    run(uv, "pip", "install", "--quiet", "--python", installed / "python", requirement)

    command = installed / "marktidy"
    for arguments, text, expected in EXAMPLES:
        assert run(command, *arguments, input=text, cwd=tmp_path) == expected
    assert "<style>" in run(command, "md2html", "--standalone", input="x", cwd=tmp_path)
    assert "<picture>" in run(command, "md2html", input=DIAGRAM, cwd=tmp_path)

    site = tmp_path / "site"
    site.mkdir()
    write_project(site, SITE)
    checked = subprocess.run([command, "check", "."], cwd=site, capture_output=True, text=True)
    assert (checked.returncode, checked.stdout.count("\n")) == (1, 1)
    assert checked.stdout.startswith("docs/a.md:1:") and "gone.md" in checked.stdout
    run(command, "move", "docs/b.md", "docs/guide/", cwd=site)
    with Client([installed / "marktidy-lsp"], root=tmp_path) as client:
        rename_in_editor(client, site / "docs/guide/b.md", at(0, 2), "Tea & Cups")
        assert read_project(site)["docs/a.md"] == "[1](guide/b.md#tea-cups) [2](gone.md)\n"
        client.open("a | b\n-|-\n")
        assert client.save() == "| a   | b   |\n| --- | --- |\n"
        assert (
            "<script" in client.ask("marktidy/openPanel", cspSource="'self'", imageBase="")["html"]
        )
