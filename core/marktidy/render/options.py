"""The options of a rendering."""

from collections.abc import Callable
from typing import NamedTuple

from marktidy.flavors.flavor import Syntax
from marktidy.settings import Settings

MAX_EMBEDDED_BYTES = 100_000_000


class Options(NamedTuple):
    # Whether embedded HTML is shown as text.
    strict: bool = False
    remote_images: bool = False
    # For the live page: source lines are marked, and its script fills in local images' addresses.
    live: bool = False
    # For a note shown inside another, whose lines are not those of the editor.
    is_embedded: bool = False
    # That of the document's flavor, which `BlockRenderer` fills in.
    syntax: Syntax = Syntax()
    # Whether the page has document.css.
    has_styles: bool = False
    # Gives the address to write for a local image, such as its content as a `data:` address.
    local_image: Callable[[str], str] | None = None

    @classmethod
    def from_settings(cls, settings: Settings) -> "Options":
        return cls(settings.preview.raw_html == "escape", settings.preview.remote_images)

    @property
    def marks_lines(self) -> bool:
        return self.live and not self.is_embedded

    def line_mark(self, line: int) -> str:
        """The attribute that tells the live page an element's line in its block."""
        return f' data-line="{line}"' if self.marks_lines else ""

    def line_count(self, lines: int) -> str:
        """The comment that tells the live page how many lines the HTML before it shows."""
        return f"<!--{lines}-->" if self.marks_lines else ""
