"""What an inline style says about an element, as far as Markdown cares."""

from functools import lru_cache
from typing import NamedTuple

from marktidy.html.tree import Element
from marktidy.patterns import regex

_MONOSPACE = regex(
    r"mono(?:space)?\b|courier|consolas|menlo|monaco|lucida console|cascadia|source code|fira code"
)
_FAR_OFF = regex(r"-[0-9]{4,}(?:px|em)")
_WEIGHT = regex(r"(?<![\w.])(?:bold|bolder|[6-9]00)(?![\w.%])")
_VENDOR = regex(r"(?<!\S)-[a-z]+-")
_IS_VISIBLE = {"visible": True, "hidden": False, "collapse": False}


class Style(NamedTuple):
    hidden: bool = False
    # Unlike `hidden`, this can be turned on again further in.
    visible: bool | None = None
    # These three are None where the style does not say.
    bold: bool | None = None
    italic: bool | None = None
    monospace: bool | None = None
    struck: bool = False
    # "sub", "sup" or nothing.
    shift: str = ""
    # In today's one-word spelling, such as "inline-flex".
    display: str = ""
    # It floats or is placed by itself, so the line around it goes on.
    is_out_of_flow: bool = False
    is_column: bool = False
    white_space: str = ""
    # A browser writes out every inherited property on the outermost elements that it copies.
    is_computed: bool = False
    is_selectable: bool = True
    list_marker: str = ""

    @property
    def lays_out_children(self) -> bool:
        return self.display.endswith(("flex", "grid"))

    @property
    def keeps_line_ends(self) -> bool:
        return self.white_space.startswith(("pre", "break-spaces"))


def style_of(element: Element) -> Style:
    return read_style(element.attr("style") or "")


@lru_cache(maxsize=512)
def read_style(text: str) -> Style:
    declarations = (one.partition(":") for one in text.lower().split(";"))
    values = {name.strip(): value.partition("!")[0].strip() for name, _, value in declarations}
    font = values.get("font", "")
    weight, slant = values.get("font-weight", ""), values.get("font-style", "")
    family = values.get("font-family") or font
    bold = italic = None
    if _WEIGHT.search(weight or font):
        bold = True
    elif weight in ("normal", "lighter", "100", "200", "300", "400"):
        bold = False
    if (slant or font).startswith(("italic", "oblique")):
        italic = True
    elif slant == "normal":
        italic = False
    decoration = values.get("text-decoration", "") + values.get("text-decoration-line", "")
    return Style(
        hidden=_is_hidden(values),
        visible=_IS_VISIBLE.get(values.get("visibility", "")),
        bold=bold,
        italic=italic,
        monospace=is_monospace(family) if family else None,
        struck="line-through" in decoration,
        shift={"super": "sup", "sub": "sub"}.get(values.get("vertical-align", ""), ""),
        display=_standard_display(values.get("display", "")),
        is_out_of_flow=values.get("position") in ("absolute", "fixed")
        or values.get("float", "none") != "none",
        is_column="column" in values.get("flex-direction", "") + values.get("flex-flow", ""),
        white_space=values.get("white-space-collapse") or values.get("white-space", ""),
        is_computed="-webkit-text-stroke-width" in values or "orphans" in values,
        is_selectable="none" not in (values.get("user-select"), values.get("-webkit-user-select")),
        list_marker=values.get("list-style-type") or values.get("list-style", ""),
    )


def is_monospace(family: str) -> bool:
    names = family.lower().split(",")
    return _MONOSPACE.search(names[0]) is not None or names[-1].strip() == "monospace"


def _standard_display(value: str) -> str:
    """One spelling for `inline-flex`, `inline flex`, `-ms-inline-flexbox` and their like."""
    words = _VENDOR.sub("", value).replace("flexbox", "flex").replace("-", " ").split()
    inner = next((word for word in words if word in ("flex", "grid", "table")), "")
    if words in (["inline"], ["inline", "flow"], ["initial"], ["unset"], ["contents"], ["ruby"]):
        return "inline"
    if "inline" in words:
        return f"inline-{inner or 'block'}"
    if "block" in words or words in (["box"], ["flow"]):
        return inner or "block"
    return "-".join(words)


def _is_hidden(values: dict[str, str]) -> bool:
    return (
        values.get("display") == "none"
        or values.get("mso-hide") == "all"
        or (values.get("position") == "absolute" and bool(_FAR_OFF.match(values.get("left", ""))))
        or values.get("opacity") == "0" == values.get("font-size", "").removesuffix("px")
        or (values.get("max-height") in ("0", "0px") and values.get("overflow") == "hidden")
    )
