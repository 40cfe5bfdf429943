"""Decides whether markup in prose is a leak, from the little text that stands around it."""

from itertools import takewhile
from typing import Literal, NamedTuple

from marktidy.document import Position, Span
from marktidy.leaks.leak import Leak
from marktidy.leaks.patterns import PARAMETER_DEPTH, Markup, markup_at, may_become_markup
from marktidy.patterns import regex, skip

# How far a verdict looks ahead. Markup whose fate is still open there stays.
LOOKAHEAD = 512
MAX_GAP = 16

_GAP = regex(rf"[ \t]{{0,{MAX_GAP}}}")
_GAP_OVER_LINES = regex(rf"[ \t\r\n]{{0,{MAX_GAP}}}")
_LINE_END = regex(r"\r\n?|\n")
_UNFINISHED_SENTENCE = regex(r"[\w,] ")
_ARGUMENTS = ("{", "[", "<")


class Verdict(NamedTuple):
    """What to do with the next `length` characters.

    A `mention` stays, and so do the tags after it on its line. `tag` and `citation` are removed.
    """

    kind: Literal["wait", "keep", "mention", "call", "tag", "citation"]
    length: int = 0
    ends_line: bool = False


class Neighbours(NamedTuple):
    """What stands around a piece of markup."""

    # The two characters before the markup, or nothing where it starts its line.
    before: str
    after_mention: bool
    # Whether the line above ended in a stray tag.
    under_stray_tag: bool
    # Whether the text ahead stops because the input does, or because no more has arrived yet.
    input_ends: bool = False
    more_may_come: bool = False


WAIT = Verdict("wait")


def judge(ahead: str, first: Markup, around: Neighbours) -> Verdict:
    """The verdict on `first`, which starts `ahead`. More text changes none but `wait`."""
    if around.after_mention and first.kind == "tag":
        return Verdict("mention", first.end)
    run = [first]
    while following := markup_at(ahead, end := skip(_GAP, ahead, run[-1].end)):
        run.append(following)
    if around.more_may_come and (may_become_markup(ahead, end) or ahead[end:] == "\r"):
        return WAIT
    ends_line = ahead.startswith(("\r", "\n"), end) or (around.input_ends and end == len(ahead))
    has_tags = any(markup.kind == "tag" for markup in run)

    if first.kind == "citation":
        if ends_line and around.before and not has_tags and ahead.endswith("  ", 0, end):
            # Those spaces are a line break.
            return Verdict("citation", run[-1].end)
        if ends_line and not (has_tags and (around.after_mention or _has_opener(run))):
            return Verdict("tag" if has_tags else "citation", end, ends_line=True)
        return _citations_within_line(ahead, run, around.before)
    if any(markup.has_attributes for markup in run):
        holds_value = first.depth == PARAMETER_DEPTH and end == first.end
        if ends_line or not around.before or len(run) > 1 or holds_value:
            return Verdict("call" if first.opens else "keep", first.end)
        return Verdict("mention", first.end)
    if not ends_line:
        if around.under_stray_tag and not around.before and not _has_opener(run):
            return Verdict("tag", end)
        is_call = first.opens and not around.before and ahead.startswith(_ARGUMENTS, run[-1].end)
        return Verdict("call" if is_call else "mention", first.end)
    return _tags_at_line_end(ahead, run, end, around)


def stray_leak(ahead: str, verdict: Verdict, start: Position, line_start: Position | None) -> Leak:
    """The leak of a `tag` or `citation` verdict. A `line_start` says that it starts its line."""
    (line, column), markup = start, ahead[: verdict.length].rstrip(" \t")
    span = Span.on_line(line, column, column + len(markup))
    removal = Span.on_line(line, column, column + verdict.length)
    if verdict.ends_line and line_start:
        removal = Span(line_start, Position(line + 1, 0))
    return Leak("tag" if verdict.kind == "tag" else "citation", markup, span, removal)


def _citations_within_line(ahead: str, run: list[Markup], before: str) -> Verdict:
    *_, last = takewhile(lambda markup: markup.kind == "citation", run)
    end = last.end
    would_double_space = before[-1:] in ("", " ") and ahead.startswith(" ", end)
    return Verdict("citation", end + would_double_space)


def _tags_at_line_end(ahead: str, run: list[Markup], end: int, around: Neighbours) -> Verdict:
    """The verdict on tags that end a line: stray, unless a call or a sentence goes on below."""
    first = run[0]
    if run[-1].opens:
        start = skip(_GAP_OVER_LINES, ahead, end)
        following = markup_at(ahead, start)
        if not following and around.more_may_come and may_become_markup(ahead, start):
            return WAIT
        if following.opens if following else ahead.startswith(_ARGUMENTS, start):
            return Verdict("call" if first.opens else "keep", first.end)
    if len(run) == 1 and _UNFINISHED_SENTENCE.fullmatch(around.before):
        start = skip(_GAP, ahead, skip(_LINE_END, ahead, end))
        if around.more_may_come and start == len(ahead):
            return WAIT
        letter = ahead[start : start + 1]
        if letter.isalpha() and not letter.isupper():
            return Verdict("mention", first.end)
    return Verdict("tag", end, ends_line=True)


def _has_opener(run: list[Markup]) -> bool:
    return any(markup.opens for markup in run)
