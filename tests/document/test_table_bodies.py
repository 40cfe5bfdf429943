import random

from marktidy import format_markdown
from marktidy.document import Document
from marktidy.document.parsing import guards, structure

STARTS = [
    *(
        "a",
        "茶",
        " a",
        "   a",
        "    a",
        "\ta",
        "1",
        "1.",
        "1. ",
        "1.5",
        "-",
        "- ",
        "-1",
        "+ ",
        "*a*",
    ),
    *(
        "#",
        "# ",
        "#a",
        ">",
        "`a`",
        "```",
        "~~~",
        "[a]",
        "[a]: b",
        "[^a]:",
        "<b>",
        "<div>",
        "<a b='",
    ),
    *("<!--", "***", "===", "|", "", "\\", "\f", "\u3000", "!!! a", ":::a", "$$", "{a}"),
]


def test_rows_without_outer_pipes_are_hidden_only_where_they_are_rows(monkeypatch):
    chance = random.Random(7)
    texts = [
        chance.choice(["", "", "```\n", "- ", "> ", "<div>\n", "x\n"])
        + chance.choice(["a|b\n-|-", "a | b\n--- | ---", "a|b\n- | -", "a\n-|-"])
        + "".join(
            "\n" + chance.choice(STARTS) + chance.choice(["|", "|x", "|'>"])
            for _ in range(chance.randint(1, 2))
        )
        + chance.choice(["", "\n\nx", "\n\n  x"])
        for _ in range(4000)
    ]
    quick = [[block.nodes for block in Document(text).blocks] for text in texts]
    monkeypatch.setattr(structure, "without_table_bodies", lambda source: (source, {}))
    for text, nodes in zip(texts, quick, strict=True):
        assert [block.nodes for block in Document(text).blocks] == nodes, text


def test_the_rows_of_a_table_without_outer_pipes_count_as_no_marks(monkeypatch):
    for module in (guards, structure):
        monkeypatch.setattr(module, "MAX_BLOCK_MARKS", 1000)
    table = "a | b\n--- | ---\n" + "1.5 | x\n<b>y</b> | 2\n**z** | 3\n" * 1000
    assert format_markdown(table).endswith("\n| **z**    | 3   |\n")
