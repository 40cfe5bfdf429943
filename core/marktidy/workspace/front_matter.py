"""The values in a page's YAML or TOML front matter. Nothing in it is ever run."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice

from marktidy.document.lines import BOM
from marktidy.document.structure import front_matter_closer

# Front matter that is longer is taken for none.
_MAX_LINES = 2000


def read_front_matter(page: str, lines: list[str] | None = None) -> Mapping[str, object]:
    """Empty where there is none, or it cannot be read. `lines` are those of a page that is open."""
    if lines is None:
        try:
            with open(page, encoding="utf-8", errors="replace") as stream:
                lines = [line.rstrip("\n") for line in islice(stream, _MAX_LINES)] or [""]
        except OSError:
            return {}
    if page.endswith((".json", ".yml", ".yaml")):
        return _values("\n".join(lines).removeprefix(BOM), page[page.rindex(".") :])
    closer = front_matter_closer(lines, 1, min(len(lines), _MAX_LINES))
    if closer is None:
        return {}
    is_toml = lines[0].removeprefix(BOM).startswith("+")
    return _values("\n".join(lines[1:closer]), ".toml" if is_toml else ".yaml")


@lru_cache(maxsize=16)
def _values(text: str, extension: str) -> Mapping[str, object]:
    from marktidy.flavors.configuration import parse_values

    values = parse_values(text, extension)
    return values if isinstance(values, dict) else {}
