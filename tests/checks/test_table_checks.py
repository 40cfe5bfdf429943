import pytest

from tests.lsp.client import URI
from tests.support import marktidy

HEAD = "| a | b |\n|-|-|\n"


@pytest.mark.parametrize(
    ("code", "before", "fixed"),
    [
        ("bare-pipe", HEAD + "| 名 | `x || y` |\n", [HEAD + "| 名 | `x \\|\\| y` |\n"]),
        ("bare-pipe", HEAD + "| $P(A|B)$ |\n", [HEAD + "| $P(A\\|B)$ |\n"]),
        ("bare-pipe", HEAD + "[[page|alias]] | x\n", [HEAD + "[[page\\|alias]] | x\n"]),
        ("bare-pipe", HEAD + "| [A | B](u) | x |\n", [HEAD + "| [A \\| B](u) | x |\n"]),
        ("bare-pipe", HEAD + "| <kbd>|</kbd> | x |\n", [HEAD + "| <kbd>\\|</kbd> | x |\n"]),
        ("bare-pipe", "| `a|b` |\n|-|-|\n", ["| `a\\|b` | |\n|-|-|\n"]),
        (
            "dropped-cells",
            "> a | b\n> -|-\n> 1 | 2 | 3\n",
            ["> a | b |     |\n> -|- | --- |\n> 1 | 2 | 3\n", "> a | b\n> -|-\n> 1 | 2 \\| 3\n"],
        ),
        (
            "dropped-cells",
            HEAD + "| string|number | 10 |\n",
            [
                HEAD + "| string\\|number | 10 |\n",
                "| a | b |     |\n|-|-| --- |\n| string|number | 10 |\n",
                HEAD + "| string|number \\| 10 |\n",
            ],
        ),
        ("column-mismatch", "| a | b | c |\n|-|-|\n", ["| a | b | c |\n|-|-| --- |\n"]),
        ("column-mismatch", "- | a |\n  |-|-|\n", ["- | a |\n  |-|\n"]),
        ("column-mismatch", "| `a|b` | c |\n|-|-|\n", ["| `a\\|b` | c |\n|-|-|\n"]),
        ("bare-pipe", HEAD + "| [x](u?a|b) |\n", [HEAD + "| [x](u?a\\|b) |\n"]),
        ("swallowed-line", HEAD + "|1|2|\nRun `a|b`.\n", [HEAD + "|1|2|\n\nRun `a|b`.\n"]),
        ("swallowed-line", HEAD + "|1|2|\na | b | c\nd\n", [HEAD + "|1|2|\n\na | b | c\nd\n"]),
        ("swallowed-line", HEAD + "Prose.\nMore.\n", [HEAD + "\nProse.\nMore.\n"]),
        ("swallowed-line", HEAD + "Say\nyes | no.\n", [HEAD + "\nSay\nyes | no.\n"]),
        ("swallowed-line", HEAD + "Next:\nc|d\n--|--\n", [HEAD + "\nNext:\nc|d\n--|--\n"]),
        ("swallowed-line", "> a|b\r\n> -|-\r\n> Prose", ["> a|b\r\n> -|-\r\n>\r\n> Prose"]),
    ],
)
def test_each_fix_mends_its_finding(editor, code, before, fixed):
    for choice, expected in enumerate(fixed):
        editor.open(before)
        (diagnostic,) = editor.diagnostics()
        assert diagnostic["code"] == code
        fixes = editor.actions(diagnostic["range"], only=["quickfix"], diagnostics=[diagnostic])
        assert len(fixes) == len(fixed)
        editor.choose(fixes[choice])
        assert editor.texts[URI] == expected
    assert editor.diagnostics() == []


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "| $5 | $10 |\n| `a\\|b` | {{ x | y }} |\n| 1 | 2 | <!-- note -->\n| 1 | 2 | |\n",
        HEAD + "{: .striped }\n",
        HEAD + "|1|2|\n3 | 4 |\n",
        HEAD + "|1|2|\n3 | 4\n|5|6|\n",
        HEAD + "**Green teas**\n| 1 | 2 |\n",
        HEAD + "<% teas.each do |tea| %>\n| <%= tea %> | 2 |\n<% end %>\n",
        HEAD + "{% for t in teas %}| a | b |\n{% endfor %}\n",
        f":::tip\n{HEAD}:::\n",
        f"```\n{HEAD}| 1 | 2 | 3 |\n```\n",
        f"$$\n{HEAD}| 1 | 2 | 3 |\n$$\n",
        f"<!-- marktidy-ignore -->\n{HEAD}| 1 | 2 | 3 |\n",
        "a | b\n---\n",
    ],
)
def test_no_false_alarm(text):
    result = marktidy("check", "-", input=text)
    assert (result.returncode, result.stdout) == (0, b"")


@pytest.mark.parametrize(
    ("before", "title", "after"),
    [
        ("a|b\n-|:-|-\n1|2\n", "Remove 1 cell from the delimiter row", "a|b\n-|:-|\n1|2\n"),
        ("|a|\n|-|-|\n|1|2|\n", "Add 1 cell to the header", "|a|     |\n|-|-|\n|1|2|\n"),
        ("|a|||\n|-|\n|1|\n", "Remove 2 cells from the header", "|a|\n|-|\n|1|\n"),
        ("|a|b|\n|-|\n|1|\n", "Add 1 cell to the delimiter row", "|a|b|\n|-| --- |\n|1|\n"),
        (
            "|a|\n|-|-|-|\n|1|2|\n|3|4|\n",
            "Add 1 cell to the header and remove 1 cell from the delimiter row",
            "|a|     |\n|-|-|\n|1|2|\n|3|4|\n",
        ),
    ],
)
def test_a_mismatch_is_mended_to_the_count_of_most_rows(editor, before, title, after):
    editor.open(before)
    (diagnostic,) = editor.diagnostics()
    assert "1 cells" not in diagnostic["message"]
    (fix,) = editor.actions(diagnostic["range"], only=["quickfix"])
    editor.choose(fix)
    assert (fix["title"], editor.texts[URI], editor.diagnostics()) == (title, after, [])


def test_check_prints_places(tmp_path):
    (tmp_path / "a.md").write_bytes(f"\ufeff{HEAD}| 名 | `x|y` |\n".encode())
    result = marktidy("check", ".", cwd=tmp_path)
    assert result.returncode == 1
    assert result.stdout.startswith(b"a.md:3:7: bare-pipe GitHub ends the cell")
    assert marktidy("check", "--flavor", "mkdocs", ".", cwd=tmp_path).returncode == 0


def test_kramdown_shows_extra_cells_and_no_table_that_prose_touches():
    result = marktidy("check", "--flavor", "jekyll", "-", input=HEAD + "| a | b | c |\nprose\n")
    (finding,) = result.stdout.splitlines()
    assert finding.endswith(b"Jekyll shows no table when this line touches it")
