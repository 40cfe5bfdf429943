"""Generates the JSON schema and the table in docs/settings.md from the settings' one definition.

After changing a setting, run `python -m tests.settings_reference`.
"""

import json
import re
from collections.abc import Mapping

from marktidy.settings import CHECK_CODES, CHECK_LEVELS, DEFAULTS, definitions
from marktidy.tables.layout import draw_table
from tests.support import ROOT

SCHEMA = ROOT / "docs/marktidy.schema.json"
PAGE = ROOT / "docs/settings.md"
_TYPES = {bool: "boolean", int: "integer", str: "string", tuple: "array"}


def schema_of(default, about):
    if isinstance(default, Mapping):
        return {
            "type": "object",
            "default": {},
            "description": about.description,
            "propertyNames": {"enum": list(CHECK_CODES)},
            "additionalProperties": {"type": "string", "enum": list(CHECK_LEVELS)},
        }
    choices, minimum = about.choices, about.minimum
    is_list = isinstance(default, tuple)
    return {
        "type": _TYPES[type(default)],
        "default": list(default) if is_list else default,
        "description": about.description,
        **({"items": {"type": "string"}} if is_list else {}),
        **({"enum": list(choices)} if choices else {}),
        **({"minimum": minimum} if minimum is not None else {}),
    }


def schema_text():
    def section():
        return {"type": "object", "additionalProperties": False, "properties": {}}

    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "marktidy"} | section()
    for key, default, about in definitions():
        *parents, name = key.split(".")
        holder = schema["properties"].setdefault(parents[0], section()) if parents else schema
        holder["properties"][name] = schema_of(default, about)
    return json.dumps(schema, indent=2) + "\n"


def page_text():
    rows = [["Key", "Default", "Others", "Meaning"]]
    for key, default, about in definitions():
        schema = schema_of(default, about)
        others = [one for one in schema.get("enum", ()) if one != schema["default"]]
        rows.append(
            [
                f"`{key}`",
                f"`{json.dumps(schema['default'])}`",
                " ".join(f"`{json.dumps(other)}`" for other in others),
                about.description,
            ]
        )
    table = "".join(line + "\n" for line in draw_table(rows, [], DEFAULTS.table))
    page = PAGE.read_text(encoding="utf-8")
    return re.sub(r"(?m)^\| Key .*\n(?:\|.*\n)*", lambda _: table, page, count=1)


if __name__ == "__main__":
    SCHEMA.write_text(schema_text(), encoding="utf-8")
    PAGE.write_text(page_text(), encoding="utf-8")
