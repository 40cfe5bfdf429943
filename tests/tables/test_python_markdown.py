"""A save leaves a table as MkDocs' own parser shows it."""

import random
import re

import pytest
from markdown import Markdown

from marktidy import format_markdown

PIECES = [
    *(
        "a",
        "tea",
        "中",
        " ",
        " ",
        "  ",
        "`x`",
        "`",
        "`a|b`",
        "\\|",
        "\\",
        "|",
        "$",
        "*b*",
        "-",
        ":",
    ),
    *("\u3000", "\xa0", "😀", "5", "<b>x</b>", "[a](b)"),
]
PLACES = [
    *[("", "")] * 6,
    ("> ", "> "),
    ("- x\n\n    ", "    "),
    ("!!! note\n\n    ", "    "),
    ("!!! note\n    ", "    "),
    ("# Tea\n", ""),
    ("Text\n", ""),
]


def random_table(chance):
    first, further = chance.choice(PLACES)
    columns, usual = chance.randint(2, 4), chance.choice([("| ", " |"), ("", "")])

    def row(cells):
        odd = chance.choice(["|", "| ", "", "  ", "     "]), chance.choice(["|", " | ", ""])
        left, right = usual if chance.random() < 0.7 else odd
        return left + chance.choice(["|", " | "]).join(cells) + right

    def cells():
        count = columns + chance.choice([0] * 8 + [-1, 1])
        return ["".join(chance.choices(PIECES, k=chance.randint(0, 2))) for _ in range(count)]

    lines = [row(cells()), row(chance.choices(["--", ":-", "-:", ":-:"], k=columns))]
    lines += [row(cells()) for _ in range(chance.randint(0, 3))]
    return first + f"\n{further}".join(lines) + "\n"


@pytest.mark.parametrize("style", ["aligned", "compact"])
def test_a_save_changes_no_table_that_python_markdown_shows(style):
    parser = Markdown(extensions=["tables", "admonition"])
    compared = 0
    for seed in range(3000):
        text = random_table(random.Random(seed))
        saved = format_markdown(text, flavor="mkdocs", style=style)
        if saved != text:
            before, after = (re.sub(" +", " ", parser.reset().convert(t)) for t in (text, saved))
            assert after == before, text
            compared += 1
    assert compared > 700
