"""The control characters that stand for markup in a run of text until the run is finished.

With markup out of the way, whitespace and escapes are decided on the whole run at once, which
sees syntax that forms across elements and is far quicker than going node by node.
"""

from marktidy.patterns import regex

EM, END_EM = "\x01", "\x02"
STRONG, END_STRONG = "\x03", "\x04"
DEL, END_DEL = "\x05", "\x06"
LINK = "\x07"
BREAK = "\x08"
# Beside the run stands a character that must not touch an emphasis delimiter.
EDGE = "\x0e"

# Each of these holds the place of one atom: finished Markdown, kept in a list in the same order.
END_LINK = "\x10"
TAG, END_TAG = "\x11", "\x12"
# A code span, or all of a link that holds only plain text or code.
SPAN = "\x13"
MATH = "\x14"
FOOTNOTE = "\x15"
ATOM = "\x16"
MARKDOWN = "\x17"

EMPHASIS_OPENERS = EM + STRONG + DEL
EMPHASIS_CLOSERS = END_EM + END_STRONG + END_DEL
OPENERS = EMPHASIS_OPENERS + LINK + TAG
CLOSERS = EMPHASIS_CLOSERS + END_LINK + END_TAG
PLACEHOLDERS = END_LINK + TAG + END_TAG + SPAN + MATH + FOOTNOTE + ATOM + MARKDOWN
ALL = EMPHASIS_OPENERS + EMPHASIS_CLOSERS + LINK + BREAK + EDGE + PLACEHOLDERS
PLACEHOLDER = regex(f"[{PLACEHOLDERS}]")

# Text is translated by this table first. Control characters show nothing, and would forge marks.
CONTROLS = {code: "" for code in [*range(0x20), 0x7F] if chr(code) not in "\t\n"}
CONTROLS |= {0x0B: " ", 0x0C: " ", 0x0D: "\n"}

# What Markdown counts as whitespace beside a delimiter, once line ends and tabs are spaces.
SPACES = " \xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


# The two marks around an element's content, then the atom of each if it holds a place.
Pair = tuple[str, str, str, str]
