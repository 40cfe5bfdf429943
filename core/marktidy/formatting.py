"""What a save does: aligns tables, refreshes marked TOCs and, if asked to, strips leaks."""

from pathlib import Path

from marktidy.document import Document, Edit
from marktidy.document.editing import edits_between
from marktidy.document.ignores import is_ignored
from marktidy.format_filter import may_change, may_have_toc
from marktidy.settings import Settings, with_options
from marktidy.tables.aligning import alignment_edits
from marktidy.workspace.generated import lines_of_others


def format_markdown(text: str, **options: object) -> str:
    """The text as a save would leave it. Keywords are settings, such as `style="compact"`."""
    settings = with_options(**options)
    return formatted(text, settings)[0] if may_change(text, settings) else text


def formatted(text: str, settings: Settings, path: Path | None = None) -> tuple[str, list[Edit]]:
    """The new text, and the edits that made it."""
    document = Document(text, settings, path)
    edits = format_edits(document, settings, exact=False, tocs=may_have_toc(text))
    return document.text_after(edits) if edits else text, edits


def format_edits(
    document: Document,
    settings: Settings,
    *,
    lines: range | None = None,
    edited_only: bool = False,
    exact: bool = True,
    tocs: bool = True,
) -> list[Edit]:
    """The edits of a save, or only those of the tables on `lines`. `exact` ones keep a cursor."""
    cursor_line = document.cursor_line if exact else None
    if lines is not None:
        return alignment_edits(document, settings, lines=lines, cursor_line=cursor_line)
    if settings.leaks.mode == "strip":
        from marktidy.leaks.stripping import strip_edits

        others = lines_of_others(document)
        stripped = strip_edits(document, settings)
        if stripped := [edit for edit in stripped if not is_ignored(others, edit.span.start.line)]:
            return _after_stripping(document, settings, stripped, edited_only)
    tables = alignment_edits(document, settings, edited_only=edited_only, cursor_line=cursor_line)
    if not tocs:
        return tables
    # Imported here because most files have no TOC.
    from marktidy.toc.refresh import refresh_edits

    contents = refresh_edits(document, settings)
    return sorted(tables + contents) if tables and contents else tables or contents


def _after_stripping(
    document: Document, settings: Settings, stripped: list[Edit], edited_only: bool
) -> list[Edit]:
    """The edits that strip leaks and then format, as stripping can change tables and headings."""
    draft = document.draft(stripped)
    draft.apply(format_edits(draft, settings, edited_only=edited_only, exact=False))
    return edits_between(document, 0, len(document.lines), draft.lines)
