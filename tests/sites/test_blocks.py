"""A site's own blocks, parsed after edits as they are afresh."""

import random

import pytest

from marktidy import format_markdown
from marktidy.document import Document, Position, Span
from marktidy.document.inline.inlines import comments, inlines
from marktidy.document.parsing import block_index as index
from marktidy.settings import with_options
from tests.document.strategies import LINES, SITE_LINES, random_edit
from tests.document.test_index import outline

FLAVORS = ["mkdocs", "vitepress", "docusaurus", "hugo", "mdbook"]


def random_page(chance, most=20):
    count = chance.randint(0, most)
    return "\n".join(chance.choice(chance.choice([LINES, SITE_LINES])) for _ in range(count))


def kinds(text, flavor):
    document = Document(text, with_options(flavor=flavor))
    return [(node.kind, node.start, node.end) for node in outline(document)]


@pytest.mark.parametrize("flavor", FLAVORS)
def test_edits_give_the_blocks_of_a_fresh_parse(flavor, seeds=range(150)):
    settings = with_options(flavor=flavor)
    for seed in seeds:
        chance = random.Random(seed)
        document = Document(random_page(chance), settings)
        for _ in range(10):
            start, end, new = random_edit(chance, document.lines)
            new = random_page(chance, 2) if chance.random() < 0.3 else new
            document.replace(Span(Position(*start), Position(*end)), new)
            assert outline(document) == outline(Document(document.text, settings)), document.text
        for block in document.blocks:
            size = len("\n".join(block.lines))
            assert all(0 <= each.start < each.end <= size for each in inlines(block))


@pytest.mark.parametrize("flavor", FLAVORS)
def test_windows_change_nothing(flavor, monkeypatch, seeds=range(150)):
    texts = [random_page(random.Random(seed), 40) for seed in seeds]
    whole = [kinds(text, flavor) for text in texts]
    monkeypatch.setattr(index, "_WINDOW_LINES", 4)
    for text, nodes in zip(texts, whole, strict=True):
        assert kinds(text, flavor) == nodes, text


def test_mdx_has_markdown_at_any_indentation_and_code_around_it():
    text = """import A from 'a'
export const b = {

  c: '# }',
}

<A title="x > y"
   on={() => { return 1 }}

>
    ## Inside
    1. one

           text
    ```js
    # code
        ```
</A>
{b.c}
:::tip
<b>Bold</b> text
:::"""
    assert kinds(text, "docusaurus") == [
        ("site_code", 0, 5),
        ("html_block", 6, 10),
        ("heading", 10, 11),
        ("item", 11, 14),
        ("paragraph", 11, 12),
        ("paragraph", 13, 14),
        ("code_block", 14, 17),
        ("html_block", 17, 18),
        ("site_code", 18, 19),
        ("container_fence", 19, 20),
        ("paragraph", 20, 21),
        ("container_fence", 21, 22),
    ]


def test_an_mdx_comment_is_a_comment():
    text = "{/* one */}\n\n<!-- two -->\n\n`{/* code */}`\n\n{three}\n"
    document = Document(text, with_options(flavor="docusaurus"))
    found = [
        "\n".join(block.lines)[each.start : each.end]
        for block in document.blocks
        for _, each in comments(block)
    ]
    assert found == ["{/* one */}", "<!-- two -->"]


RAGGED = "|a|b|\n|-|-|\n|long|c|\n"
ALIGNED = "| a    | b   |\n| ---- | --- |\n| long | c   |\n"


@pytest.mark.parametrize(
    ("flavor", "above", "indent", "below"),
    [
        ("vitepress", "::: details A | B\n", "", ":::\n"),
        ("starlight", ":::note[A]\n", "", ":::\n"),
        ("mkdocs", "/// tab | A\n", "", "///\n"),
        ("mkdocs", '=== "A"\n\n', "    ", ""),
        ("mkdocs", "Term\n:   text\n\n", "    ", ""),
        ("mkdocs", '<div class="wide" markdown>\n', "", "</div>\n"),
        ("hugo", "{{% note %}}\n", "", '{{% /note %}}\n{{< a "x|y" >}}\n'),
        ("hugo", "", "", "{.wide}\n"),
        ("mdbook", "", "", "{{#include a|b.md}}\n"),
        ("docusaurus", "<Tabs>\n  <TabItem value='a'>\n", "      ", "  </TabItem>\n</Tabs>\n"),
        ("docusaurus", "<Tabs>\n\n", "\t\t", "{a || b}\n"),
    ],
)
def test_a_save_aligns_a_table_in_a_container_and_nothing_else(flavor, above, indent, below):
    def page(table):
        return above + "".join(indent + row for row in table.splitlines(True)) + below

    assert format_markdown(page(RAGGED), flavor=flavor) == page(ALIGNED)


@pytest.mark.parametrize(
    ("flavor", "text"),
    [
        ("docusaurus", f"export const a = `\n\n{RAGGED}\n`\n"),
        ("docusaurus", f"<A b={{`\n\n{RAGGED}\n`}} />\n"),
        ("docusaurus", f"{{/*\n\n{RAGGED}\n*/}}\n"),
        ("docusaurus", f"{{/* prettier-ignore */}}\n{RAGGED}"),
        ("docusaurus", "| a   | b   |\n| --- | --- |\n| {c||d}\n"),
        ("hugo", f"{{{{< code-toggle >}}}}\n\n{RAGGED}\n{{{{< /code-toggle >}}}}\n"),
        ("hugo", f"{{{{< a b=`\n{RAGGED}` >}}}}\n"),
        ("hugo", '| a   | b   |\n| --- | --- |\n| {{< a "b|c" >}} |\n'),
        ("obsidian", f"%%\n\n{RAGGED}\n%%\n"),
    ],
)
def test_a_save_leaves_what_is_no_markdown(flavor, text):
    assert format_markdown(text, flavor=flavor) == text
