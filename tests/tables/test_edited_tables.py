import random

from marktidy.document import Document, Position, Span
from marktidy.formatting import format_edits
from marktidy.settings import DEFAULTS, with_options
from marktidy.tables.aligning import redrawn_tables

TYPED = ["x", "中", "x" * 12, "", "", "|", "`a|b`", " ", "\n", "\n| new |", "\nprose", ":", "> "]


def long_table(chance, prefix):
    rows = ["|a|b|c|", "|-|:-:|-:|"]
    rows += [f"|{'|'.join(chance.choices(['a', '緑茶', '', 'rooibos'], k=3))}|" for _ in range(12)]
    return "# T\n\n" + "".join(f"{prefix}{row}\n" for row in rows) + "\ntext\n"


def redrawn(document, settings):
    return [
        (table.lines, table.is_ragged, table.growth)
        for block in document.blocks
        for table in redrawn_tables(block, settings.table)
    ]


def test_an_edited_table_is_drawn_as_a_fresh_one_is():
    choices = [DEFAULTS, with_options(style="compact"), with_options(max_column_width=8)]
    for seed in range(150):
        chance = random.Random(seed)
        settings = chance.choice(choices)
        document = Document(long_table(chance, chance.choice(["", "", "> "])))
        for _ in range(12):
            line = chance.randrange(len(document.lines))
            last = min(line + chance.choice([0, 0, 0, 1, 2]), len(document.lines) - 1)
            ends = [Position(at, chance.randint(0, len(document.lines[at]))) for at in (line, last)]
            document.replace(Span(*sorted(ends)), chance.choice(TYPED))
            settings = chance.choice([settings] * 20 + choices)
            edits, fresh = format_edits(document, settings), Document(document.text)
            assert document.text_after(edits) == fresh.text_after(format_edits(fresh, settings))
            assert redrawn(document, settings) == redrawn(fresh, settings)
            if chance.random() < 0.3:
                document.apply(edits)
