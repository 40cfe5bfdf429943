"""After any edits, what was kept and what was rendered again add up to a fresh rendering."""

import random
import re
from unittest.mock import patch

import pytest
from hypothesis import given, settings, strategies

from marktidy import markdown_to_html
from marktidy.document import Document, Position, Span
from marktidy.document.caching.pausing import Paused, pause_wanted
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


def with_document_lines(sections):
    """The HTML with each line mark counted from the start of the document."""
    base = 0

    def counted(mark):
        nonlocal base
        base += int(mark[1] or 0)
        return f'data-line="{base + int(mark[2])}"' if mark[2] else ""

    html = "".join(section.html for section in sections)
    return re.sub(r'<!--(-?\d+)-->|data-line="(\d+)"', counted, html), base


@pytest.mark.parametrize("flavor", FLAVOR_NAMES)
def test_a_table_made_of_groups_of_rows_equals_the_whole_table(flavor):
    chance, chosen = random.Random(flavor), with_options(flavor=flavor)
    cells = ["[a]", ":tea:", "$5 $6", "$x$", "<b>x</b>", "<code>", "<details>", "[[b]]", "a | b"]
    for _ in range(10):
        rows = "".join(f"{n} | {chance.choice(cells)}\n" for n in range(chance.randrange(9)))
        text = f"{chance.choice(cells[:6])} | b\n:-|-:\n{rows}\n[a]: /b\n\n> [!TIP]\n> below\n"
        whole = Rendering().update(Document(text, chosen), LIVE)
        with patch.multiple("marktidy.render.blocks", _MAX_LINES_AT_ONCE=2, _ROWS_AT_ONCE=3):
            grouped = Rendering().update(Document(text, chosen), LIVE)
        assert with_document_lines(grouped) == with_document_lines(whole), text


def test_a_long_table_gives_way_and_goes_on_from_the_rows_that_it_has():
    text = "a | b\n-|-\n" + "".join(f"paused | {n}\n" for n in range(1000))
    document, calls = Document(text), iter(range(10**6))
    token = pause_wanted.set(lambda: next(calls) % 12 == 11)
    pauses = 0
    for _ in range(50):
        try:
            Rendering().update(document, LIVE)
            break
        except Paused:
            pauses += 1
    pause_wanted.reset(token)
    assert 2 < pauses < 50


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
