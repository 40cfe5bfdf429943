"""Where Liquid stands in a page, and which of its tags and values name a file or a URL."""

import re

from marktidy.flavors.flavor import SiteLink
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

LINKS = (
    SiteLink("ref", regex(rf"{_ANY_BASE}\{{%-?\s*+link\s++{_FILE}\s*+-?%\}}{_FRAGMENT}")),
    SiteLink("post", regex(rf"{_ANY_BASE}\{{%-?\s*+post_url\s++{_FILE}\s*+-?%\}}{_FRAGMENT}")),
    SiteLink("url", regex(rf"""{_QUOTED}(?P<fragment>#[^"'\n]*+)["']{_ADDS_BASE}{_ADDS_HOST}""")),
    SiteLink("url", regex(rf"""{_QUOTED}["']{_ADDS_BASE}{_ADDS_HOST}(?![\w/{{.-]){_FRAGMENT}""")),
    SiteLink("url", regex(rf"{_AS_ADDRESS}(?:{_HOST})?{_BASE}{_REST}")),
    SiteLink("href", regex(rf"{_AS_ADDRESS}{_HOST}(?=/){_REST}")),
    *(
        SiteLink(
            kind,
            regex(rf"\{{%-?\s*+{tag}\s++(?P<path>[\w/.()+~@-]++)(?=[\s%])(?P<fragment>)[^%]*+%\}}"),
            is_address=False,
        )
        for kind, tag in (("template", "include(?:_cached)?"), ("sibling", "include_relative"))
    ),
)
# `raw` around a few words shows their Liquid as text.
_SHOWN = r"\{%-?\s*+raw\s*+-?%\}(?:(?!\{%-?\s*+raw)[^`\n])*?\{%-?\s*+endraw\s*+-?%\}"
# An address is one piece with the path or the fragment after it.
_ADDRESSES = (re.sub(r"\?P<\w+>", "?:", link.pattern.pattern) for link in LINKS if link.is_address)
CODE = regex(rf"(?=\{{[{{%])(?:{'|'.join((_SHOWN, *_ADDRESSES, TEMPLATE_TAG, TEMPLATE_VALUE))})")
