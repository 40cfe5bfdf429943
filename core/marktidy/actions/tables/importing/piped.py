"""Reads text with pipes, whose cells are Markdown already."""

from marktidy.actions.tables.importing.grid_lines import is_grid_line
from marktidy.actions.tables.importing.separators import doubts_about, is_drawn_with_pipes
from marktidy.actions.tables.importing.titles import (
    ReadTable,
    count_titles,
    notes_on,
    without_empty_margins,
)
from marktidy.document.lines import is_blank, split_lines
from marktidy.tables.rows import (
    PADDING,
    PIPE,
    escape_spans,
    read_alignments,
    split_cells,
    split_spans,
)


def read_piped(text: str) -> ReadTable:
    """Lines above the first pipe are titles. A delimiter row under it gives the alignments."""
    lines = [line.strip(PADDING) for line in split_lines(text)[0] if not is_blank(line)]
    header = next((at for at, line in enumerate(lines) if PIPE.search(line)), 0)
    titles = [line for line in lines[:header] if not is_grid_line(line)]
    del lines[:header]
    alignments = read_alignments(lines[1]) if len(lines) > 1 else None
    if alignments:
        del lines[1]
    lines = [
        escape_spans(line, split_spans(line, fits=True)) for line in lines if not is_grid_line(line)
    ]
    # Among rows without outer pipes, a full one that starts with a pipe has an empty first cell.
    # Under a delimiter row the text is a table already, in which that pipe is an outer one.
    pipes = max((len(PIPE.findall(line)) for line in lines if line[0] != "|"), default=0)
    for at, line in enumerate(lines[:1] if alignments else lines):
        if line[0] == "|" and len(PIPE.findall(line)) == pipes:
            lines[at] = "|" + line
    rows = list(map(split_cells, lines))
    if is_drawn_with_pipes(text):
        return ReadTable(titles, rows, alignments or [], notes_on(titles, []))
    # The text may be an export with pipes for separators.
    count = count_titles(rows)
    titles += [" ".join(filter(None, row)) for row in rows[:count] if any(row)]
    rows = without_empty_margins(rows[count:])
    return ReadTable(titles, rows, [], doubts_about(text, "|", ";,") + notes_on(titles, rows))
