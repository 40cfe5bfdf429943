"""What users stored with format version 1 opens whole."""

import tomllib
from functools import reduce
from pathlib import Path

import pytest

from marktidy.settings import definitions
from marktidy.workspace.settings_files import settings_for
from tests.lsp.client import Client, at
from tests.support import marktidy, write

STORED = tomllib.loads(Path(__file__).with_name("format-1.toml").read_text(encoding="utf-8"))


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, STORED)
    return tmp_path


def formatted(folder, name, added=""):
    text = (STORED[name] + added).encode()
    result = marktidy("format", "-", "--stdin-filename", name, input=text, cwd=folder)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout.decode()


@pytest.mark.parametrize("place", ["every", "python"])
def test_every_setting_keeps_its_value(folder, place):
    stored = tomllib.loads(STORED["every/.marktidy.toml"])
    found = settings_for(folder / place / "page.md").settings
    now = {key: value for key, value, _ in definitions(found)}
    keys = [key for key in now if key.split(".")[0] in stored]
    assert len(keys) == 18
    for key in keys:
        value = reduce(dict.get, key.split("."), stored)
        assert now[key] == (tuple(value) if isinstance(value, list) else value)


@pytest.mark.parametrize(
    ("name", "bullet"), [("inserted.md", "-"), ("adopted.md", "*"), ("numbered/page.md", "1.")]
)
def test_a_toc_is_unchanged_and_still_follows_its_headings(folder, name, bullet):
    assert formatted(folder, name) == STORED[name]
    longer = STORED[name].replace("\n\n<!-- tocstop", f"\n{bullet} [Cups](#cups)\n\n<!-- tocstop")
    assert formatted(folder, name, "\n## Cups\n") == longer + "\n## Cups\n"


def test_a_toc_in_mkdocs_gets_the_nesting_and_the_anchors_of_the_site(folder):
    nested = STORED["mkdocs/page.md"].replace("- [Deep", "    - [Deep")
    assert formatted(folder, "mkdocs/page.md") == nested.replace("- [温度", "  - [温度")
    entries = (
        "- [Water & `tea`](#water-tea)\n    - [温度 🎉](#_1)\n        - [Deep](#deep)\n"
        "- [Water & `tea`](#water-tea_1)\n- [Pots *now*](#pots-now)\n- [Thé vert](#the-vert)\n"
    )
    assert f"<!-- toc -->\n\n{entries}\n<!-- tocstop -->" in formatted(folder, "flavor/page.md")


def test_an_archive_is_only_added_to(folder):
    with Client() as client:
        uri = client.open(STORED["chat.md"], (folder / "chat.md").as_uri())
        client.command("clearHistory", uri, position=at(3))
    archive = (folder / "chat.history.md").read_bytes().decode()
    assert archive.startswith(STORED["chat.history.md"] + "\n## Cleared ")
    assert archive.endswith("\nNext\n")
