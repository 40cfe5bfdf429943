"""The values in a page's YAML, TOML or JSON front matter. Nothing in it is ever run."""

import os
from collections.abc import Mapping
from functools import lru_cache

from marktidy.document.lines import BOM, split_lines
from marktidy.document.parsing.structure import front_matter_closer

# Front matter that is longer is taken for none.
_MAX_LINES = 2000
_MAX_BYTES = 1_000_000


def read_front_matter(page: str, lines: list[str] | None = None) -> Mapping[str, object]:
    """The values, or none if they cannot be read. `lines` are those of an open page."""
    if lines is None:
        try:
            with open(page, "rb", buffering=0) as stream:
                content = stream.read(min(os.fstat(stream.fileno()).st_size, _MAX_BYTES))
        except OSError:
            return {}
        lines = split_lines(content.decode(errors="replace"))[0]
    if page.endswith((".json", ".yml", ".yaml")):
        return _values("\n".join(lines).removeprefix(BOM), page[page.rindex(".") :], page)
    if lines[0].removeprefix(BOM).startswith("{"):
        return _leading_json("\n".join(lines[:_MAX_LINES]).removeprefix(BOM))
    closer = front_matter_closer(lines, 1, min(len(lines), _MAX_LINES))
    if closer is None:
        return {}
    is_toml = lines[0].removeprefix(BOM).startswith("+")
    return _values("\n".join(lines[1:closer]), ".toml" if is_toml else ".yaml", page)


def _leading_json(text: str) -> Mapping[str, object]:
    """Hugo's third kind of front matter, which ends where its object does."""
    import json

    try:
        values: Mapping[str, object] = json.JSONDecoder().raw_decode(text)[0]
    except (ValueError, RecursionError):
        return {}
    return values


@lru_cache(maxsize=16)
def _values(text: str, extension: str, page: str) -> Mapping[str, object]:
    from marktidy.flavors.configuration import parse_values

    values = parse_values(text, extension, page)
    return values if isinstance(values, dict) else {}
