"""Tables of contents: their markers, and the list between them.

Every command and the server start with `markers` and `refresh`. To keep that quick, code outside
this package imports the other modules on first use.
"""

from marktidy.document import Document
from marktidy.settings import with_options

__all__ = ["table_of_contents"]


def table_of_contents(text: str, **options: object) -> str:
    """A nested list of links to all headings, without markers.

    The options are settings, such as `min_level`, `max_level`, `anchors` and `bullet`.
    """
    from marktidy.toc.insertion import list_lines

    settings = with_options(**options)
    return "".join(line + "\n" for line in list_lines(Document(text, settings), settings))
