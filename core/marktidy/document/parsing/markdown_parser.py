"""The one place that calls comrak, and the one reader of its XML.

Only its functions that return text are used: `parse_document` leaks memory and overflows the
stack on deep nesting. Picking tags out of the XML is a hundred times quicker than building a tree
of it. Text is escaped there, so "<" always starts a tag, and nothing that a document writes can
pass for the parser's own markup, as it could in comrak's HTML.
"""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import count

import comrak

from marktidy.html.characters import without_surrogates
from marktidy.patterns import regex

# (name, with "/" before it at the close; source position; attributes; text; " /" where empty).
# Text comes escaped, just as HTML needs it.
Event = tuple[str, str, str, str, str]

_STRUCTURE_TAG = regex(
    r"\n( ++)<(paragraph|heading|table|item|code_block|html_block|block_quote|thematic_break"
    r'|footnote_definition|link|image) sourcepos="(\d+):\d+-(\d+):\d+"'
    r'(?: (?:level|destination)="([^"]*+))?'
)
_OUTERMOST_TAG = regex(r'\n  <[a-z_]++ sourcepos="(\d++)')
_HASH_HEADING = regex(r'\n  <heading sourcepos="(\d++):\d++-\1:\d++" level="(\d)')
_CODE = regex(r'.*? xml:space="preserve">([^<]*)')
_INLINE_TAG = regex(r'<(link|image|code|html_inline) sourcepos="(\d+):(\d+)-\d+:(\d+)"')
_EVENT = regex(r"""(?sx)
    <(/?\w+)
    (?:\ sourcepos="(\d+:\d+-\d+:\d+)")?
    (   # comrak leaves quotes and brackets unescaped in these two.
        \ info=".*?"(?=\ xml:space="preserve">[^<"]*+</code_block>\n)
      | \ label="[^ \n]*"
      | (?:\ \w+="[^"]*+")*+
    )
    (?:\ xml:space="preserve">([^<"]*+)</\w+)?
    (\ /)?>
""")
_ATTRIBUTE = regex(r'(\w+)="([^"]*)"')
_LINE_FEED_ENTITY = regex(r"&(?=#0*10;|#[xX]0*[aA];|NewLine;)")
_FROM_FENCE = regex(r"(?:```|~~~).*")
# comrak resolves only 100,000 bytes of references in one parse. Google Docs exports each picture
# as a definition that is longer than that.
_DEFINED_PICTURE = regex(r"(\]:[ \t]*<?data:[\w/+.-]+;base64,)([A-Za-z0-9+/=]{1000,})")
_PARSE = comrak.ParseOptions(leave_footnote_definitions=True)
_POSITIONS = comrak.RenderOptions(sourcepos=True)
# What decides the block structure on GitHub. Alerts, tasks and math are found inside blocks.
_STRUCTURE = comrak.ExtensionOptions(table=True, footnotes=True)
_INLINES = comrak.ExtensionOptions(autolink=True)
_GITHUB = comrak.ExtensionOptions(
    table=True,
    footnotes=True,
    strikethrough=True,
    autolink=True,
    tasklist=True,
    alerts=True,
    math_dollars=True,
    math_code=True,
)


class Structure:
    """The block-level elements, links and images of a source, from one pass of the parser."""

    def __init__(self, source: str) -> None:
        self._xml = _convert(_for_xml(source), _STRUCTURE)

    def outermost(self) -> Iterator[re.Match[str]]:
        """The tags of the elements that are in no other, each with its first line."""
        return _OUTERMOST_TAG.finditer(self._xml)

    def hash_headings(self) -> list[tuple[str, str]]:
        """The line and the level of each `#` heading that is in no other element."""
        return _HASH_HEADING.findall(self._xml)

    def tags(self, start: int = 0, end: int = sys.maxsize) -> Iterator[re.Match[str]]:
        """All tags in order, or those from the `start()` of one tag up to that of another.

        The groups are the indent, the name, the first and the last line, and a heading's level or
        a link's address as XML escapes it.
        """
        return _STRUCTURE_TAG.finditer(self._xml, start, end)


def code_of(tag: re.Match[str]) -> str:
    """The escaped content of a `code_block` that `Structure.tags` gave."""
    return found[1] if (found := _CODE.match(tag.string, tag.end())) else ""


def inline_places(lines: list[str]) -> list[list[tuple[str, int, int]]]:
    """For each line of ASCII: the name, start and end of its links, images, code and tags."""
    # As headings, the lines stay apart. The words keep their ends from being trimmed.
    source = "# a " + " #\n# a ".join(lines) + " #"
    xml = comrak.markdown_to_xml(source, _INLINES, _PARSE, _POSITIONS)
    places: list[list[tuple[str, int, int]]] = [[] for _ in lines]
    for name, line, start, end in _INLINE_TAG.findall(xml):
        places[int(line) - 1].append((name, int(start) - 5, int(end) - 4))
    return places


def parse_events(source: str, context: str = "") -> tuple[list[Event], int]:
    """The source as a flat run of openings and closings, and the number of its first line.

    `context` holds the definitions that it may use, and leaves no events of its own.
    """
    first_line = context.count("\n") + 2
    events: list[Event] = _EVENT.findall(_convert(_for_xml(f"{context}\n{source}\n"), _GITHUB))
    start = 0
    while context and start < len(events) and line_of(events[start][1]) < first_line:
        start += 1
    return events[start:], first_line


@lru_cache(maxsize=1024)
def emoji_named(name: str) -> str:
    """The emoji that GitHub draws for `:name:`, or else that text. The name has no markup."""
    html = comrak.markdown_to_html(f":{name}:", comrak.ExtensionOptions(shortcodes=True))
    return f":{name}:" if html.isascii() else html.removeprefix("<p>").removesuffix("</p>\n")


def line_of(position: str) -> int:
    return int(position.partition(":")[0] or 0)


def attributes_of(written: str) -> dict[str, str]:
    return {name: unescaped_xml(value) for name, value in _ATTRIBUTE.findall(written)}


def unescaped_xml(text: str) -> str:
    if "&" not in text:
        return text
    return (
        text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"').replace("&amp;", "&")
    )


def verbatim_value(written: str) -> str:
    """The value of a lone `info` or `label`."""
    return written.partition('"')[2].removesuffix(' math_style="display"')[:-1]


def _for_xml(source: str) -> str:
    """The source without line feeds in info strings, where comrak would let them forge a tag."""
    if not _LINE_FEED_ENTITY.search(source):
        return source
    return _FROM_FENCE.sub(lambda found: _LINE_FEED_ENTITY.sub("_", found[0]), source)


def _convert(source: str, extensions: comrak.ExtensionOptions) -> str:
    if ";base64," in source and (pictures := _DEFINED_PICTURE.findall(source)):
        # Short stand-ins take the pictures' places while comrak works.
        stand_in = f"picture{abs(hash(source)):x}n"
        numbers = count()
        short = _DEFINED_PICTURE.sub(lambda found: f"{found[1]}{stand_in}{next(numbers)}=", source)
        result = _convert(short, extensions)
        return re.sub(rf"{stand_in}(\d+)=", lambda found: pictures[int(found[1])][1], result)
    try:
        return comrak.markdown_to_xml(source, extensions, _PARSE, _POSITIONS)
    except UnicodeEncodeError:
        return comrak.markdown_to_xml(without_surrogates(source), extensions, _PARSE, _POSITIONS)
