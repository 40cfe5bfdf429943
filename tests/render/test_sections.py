"""After any edits, what was kept and what was rendered again add up to a fresh rendering."""

import re
from unittest.mock import patch

from hypothesis import given, settings, strategies
from turbohtml import parse_fragment

from marktidy import markdown_to_html
from marktidy.document import Document, Position, Span
from marktidy.document.pausing import Paused, pause_wanted
from marktidy.flavors import FLAVOR_NAMES
from marktidy.render.options import Options
from marktidy.render.sections import Rendering
from marktidy.settings import with_options
from tests.render.samples import PLAIN_LINES, RICH_LINES, SITE_LINES, documents

LINES = RICH_LINES + SITE_LINES
LIVE = Options(live=True)
EDITS = strategies.lists(
    strategies.tuples(strategies.integers(0, 30), strategies.integers(0, 2), documents(LINES, 3)),
    max_size=6,
)


def without_lines(sections):
    return re.sub(
        r'<!---?\d+-->|<span data-line="\d+"></span>| data-line="\d+"',
        "",
        "".join(section.html for section in sections),
    )


@settings(max_examples=500)
@given(documents(LINES, 24), EDITS, strategies.sampled_from(FLAVOR_NAMES))
def test_an_updated_rendering_equals_a_fresh_one(text, edits, flavor):
    chosen = with_options(flavor=flavor)
    document, rendering = Document(text, chosen), Rendering()
    rendering.update(document, LIVE)
    for line, count, new in edits:
        last = len(document.lines) - 1
        start, end = Position(min(line, last), 0), Position(min(line + count, last), 0)
        document.replace(Span(start, end), new + "\n")
        sections = rendering.update(document, LIVE)
        assert sections == Rendering().update(document, LIVE)
        fresh = Rendering().update(Document(document.text, chosen), LIVE)
        assert without_lines(sections) == without_lines(fresh)
        assert sum(section.lines for section in sections) == len(document.lines)
        for section in sections:
            assert sum(map(int, re.findall(r"<!--(-?\d+)-->", section.html))) == section.lines


@settings(max_examples=200)
@given(documents(PLAIN_LINES, 24))
def test_the_live_page_shows_what_a_whole_rendering_does(text):
    live = without_lines(Rendering().update(Document(text), LIVE))
    assert live.replace("data-src", "src").split() == markdown_to_html(text).split()


def test_an_edit_leaves_the_other_sections_untouched():
    document, rendering = (
        Document("".join(f"# Part {n}\n\ntext\n\n" for n in range(50))),
        Rendering(),
    )
    before = rendering.update(document, LIVE)
    document.replace(Span.caret(Position(100, 2)), "New ")
    after = rendering.update(document, LIVE)
    assert 1 <= sum(old is not new for old, new in zip(before, after, strict=True)) <= 2


def test_a_paused_update_can_be_taken_up_again():
    text = "".join(f"- item {n}\n\n```js\nlet a = {n}\n```\n\n" for n in range(40))
    document, rendering, calls = Document(text), Rendering(), iter(range(10**6))
    token = pause_wanted.set(lambda: next(calls) % 60 == 59)
    sections, pauses = None, 0
    while sections is None:
        try:
            sections = rendering.update(document, LIVE)
        except Paused:
            pauses += 1
    pause_wanted.reset(token)
    assert pauses and sections == Rendering().update(Document(text), LIVE)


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


def with_parts(sections):
    """The HTML, with each part in its place and each line counted from the document's start."""
    html, line = "", 0
    for section in sections:
        parts = "".join(part.html for part in section.parts)
        html += section.html.replace('<div class="parts"></div>', parts)

    def counted(mark):
        nonlocal line
        line += int(mark[1] or 0)
        return f'data-line="{line + int(mark[2])}"' if mark[2] else ""

    return parse_fragment(re.sub(r'<!--(-?\d+)-->|data-line="(\d+)"', counted, html)).html, line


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
    with patch("marktidy.render.nested_lists.LONG", 9), patch("marktidy.render.sections.LONG", 9):
        sliced = Rendering().update(Document(text), LIVE)
    assert with_parts(sliced) == with_parts(whole)
    assert inserted or sliced[0].parts


def test_a_keystroke_in_a_long_nested_list_leaves_the_other_parts_untouched():
    document = Document("- all\n" + "".join(f"  - item {n}\n" for n in range(400)))
    rendering = Rendering()
    before = rendering.update(document, LIVE)[0].parts
    document.replace(Span.caret(Position(200, 4)), "new\n  - ")
    after = rendering.update(document, LIVE)[0].parts
    assert len(after) > 5 and 1 <= len(set(map(id, after)) - set(map(id, before))) <= 2
