"""The title of a callout, which is a line of Markdown by itself."""

from marktidy.document.parsing.markdown_parser import parse_events
from marktidy.render.fragments import Fragment, section_of
from marktidy.render.options import Options
from marktidy.render.placement import Placement
from marktidy.render.writing.writer import Writer


def title_html(markdown: str, options: Options, context: str = "") -> str:
    """The title as inline HTML. `context` has the link definitions that it may use."""
    events, first_line = parse_events(f"# {markdown} #", context)
    writer = Writer(markdown, first_line, options._replace(is_embedded=True), Placement(), {})
    written = writer.write(events)
    inside = written.html.removeprefix("<h1>").removesuffix("</h1>\n")
    return section_of([Fragment(inside, written.has_embedded_html)], 0).html
