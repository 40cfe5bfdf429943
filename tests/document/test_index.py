import random
import re

import pytest

from marktidy import MarktidyError, markdown_to_html
from marktidy.document import Document, Position, Span
from marktidy.document.inline.definitions import definitions
from marktidy.document.parsing import block_index as index
from marktidy.document.parsing import mdx, structure
from marktidy.flavors import FLAVOR_NAMES, for_mdx_file
from marktidy.links.written_anchors import anchors
from marktidy.settings import flavor_of, with_options
from tests.document.strategies import LINES, SITE_LINES, random_edit, random_text


def outline(document):
    return [node.shifted(block.start) for block in document.blocks for node in block.nodes]


def offset(text, line, column):
    return [0, *(end.end() for end in re.finditer(r"\r\n|\n|\r", text))][line] + column


@pytest.mark.parametrize("flavor", ["gfm", "mkdocs"])
def test_edits_give_the_text_and_blocks_of_a_fresh_parse(flavor):
    settings = with_options(flavor=flavor)
    for seed in range(600):
        chance = random.Random(seed)
        text = random_text(chance)
        document = Document(text, settings)
        for _ in range(12):
            start, end, new = random_edit(chance, document.lines)
            text = text[: offset(text, *start)] + new + text[offset(text, *end) :]
            document.replace(Span(Position(*start), Position(*end)), new)
            assert document.text == text
            if chance.random() < 0.7:
                assert outline(document) == outline(Document(text, settings)), (seed, text)
                assert [line for block in document.blocks for line in block.lines] == document.lines


def test_typing_in_prose_gives_the_blocks_of_a_fresh_parse(monkeypatch, seeds=range(500)):
    prose = ["a b", "茶", "- a", "  b", "> c", "1. d", "  - e", "     f", "[r]: /u", "[r]:", '"t']
    keys = ["", "x", " ", "|", '"', "[", "]: u", "1", ".", "-", ">", "#", "`", "\\", "=", "    "]
    short_cut, taken = index.keeps_structure, []
    monkeypatch.setattr(
        index, "keeps_structure", lambda *given: taken.append(short_cut(*given)) or taken[-1]
    )
    for seed in seeds:
        chance = random.Random(seed)
        choices = [prose, prose, LINES, SITE_LINES, ["-|-", ":-", "===", ""]]
        settings = with_options(flavor=chance.choice(FLAVOR_NAMES))
        document = Document(
            "\n".join(chance.choice(chance.choice(choices)) for _ in range(8)), settings
        )
        for _ in range(12):
            assert outline(document) == outline(Document(document.text, settings)), document.text
            line = chance.randrange(len(document.lines))
            start = chance.randint(0, len(document.lines[line]))
            end = min(start + chance.choice([0, 0, 1, 2]), len(document.lines[line]))
            document.replace(Span.on_line(line, start, end), chance.choice(keys))
    assert sum(taken) > len(seeds) / 2


def test_a_tag_that_runs_over_lines_is_noticed_when_its_name_is_typed():
    document = Document("a <span\nlang=en\ndir=ltr\ni = b>c</span>\n")
    assert not anchors(document)
    for column, key in ((0, "x"), (1, "y")):
        document.replace(Span.on_line(0, column, column), key)
        assert not anchors(document)
    document.replace(Span.on_line(3, 1, 1), "d")
    assert [anchor.name for anchor in anchors(document)] == ["b"]


def test_windows_and_hidden_table_bodies_change_nothing(monkeypatch):
    texts = [random_text(random.Random(seed), 60) for seed in range(1500)]
    monkeypatch.setattr(index, "_WINDOW_LINES", 4)
    quick = [outline(Document(text)) for text in texts]
    monkeypatch.setattr(index, "_WINDOW_LINES", 10_000)
    monkeypatch.setattr(structure, "without_table_bodies", lambda source: (source, {}))
    for text, nodes in zip(texts, quick, strict=True):
        assert nodes == outline(Document(text)), text


def test_passing_over_plain_lines_of_mdx_changes_nothing(monkeypatch):
    settings = with_options(flavor="docusaurus")
    settings = settings._replace(site_flavor=for_mdx_file(flavor_of(settings)))
    lines = [*LINES, *SITE_LINES]
    texts = ["\n".join(random.Random(seed).choices(lines, k=12)) for seed in range(500)]
    quick = [outline(Document(text, settings)) for text in texts]
    monkeypatch.setattr(mdx, "_PLAIN_LINES", re.compile("(?!)"))
    for text, nodes in zip(texts, quick, strict=True):
        assert nodes == outline(Document(text, settings)), text


def test_an_edit_leaves_the_other_blocks_alone():
    document = Document("- item\n" * 5000)
    before = set(document.blocks)
    document.replace(Span.on_line(2500, 3, 3), "x")
    assert len(set(document.blocks) - before) == 1


def test_an_info_string_cannot_forge_a_node():
    text = '``` a&#10;  <heading sourcepos="9:1-9:1" level="1"\n```\n'
    assert [node.kind for node in outline(Document(text))] == ["code_block"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (">" * 100_000, "nests"),
        ("- " * 100_000 + "x", "nests"),
        ("> " + "|a" * 20_000 + "\n> " + "|-" * 20_000 + "\n> |x" * 200, "cells"),
        ("\n" * 1_000_002, "lines"),
    ],
    ids=["quotes", "lists", "cells", "lines"],
)
def test_past_a_limit_the_text_is_refused(text, reason):
    with pytest.raises(MarktidyError, match=reason):
        outline(Document(text))


@pytest.mark.parametrize("opener", ["- ", "1. x\n\n   ", "[^a]: "])
def test_a_fence_left_open_in_a_container_holds_its_lines(opener):
    document = Document(f"{opener}```\n    a\n    b\n\nafter\n")
    line = document.lines.index("    b")
    assert [node.kind for node in document.nodes_at(line)][1:] == ["code_block"]
    assert [node.kind for node in document.nodes_at(line + 2)] == ["paragraph"]


def test_every_definition_of_a_long_run_is_found():
    text = "".join(f"[{number}]: https://example.com/{'x' * 99}\n" for number in range(3000))
    assert len(definitions(Document(text))) == 3000


def test_a_picture_in_a_definition_may_be_long():
    address = "data:image/png;base64," + "A+/9" * 50_000
    html = markdown_to_html(f"![][a] ![][b]\n\n[a]: <{address}>\n[b]: {address}BBBB\n")
    assert re.findall('src="(.*?)"', html) == [address, address + "BBBB"]


def test_an_item_that_ends_in_a_definition_does_not_depend_on_the_next_block():
    lines = [
        "- [T]",
        "",
        "",
        "  [T]: #t",
        "  - c",
        "    [U]: u",
        "> q",
        "1. n",
        "   [Y]:",
        "y",
        "-",
    ]
    for seed in range(1000):
        chance = random.Random(seed)
        document = Document("\n".join([*chance.choices(lines, k=4), "", "### T"]))
        assert document.blocks
        document.replace(Span.on_line(5, 0, 0), "x")
        assert outline(document) == outline(Document(document.text)), document.text


def test_a_limit_does_not_count_the_text_after_a_table():
    wide = "|a" * 300 + "|\n" + "|-" * 300 + "|\n" + "## h\ntext\n" * 4000
    assert Document(wide).blocks[0].nodes[0].kind == "table"
    long = "|a|b|\n|-|-|\n" + "|c|d|\n" * 40_000 + "\n" + f"- {'*a* ' * 25}\n" * 24_000
    assert len(Document(long).blocks) == 24_001
