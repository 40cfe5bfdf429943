"""A code block's title, and the lines that a site marks or hides in it.

The groups of a site's `code_comment` say what the comment asks for:

| Group | Means |
| --- | --- |
| `starts`, `ends` | The lines between the two comments are marked |
| `note` | The comment is shown as this number, of a note below the code |
| `kind`, `count` | How its line is marked, and how many lines are |

A comment with a line to itself is hidden, and marks the next line.
"""

from collections.abc import Iterator
from html import escape, unescape
from typing import NamedTuple

from marktidy.flavors.flavor import Syntax
from marktidy.patterns import regex
from marktidy.render.code.highlighting import code_element, code_html, highlighted, language_of
from marktidy.render.options import Options

# `{1,3-4}`, `ins={2}`, `hl_lines="1 3-4"` and `hl_lines=[1,"3-4"]`.
_NUMBERED_LINES = regex(
    r"""(?:\b(?P<kind>ins|del)=)?\{(?P<in_braces>[0-9, -]++)\}"""
    r"""|\bhl_lines=(?P<as_value>\[[0-9,"' -]++\]|"[0-9, -]++"|[0-9-]++)"""
)
_RANGE = regex(r"([0-9]{1,6})(?:-([0-9]{1,6}))?")
_STYLES = {"++": "inserted", "ins": "inserted", "--": "deleted", "del": "deleted"}
_TOKEN = regex(r'(<span class="[\w-]+">)([^<]*)</span>')
_CIRCLED_ZERO = ord("①") - 1


class _Line(NamedTuple):
    text: str
    # "marked", "inserted", "deleted" or "hidden". Empty for a plain line.
    style: str = ""


def title_of(info: str, syntax: Syntax) -> str:
    """The HTML of the title in the text after a fence, or "" if there is none."""
    found = syntax.code_title and syntax.code_title.search(info)
    return escape(found[found.lastindex or 0], quote=False) if found else ""


def without_escapes(escaped: str, syntax: Syntax) -> str:
    """The HTML of code without the marks that keep the site from running it."""
    if not (syntax.code_escape and "{" in escaped):
        return escaped
    return escape(syntax.code_escape.sub("", unescape(escaped)), quote=False)


def site_code_html(escaped: str, info: str, options: Options) -> str:
    """The `code` element of a block, with its lines marked and without the comments that do so."""
    syntax = options.syntax
    escaped = without_escapes(escaped, syntax)
    if options.strict or not (syntax.code_title or syntax.code_comment or syntax.hidden_code):
        return code_html(escaped, info, options)
    lines = list(_lines(unescape(escaped), language_of(info), syntax))
    shown = [index for index, line in enumerate(lines) if line.style != "hidden"]
    if syntax.code_title:
        for number, style in _numbered_styles(info, len(shown)).items():
            lines[shown[number - 1]] = lines[shown[number - 1]]._replace(style=style)
    html = highlighted("".join(f"{lines[index].text}\n" for index in shown), language_of(info))
    if not any(line.style for line in lines):
        return code_element(html, info)
    html_lines = iter(_split_at_line_ends(html))
    parts = []
    for line in lines:
        if line.style == "hidden":
            # The live page finds a line of code by counting line ends.
            parts.append('<span class="line-hidden">\n</span>' if options.marks_lines else "")
        elif line.style:
            parts.append(f'<span class="line-{line.style}">{next(html_lines)}\n</span>')
        else:
            parts.append(f"{next(html_lines)}\n")
    return code_element("".join(parts), info)


def _lines(code: str, language: str, syntax: Syntax) -> Iterator[_Line]:
    hiding_language, hidden_start = syntax.hidden_code or ("", None)
    # The style that comments have asked for, and how many lines are still to get it.
    style, remaining = "", 0
    for text in code.split("\n")[:-1]:
        if hidden_start and language == hiding_language and hidden_start.match(text):
            yield _Line("", "hidden")
            continue
        comment = syntax.code_comment and syntax.code_comment.search(text)
        # In an example of Markdown, a note's number is what is being shown.
        if comment and not (comment.lastgroup == "note" and language in ("md", "markdown")):
            asked, text = comment.groupdict(), text[: comment.start()]
            if asked.get("note"):
                text += chr(_CIRCLED_ZERO + int(asked["note"]))
            else:
                style, text = _STYLES.get(asked.get("kind", ""), "marked"), text.rstrip()
                remaining = len(code) if asked.get("starts") else int(asked.get("count") or 1)
                remaining = 0 if asked.get("ends") else remaining
            if not text:
                yield _Line("", "hidden")
                continue
        yield _Line(text, style if remaining > 0 else "")
        remaining -= 1


def _numbered_styles(info: str, count: int) -> dict[int, str]:
    """The style of each line that the fence names, by its number from 1 to `count`."""
    styles: dict[int, str] = {}
    for found in _NUMBERED_LINES.finditer(info):
        for first, last in _RANGE.findall(found["in_braces"] or found["as_value"]):
            numbers = range(max(1, int(first)), min(count, int(last or first)) + 1)
            styles |= dict.fromkeys(numbers, _STYLES.get(found["kind"], "marked"))
    return styles


def _split_at_line_ends(html: str) -> list[str]:
    """The lines of highlighted code, each with its elements closed."""
    reopened = _TOKEN.sub(lambda token: token[0].replace("\n", f"</span>\n{token[1]}"), html)
    return reopened.split("\n")
