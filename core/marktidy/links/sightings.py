"""Where a text may have links, told without parsing it.

Each link that `mentions.links` finds is sighted, and so is whatever merely looks like one.
"""

from collections.abc import Iterator

from marktidy.flavors.flavor import Syntax
from marktidy.links.mentions import ATTRIBUTE_KINDS
from marktidy.patterns import regex

# An offset in the link's block, the link's kind, and its address if that is plainly written.
Sighting = tuple[int, str, str | None]

_NOT_ON_THE_WEB = r"""(?![<"']?https?://)"""
# An address with nothing to unescape.
_PLAIN = r"[^\s<>\\()&\]]++"
_LINK = regex(rf"\]\((?!\)){_NOT_ON_THE_WEB}(?:({_PLAIN})[ )])?")
_PICTURE = regex(r"!(?<!\\!)\[[^\[\]`<>{}\\]*+\]")
# A site's code in the label may hide brackets.
_DEFINITION = regex(
    r"\n(?:[-\t >*+0-9.)\ufeff]++|\[\^[^\] \t\n]++\]:)*+\[(?=(?:[^\[\]\\{%]++|\\(?s:.))*+"
    rf"(?:[{{%]|\]:[ \t]*+{_NOT_ON_THE_WEB}(?:({_PLAIN})(?![^ \n]))?))"
)
_ATTRIBUTE_VALUE = regex(rf"""={_NOT_ON_THE_WEB}(?=(?:(["'])([^"'&\n\0]*+)\1)?)""")
_WIKI_LINK = regex(r"\[(?=\[(?:([^\[\]|\\`$<%{\n]++)[\]|])?)")
# A shortcode's name, as in `{{< relref "page" >}}`.
_PAGE_REFERENCE = regex(r"ref(?<!href)\s")
_LOOKED_BACK = 40


def sightings(text: str, syntax: Syntax) -> Iterator[Sighting]:
    """The text has line feeds for line ends."""
    pictures = {found.end() - 1 for found in _PICTURE.finditer(text)}
    are_all_known = len(pictures) == text.count("![")
    for found in _LINK.finditer(text):
        at = found.start()
        if at not in pictures:
            yield at, "link", found[1]
        if at in pictures or not are_all_known:
            yield at, "image", found[1]
    for found in _DEFINITION.finditer("\n" + text) if "]:" in text else ():
        yield found.start(), "definition", found[1]
    if "=" in text and "<" in text:
        yield from _in_attributes(text)
    for found in _PAGE_REFERENCE.finditer(text) if syntax.page_reference else ():
        yield found.start(), "ref", None
    for found in _WIKI_LINK.finditer(text) if syntax.wiki_links else ():
        at = found.start()
        yield at, "embed" if text[at - 1 : at] == "!" else "wiki", found[1]


def includes(text: str, syntax: Syntax) -> Iterator[Sighting]:
    """Only those with a fragment, since a missing file is left to the generator."""
    for found in syntax.file_reference.finditer(text) if syntax.file_reference else ():
        if "#" in found["path"]:
            yield found.start(), "include", None


def _in_attributes(text: str) -> Iterator[Sighting]:
    names = tuple(ATTRIBUTE_KINDS)
    for found in _ATTRIBUTE_VALUE.finditer(text):
        at = found.start()
        before = text[max(0, at - _LOOKED_BACK) : at].lower().rstrip(" \t\n\f>")
        if before.endswith(names):
            name = next(filter(before.endswith, names))
            yield at, ATTRIBUTE_KINDS[name], None if name == "srcset" else found[2]
        elif len(before) < len("srcset") < at:
            yield at, "href", None
