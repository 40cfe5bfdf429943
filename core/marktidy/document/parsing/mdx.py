"""MDX's blocks as CommonMark: indentation makes no code there, and tags hold no lines.

comrak has no switch for either, so each line is shown to it with just the indentation that its
quotes and list items need.
"""

from collections.abc import Iterator

from marktidy.document.containers import (
    CODE_FENCE,
    QUOTE,
    RULE,
    UNDERLINE,
    Containers,
    closes_fence,
)
from marktidy.document.parsing.jsx import script_end, tag_end
from marktidy.flavors.flavor import Syntax
from marktidy.patterns import regex, skip

_HEADING = regex(r"#{1,6}(?: |$)")
_MODULE = regex(r"(?:import|export)[ {]")
# A letter, or the start of a link, a picture, code, bold text or a table's row.
_PROSE_START = r"[^\W\d_]|!?\[(?!\^)|`[^`\n]|\*\*[^\W_]|\| "
# An empty line, a heading, or prose.
_PLAIN_LINE = rf"(?:(?!{_MODULE.pattern})(?:#{{1,6}} |{_PROSE_START}).*+|(?!.))"
_PLAIN_LINES = regex(rf"{_PLAIN_LINE}(?:\n{_PLAIN_LINE})*+")
_SPACES = regex(r" *+")


def as_commonmark(source: str, syntax: Syntax) -> str:
    return "\n".join(_shown_lines(source.expandtabs(4), syntax))


def _shown_lines(source: str, syntax: Syntax) -> Iterator[str]:
    containers = Containers(indented_code=False)
    # What continues each container in the text that is shown.
    prefixes: list[str] = []
    fence, in_paragraph, end = "", False, -1
    while end < len(source):
        start = end + 1
        # Most lines are outside any container, and are code or plain. They pass in whole runs.
        if not containers.widths:
            if fence and (end := source.rfind("\n", start, source.find(fence, start) + 1)) >= 0:
                yield "x" + "\nx" * source.count("\n", start, end)
                continue
            if not fence and (run := _PLAIN_LINES.match(source, start)):
                end, last_line = run.end(), run[0].rpartition("\n")[2]
                in_paragraph = last_line[:1] not in ("", "#")
                yield run[0]
                continue
        end = _line_end(source, start)
        line = source[start:end]
        kept, at = containers.continued_by(line)
        keeps_all = kept == len(containers.widths)
        prefix, text = "".join(prefixes[:kept]), line[at:].strip(" ")
        if fence and keeps_all:
            is_closer = closes_fence(text, fence)
            yield prefix + (fence if is_closer else "x" if text else "")
            fence = "" if is_closer else fence
            continue
        opened, marks, at = containers.opened_by(line, at, interrupts=in_paragraph and keeps_all)
        text = line[at:].strip(" ")
        is_module = not (in_paragraph or at or line[:1] == " ") and _MODULE.match(line)
        in_quote = QUOTE in containers.widths[:kept] or QUOTE in opened
        code_end = 0
        if is_module:
            code_end = script_end(source, start, until_blank_line=True)
        elif text.startswith(("<", "{")):
            # In a quote, the next line's mark would pass for the end of a tag.
            code_end = _code_end(line, at) and end if in_quote else _code_end(source, start + at)
        fence = found[0] if (found := CODE_FENCE.match(text)) else ""
        is_marker = not opened and any(
            each and each.match(line) for each in (syntax.container_fence, syntax.code_line)
        )
        is_prose = bool(text) and not (
            fence or code_end or is_marker or _HEADING.match(text) or RULE.match(text)
        )
        if in_paragraph and is_prose and not opened:
            # It goes on with the paragraph, wherever that stands, or else underlines it.
            in_paragraph = not (keeps_all and UNDERLINE.match(text))
            yield "".join(prefixes) + (_plain(text) if keeps_all else "x")
            continue
        in_paragraph = is_prose
        containers.widths[kept:] = opened
        prefixes[kept:] = ["> " if mark == "> " else "    "[: len(mark)] for mark in marks]
        prefix += "".join(marks)
        if not code_end:
            yield prefix + (fence or ("___" if is_marker else _plain(text)))
            continue
        end = _line_end(source, code_end)
        shown = "<!--" + f"\n{''.join(prefixes)}x" * source.count("\n", start, end) + "-->"
        yield prefix + shown


def _line_end(source: str, start: int) -> int:
    end = source.find("\n", start)
    return len(source) if end < 0 else end


def _plain(text: str) -> str:
    """A line of prose, which must open no block of HTML."""
    return "x" + text if text.startswith("<") else text


def _code_end(source: str, start: int) -> int:
    """Where the tags and expressions from `start` on end. 0 where prose follows on their line."""
    at, first_line_end = start, _line_end(source, start)
    while (at := skip(_SPACES, source, at)) < _line_end(source, at):
        if source.startswith("<!--", at):
            closer = source.find("-->", at)
            return len(source) if closer < 0 else closer
        end = script_end(source, at) if source[at] == "{" else tag_end(source, at)
        # What has run past its first line stays code, so that no line depends on a later one.
        if not end:
            return at if at > first_line_end else 0
        at = end
    return at
