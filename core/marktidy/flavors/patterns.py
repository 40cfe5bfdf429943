"""The patterns that several generators share."""

import re

from marktidy.patterns import LIST_MARKER, regex

# The start of a line in any quotes and list items.
PREFIX = r"^([ \t>]*+)"
# A link that runs a script is one more of a site's scripts.
SCRIPT_SCHEMES = frozenset({"javascript"})
# The name of a component or a shortcode that shows a picture or a symbol, and no section.
MEDIA = r"(?i:[\w-]*(?:youtube|vimeo|video|audio|image|img|figure|svg|icon|badge|button)[\w-]*)"
# Liquid, Jinja and their like.
TEMPLATE_TAG = r"\{%(?:(?!\{%)[^%]|%(?!\}))*+%\}"
TEMPLATE_VALUE = r"\{\{(?:[^{}]|\{[^{}]*+\})*+\}\}"
TEMPLATE_CODE = regex(f"{TEMPLATE_TAG}|{TEMPLATE_VALUE}")
# `{#id .class key=value}` at the end of a heading, in Goldmark and in markdown-it.
HEADING_ATTRIBUTES = r" *(?<!\{)\{ *+((?:[#.]|[\w-]++=)[^{}\n]*+)\}\Z"
_MOST_PIECES = 3


def fence(marks: str, rest: str) -> re.Pattern[str]:
    """The pattern of a fence's line. `rest` has the groups `name` and `title`."""
    return re.compile(rf"^(?P<prefix>[ \t>]*+)(?P<marks>{marks})(?:{rest})?[ \t]*+$", re.M)


def line_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{PREFIX}(?:{pattern})[ \t]*+$", re.M)


# `::: tip Title`, `:::tip[Title]{icon=x}` and `:::{note}`.
COLON_FENCE = fence(
    ":{3,}+", r"[ \t]*+\{?(?P<name>[\w-]++)\}?[ \t]*+\[?(?P<title>.*?)\]?(?:\{[^{}\n]*+\})?"
)
# Markdown may directly follow a tag that asks for it, and the end of a box.
TAG_LINE = line_of(r"<[a-z]++\b[^<>\n]*? markdown\b[^<>\n]*+>|</(?:div|details|figure)>")
# One that starts with another block, or may be a row of a table, is left as text.
DESCRIPTION = regex(rf"{PREFIX}:(?= ++(?!{LIST_MARKER} |[#>]|```|~~~)[^|\n]++$)", re.M)


def with_dashes(text: str) -> str:
    """Smart punctuation, as far as it changes a slug."""
    return re.sub("--+", "–", text)


def with_gaps(pieces: list[str]) -> str:
    """A pattern for the fixed pieces of a name, with anything between them."""
    # Each gap multiplies the time that a match can take, so the later ones become one.
    kept = pieces if len(pieces) <= _MOST_PIECES else [*pieces[: _MOST_PIECES - 1], pieces[-1]]
    return ".*".join(map(re.escape, kept))
