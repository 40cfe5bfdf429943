"""Runs the cases in `tests/cases/` that say what to `do`. docs/architecture.md has their form."""

import shlex

import pytest

from tests.actions.marked import range_in
from tests.case_files import FILE_EXPECTATIONS, assert_files, lay_out
from tests.lsp.client import URI, Refused
from tests.support import cases_with, marktidy

CURSOR = "‸"
EXPECTATIONS = {
    "equals",
    "contains",
    "absent",
    "once",
    "order",
    "refused",
    "status",
    *FILE_EXPECTATIONS,
}


@pytest.mark.parametrize("case", cases_with("do"))
def test_case(case, editor, tmp_path):
    assert EXPECTATIONS & case.keys(), "the case asserts nothing"
    lay_out(case, tmp_path)
    verb, _, rest = case["do"].partition(" ")
    try:
        if verb in ("command", "paste"):
            result, told = in_editor(editor, tmp_path, case, rest)
        elif "files" in case and "input" not in case:
            result = told = in_project(tmp_path, case)
        else:
            result, told = on_command_line(tmp_path, case)
    except Refused as refusal:
        assert case.get("may-refuse") or case.get("refused", "\0") in str(refusal)
        return
    assert "refused" not in case
    assert result == case.get("equals", result)
    assert [text for text in case.get("contains", ()) if text not in result] == [], result
    assert [text for text in case.get("absent", ()) if text in result] == [], result
    assert [text for text in case.get("once", ()) if result.count(text) != 1] == [], result
    places = [result.index(text) for text in case.get("order", ())]
    assert places == sorted(places), result
    assert case.get("says", "") in told
    if FILE_EXPECTATIONS & case.keys():
        assert_files(case, tmp_path)


def in_project(folder, case):
    """All that the commands print, at the root of the case's files."""
    printed = ""
    for command in case["do"].split(" ; "):
        result = marktidy(*shlex.split(command), cwd=folder)
        printed += (result.stdout + result.stderr).decode()
        if result.returncode > 1 and "status" not in case:
            raise Refused({"code": result.returncode, "message": printed})
    assert result.returncode == case.get("status", result.returncode), printed
    return printed


def on_command_line(folder, case):
    """The output, and what was said on stderr."""
    text, told = case.get("input", "").encode(), ""
    for command in case["do"].split(" | "):
        result = marktidy(*shlex.split(command), input=text, cwd=folder)
        if result.returncode > 1:
            raise Refused({"code": result.returncode, "message": result.stderr.decode()})
        text, told = result.stdout, told + result.stderr.decode()
    return text.decode(), told


def in_editor(editor, folder, case, command):
    """The text afterwards, and the messages shown."""
    marked = case["input"] if CURSOR in case["input"] else f"{CURSOR}{case['input']}{CURSOR}"
    uri = (folder / case["page"]).as_uri() if "page" in case else URI
    selection = range_in(marked.replace(CURSOR, "$0"))
    editor.open(marked.replace(CURSOR, ""), uri)
    try:
        if command:
            editor.command(command, uri, range=selection)
            editor.catch_up()
            return editor.texts[uri], "\n".join(editor.messages)
        clipboard = {key: case[key] for key in ("html", "text") if key in case}
        answer = editor.ask("marktidy/paste", uri, range=selection, automatic=True, **clipboard)
        pasted = answer or {"markdown": case["text"], "notes": []}
        return editor.change(selection, pasted["markdown"], uri), "\n".join(pasted["notes"])
    finally:
        editor.close(uri)
