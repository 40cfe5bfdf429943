"""What the tests of typing in each editor share."""

HEAD = "| Tea | Note |\n| --- | ---: |\n"
# A new row, and the cells that it has once it is typed to its end.
ROW, CELLS = "| a 茶 |b c|", ["a 茶", "b c"]


def cells(text):
    """Each row's cells, less the empty ones at its end."""
    rows = [line.strip("| ").split("|") for line in text.splitlines()]
    return [[cell.strip() for cell in row] for row in rows]
