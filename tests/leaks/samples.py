"""Markup and helpers that the tests of the leak filter share."""

from itertools import pairwise

from hypothesis import strategies

from marktidy import clean_stream

PARAMETER, INVOKE, CALLS = "</｜DSML｜parameter>", "</｜DSML｜invoke>", "</｜DSML｜tool_calls>"
TAIL = f"{PARAMETER}\n{INVOKE}\n{CALLS}"
CITATION = ":contentReference[oaicite:0]{index=0}"
OPENERS = [
    "<｜DSML｜tool_calls>",
    '<｜DSML｜invoke name="run">',
    '<｜DSML｜parameter name="script" string="true">',
]
CALL = "\n".join(OPENERS) + f"echo one\n\n```\necho two\n```\n{TAIL}"

PIECES = [
    *(PARAMETER, INVOKE, CALLS, CITATION, *OPENERS, "< / | DSML | calls >", "【4:0†source】"),
    *("</｜DS", ":content", "&#8203;", "<", ":", "{", "\\", "\ufeff"),
    *("\n", "\n", "\n", "\n\n", "\r\n", "\r", " ", " ", "  ", "    ", "\t", " " * 20),
    *("`", "``", "```", "~~~", "> ", "- ", "1. ", "# ", "|", "word", "Done.", "你好", "🎉"),
    *("<code>", "</code>", "<pre", "</pre>"),
    *("one\ntwo\n", "one\n\ntwo\r\n"),
]
texts = strategies.lists(strategies.sampled_from(PIECES), max_size=25).map("".join)
cuts = strategies.lists(strategies.integers(0, 400), max_size=12)


def cleaned(chunks, **options):
    return "".join(clean_stream(chunks, **options))


def cut_at(text, places):
    edges = [0, *sorted(place % (len(text) + 1) for place in places), len(text)]
    return [text[start:end] for start, end in pairwise(edges)]


def seen_after_each(chunks, **options):
    """All that the reader has been given by the time each further chunk is asked for."""
    output, seen = [], []

    def source():
        for chunk in chunks:
            yield chunk
            seen.append("".join(output))

    for text in clean_stream(source(), **options):
        output.append(text)
    return seen


def assert_sound(text, chunks):
    """However it is cut: one result, one list of leaks, and nothing gone but those leaks."""
    whole, in_pieces = [], []
    result = cleaned([text], on_leak=whole.append)
    assert cleaned(chunks, on_leak=in_pieces.append) == result
    assert in_pieces == whole
    lines = text.encode("utf-8", "surrogatepass").splitlines(keepends=True)
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line.decode("utf-8", "surrogatepass")))
    expected = text
    for leak in reversed(whole):
        if leak.kind != "call":
            start, end = (starts[line] + column for line, column in leak.removal)
            assert text[start:end].strip(" \t\r\n") == leak.text
            expected = expected[:start] + expected[end:]
    assert result == expected
