import csv
import io
import random

import pytest

from tests.actions.marked import range_in, run
from tests.lsp.client import URI, Refused, applied, at
from tests.support import github_html

TABLE = "| a | b |\n|:-|-:|\n| 1 | 2$0 |\n| 3 | 4 |\n"


def cells(text):
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()]
    return " / ".join(",".join(row) for row in rows).replace("$0", "^")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("insertRowAbove", "a,b / :--,--: / ,^ / 1,2 / 3,4"),
        ("insertRowBelow", "a,b / :--,--: / 1,2 / ,^ / 3,4"),
        ("deleteRow", "a,b / :--,--: / 3,^4^"),
        ("moveRowDown", "a,b / :--,--: / 3,4 / 1,^2^"),
        ("insertColumnLeft", "a,,b / :--,---,--: / 1,^,2 / 3,,4"),
        ("insertColumnRight", "a,b, / :--,--:,--- / 1,2,^ / 3,4,"),
        ("deleteColumn", "a / :-- / ^1^ / 3"),
        ("moveColumnLeft", "b,a / --:,:-- / ^2^,1 / 4,3"),
        ("alignColumnLeft", "a,b / :--,:-- / 1,^2^ / 3,4"),
        ("alignColumnCenter", "a,b / :--,:-: / 1,^2^ / 3,4"),
        ("alignColumnDefault", "a,b / :--,--- / 1,^2^ / 3,4"),
        ("sortDescending", "a,b / :--,--: / 3,4 / 1,^2^"),
        ("transposeTable", "a,1,3 / ---,---,--- / b,^2^,4"),
        ("nextCell", "a,b / :--,--: / 1,2 / ^3^,4"),
        ("previousCell", "a,b / :--,--: / ^1^,2 / 3,4"),
    ],
)
def test_edit(editor, name, expected):
    assert cells(run(editor, name, TABLE)) == expected


WIDE = "|a|b|c|\n|-|-|-|\n|$01|2|3|\n|4|5$0|6|\n|7|8|9|\n"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("moveRowDown", "a,b,c / ---,---,--- / 7,8,9 / ^1,2,3 / 4,5^,6"),
        ("insertRowBelow", "a,b,c / ---,---,--- / 1,2,3 / 4,5,6 / ^,, / 7,8,9"),
        ("moveColumnRight", "c,a,b / ---,---,--- / 3,^1,2 / 6,4,5^ / 9,7,8"),
        ("insertColumnRight", "a,b,,c / ---,---,---,--- / 1,2,^,3 / 4,5,,6 / 7,8,,9"),
        ("deleteColumn", "c / --- / ^3^ / 6 / 9"),
        ("alignColumnRight", "a,b,c / --:,--:,--- / ^1,2,3 / 4,5^,6 / 7,8,9"),
        ("nextCell", "a,b,c / ---,---,--- / 1,^2^,3 / 4,5,6 / 7,8,9"),
    ],
)
def test_an_edit_takes_the_whole_selection(editor, name, expected):
    assert cells(run(editor, name, WIDE)) == expected


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("long$0 | 2", "long | $02$0"),
        ("| long$0 |", "| long | $0 |"),
        ("1 | 2$0", "1 | 2\n| $0 |  |"),
    ],
)
def test_tab_keeps_the_layout_of_an_ignored_table(editor, before, after):
    head = "<!-- marktidy-ignore -->\na|b\n--|--\n"
    assert run(editor, "nextCell", f"{head}{before}\n") == f"{head}{after}\n"


def test_a_header_can_name_versions(editor):
    result = run(editor, "sortAscending", "|Version$0|\n|-|\n|3.12|\n|3.8|\n")
    assert cells(result).endswith("3.8 / 3.12")


def test_compact(editor):
    assert (
        run(editor, "compactTable", TABLE) == "| a | b |\n| :-- | --: |\n| 1 | $02$0 |\n| 3 | 4 |\n"
    )


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("moveRowUp", TABLE, "already the first row"),
        ("moveColumnRight", TABLE, "already the last column"),
        ("insertRowAbove", "|a$0|b|\n|-|-|\n", "above the header"),
        ("deleteRow", "|a$0|b|\n|-|-|\n", "needs a header"),
        ("deleteColumn", "|a$0|\n|-|\n", "at least one column"),
        ("deleteColumn", TABLE + "| `x|y` |\n", "line 5 has a stray pipe"),
        ("sortAscending", TABLE + "| 1 | 2 | 3 |\n", "line 5 has a stray pipe or too many cells"),
        ("nextCell", "```\n" + TABLE, "not in a table"),
        ("nextCell", "|a|b|\n|-|-|\nprose$0\n", "not in a table"),
        ("alignTable", "text", "not in a table"),
        ("makeTable", "$0just words\nand more$0\n", "select text"),
    ],
)
def test_refusals_name_the_cause(editor, name, text, reason):
    with pytest.raises(Refused, match=reason):
        run(editor, name, text)
    assert editor.texts[URI] == text.replace("$0", "")


@pytest.mark.parametrize(
    "order",
    [
        ["-10", "−2", ".5", "1,5", "9", "**10**", "$12.50", "９９", "1e3", "1,200", "3万"],
        ["1.9.0", "1.10.0", "apple", "Banana", "file2", "[file10](a)"],
        ["2023-12-31", "2024-01-05", "2024-02-01", "n/a"],
        ["2024-01-05T09:00+09:00", "2024-01-05 01:00", "2024-01-04T23:00-05:00"],
        ["2023-12-31", "2024-01", "2024-01-05"],
        ["2.7", "3.9", "3.10+", "3.13 (beta)"],
        ["v0.9", "v1.0.0-alpha", "v1.0.0-rc.2", "v1.0.0-rc.10", "v1", "^1.2", "`v1.12`", "none"],
        ["1.2.x", "1.9", "1.11"],
        ["9.0.0.1", "10.0.0.2", "192.168.100.200"],
        ["3.05", "3.10", "3.9"],
        ["1.10 km", "1.25 km", "1.9 km"],
        ["9.25", "9.50", "9.6"],
        ["0,5", "12,75 €", "999", "1.200", "1 234,50", "1.234.567"],
        ["1.200", "2.5", "1,100", "1'234.50", "1,23,456"],
        ["512 B", "1,5 kB", "1000 KiB", "1.1MB", "1 GiB", "2T"],
        ["950", "1.2k", "30K", "2.5M", "1B"],
        ["80 ns", "12 µs", "<1 ms", "0.9s", "45 秒", "1m 30s", "2 min", "1h5m", "2 hours", "1d"],
        ["0:59", "4:05", "59:59", "1:00:00"],
        ["-$5", "$-2", "US$3", "5千円", "3万円", "2千万円", "1億円"],
    ],
)
def test_sorting(editor, order):
    rows = "".join(f"|{cell}|x|\n" for cell in ["", *random.Random(1).sample(order, len(order))])
    for name, expected in (("sortAscending", order), ("sortDescending", order[::-1])):
        result = run(editor, name, f"|a$0|b|\n|-|-|\n{rows}")
        assert [line.split("|")[1].strip() for line in result.splitlines()[2:]] == [*expected, ""]


def test_sorting_is_stable_both_ways(editor):
    for name in ("sortAscending", "sortDescending"):
        assert cells(run(editor, name, "|a$0|b|\n|-|-|\n|1|z|\n|1.0|y|\n")).endswith("1,z / 1.0,y")


@pytest.mark.parametrize(
    ("first", "further"), [("", ""), ("> ", "> "), ("1. ", "   "), ("\ufeff", "")]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_edits_and_their_inverses_restore_the_table(editor, first, further, line_end):
    rows = ["名|b|c", "-|-|-", "😀|2|3", "4|`x\\|y`", "7|8|9"]
    text = first + (line_end + further).join(rows)
    editor.open(text)
    editor.command("alignTable", position=at(2, 4))
    aligned = editor.texts[URI]
    assert github_html(aligned) == github_html(text)
    for names in (
        ["moveRowDown", "moveRowUp"],
        ["insertRowBelow", "deleteRow"],
        ["moveColumnRight", "moveColumnLeft"],
        ["insertColumnLeft", "deleteColumn"],
        ["transposeTable", "transposeTable"],
        ["compactTable", "alignTable"],
        ["moveRowDown", "moveRowDown", "insertRowBelow", "deleteRow", "moveRowUp", "moveRowUp"],
    ):
        position = at(2, len(further) + 2)
        for name in names:
            position = editor.command(name, position=position).get("selection", {}).get("start")
        assert editor.texts[URI] == aligned, names


def test_export_keeps_text_as_text(editor):
    editor.open("|a|b|\n|-|-|\n|=cmd\\|x|-3.5|\n|@x<br>y|`\\*` \\* &lt;|\n|＝1|+1+1|\n|short|\n")
    rows = [
        ["a", "b"],
        ["'=cmd|x", "-3.5"],
        ["'@x\ny", "`\\*` * <"],
        ["'＝1", "'+1+1"],
        ["short", ""],
    ]
    for name, delimiter in (("exportCsv", ","), ("exportTsv", "\t")):
        text = editor.command(name, position=at(0))["text"]
        assert list(csv.reader(io.StringIO(text), delimiter=delimiter)) == rows


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "> $0a\tb\n> 1\t2$0\n> next\n",
            "> | a   | b   |\n> | --- | --- |\n> | 1   | 2   |\n>\n> next\n",
        ),
        ("- x\n$0a|b\n1|2$0\n", "- x\n\n| a   | b   |\n| --- | --- |\n| 1   | 2   |\n"),
        ("- a|b$0\n  1|2\n", "- | a   | b   |\n  | --- | --- |\n  | 1   | 2   |\n"),
        ("$0\tb\tc\n1\t2\t3$0", "|     | b   | c   |\n| --- | --- | --- |\n| 1   | 2   | 3   |"),
        ("<table><tr><td>a$0<td>b</table>\n", "| a   | b   |\n| --- | --- |\n"),
        ("x $0a,b\n1,2$0\n", "| x a | b   |\n| --- | --- |\n| 1   | 2   |\n"),
    ],
)
def test_make_table_fits_its_place(editor, before, after):
    assert run(editor, "makeTable", before, show_selection=False) == after


def typed(editor, marked):
    editor.open(marked.replace("$0", ""))
    cursor = range_in(marked)["start"]
    edits = editor.ask("textDocument/onTypeFormatting", position=cursor, ch="|", options={})
    return applied(editor.texts[URI], [*edits, {"range": range_in(marked), "newText": "$0"}])


def test_typing_a_pipe_aligns_up_to_the_cursor(editor):
    head = "| Tea | Cups |\n| --- | ---- |\n"
    assert typed(editor, head + "| rooibos|$0\n") == (
        "| Tea     | Cups |\n| ------- | ---- |\n| rooibos |$0\n"
    )
    assert typed(editor, head + "|a|$02|\n") == head + "| a   |$02|\n"


@pytest.mark.parametrize("cell", ["$x$", "$$y$$", "$5", "$5 to $6", "5$", "`$a`", "\\$a"])
def test_a_pipe_typed_after_a_closed_span_or_a_price_aligns(editor, cell):
    assert typed(editor, f"|a|b|\n|-|-|\n|{cell}|$0\n").startswith("| a ")


@pytest.mark.parametrize("row", ["| `ls |", "| $P(A|", "| [[page|", "| {{ a |", "| a \\|"])
def test_a_pipe_typed_into_an_open_span_changes_nothing(editor, row):
    text = f"|a|b|\n|-|-|\n{row}$0\n"
    assert typed(editor, text) == text
