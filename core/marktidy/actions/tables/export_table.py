"""Gives the table under the cursor as CSV or TSV.

The command returns the text, for the editor to put on the clipboard. From a menu, where nothing
can be returned, it goes into a code block under the table.

Before:

    | Tea          | Cups$0  |
    | ------------ | ----- |
    | green, large | =1+1  |

After export_csv:

    | Tea          | Cups  |
    | ------------ | ----- |
    | green, large | =1+1  |

    ```csv
    Tea,Cups
    "green, large",'=1+1
    ```
"""

import re

from marktidy.actions.offer import Context, Offer, Outcome
from marktidy.actions.tables.table_edit import offer_in_table
from marktidy.document.editing import replace_lines
from marktidy.tables.cursor import table_cursor


def export_csv(context: Context) -> Offer | None:
    return offer_in_table(context, "Export as CSV", lambda: _export(context, "csv"))


def export_tsv(context: Context) -> Offer | None:
    return offer_in_table(context, "Export as TSV", lambda: _export(context, "tsv"))


def _export(context: Context, target: str) -> Outcome:
    from marktidy.tables.exporting import export_rows

    at = table_cursor(context.document, context.cursor)
    text, note = export_rows(at.full_rows(), target)
    if context.by_name:
        return Outcome(text=text, message=note)
    fence = max(re.findall("`{2,}", text), default="``") + "`"
    prefix, end = at.table.prefix, at.start + at.table.line_count
    block = [prefix + line for line in f"{fence}{target}\n{text}{fence}".split("\n")]
    return Outcome(
        [replace_lines(context.document, end, end, [prefix.rstrip(), *block])], message=note
    )
