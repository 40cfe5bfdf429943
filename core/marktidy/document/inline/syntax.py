"""The patterns of inline Markdown. Only text that is not yet a document is scanned by hand."""

import re

from marktidy.patterns import regex

# As on GitHub, any backslash before a pipe escapes it, even one that is itself escaped.
PIPE = regex(r"(?<!\\)\|")
ESCAPE = r"\\[!-/:-@\[-`{-~]"
# 80 backticks are GitHub's limit.
CODE_SPAN = r"(?<!`)(?P<ticks>`{1,80}+)(?!`).+?(?<!`)(?P=ticks)(?!`)"

# Chinese and Japanese set no space around a formula, so their letters may touch its dollars.
_SPACED_LETTER = "[0-9A-Za-z\u00c0-\u024f\u0370-\u052f]"
# `${done}/${total}`, `$(a) $(b)` and `$HOME/$(date)` are a shell's or a template's.
_TWO_VARIABLES = r"\$(?:[({][^$]*+\$[({]|\w[^$]*+(?<=[/:._=-])\$[({])"
# NUL stands for code, which binds tighter.
FORMULA = (
    rf"(?<!{_SPACED_LETTER})(?<!\$)"
    rf"(?!{_TWO_VARIABLES})"
    r"(?:\$\$(?:[^$\\\0]|\\[^\0]|\$(?!\$))++\$\$|\$(?!\s)(?:[^$\\\0]|\\[^\0])++(?<!\s)\$)"
    rf"(?!{_SPACED_LETTER})"
)

LABEL = r"(?:[^\[\]\\]|\\.){1,999}+"
_IN_ADDRESS = r"[^\0- ()\\]++|\\[^\0- ]?"
_BARE_ADDRESS = rf"(?:{_IN_ADDRESS})"
for _ in range(6):
    _BARE_ADDRESS = rf"(?:{_IN_ADDRESS}|\({_BARE_ADDRESS}*+\))"
_ADDRESS = rf"(?:<(?P<bracketed>(?:[^<>\n\\]|\\.)*+)>|(?!<)(?P<bare>{_BARE_ADDRESS}*+))"
_TITLE = r"""(?P<title>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\((?:[^()\\]|\\.)*+\))"""
_GAP = r"[ \t]*+\n?+[ \t]*+"
# From the end of a link's text to the end of the link.
LINK_TAIL = regex(rf"(?s)\]\([ \t\n]*+{_ADDRESS}(?:[ \t\n]++{_TITLE})?[ \t\n]*+\)")
# The same for a link without a title, whose address has nothing to unescape.
PLAIN_LINK_TAIL = regex(r"\]\(([^\s<>\\()&]*+)\)")
DEFINITION = regex(
    rf"(?s)[ \t]*+(?P<whole>\[(?P<label>{LABEL})\]:{_GAP}(?=\S){_ADDRESS}"
    rf"(?:(?=[ \t\n]){_GAP}{_TITLE})?)[ \t]*+(?:\n|\Z)"
)
# In a table the pipe before the text is escaped. A heading's name may hold code, as NUL.
_WIKI_ADDRESS = r"(?![\]|])[^\[\]|\0#]*?(?:#[^\[\]|]*?)?"
WIKI_LINK = regex(rf"(!?)\[\[({_WIKI_ADDRESS})(?:\\?\|([^\[\]]*+))?\]\]")

_ESCAPE_OR_ENTITY = regex(rf"{ESCAPE}|&(?:#([0-9]{{1,7}})|#[xX]([0-9a-fA-F]{{1,6}})|(\w+));")


def unescaped(text: str) -> str:
    """An address or a title, without its backslash escapes and entities."""
    return _ESCAPE_OR_ENTITY.sub(_character, text) if "\\" in text or "&" in text else text


def normalized(label: str) -> str:
    """A label in the form in which labels are compared."""
    return " ".join(label.split()).casefold()


def _character(found: re.Match[str]) -> str:
    decimal, hexadecimal, name = found.groups()
    if name:
        from html.entities import html5

        return html5.get(name + ";", found[0])
    if not (decimal or hexadecimal):
        return found[0][1]
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code) if 0 < code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd"
