"""What the emitter knows of where its Markdown is going."""

from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass, field

from marktidy.from_html.emitter.destinations import KeepPicture


@dataclass(frozen=True, slots=True)
class Place:
    """A place in a document. The default is the start of an empty one."""

    # In a table cell or a heading, where there are no blocks.
    one_line: bool = False
    # In a list item or a quote, and just after an item's marker.
    is_nested: bool = False
    opens_item: bool = False
    # Stand-ins for the text on either side of a single paragraph.
    before: str = ""
    after: str = ""
    # Whether other text in the paragraph could pair up with a lone `*` or `[`.
    crowded: bool = False
    # Link and footnote labels (with their `^`) that are defined there.
    labels: Container[str] = ()
    # The anchors of the headings above, which a heading with the same title must count on from.
    anchors: Collection[str] = ()
    # Pieces that are Markdown already.
    markdown: Mapping[str, str] = field(default_factory=dict)
    keep_picture: KeepPicture | None = None
