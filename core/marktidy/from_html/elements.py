"""Which elements and attributes of a writer's own HTML can be converted to Markdown."""

from collections.abc import Iterator, Mapping

from marktidy.from_html.css import read_style
from marktidy.from_html.page import HEADINGS, names
from marktidy.html.addresses import image_kind, is_allowed_link

# What a clipboard puts around HTML, such as `<!--StartFragment-->`, goes by this name.
PACKAGING = "!packaging"

VOID = names("area base br col embed hr img input link meta param source track wbr")
# Their lines count, and their text is never Markdown.
RAW = names("pre script style textarea")
# These make no sense outside their list, table or page.
PARTS = names("li dt dd tr td th thead tbody tfoot head body")
HOLD_ONE_LINE = names("td th").union(HEADINGS)
HOLD_TEXT = HOLD_ONE_LINE | names("p li dt dd summary")
_CONVERTED_BLOCKS = (
    PARTS
    | HOLD_TEXT
    | names("""address article aside blockquote caption center col colgroup details div dl
        figcaption figure footer header hr html main menu nav ol pre section table ul""")
    | {PACKAGING}
)
# At the start of a line, each of these opens a block of HTML.
BLOCKS = (
    _CONVERTED_BLOCKS | RAW | names("base dialog fieldset form iframe link meta noscript title")
)
_CONVERTED_INLINES = names(
    """a b br cite code del dfn em font i img input ins kbd mark o:p q rp rt ruby s samp span strike
    strong sub sup tt var wbr"""
)
_KEPT_INLINES = names("abbr bdi bdo big data label small time u")
_KNOWN = _CONVERTED_BLOCKS | _CONVERTED_INLINES | _KEPT_INLINES
# What may stand in a `pre` that becomes a fence.
IN_CODE = names("pre code span div br font")

_CONVERTED_ATTRIBUTES = {
    "a": ("href", "title"),
    "img": ("src", "alt", "title"),
    "ol": ("start", "reversed", "type"),
    "li": ("value",),
    "td": ("align",),
    "th": ("align",),
    "input": ("type", "checked", "disabled"),
    "details": ("open",),
    "pre": ("lang",),
}
# Markdown loses these, but they tell which column a cell is in.
_SPANS = ("colspan", "rowspan")


def is_beyond_markdown(name: str, attributes: Mapping[str, str]) -> bool:
    """Whether the element would lose more than styling: an embed, a component, hidden text."""
    if name == "meta":
        return "charset" not in attributes and "http-equiv" not in attributes
    if name not in _KNOWN:
        return True
    # Handlers, Vue's directives and JSX's expressions.
    has_handler = any(key.startswith(("on", ":", "@", "v-")) for key in attributes)
    if has_handler or any(value.startswith("{") for value in attributes.values()):
        return True
    # Some sites read Markdown inside such an element, where GitHub's parser sees only text.
    if "markdown" in attributes:
        return True
    if name == "img":
        source = attributes.get("src")
        if not source or image_kind(source) == "blocked" or "srcset" in attributes:
            return True
    if name == "input" and attributes.get("type", "").lower() != "checkbox":
        return True
    if "title" in attributes and name in BLOCKS:
        return True
    return "hidden" in attributes or read_style(attributes.get("style", "")).hidden


def keeps_its_tags(name: str, attributes: Mapping[str, str]) -> bool:
    """Whether an element within a line stays HTML, around content that is converted."""
    if name == "a":
        return "href" not in attributes or not is_allowed_link(attributes["href"].strip())
    return name in _KEPT_INLINES or ("title" in attributes and name != "img")


def is_converted(name: str, attribute: str, value: str) -> bool:
    if attribute == "class":
        is_language = all(one.startswith(("language-", "lang-")) for one in value.split())
        return is_language and name in ("pre", "code")
    return attribute in _CONVERTED_ATTRIBUTES.get(name, ())


def is_needed(name: str, attribute: str, value: str) -> bool:
    return attribute in _SPANS or is_converted(name, attribute, value)


def presentation_of(name: str, attributes: Mapping[str, str]) -> Iterator[str]:
    """The names of what the element loses in Markdown."""
    if name in ("center", "font"):
        yield f"<{name}>"
    if name != "meta":
        yield from (key for key, value in attributes.items() if not is_converted(name, key, value))
