"""A long list or table, made in slices and sent in parts, is what it would be whole."""

import gc
import random
import re
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import pytest
from hypothesis import given, settings, strategies
from turbohtml import parse_fragment

from marktidy import markdown_to_html
from marktidy.checks.blocked_content import blocked_content
from marktidy.document import Block, Document, Position, Span
from marktidy.document.inline.reading import read_prose
from marktidy.render.options import Options
from marktidy.render.sections import Rendering
from marktidy.settings import DEFAULTS, with_options
from tests.render.samples import PLAIN_LINES

LIVE = Options(live=True)
# What stands above the items or rows, one of them, and what stands below.
SHAPES = {
    "list": ("", "- {}", ""),
    "loose list": ("", "1. {}\n", ""),
    "nested list": ("- all {}\n", "  - {}", "\n  end {}\n- below"),
    "table": ("a {} | b\n-|-\n", "c | {}", "\n[a]: /b"),
}
NAMES = ["a", "b", "code", "details", "div", "li", "ul", "ol", "table", "tbody", "tr", "td", "span"]
HTML = [
    *(form.format(name) for name in NAMES for form in ("<{}>", "</{}>", "<{0}>x</{0}>")),
    *("</div><div>", "</ul><ul>", "</tbody><tbody>", "</table><table>", "</b><b>", "<p>", "</p>"),
    *("<a href=tel:1>x</a>", "[a](b)", "[a]", ":tea:", "<video>", "</video>", "[a](tel:1)"),
]


@contextmanager
def slices_of_a_few_lines():
    with ExitStack() as patches:
        for module in ("blocks", "lists", "nested_lists", "sections", "slices"):
            patches.enter_context(patch(f"marktidy.render.{module}.LONG", 6))
        patches.enter_context(patch.multiple("marktidy.render.slices", _SHORTEST=1, _USUAL=2))
        patches.enter_context(patch("marktidy.render.long_tables._FIXED_LAYOUT_LINES", 6))
        yield


def page_of(sections, *, with_lines=True):
    """Each section's HTML, with its parts in place and lines counted from the document's start."""
    line = 0

    def counted(mark):
        nonlocal line
        line += int(mark[1] or 0)
        return f'data-line="{line + int(mark[2])}"' if mark[2] and with_lines else ""

    page = []
    for section in sections:
        parts = "".join(part.html for part in section.parts)
        html = section.html.replace('<div class="parts"></div>', parts)
        html = re.sub(
            r'(?s)<div class="long-table">(<table[^>]*) width="\d+">(.*?)'
            r'<tbody class="parts"></tbody>\n</table>\n</div>',
            lambda found, rows=parts: f"{found[1]}>{found[2]}<tbody>\n{rows}</tbody>\n</table>",
            re.sub("</?col[^>]*>", "", html),
        )
        # A browser copies such an element, mark and all, to the lines that it reaches.
        html = re.sub(r'<(a|b|code) data-line="\d+"', r"<\1", html)
        page.append(re.sub(r'<!--(-?\d+)-->|data-line="(\d+)"|\n', counted, html))
    return page, line


def random_page(chance, shape):
    def some(share):
        return "".join(chance.choices(HTML, k=chance.randint(1, 2))) * (chance.random() < share)

    above, each, below = SHAPES[shape]
    lines = "".join(each.format(f"{n} {some(0.15)} :tea:") + "\n" for n in range(12))
    return (
        f"{some(0.5)}\n\n{above.format(some(0.2))}{lines}{below.format(some(0.2))}\n\n"
        f"> [!TIP]\n> after {some(0.3)}\n"
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_with_any_tags_the_page_in_parts_is_the_whole_page(shape):
    chance, in_parts = random.Random(shape), 0
    for _ in range(80):
        text = random_page(chance, shape)
        whole = Rendering().update(Document(text), LIVE)
        with slices_of_a_few_lines():
            sliced = Rendering().update(Document(text), LIVE)
        # What a broken table moves out of itself may hold the comments that count lines.
        lines = not re.search("</?t", text)
        assert page_of(sliced, with_lines=lines) == page_of(whole, with_lines=lines), text
        in_parts += any(len(section.parts) > 1 for section in sliced)
    assert in_parts > 20


@pytest.mark.parametrize("shape", SHAPES)
def test_tags_that_end_in_their_item_or_row_leave_it_in_parts(shape):
    above, each, below = SHAPES[shape]
    own = "<b>a</b><br> <details>b</details> <ul><li>c<li>d</ul> </i>"
    lines = "".join(each.format(f"{n} {own}") + "\n" for n in range(12))
    with slices_of_a_few_lines():
        sections = Rendering().update(Document(f"<details>\n\n{above}{lines}{below}"), LIVE)
    assert len(sections[0].parts) > 1


@settings(max_examples=30)
@given(
    strategies.sampled_from(["  - ", "   * ", "\t- ", "    7. "]),
    strategies.lists(strategies.sampled_from(PLAIN_LINES), max_size=4),
    strategies.sampled_from([0, 1, 20, 39, 40]),
)
def test_a_nested_list_in_parts_is_what_it_would_be_whole(marker, inserted, at):
    indent = marker[: -len(marker.lstrip())]
    items = [f"{marker}item {n}" for n in range(40)]
    items[at:at] = [line and indent + line for line in inserted]
    text = "\n".join(["- above", "- all", "", *items, "", "  end", "- below"])
    whole = Rendering().update(Document(text), LIVE)
    with slices_of_a_few_lines():
        sliced = Rendering().update(Document(text), LIVE)
    assert page_of(sliced) == page_of(whole)
    assert inserted or sliced[0].parts


def test_the_parts_of_long_lists_and_tables_hold_what_the_whole_would():
    items = "".join(f"- <b>{n}</b> [a] $5 `$x`\n" for n in range(300))
    rows = "".join(f"{n} | <i>[a]\n" for n in range(1100))
    text = f"<details>\n\n{items}\nx | y\n-|-\n{rows}\n</details>\n\n{items}\n[a]: /b\n"
    sections = Rendering().update(Document(text), LIVE)
    assert sum(bool(section.parts) for section in sections) == 2
    html = "".join(
        section.html.replace('class="parts">', ">" + "".join(part.html for part in section.parts))
        for section in sections
    )
    assert sum(map(int, re.findall(r"<!--(\d+)-->", html))) == text.count("\n") + 1
    whole = parse_fragment(markdown_to_html(text))
    assert parse_fragment(html).text.split() == whole.text.split()
    assert html.count("<a ") == len(whole.select("a")) == 1700


def findings(document, chosen=DEFAULTS):
    found = blocked_content(document, chosen)
    return [(each.span, each.message, each.fixes[0].edits()) for each in found]


@pytest.mark.parametrize("raw_html", ["sanitize", "escape"])
def test_the_same_is_blocked_in_a_table_in_slices(raw_html):
    chance, chosen = random.Random(1), with_options(raw_html=raw_html)
    for _ in range(60):
        text = random_page(chance, "table").replace("/b\n", chance.choice(["/b\n", "tel:1\n"]))
        whole = findings(Document(text), chosen)
        with slices_of_a_few_lines():
            assert findings(Document(text), chosen) == whole, text


def long_page(shape, own="item", lines=1100):
    above, each, _ = SHAPES[shape]
    return Document(above + "".join(each.format(f"{own} {n}") + "\n" for n in range(lines)))


def type_in(document, text, line=600):
    document.replace(Span.caret(Position(line, len(document.lines[line]))), text)


@pytest.mark.parametrize("shape", ["list", "nested list", "table"])
def test_a_new_line_leaves_the_other_parts_untouched(shape):
    document, rendering = long_page(shape), Rendering()
    before = rendering.update(document, LIVE)[0].parts
    type_in(document, "\n" + SHAPES[shape][1])
    after = rendering.update(document, LIVE)[0].parts
    assert len(after) > 5 and 1 <= len(set(map(id, after)) - set(map(id, before))) <= 2


def test_typing_in_a_table_with_something_blocked_reads_few_of_its_rows():
    document = long_page("table", "[a](tel:1)")
    before = findings(document)
    for key in "twenty keys, no pause":
        type_in(document, key)
    with patch("marktidy.document.inline.inlines.read_prose", wraps=read_prose) as read:
        assert findings(document) == before
    assert 0 < sum(len(call.args[1]) for call in read.call_args_list) <= 256 < len(before)


@pytest.mark.parametrize("shape", ["list", "nested list", "table"])
def test_old_slices_go_with_edits_and_all_with_the_document(shape):
    def blocks():
        return sum(isinstance(each, Block) for each in gc.get_objects())

    def edit(times):
        for _ in range(times):
            type_in(document, chance.choice("xyz"), line=chance.randrange(2, 40))
            findings(document)
            rendering.update(document, LIVE)

    # The server seldom looks for cycles, so nothing may wait for that.
    gc.freeze()
    gc.disable()
    try:
        with slices_of_a_few_lines():
            chance, document, rendering = random.Random(0), long_page(shape, lines=40), Rendering()
            edit(50)
            early = blocks()
            edit(150)
            assert 0 < blocks() < early * 1.5
        document = rendering = None
        assert blocks() == 0
    finally:
        gc.enable()
        gc.unfreeze()
