"""Runs the cases in `tests/cases/` that list `dead` links, or `move` or `rename` something."""

import json

import pytest

from tests.case_files import assert_files, assert_nothing_else_changed, lay_out
from tests.links.projects import (
    move_in_editor,
    open_page,
    rename_in_editor,
)
from tests.lsp.client import Client, at, capabilities
from tests.support import cases_with, marktidy

CODES = ("broken-link", "broken-fragment", "undefined-reference")


@pytest.fixture(scope="module")
def own_client():
    """An editor that, like our own clients, is sent edits to a site's configuration too."""
    with Client(
        capabilities=capabilities() | {"experimental": {"marktidyUnmended": True}}
    ) as client:
        yield client


def marked(text, line, start, end):
    return text.removeprefix("\ufeff").split("\n")[line][start:end]


@pytest.mark.parametrize("case", cases_with("dead"))
def test_check_reports_the_dead_links(case, tmp_path):
    lay_out(case, tmp_path)
    result = marktidy("check", "--output-format", "json", ".", cwd=tmp_path)
    found = []
    for row in json.loads(result.stdout):
        assert row["code"] in CODES
        page = row["path"].replace("\\", "/")
        columns = row["column"] - 1, row["endColumn"] - 1
        found.append([page, marked(case["files"][page], row["line"] - 1, *columns)])
    assert (sorted(found), result.returncode) == (sorted(case["dead"]), int(bool(case["dead"])))


@pytest.mark.parametrize("case", cases_with("dead"))
def test_the_editor_is_told_of_as_many(case, editor, tmp_path):
    lay_out(case, tmp_path)
    page = case["dead"][0][0] if case["dead"] else next(n for n in case["files"] if ".md" in n)
    uri = open_page(editor, tmp_path / page)
    warnings = [each for each in editor.diagnostics(uri) if each["severity"] == 2]
    editor.close(uri)
    assert len(warnings) == sum(name == page for name, _ in case["dead"])


@pytest.mark.parametrize("case", cases_with("move"))
def test_move_on_the_command_line(case, tmp_path):
    lay_out(case, tmp_path)
    for old, new in case["move"]:
        result = marktidy("move", old, new, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
    assert_files(case, tmp_path)
    assert_nothing_else_changed(case, tmp_path)


@pytest.mark.parametrize("case", cases_with("move"))
def test_move_in_the_editor(case, editor, tmp_path):
    move_in_editor(editor, lay_out(case, tmp_path), case["move"])
    if "says" in case:
        assert editor.messages == [f"marktidy: {case['says']}"]
        editor.notifications.clear()
    assert_files(case, tmp_path)
    assert_nothing_else_changed(case, tmp_path)


@pytest.mark.parametrize("case", cases_with("rename"))
def test_rename(case, own_client, tmp_path):
    page, line, name = case["rename"]
    own_client.notifications.clear()
    rename_in_editor(own_client, lay_out(case, tmp_path) / page, at(line - 1, 3), name)
    assert own_client.messages + own_client.sent("marktidy/unmended") == []
    assert_files(case, tmp_path)
    assert_nothing_else_changed(case, tmp_path)
