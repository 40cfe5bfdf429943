"""Shows comrak a site's own blocks as the CommonMark that takes up the same lines.

| A site's | Is shown as | And its node is |
| --- | --- | --- |
| `!!! note` | a list item | admonition |
| `:   text` under a term | a list item | description |
| `::: tip` or `:::` | a thematic break | container_fence |
| shortcode or include on a line of its own | a thematic break | site_code |
| `import` or `{…}` in MDX | a block of HTML | site_code |
| lines of JSX tags, or `{/* … */}` | a block of HTML | html_block |

Fences are not paired here, so one that is never closed changes nothing below it.
"""

import re
from functools import cache

from marktidy.document.prefixes import container_prefix
from marktidy.flavors.flavor import Syntax
from marktidy.patterns import regex

# The kinds of node as which a site's blocks are shown.
STAND_INS = frozenset({"item", "thematic_break", "html_block"})
# The last line of a long shortcode starts no quote.
_END_OF_SHORTCODE = regex(r"^([ \t]*+)>(?=\}\})", re.MULTILINE)
# Where HTML runs to its closing tag, as in kramdown, this is the end of a sample in `<pre>`.
_MARKS_BEFORE_CLOSING_TAG = regex(r"^([ \t]*+)(?:```++|~~~++)(?=</)", re.MULTILINE)
_TIGHT_HEADING = regex(r"^(#{1,6}+)(?=[^\s#])", re.MULTILINE)
# From a tag that opens a block of HTML, up to a blank line or a fence.
_LINES_OF_HTML = regex(
    r"\n</?(?:div|table|details|section|figure|p|ul|ol|dl|blockquote)[ >].*+"
    r"(?:\n(?![ \t]*+(?:```|~~~))[ \t]*+\S.*+)*+(?P<fence>(?=\n(?:```|~~~)))?"
)
_ENDS_IN_CLOSING_TAG = regex(r"</\w++>[ \t]*+\Z")


def as_commonmark(source: str, syntax: Syntax) -> str:
    """CommonMark with the structure and the number of lines of `source`, but not its text."""
    if syntax.mdx:
        from marktidy.document.parsing import mdx

        return mdx.as_commonmark(source, syntax)
    source = "\n" + source
    for pattern, shown in (
        (syntax.description, r"\1-"),
        (syntax.indented_container, r"\1-   ___"),
        (syntax.container_fence, r"\1___"),
        (syntax.code_line, r"\1___"),
        # Unlike a comment, this closes nothing that a writer is likely to have opened above.
        (syntax.tag_line, r"\1<??>"),
        (syntax.tag_line and _MARKS_BEFORE_CLOSING_TAG, r"\1x"),
        (syntax.code_span and _END_OF_SHORTCODE, r"\1x"),
        (syntax.tight_headings and _TIGHT_HEADING, r"\1 "),
    ):
        if pattern:
            source = _after_line_feed(pattern.pattern).sub("\n" + shown, source)
    if syntax.tag_line:
        source = _LINES_OF_HTML.sub(_ended_at_fence, source)
    return source[1:]


def _ended_at_fence(html: re.Match[str]) -> str:
    """HTML that ends in a closing tag directly above a fence, as a block that ends there too.

    In CommonMark it would take in the fence, and code and prose would change places below.
    """
    lines = html[0].removesuffix("<??>")
    is_closed = lines != html[0] or _ENDS_IN_CLOSING_TAG.search(lines)
    if html["fence"] is None or "?>" in lines or not is_closed:
        return html[0]
    return f"\n<?{html[0][1:]}?>"


@cache
def _after_line_feed(line_pattern: str) -> re.Pattern[str]:
    """The pattern with a line feed before it, which is found many times as quickly as `^`."""
    return re.compile(rf"\n(?:{line_pattern})", re.MULTILINE)


def site_kind(kind: str, line: str, syntax: Syntax, *, starts_line: bool) -> str:
    """What a node of `as_commonmark`'s text stands for, by its first line as it is written.

    `starts_line` is false for a node inside an item that starts on the same line.
    """
    if kind == "item":
        opener = syntax.indented_container and syntax.indented_container.match(line)
        # In `- !!! note`, the first item is the writer's own.
        if opener and not (starts_line and opener[1].strip(" \t>")):
            return "admonition"
        if syntax.description and syntax.description.match(line):
            return "description"
    elif kind == "thematic_break":
        if syntax.container_fence and syntax.container_fence.match(line):
            return "container_fence"
        if syntax.code_line and syntax.code_line.match(line):
            return "site_code"
    elif kind == "html_block" and syntax.mdx:
        is_html = line.startswith(("<", "{/*"), len(container_prefix(line)))
        return kind if is_html else "site_code"
    return kind
