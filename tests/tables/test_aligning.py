import json
import random
import re
import subprocess
import unicodedata
from pathlib import Path

import pytest
from wcwidth import wcswidth

from marktidy import MarktidyError, format_markdown
from marktidy.document import Document
from marktidy.formatting import format_edits
from marktidy.settings import DEFAULTS
from marktidy.tables.width import text_widths
from tests.document.strategies import random_text
from tests.support import NODE_BIN, ROOT, cases, corpus, github_html, required, spec_examples

RAGGED = "| Tea | Cups |\n|-|-|\n| rooibos | 2 |\n"
ALIGNED = "| Tea     | Cups |\n| ------- | ---- |\n| rooibos | 2    |\n"


def aligned_tables(text):
    """How many runs of lines with pipes, a delimiter row among them, line up."""
    count = 0
    for run in re.findall(r"(?:[^\n#]*\|[^\n]*(?:\n|$))+", text.removeprefix("\ufeff")):
        rows = [re.split(r"(?<!\\)\|", row)[:-1] for row in run.rstrip("\n").split("\n")]
        shapes = {tuple(wcswidth(cell.expandtabs(4)) for cell in row) for row in rows}
        count += len(rows) > 1 and len(shapes) == 1
    return count


def assert_nothing_lost(text, **options):
    result = format_markdown(text, **options)
    assert github_html(result) == github_html(text), text
    assert format_markdown(result, **options) == result, text
    assert re.sub(r"[ \t|-]", "", result) == re.sub(r"[ \t|-]", "", text), text
    document = Document(text)
    if not options:
        assert document.text_after(format_edits(document, DEFAULTS)) == result, text
    return result


@pytest.mark.parametrize("case", cases("tables"))
def test_case(case):
    result = assert_nothing_lost(case["input"])
    assert aligned_tables(result) >= case["aligned"]
    assert [kept for kept in case["keep"] if kept not in result] == []
    assert result == case["input"] or not case["unchanged"]
    assert result.endswith("\n") == case["input"].endswith("\n")


def test_random_documents_lose_nothing():
    changed = 0
    for seed in range(4000):
        text = random_text(random.Random(seed)).replace("toc", "note")
        # cmark-gfm knows no front matter, and would let a fence or a table run on from it.
        text = "\n" + text if text.startswith(("---", "+++")) else text
        changed += assert_nothing_lost(text) != text
    assert changed > 300


def random_table(chance):
    pieces = ["a", "中", " ", "\t", "`", "$", "\\", "\\|", "|", "[[", "]]", "{{", "}}", "\u3000",
              "\xa0", "😀", "*", ">", "-", ":", "1.", "#", "<b>", "\x0c", "[ ] ", "5"]  # fmt: skip
    first, further = chance.choice(
        [("", ""), ("", ""), ("> ", "> "), (">", "> "), ("- ", "  "), ("1. ", "   "), (" ", ""),
         ("x\n     ", ""), ("- x\n", "  "), ("> x\n", "> "), ("- x\n\n ", "  "), ("\ufeff", ""),
         ("x[^a]\n\n[^a]: ", "    "), ("-\t", "\t"), ("> - ", ">   "), ("[a]: /x\n    ", "")]
    )  # fmt: skip
    columns = chance.randint(1, 3)

    def row(cells):
        return chance.choice(["|", "| ", ""]) + "|".join(cells) + chance.choice(["|", " | ", ""])

    def cells():
        count = columns + chance.choice([0, 0, 0, 0, -1, 1])
        return ["".join(chance.choices(pieces, k=chance.randint(0, 3))) for _ in range(count)]

    lines = [row(cells()), row(chance.choices(["--", ":-", " -: ", ":-:"], k=columns))]
    lines += [row(cells()) for _ in range(chance.randint(0, 3))]
    return first + f"\n{further}".join(lines) + "\n"


@pytest.mark.parametrize("options", [{}, {"style": "compact", "min_columns": 1}])
def test_random_tables_lose_nothing(options):
    changed = 0
    for seed in range(8000):
        text = random_table(random.Random(seed))
        changed += assert_nothing_lost(text, **options) != text
    assert changed > 1000


def test_the_specs_examples_and_the_corpus_lose_nothing():
    for markdown, _ in spec_examples():
        assert_nothing_lost(markdown)
    texts = [path.read_bytes().decode() for path in corpus()]
    assert sum(assert_nothing_lost(text) != text for text in texts) > 0


def test_every_emoji_is_two_columns_wide():
    listing = required(Path("/usr/share/unicode/emoji/emoji-test.txt")).read_text(encoding="utf-8")
    entries = re.findall(r"^([0-9A-F ]+?) *; ([a-z-]+)", listing, re.MULTILINE)
    assert len(entries) > 4000
    for codes, status in entries:
        emoji = "".join(chr(int(code, 16)) for code in codes.split())
        # Without its variation selector a lone symbol or keycap is text, and as wide as text.
        is_text = status == "unqualified" and len(emoji.removesuffix("\u20e3")) == 1
        width = 1 if is_text and unicodedata.east_asian_width(emoji[0]) != "W" else 2
        assert text_widths([emoji, f"a{emoji}{emoji}中"]) == [width, 3 + 2 * width], codes


def test_joiners_and_controls_hide_nothing():
    assert text_widths(["a\u200db", "中\u200d文", "a\tb", "e\u0301"]) == [3, 5, 2, 1]


@pytest.mark.parametrize(
    "row",
    [
        "$5|$10",
        "Cost ($) | Tax ($)",
        "$$ | $$",
        "it`s | it`s",
        "` | `",
        "$HOME|$PATH",
        "$5 | 9$",
        "\\( | \\)",
        "[a | b](c)",
    ],
)
def test_stray_dollars_and_backticks_are_not_spans(row):
    assert aligned_tables(format_markdown(f"|a|b|\n|-|-|\n| {row} |\n")) == 1


@pytest.mark.parametrize(
    "row",
    [
        *("| `a | b` |", "|``a|b``|", "|<code>a|b</code>|", "|<kbd>|</kbd>|", "| [[a | b]] |"),
        *("| $a | b$ |", "|\\(P(a|b)\\)|", "|{{ a | b }}|", "{% if x %}|a|", "|<%= a|b %>|"),
        *("|{{ a | default({}) }} x|", "|${a|b} x|", "|${{ a|b }} x|", "|{# a|b #} x|"),
    ],
)
def test_a_row_with_a_split_span_stays_while_the_others_align(row):
    assert format_markdown(f"{RAGGED}{row}\n") == f"{ALIGNED}{row}\n"


@pytest.mark.parametrize("tool", ["marktidy", "prettier", "dprint", "deno-fmt"])
def test_ignore_comments(tool):
    for kept in (
        f"<!-- {tool}-ignore -->\n{RAGGED}\n",
        f"<!-- {tool}-ignore: drawn by hand -->\n{RAGGED}\n",
        f"<!-- {tool}-ignore-start -->\n\n{RAGGED}\n{RAGGED}\n<!-- {tool}-ignore-end -->\n",
    ):
        assert format_markdown(kept + RAGGED) == kept + ALIGNED
    whole = f"{RAGGED}\n<!-- {tool}-ignore-file -->\n"
    assert format_markdown(whole) == whole


@pytest.mark.parametrize("tool", ["markdownlint", "rumdl"])
def test_lint_comments_count_only_for_the_table_rule(tool):
    kept = f"<!-- {tool}-disable MD013 MD060 -->\n{RAGGED}\n<!-- {tool}-enable MD060 -->\n"
    assert format_markdown(kept + RAGGED) == kept + ALIGNED
    other = f"<!-- {tool}-disable MD013 -->\n"
    assert format_markdown(other + RAGGED) == other + ALIGNED


def test_settings():
    assert format_markdown(ALIGNED + "|||\n", style="compact") == (
        "| Tea | Cups |\n| --- | --- |\n| rooibos | 2 |\n| | |\n"
    )
    assert format_markdown(RAGGED, min_columns=3) == RAGGED
    assert format_markdown(RAGGED, max_column_width=5).endswith(
        "| --- | ---- |\n| rooibos | 2    |\n"
    )
    assert format_markdown("→→|b\n-|-\n", ambiguous_width=2).startswith("| →→ | b   |\n| ---- |")


@pytest.mark.parametrize("opener", ['!!! tip "Menu"', "???+ note", '=== "Hot"'])
def test_mkdocs_bodies_are_markdown(opener):
    def page(table):
        return f"{opener}\n\n" + re.sub(r"(?m)^\|", "    |", table)

    assert format_markdown(page(RAGGED), flavor="mkdocs") == page(ALIGNED)
    assert format_markdown(page(RAGGED)) == page(RAGGED)


def test_a_result_over_max_bytes_is_refused():
    with pytest.raises(MarktidyError, match="would be larger"):
        format_markdown(RAGGED, max_bytes=len(RAGGED))


def test_ordinary_tables_come_out_as_prettiers_and_pass_md060():
    chance = random.Random(3)
    words = ["a", "tea", "`x`", "**bold**", "緑茶", "ほうじ茶", "😀", "1.5", "a \\| b", "한글", "é"]
    tables = []
    for _ in range(100):
        columns = chance.randint(2, 5)
        rows = [
            [" ".join(chance.choices(words, k=chance.randint(0, 3))) for _ in range(columns)]
            for _ in range(chance.randint(2, 6))
        ]
        rows.insert(1, chance.choices(["-", ":-", "-:", ":-:"], k=columns))
        tables.append("".join(f"| {' | '.join(row)} |\n" for row in rows))
    text = "\n".join(tables)

    def run(*command, text):
        return subprocess.run(
            command,
            input=text,
            capture_output=True,
            encoding="utf-8",
            check=True,
            cwd=ROOT / "tests",
        ).stdout

    result = format_markdown(text)
    # Prettier and markdownlint disagree on the width of these.
    unseen = "\n|a\u200bb|no\u2060break|\n|-|-|\n|می\u200cروم 👩‍🍳|a\u200eb soft\xadhyphen|\n"
    prettier = required(NODE_BIN / "prettier")
    assert result + format_markdown(unseen) == run(
        prettier, "--parser=markdown", text=text + unseen
    )
    script = """
        import {lint} from "markdownlint/sync"; import {readFileSync} from "node:fs";
        const {style, text} = JSON.parse(readFileSync(0));
        const config = {default: false, MD060: {style}};
        console.log(lint({strings: {text}, config}).text.length)"""
    for style, page, is_clean in (
        ("aligned", text, False),
        ("aligned", result, True),
        ("compact", format_markdown(text, style="compact"), True),
    ):
        request = json.dumps({"style": style, "text": page})
        problems = int(run("node", "--input-type=module", "-e", script, text=request))
        assert (problems == 0) == is_clean
