"""MkDocs, whose parser is Python-Markdown."""

import re
import unicodedata

from marktidy.flavors.flavor import Anchors, Flavor, Spelling, Syntax

_DROPPED = re.compile(r"[^\w\s-]")
_SEPARATORS = re.compile(r"[-\s]+")
_NUMBERED = re.compile(r"(.*)_([0-9]{1,18})")
# `!!! note`, `??? note` and `=== "Tab"`.
_ADMONITION = re.compile(r"^([ \t>]*)(?:(?:!!!|\?\?\?\+?) ?[\w\"]|===[+!]{0,2} +\").*", re.M)


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return _SEPARATORS.sub("-", _DROPPED.sub("", plain).strip().lower())


def _numbered(slug: str, count: int) -> str:
    if not slug:
        return f"_{count + 1}"
    if count and (found := _NUMBERED.fullmatch(slug)):
        return f"{found[1]}_{int(found[2]) + count}"
    return f"{slug}_{count}" if count else slug


FLAVOR = Flavor(
    "mkdocs",
    "MkDocs",
    Anchors(
        _slug,
        _numbered,
        pieces=frozenset({"text", "code", "math"}),
        explicit_ids=True,
        html_headings=False,
        # Extensions give such ids to tabs and to lines of code.
        generated="__.*",
    ),
    Syntax(indented_container=_ADMONITION, pipes_in_code=True),
    Spelling(
        list_indent=4,
        hard_break="<br>",
        admonition="!!!",
        admonition_names=("note", "tip", "info", "warning", "danger"),
        python_markdown=True,
    ),
)
