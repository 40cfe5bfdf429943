"""Aligns the table under the cursor, or those in the selection, even ones that a save leaves.

Before:

    名前|杯
    -|-:
    ほうじ茶$0|12

After:

    | 名前     |  杯 |
    | -------- | --: |
    | ほうじ茶 |  12 |
"""

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.document.open_tags import is_in_code_of_site
from marktidy.tables.aligning import edits_for, redrawn_tables
from marktidy.tables.cursor import table_node_at


def align_table(context: Context) -> Offer | None:
    document, settings, lines = context.document, context.settings, context.selection.lines
    tables = [
        (start, table)
        for block in document.blocks_in(lines.start, lines.stop)
        for table in redrawn_tables(block, settings.table)
        if (start := block.start + table.node.start) < lines.stop
        and lines.start < start + len(table.lines)
        and not is_in_code_of_site(document, range(start, start + len(table.lines)))
    ]
    if not tables and not (context.by_name and table_node_at(document, lines[0])):
        return None
    return Offer(
        "Align tables" if len(tables) > 1 else "Align table",
        lambda: Outcome(edits_for(document, settings, tables, context.cursor.line)),
    )
