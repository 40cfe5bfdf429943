import asyncio
import inspect

import pytest
from hypothesis import given, settings

from marktidy import MarktidyError, clean_stream
from marktidy.leaks import scanner
from tests.leaks.samples import (
    CALL,
    CALLS,
    CITATION,
    INVOKE,
    OPENERS,
    PARAMETER,
    TAIL,
    assert_sound,
    cleaned,
    cut_at,
    cuts,
    seen_after_each,
    texts,
)
from tests.support import corpus, github_html, node_docs, spec_examples

REMOVED = {
    "tail": (f"Done.\n{TAIL}\n", "Done.\n"),
    "tail without a last line end": (f"Done.\n{TAIL}", "Done.\n"),
    "tail on the last line of text": (f"完成。{TAIL}", "完成。\n"),
    "tail on one line": (f"Done.{PARAMETER}{INVOKE} {CALLS}  \nNext", "Done.\nNext"),
    "tail between replies": (f"One\n{TAIL}\n\nTwo\n", "One\n\nTwo\n"),
    "tail that runs into the next reply": (f"One\n{TAIL}Two", "One\nTwo"),
    "indented": (f"One\n  {INVOKE}\nTwo\n", "One\nTwo\n"),
    "CRLF": (f"One\r\n{INVOKE}\r\nTwo\r\n", "One\r\nTwo\r\n"),
    "byte order mark": (f"\ufeff{INVOKE}\nOne", "\ufeffOne"),
    "after a fence": (f"```\ncode\n```\n{TAIL}", "```\ncode\n```\n"),
    "after a fence that ends with its quote": (f"> ```\n> a\n\n{INVOKE}", "> ```\n> a\n\n"),
    "after a span of three backticks": (f"```a``` b\n{INVOKE}", "```a``` b\n"),
    "after an escaped backtick": (f"a \\` b.{INVOKE}", "a \\` b."),
    "after a paragraph with a lone backtick": (f"a ` b\n\n{INVOKE}", "a ` b\n\n"),
    "an opener with nothing in it": (f"Let me see.\n{OPENERS[0]}\n", "Let me see.\n"),
    "an empty call": (f"a\n{OPENERS[0]}\n{CALLS}\nb", "a\nb"),
    "after a call": (f"{CALL}\n\nDone.\n{TAIL}", f"{CALL}\n\nDone.\n"),
    "after a call that broke off": (
        f"{OPENERS[1]}\n\nDone.\n{TAIL}",
        f"{OPENERS[1]}\n\nDone.\n",
    ),
    "end of sentence token": ("Done.<｜end▁of▁sentence｜>", "Done."),
    "citation": (f"True{CITATION}. Yes", "True. Yes"),
    "citations between words": (f"a {CITATION} {CITATION} b", "a b"),
    "citation behind a zero-width space": (f"a&#8203;{CITATION}\u200b{CITATION}.", "a."),
    "citation with two colons": (f"a\n\n:{CITATION}\n", "a\n\n"),
    "citation after a colon": (f"Note:{CITATION} a", "Note: a"),
    "citation in a nested list": (f"1. a\n\n    - b{CITATION}\n", "1. a\n\n    - b\n"),
    "citation in a table": (f"| ` | a |\n| b{CITATION} | c |", "| ` | a |\n| b | c |"),
    "private-use citation": ("a\ue200cite\ue202turn0search1\ue202turn0news2\ue201.", "a."),
    "dagger citations of files and lines": ("a【6:2†茶.pdf】【7†source】【8†L1-L20】.", "a."),
    "after a code element": (f"<code>`</code> a{CITATION}", "<code>`</code> a"),
    "after a code tag that is never closed": (f"a <code>\n\nb{CITATION}", "a <code>\n\nb"),
    "after a code tag in a code span": (f"`<pre>` a{CITATION}", "`<pre>` a"),
    "dagger citation": ("好【4:0†source】。", "好。"),
}
KEPT = {
    "code span": f"Use `{INVOKE}`\n",
    "code span with a backtick in it": f"``a ` {INVOKE}\n{CITATION}``",
    "fence": f"```xml\n{TAIL}\n{CITATION}\n```\n",
    "longer fence": f"````\n```\n{TAIL}\n````\n",
    "tilde fence": f"~~~\n```\n\n{TAIL}\n~~~\n",
    "unclosed fence": f"```\n\n{TAIL}",
    "fence in a list": f"1. a\n\n   - ```\n\n     {INVOKE}\n     ```\n",
    "fence in a quote": f"> ```\n>\n> {INVOKE}\n> ```\n",
    "indented code": f"a\n\n    {INVOKE}\n",
    "notes with a dagger": "本文【3†注】と【12†脚注 2】、【1†see below】\n",
    "code element": f'a <CODE class="x">b\n【4:0†source】</CODE> <kbd>{CITATION}</kbd>\n',
    "code element with paragraphs": f"<code>\na\n\nb{CITATION}\n</code>\n",
    "pre element": f"a <pre><code>x</code>\n\n{TAIL}\n</pre>\n",
    "mention": f"The tag {INVOKE} ends a call.\n",
    "mention in Chinese": f"标签{INVOKE}表示结束。\n",
    "mention that starts a sentence": f"{INVOKE} ends a call.\n",
    "mention before a full stop": f"It ends in {INVOKE}.",
    "mention in wrapped text": f"The tag {INVOKE}\nends a call.\n",
    "mention of a pair": f"Wrap it in {OPENERS[0]} and {CALLS}\n",
    "partial tag": "Done.</｜DSML｜inv",
    "partial citation": "Done:contentReference[oaicite:",
    "whole call": f"Let me look.\n\n{CALL}\n",
    "whole call on one line": f"Look.{''.join(OPENERS)}ls{PARAMETER}{INVOKE}{CALLS}\n",
    "call with JSON": f'{OPENERS[0]}\n{{"name": "run"}}\n{CALLS}\n',
    "look-alikes": "a < b | c, <div>, 【注意】, a::b &amp; </DSML>\n",
}


@pytest.mark.parametrize(("text", "expected"), REMOVED.values(), ids=REMOVED)
def test_removes(text, expected):
    assert cleaned([text]) == cleaned(list(text)) == expected


@pytest.mark.parametrize("text", KEPT.values(), ids=KEPT)
def test_keeps(text):
    assert cleaned([text]) == cleaned(list(text)) == text


@pytest.mark.parametrize("name", ["parameter", "invoke", "tool_calls", "function_calls", "calls"])
@pytest.mark.parametrize("bar", ["｜", "｜｜", "|", "||", "‖", " ｜ ", " | | ", "|| "])
def test_every_spelling(bar, name):
    assert cleaned(list(f"Done.\n</{bar}DSML{bar}{name}>\n")) == "Done.\n"


@given(texts, cuts)
@settings(max_examples=1500)
def test_the_cuts_do_not_matter_and_only_leaks_go(text, places):
    assert_sound(text, cut_at(text, places))
    assert_sound(text, list(text))


def test_real_documents_pass_unchanged():
    for path in [*corpus(), *node_docs()]:
        text = path.read_text(encoding="utf-8")
        assert cleaned([text]) == text, path.name


def test_whatever_github_shows_as_code_stays():
    checked = 0
    for markdown, _ in spec_examples("commonmark-0.31.2.txt"):
        lines = markdown.split("\n")
        for number, line in enumerate(lines):
            text = "\n".join([*lines[:number], line + CITATION, *lines[number + 1 :]])
            before, found, _ = github_html(text).partition(CITATION)
            if found and "<code" not in text and before.count("<code") > before.count("</code>"):
                assert cleaned([text]) == text
                checked += 1
    assert checked > 150


def test_text_passes_as_it_arrives():
    chunks = ["Hello ", "`", "a` <", "b> ", "\n", "1", ". Done.</｜DS", "ML｜invoke>", "\nBye"]
    assert seen_after_each(chunks)[:4] == ["Hello ", "Hello `", "Hello `a` ", "Hello `a` <b> "]
    assert seen_after_each(chunks)[5:] == [
        "Hello `a` <b> \n1",
        "Hello `a` <b> \n1. Done.",
        "Hello `a` <b> \n1. Done.",
        "Hello `a` <b> \n1. Done.\nBye",
    ]


@pytest.mark.parametrize("start", ["</｜DSML｜", "<", "【1:0†", "\n", INVOKE])
@pytest.mark.parametrize("filler", ["x", " "])
def test_holds_back_at_most_96_characters(start, filler):
    text = f"a{start}{filler * 300}"
    seen = seen_after_each(list(text))
    assert max(fed - len(output) for fed, output in enumerate(seen, 1)) <= 96


def failing_source():
    yield "Done.</｜DSML"
    raise ConnectionError


async def asynchronous(chunks):
    for chunk in chunks:
        yield chunk


async def collect(stream, into):
    async for text in stream:
        into.append(text)


def test_an_async_source_gives_an_async_iterator_at_once():
    stream, output = clean_stream(asynchronous(list(f"Done.\n{TAIL}"))), []
    assert not inspect.isawaitable(stream)
    asyncio.run(collect(stream, output))
    assert "".join(output) == "Done.\n"


@pytest.mark.parametrize("align", [False, True])
def test_a_failing_source_still_delivers_the_held_text(align):
    output = []
    with pytest.raises(ConnectionError):
        output.extend(clean_stream(failing_source(), align=align))
    with pytest.raises(ConnectionError):
        asyncio.run(collect(clean_stream(asynchronous(failing_source()), align=align), output))
    assert "".join(output) == "Done.</｜DSML" * 2


def test_a_failing_filter_lets_everything_through(monkeypatch, caplog):
    monkeypatch.setattr(scanner, "judge", lambda *_: 1 / 0)
    chunks = ["Done.</｜DSML", "｜invoke>\n", TAIL]
    assert cleaned(chunks) == "".join(chunks)
    assert "division by zero" in caplog.text


def test_a_reader_that_leaves_closes_the_source():
    source = (chunk for chunk in ["a", "b"])
    stream = clean_stream(source)
    next(stream)
    stream.close()
    assert list(source) == []


def test_chunks_without_text_are_skipped_and_bytes_are_refused():
    assert cleaned(["a", None, "", "b"]) == "ab"
    with pytest.raises(MarktidyError, match="not bytes"):
        cleaned([b"a"])


def test_an_audit_reports_and_hands_on_the_very_chunks(caplog):
    chunks, leaks = [f"a{CITATION}\n\n{CALL}\n</｜DS", "", "ML｜invoke>"], []
    assert list(clean_stream(chunks, audit=True, on_leak=leaks.append)) == chunks
    assert [(leak.kind, leak.span.start) for leak in leaks] == [
        ("citation", (0, 1)),
        ("call", (2, 0)),
        ("tag", (12, 0)),
    ]
    assert list(clean_stream(chunks, audit=True)) == chunks
    assert "line 13: Stray protocol tag" in caplog.text


def test_other_providers_and_models_get_their_own_stream_back():
    chunks = iter([INVOKE])
    limits = {"providers": ["deepseek"], "models": ["deepseek-v4*"]}
    assert clean_stream(chunks, provider="openai", model="deepseek-v4", **limits) is chunks
    assert clean_stream(chunks, provider="deepseek", model="other", **limits) is chunks
    assert clean_stream(chunks, **limits) is chunks
    assert cleaned(chunks, provider="DeepSeek", model="deepseek-v4-flash", **limits) == ""
