"""Where Liquid stands in a page, and which of its tags and values name a file or a URL."""

import re

from marktidy.flavors.mentions.table import Form
from marktidy.flavors.patterns import TEMPLATE_TAG, TEMPLATE_VALUE
from marktidy.patterns import regex

_FRAGMENT = r"(?P<fragment>#[\w%.:-]++(?!\{))?"
# Jekyll 3 puts no base before a tag's URL, so writers do.
_ANY_BASE = r"(?:\{\{\s*+site\.(?:baseurl|url|github\.url)\s*+\}\}/?){0,2}+"
_FILE = r"(?P<path>[^\s{}%](?:[^\n{}%]*?[^\s{}%])??)"
# Elsewhere than at the start of an address, a URL may be the first half of another.
_AS_ADDRESS = r"""(?=\{)(?:(?<=\][(:])|(?<=[(: ] )|(?<=href=["'])|(?<=src=["']))"""
_ADDS_BASE = r"\s*+\|\s*+(?:relative_url|absolute_url|prepend:\s*+site\.baseurl)"
_ADDS_HOST = r"(?:\s*+\|\s*+prepend:\s*+site\.url)?\s*+-?\}\}"
_QUOTED = rf"""{_AS_ADDRESS}\{{\{{-?\s*+["'](?P<path>[^"'#{{}}\n]++)"""
_HOST = r"\{\{\s*+site\.url\s*+\}\}"
_BASE = r"\{\{\s*+site\.(?:baseurl|github\.url)\s*+\}\}"
_REST = rf"""(?P<path>[^\s"'()<>{{}}#]++)(?![{{(]){_FRAGMENT}"""

_ADDRESS_FORMS = (
    ("ref", rf"{_ANY_BASE}\{{%-?\s*+link\s++{_FILE}\s*+-?%\}}{_FRAGMENT}"),
    ("post", rf"{_ANY_BASE}\{{%-?\s*+post_url\s++{_FILE}\s*+-?%\}}{_FRAGMENT}"),
    ("url", rf"""{_QUOTED}(?P<fragment>#[^"'\n]*+)["']{_ADDS_BASE}{_ADDS_HOST}"""),
    ("url", rf"""{_QUOTED}["']{_ADDS_BASE}{_ADDS_HOST}(?![\w/{{.-]){_FRAGMENT}"""),
    ("url", rf"{_AS_ADDRESS}(?:{_HOST})?{_BASE}{_REST}"),
    ("href", rf"{_AS_ADDRESS}{_HOST}(?=/){_REST}"),
)
LINKS = (
    *(Form(kind, regex(pattern), "address", "liquid") for kind, pattern in _ADDRESS_FORMS),
    *(
        Form(
            kind,
            regex(rf"\{{%-?\s*+{tag}\s++(?P<path>[\w/.()+~@-]++)(?=[\s%])[^%]*+%\}}"),
            quoting="liquid include",
        )
        for kind, tag in (("template", "include(?:_cached)?"), ("sibling", "include_relative"))
    ),
)
# `raw` around a few words shows their Liquid as text.
_SHOWN = r"\{%-?\s*+raw\s*+-?%\}(?:(?!\{%-?\s*+raw)[^`\n])*?\{%-?\s*+endraw\s*+-?%\}"
# An address is one piece with the path or the fragment after it.
_ADDRESSES = (re.sub(r"\?P<\w+>", "?:", pattern) for _, pattern in _ADDRESS_FORMS)
CODE = regex(rf"(?=\{{[{{%])(?:{'|'.join((_SHOWN, *_ADDRESSES, TEMPLATE_TAG, TEMPLATE_VALUE))})")
