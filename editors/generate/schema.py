"""The JSON schema of the settings."""

import json
from collections.abc import Mapping
from typing import Any

from marktidy.settings import CHECK_CODES, CHECK_LEVELS, About, definitions

_TYPES = {bool: "boolean", int: "integer", str: "string", tuple: "array"}


def schema_file(_present: str) -> str:
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "marktidy"}
    top = _empty_section()
    for key, default, about in definitions():
        parent, _, name = key.rpartition(".")
        section = top["properties"].setdefault(parent, _empty_section()) if parent else top
        section["properties"][name] = schema_of(default, about)
    return json.dumps(schema | top, indent=2) + "\n"


def schema_of(default: object, about: About) -> dict[str, Any]:
    """The schema of one setting."""
    if isinstance(default, Mapping):
        return {
            "type": "object",
            "default": {},
            "description": about.description,
            "propertyNames": {"enum": list(CHECK_CODES)},
            "additionalProperties": {"type": "string", "enum": list(CHECK_LEVELS)},
        }
    schema = {"type": _TYPES[type(default)], "default": default, "description": about.description}
    if isinstance(default, tuple):
        schema |= {"default": list(default), "items": {"type": "string"}}
    if about.choices:
        schema["enum"] = list(about.choices)
    if about.minimum is not None:
        schema["minimum"] = about.minimum
    return schema


def _empty_section() -> dict[str, Any]:
    return {"type": "object", "additionalProperties": False, "properties": {}}
