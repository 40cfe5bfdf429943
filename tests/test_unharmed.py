"""What `cases/unharmed.toml` cannot say: files that change under a server, cursors, YAML."""

import pytest

from marktidy.errors import SettingsError
from marktidy.flavors.configuration import parse_values
from tests.actions.marked import run
from tests.links.test_server import next_diagnostics
from tests.lsp.client import Refused, at
from tests.support import git, marktidy, write

RAGGED = "|a|b|\n|--|-|\n"
TABLE = "| a   |\n| --- |\n| $01   |\n| 2   |\n| 3   |\n\nText\n"


def test_delete_row_takes_the_row_of_every_cursor(editor):
    assert run(editor, "deleteRow", TABLE, cursors=[at(2, 2), at(4, 2)]).startswith(
        "| a   |\n| --- |\n| $02$0   |\n\n"
    )
    with pytest.raises(Refused, match="line 7 is outside this table"):
        run(editor, "deleteRow", TABLE, cursors=[at(2, 2), at(6, 0)])


def test_make_table_leaves_the_cursor_in_a_cell(editor):
    assert run(editor, "makeTable", "Tea,Cups\nsencha,2\n$0").startswith("| $0Tea    | Cups |\n")


def test_findings_follow_a_gitignore(editor, tmp_path):
    git("init", cwd=tmp_path)
    write(tmp_path, {".gitignore": "other/\n", "mkdocs.yml": "site_name: x\n", "docs/a.md": ""})
    uri = (tmp_path / "docs/a.md").as_uri()
    editor.open("[x](out/b.md)\n", uri)
    next_diagnostics(editor, uri, 1)
    write(tmp_path, {".gitignore": "out/\n"})
    assert next_diagnostics(editor, uri, 0) == []


def test_a_save_follows_the_attributes_and_prettier_as_they_change(editor, tmp_path):
    git("init", cwd=tmp_path)
    uri = (tmp_path / "a.md").as_uri()

    def saved(files):
        write(tmp_path, files)
        editor.open(RAGGED.replace("b", "b" * 90), uri)
        return editor.save(uri).split("\n")[1]

    assert saved({".gitattributes": "*.md linguist-vendored\n"}) == "|--|-|"
    assert saved({".gitattributes": ""}) == f"| --- | {'-' * 90} |"
    assert saved({".prettierrc": "proseWrap: never\n"}) == "| --- | --- |"


def test_yaml_that_would_not_fit_in_memory_or_on_the_stack_is_refused():
    levels = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
    for text in (
        "a0: &a0 x\n" + "".join(levels),
        "[" * 500_000,
        "- " * 500_000 + "x",
        "[" * 100 + "]" * 100,
    ):
        with pytest.raises(SettingsError, match=r"^site\.yml: the YAML"):
            parse_values(text, ".yaml", "site.yml")
    assert parse_values("a: &a [x]\nb: *a\n", ".yaml") == {"a": ["x"], "b": ["x"]}


@pytest.mark.parametrize(("base", "is_read"), [("base.yml", True), ("../base.yml", False)])
def test_a_configuration_inherits_only_from_its_own_project(tmp_path, base, is_read):
    project = tmp_path / "project"
    note = "!!! note\n\n    |a|b|\n    |--|-|\n"
    files = {
        "mkdocs.yml": f"INHERIT: {base}\n",
        base: "docs_dir: pages\n",
        "pages/a.md": note,
    }
    write(project, {".git/HEAD": "", **files})
    assert marktidy("format", "--check", ".", cwd=project).returncode == is_read
