"""The test for "nothing to do" may only skip work."""

import random

import pytest

from marktidy import MarktidyError, format_markdown, formatting
from marktidy.settings import DEFAULTS
from marktidy.toc.markers import TOOLS
from tests.document.strategies import FRAGMENTS, random_text
from tests.support import cases

OPTIONS = [{}, {}, {}, {"flavor": "mkdocs"}, {"style": "compact"}, {"min_columns": 1}]
PREFIXES = ["", "", "", " ", "  ", "> ", ">", "- ", "\t", "\ufeff", "    "]
MARKERS = [
    *("<!-- toc -->", "<!--TOC-->", "<!-- TOC depthFrom:2 -->", "<!--toc:start-->", "<!--ts-->"),
    *("<!-- START doctoc -->", "<!-- vim-markdown-toc GFM -->", "<!-- mdformat-toc start -->"),
    *("<!-- markdown-toc start -->", "<!-- MarkdownTOC -->"),
]


def result(text, options):
    try:
        return format_markdown(text, **options)
    except MarktidyError as error:
        return error.args


def nearly_aligned(chance):
    """Aligned tables, and then a slip or two: the texts on which a wrong skip is likeliest."""
    prefix = chance.choice(PREFIXES)
    table = format_markdown(chance.choice(["a|b\n-|-:\n中|2", "a|\\|\n:-|--\n\u00a0|é\nx"]))
    table = "".join(prefix + line for line in table.splitlines(keepends=True))
    text = (
        random_text(chance, 2) + table + chance.choice(["", "\n", "\n\n"]) + random_text(chance, 2)
    )
    for _ in range(chance.randrange(3)):
        at = chance.randrange(len(text))
        slip = chance.choice([*FRAGMENTS, *PREFIXES, "\r", "\f", "\v", "\\"])
        text = text[:at] + slip + text[at + chance.randrange(2) :]
    return text


def test_skipping_never_changes_a_result(monkeypatch):
    chance = random.Random(20)
    texts = [case.values[0].get("input", "") for case in cases("tables") + cases("toc")]
    texts += [random_text(chance, 8) for _ in range(1000)]
    texts += [nearly_aligned(chance) for _ in range(4000)]
    texts += [">" * 501, "a\r" + "- " * 501, "a\n" + "[^a]:" * 501, "\n" * 1_000_001]
    runs = [(text, chance.choice(OPTIONS)) for text in texts]
    skipped = [text for text in texts if "|-" in text.replace(" ", "") and is_skipped(text)]
    assert len(skipped) > 500
    quick = [result(*run) for run in runs]
    monkeypatch.setattr(formatting, "may_change", lambda text, settings: True)
    monkeypatch.setattr(formatting, "may_have_toc", lambda text: True)
    for run, expected in zip(runs, quick, strict=True):
        assert result(*run) == expected, run


@pytest.mark.parametrize("marker", MARKERS)
def test_every_tools_marker_is_noticed(marker):
    assert len(MARKERS) == len(TOOLS)
    assert not is_skipped(f"`<!--` a\n\n{marker}\n")


def test_an_ordinary_page_is_not_parsed():
    assert is_skipped("# Stock\n\n<!-- protocol -->\n\n| 茶  | b   |\n| --- | --- |\n\n`a | b`\n")


def is_skipped(text):
    return not formatting.may_change(text, DEFAULTS)
