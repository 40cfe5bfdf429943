"""Inserting, adopting and refreshing, as actions and on the command line."""

import subprocess

import pytest

from marktidy import MarktidyError
from marktidy.actions.toc.adopt_toc import adopt_toc
from marktidy.actions.toc.insert_toc import insert_toc
from marktidy.actions.toc.refresh_toc import refresh_toc
from tests.support import PYTHON_BIN, github_html, spec_examples
from tests.toc.texts import Page, acted, refreshed

TOC = "<!-- toc -->\n\n- [A](#a)\n\n<!-- tocstop -->"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$0## A", "{}\n\n## A"),
        ("\ufeff$0## A", "\ufeff{}\n\n## A"),
        ("# T$0\n## A\n", "# T\n\n{}\n\n## A\n"),
        ("# T\n$0\n## A\n", "# T\n\n{}\n\n## A\n"),
        ("one$0\ntwo\n\n## A", "one\ntwo\n\n{}\n\n## A"),
        ("- a$0\n\n- b\n\n## A", "- a\n\n- b\n\n{}\n\n## A"),
        ("- a\n$0\n  more\n\n## A", "- a\n\n  more\n\n{}\n\n## A"),
        ("| a |\n$0| - |\n\n## A", "| a |\n| - |\n\n{}\n\n## A"),
        ("$0---\na: 1\n---\n## A", "---\na: 1\n---\n\n{}\n\n## A"),
        ("```\n$0\n```\n## A", "```\n\n```\n\n{}\n\n## A"),
        ("<!-- omit in toc -->\n$0## B\n## A", "{}\n\n<!-- omit in toc -->\n## B\n## A"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_insert_cuts_nothing_in_two(before, after, line_end):
    if "\n" in before or line_end == "\n":
        result = acted(insert_toc, before.replace("\n", line_end), by_name=True)
        assert result == after.format(TOC).replace("\n", line_end)
        assert refreshed(result) == result


def test_insert_anywhere_leaves_the_rendering_of_the_rest():
    for example, _ in spec_examples("gfm-0.29.txt"):
        lines = example.split("\n")
        if Page(example).headings or example.startswith("---"):
            continue
        for line in range(len(lines)):
            text = "\n".join([*lines[:line], lines[line] + "$0", *lines[line + 1 :]])
            html = github_html(acted(insert_toc, text, by_name=True))
            html = html.replace("<!-- toc -->\n<!-- tocstop -->\n", "")
            assert html.split() == github_html(example).split(), text


@pytest.mark.parametrize("text", ["$0text", "```\n$0\n```\n# A", f"$0\n{TOC}\n# A"])
def test_insert_is_not_offered(text):
    assert acted(insert_toc, text) is None


def test_insert_is_offered_only_when_invoked():
    assert acted(insert_toc, "$0\n# A", invoked=False) is None
    assert acted(insert_toc, "$0\n# A") == f"{TOC}\n\n# A"


def test_insert_by_name_refreshes_the_one_that_is_there():
    assert Page(acted(insert_toc, f"{TOC}\n$0\n# B", by_name=True)).fragments == ["b"]
    with pytest.raises(MarktidyError, match=r"line 1: .* no end marker"):
        acted(insert_toc, "<!-- toc -->\n$0\n# B", by_name=True)


def test_refresh_is_offered_only_for_a_stale_list():
    assert acted(refresh_toc, f"$0{TOC}\n# A") is None
    assert acted(refresh_toc, f"$0{TOC}\n# A", by_name=True) == f"{TOC}\n# A"
    assert Page(acted(refresh_toc, f"{TOC}\n# B$0")).fragments == ["b"]
    assert Page(acted(refresh_toc, f"$0{TOC}\n# B", invoked=False)).fragments == ["b"]
    assert acted(refresh_toc, f"{TOC}\n# B$0", invoked=False) is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- [A](#a)$0\n\n## A", f"{TOC}\n\n## A"),
        ("\ufeff- [A](#a)$0\n\n## A", f"\ufeff{TOC}\n\n## A"),
        ("# T\n\nSee:\n- [A]($0#a)\n## A", f"# T\n\nSee:\n\n{TOC}\n## A"),
        ("## A\n\n- [A](#a)$0", f"## A\n\n{TOC}"),
        (
            "* [A](#a)\n    * [B](#b)$0\n\n## A\n### B\n#### C\n# D",
            "<!-- toc min-level=2 max-level=3 -->\n\n* [A](#a)\n    * [B](#b)\n\n<!-- tocstop -->"
            "\n\n## A\n### B\n#### C\n# D",
        ),
    ],
)
def test_adopt_only_adds_markers(before, after):
    assert acted(adopt_toc, before) == after
    assert refreshed(after) == after


@pytest.mark.parametrize(
    "text",
    [
        "- [A](a.md)$0\n# A",
        "- First read [A](#a)$0\n# A",
        "- [A](#a)$0\n- [B](b.md)\n- [C](c.md)\n# A",
        "```\n- [A](#a)$0\n```\n# A",
        "<!-- toc -->\n- [A](#a)$0\n<!-- /toc -->\n# A",
    ],
)
def test_adopt_is_not_offered(text):
    assert acted(adopt_toc, text) is None


def run(*arguments, text=""):
    command = [PYTHON_BIN / "marktidy", "toc", *arguments]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_command_prints_the_list():
    assert run(text="# 标题一\n## 小节") == (0, "- [标题一](#标题一)\n  - [小节](#小节)\n", "")
    assert run("--min-level=2", "--bullet=*", text="# T\n## A") == (0, "* [A](#a)\n", "")


def test_command_inserts_above_the_first_section_and_then_refreshes(tmp_path):
    path = tmp_path / "page.md"
    path.write_bytes("\ufeff# T\r\n\r\nIntro.\r\n\r\n## A".encode())
    assert run("--insert", path) == (0, "", "")
    expected = f"\ufeff# T\n\nIntro.\n\n{TOC}\n\n## A".replace("\n", "\r\n")
    assert path.read_bytes().decode() == expected
    path.write_bytes(expected.encode() + b"B")
    assert run("--insert", path) == (0, "", "")
    assert path.read_bytes().decode() == expected.replace("[A](#a)", "[AB](#ab)") + "B"


def test_command_writes_levels_into_the_marker():
    _, result, _ = run("--insert", "--max-level=2", text="## A\n### B\n## C\n")
    assert result.startswith("<!-- toc max-level=2 -->\n\n- [A](#a)\n- [C](#c)\n")
    assert refreshed(result) == result


@pytest.mark.parametrize(
    ("arguments", "text", "reason"),
    [
        (["--insert"], "text", "no headings"),
        (["--insert"], "<!-- toc -->\n# A", "no end marker"),
        (["--anchors=nowhere"], "# A", "toc.anchors"),
        (["absent.md"], "", "absent.md"),
    ],
)
def test_command_refuses_in_one_line(arguments, text, reason):
    status, output, error = run(*arguments, text=text)
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert reason in error
