"""How a name stays text in the syntax that it stands in."""

import re
from typing import NamedTuple

from marktidy.errors import MarktidyError

# What would end an address or its table cell, or be read as something else.
_NEVER_PLAIN = r"[\x00-\x1f\x7f\"#%<>?\\`|$]|&(?=#?\w+;)|\{(?=[{%])"
_IN_A_STRING = rf"{_NEVER_PLAIN}|[ ']"
_NOTHING = "(?!)"
# YAML takes these for something other than a string, or ends a list's item at them.
_NO_PLAIN_SCALAR = (
    r"""\A[-?!&*|>'"%@`#\s]|[,\[\]{}]|:(?!\S)|\s(?:#|\Z)"""
    r"|\A(?i:[\d._+]*+|0[xo]\w++|\d++-\d++-\d++|true|false|yes|no|on|off|null|~)\Z"
)


class Quoting(NamedTuple):
    # For a message, after "cannot be written in".
    title: str
    # Finds what is percent-encoded in a URL.
    encoded: str = _IN_A_STRING
    # Finds what gets `escape` before it in a name that is no URL.
    escaped: str = _NOTHING
    escape: str = "\\"
    # Finds what no escape can spell.
    unfit: str = _NOTHING
    # Of a word without quotes: finds what makes it need them, and what ends it.
    needs_quotes: str = _NOTHING
    end: str = r"\Z"
    # The name of the quoting that it then has. The last character is the quote.
    quoted: str = ""

    def spelled(self, text: str) -> str:
        """The text with its escapes."""
        if re.search(rf"[\x00-\x1f\x7f]|{self.unfit}", text):
            raise MarktidyError(f"{text} cannot be written in {self.title}")
        return re.sub(self.escaped, lambda found: self.escape + found[0], text)

    def read(self, written: str) -> str:
        """The reverse of `spelled`."""
        return re.sub(f"{re.escape(self.escape)}({self.escaped})", r"\1", written)


QUOTINGS = {
    "bare": Quoting("a link", rf"{_NEVER_PLAIN}|[ ()]"),
    "enclosed": Quoting("a link", rf"{_NEVER_PLAIN}|\A | \Z"),
    "html": Quoting("an attribute", rf"{_NEVER_PLAIN}|[ '&=]"),
    "liquid": Quoting("Liquid", rf"{_NEVER_PLAIN}|[ '(){{}}]", unfit="[{}%]"),
    "liquid include": Quoting("an include", unfit=r"(?a:[^\w/.()+~@-])"),
    "summary": Quoting("the summary", escaped=r"[\\<>]", needs_quotes="[()]", quoted="summary <"),
    "summary <": Quoting("the summary", escaped=r"[\\<>]"),
    # The names in an instruction, which has no escapes.
    "word": Quoting("an include", unfit=r"[\s:{}!|%]"),
    "line": Quoting("an include", unfit=r"""[:{\[>]|\A[\s;]|\s\Z"""),
    '"': Quoting("an instruction's quotes", unfit=r"""["\\:{]"""),
    "'": Quoting("an instruction's quotes", unfit=r"['\\:{]"),
    "`": Quoting("an instruction's quotes", unfit="`"),
    "shortcode": Quoting("a shortcode", needs_quotes=r"[^\w.-]", end=r"[\s>%]|\Z", quoted='"'),
    # A bundler takes what follows `?` for a query, and what precedes `!` for a loader.
    "script '": Quoting("a script", escaped=r"['\\]", unfit="[?!]"),
    'script "': Quoting("a script", escaped=r'["\\]', unfit="[?!]"),
    "script `": Quoting("a script", escaped=r"[`\\$]", unfit="[?!]"),
    "yaml": Quoting("YAML", needs_quotes=_NO_PLAIN_SCALAR, quoted="yaml '"),
    "yaml '": Quoting("YAML", escaped="'", escape="'"),
    'yaml "': Quoting("YAML", escaped=r'["\\]'),
    "toml '": Quoting("TOML's single quotes", unfit="'"),
    'toml "': Quoting("TOML", escaped=r'["\\]'),
}
