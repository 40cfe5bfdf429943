import random
from copy import deepcopy

import pytest

from marktidy.document import Document, Edit, Position, Span
from marktidy.formatting import format_edits
from marktidy.settings import DEFAULTS, with_options
from marktidy.tables import drawings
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


def test_a_table_drawn_from_its_last_drawing_is_as_one_drawn_afresh(monkeypatch):
    monkeypatch.setattr(drawings, "_LONG_TABLE", 4)
    choices = [DEFAULTS, with_options(style="compact"), with_options(max_column_width=8)]
    for seed in range(150):
        chance = random.Random(seed)
        settings = chance.choice(choices)
        document = Document(long_table(chance, chance.choice(["", "", "> "])))
        for _ in range(12):
            kept = [block.last_table_drawing for block in document.blocks]
            copies = deepcopy(kept)
            line = chance.randrange(len(document.lines))
            last = min(line + chance.choice([0, 0, 0, 1, 2]), len(document.lines) - 1)
            ends = [Position(at, chance.randint(0, len(document.lines[at]))) for at in (line, last)]
            document.replace(Span(*sorted(ends)), chance.choice(TYPED))
            settings = chance.choice([settings] * 20 + choices)
            edits, fresh = format_edits(document, settings), Document(document.text)
            assert document.text_after(edits) == fresh.text_after(format_edits(fresh, settings))
            assert kept == copies
            assert redrawn(document, settings) == redrawn(fresh, settings)
            if chance.random() < 0.3:
                document.apply(edits)


@pytest.mark.parametrize("typed", ["x", "x" * 30, "new | row |\n|"])
def test_a_save_reads_only_the_rows_that_were_typed_in(monkeypatch, typed):
    document = Document("| a   | b   |\n| --- | --- |\n" + "| 1   | 2   |\n" * 500)
    assert format_edits(document, DEFAULTS) == []
    read = []
    monkeypatch.setattr(drawings, "read_table", None)
    monkeypatch.setattr(
        drawings,
        "read_rows",
        lambda lines, *rest, real=drawings.read_rows: read.extend(lines) or real(lines, *rest),
    )
    document.apply([Edit(Span.on_line(250, 2, 2), typed)])
    assert format_edits(document, DEFAULTS)
    assert len(read) == 1 + typed.count("\n")
