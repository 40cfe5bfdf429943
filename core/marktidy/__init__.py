"""Tidy Markdown: aligned tables, tables of contents, HTML conversion and sanitized rendering."""

from importlib import import_module
from typing import TYPE_CHECKING

from marktidy.errors import MarktidyError

if TYPE_CHECKING:
    from marktidy.actions.tables.importing import to_table
    from marktidy.formatting import format_markdown
    from marktidy.from_html import html_to_markdown
    from marktidy.leaks import clean_stream
    from marktidy.render import markdown_to_html
    from marktidy.toc import table_of_contents

__version__ = "0.3.0"
__all__ = [
    "MarktidyError",
    "clean_stream",
    "format_markdown",
    "html_to_markdown",
    "markdown_to_html",
    "table_of_contents",
    "to_table",
]

# Imported on first use, so that a program which only formats never loads an HTML parser.
_HOMES = {
    "clean_stream": "marktidy.leaks",
    "format_markdown": "marktidy.formatting",
    "html_to_markdown": "marktidy.from_html",
    "markdown_to_html": "marktidy.render",
    "table_of_contents": "marktidy.toc",
    "to_table": "marktidy.actions.tables.importing",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'marktidy' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
