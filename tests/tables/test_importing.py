import csv
import html
import io
import random
import re

import pytest

from marktidy import MarktidyError, to_table
from tests.support import github_html, marktidy

TABLE = "| a   | b   |\n| --- | --- |\n| 1   | 2   |\n"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (None, "a|b\n1|2\n"),
        (None, "\ufeff| a | b |\r\n|-|-|\r\n\r\n|1|2"),
        (None, "+---+---+\n| a | b |\n+---+---+\n| 1 | 2 |\n+---+---+\n"),
        (None, " a | b\n---+---\n 1 | 2\n"),
        (None, "<TABLE><tr><th>a<th>b<tr><td>1<td>2</TABLE>"),
        ("csv", '\ufeff"a","b"\r\n1, 2\r\n\r\n'),
        ("csv", "a;b\n1;2"),
        ("csv", "a\tb\r1\t2\r"),
        ("csv", "sep=:\na:b\n1:2\n"),
        ("csv", "a,b,\n   \n1,2,\n,,\n"),
        ("csv", ",,\n,a,b\n,,\n,1,2\n"),
        ("csv", "```csv\r\na,b\r\n\x1b[32m1\x1b[0m,2\r\n```\r\n"),
        ("tsv", "a\tb\n1\t2\n"),
        ("tsv", "a\tb\t\n \t \n1\t2\t\n"),
    ],
)
def test_every_way_to_save_gives_the_same_table(source, text):
    assert to_table(text, source=source) == TABLE
    result = marktidy("table", *(["--from", source] if source else []), input=text)
    assert (result.returncode, result.stdout.decode(), result.stderr) == (0, TABLE, b"")


@pytest.mark.parametrize("title", ["Report", "Report,"])
def test_a_title_row_stands_above_the_table(title):
    result = marktidy("table", "--from", "csv", input=f"{title}\na,b\n1,2\n")
    assert result.stdout.decode() == f"Report\n\n{TABLE}"
    assert b"title" in result.stderr


def test_short_rows_are_padded_and_pipes_escaped():
    assert to_table("a|b|c\n`x|y`|2\n", style="compact").endswith("| `x\\|y` | 2 | |\n")
    assert to_table('a;b\n1,5;"x|\ny"\n', source="csv", style="compact").endswith(
        "| 1,5 | x\\|<br>y |\n"
    )
    assert to_table('a\tb\n"5" nail\tx\n', source="tsv", style="compact").endswith(
        '"5" nail | x |\n'
    )


def test_csv_cells_stay_text():
    chance = random.Random(2)
    pieces = [*'a中|*_`\\<>&[]()!~",;#-', " x", "\ny", "<b>", "&amp;"]
    for _ in range(300):
        rows = [["h" + "".join(chance.choices(pieces, k=4)) for _ in range(3)] for _ in range(3)]
        rows.insert(0, ["a", "b", "c"])
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        shown = re.findall(
            r"<t[hd]>(.*?)</t[hd]>", github_html(to_table(text.getvalue(), source="csv"))
        )
        assert [html.unescape(cell.replace("<br>", "\n")) for cell in shown] == [
            cell for row in rows for cell in row
        ]


@pytest.mark.parametrize(
    ("source", "text", "reason"),
    [
        (None, "a,b\n1,2\n", "no pipe and no <table>"),
        ("csv", 'a,b\n1,"2\n3,4\n', "quote that is not closed"),
        ("csv", "\n", "no rows"),
        ("html", "<p>x</p>", "no <table>"),
        ("xml", "a|b", "source must be one of"),
    ],
)
def test_bad_input_names_the_cause(source, text, reason):
    with pytest.raises(MarktidyError, match=reason):
        to_table(text, source=source)


def test_export_from_the_command_line():
    assert marktidy("table", "--to", "tsv", input=f"Intro\n\n{TABLE}").stdout == b"a\tb\n1\t2\n"


@pytest.mark.parametrize(
    "text", [" |b|c\n1|2|3\n |5|6", "   | b | c\n---+---+---\n 1 | 2 | 3\n   | 5 | 6"]
)
def test_an_empty_first_cell_keeps_the_others_in_their_columns(text):
    assert to_table(text, style="compact") == (
        "| | b | c |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n| | 5 | 6 |\n"
    )


def test_a_stray_quote_in_tsv_leaves_cells_with_line_breaks_whole():
    text = 'a\tb\r\n"Hi" there\t"x\n""y"""\r\n"open\t\r\n'
    assert to_table(text, source="tsv", style="compact").endswith(
        '| --- |\n| "Hi" there | x<br>"y" |\n| "open | |\n'
    )


def test_an_open_quote_is_reported_where_its_row_starts():
    with pytest.raises(MarktidyError, match="line 2 "):
        to_table('a,b\n"1,2\n3,4\n5,6\n', source="csv")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.CSV", b"a,b\n1,2\n"),
        ("a.tsv", b"a\tb\n1\t2\n"),
        ("a.htm", "<table><tr><th>a<th>b<tr><td>1<td>2</table>".encode("utf-16")),
    ],
)
def test_a_file_tells_its_own_kind(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert marktidy("table", name, cwd=tmp_path).stdout.decode() == TABLE


@pytest.mark.parametrize("source", [None, "pipes", "csv", "tsv"])
def test_no_word_is_lost_or_moved(source):
    chance = random.Random(source or "")
    pieces = [*'ww,,;\t||\n\n\n" ', "# ", "+--+", "--", "'=", "\r\n", "```"]
    made = 0
    for _ in range(1500):
        chosen = chance.choices(pieces, k=chance.randrange(20))
        text = "".join(f"茶{at}x" if piece == "w" else piece for at, piece in enumerate(chosen))
        try:
            table = to_table(text, source=source)
        except MarktidyError:
            continue
        made += 1
        assert re.findall(r"茶\d+", table) == re.findall(r"茶\d+", text), text
    assert made > 700
