"""The headings and tables that web applications build of `div`s with a `role`."""

from marktidy.from_html.page import Page
from marktidy.html.tree import Element

_TAGS = {
    "table": "table",
    "grid": "table",
    "rowgroup": "tbody",
    "row": "tr",
    "columnheader": "th",
    "rowheader": "th",
    "cell": "td",
    "gridcell": "td",
}
_PARENTS = {"tbody": ("table",), "tr": ("table", "tbody"), "th": ("tr",), "td": ("tr",)}
_GENERIC = ("div", "span", "p")


def apply_roles(page: Page) -> None:
    for element in page.with_role:
        if element.tag not in _GENERIC:
            continue
        role = element.attr("role")
        if role == "heading":
            level = element.attr("aria-level") or ""
            element.tag = "h" + (level if level in tuple("123456") else "2")
        elif role in ("table", "grid"):
            _make_table(element)


def _make_table(table: Element) -> None:
    """Gives a table its tags, unless some text is outside its cells and would have no place."""
    tags = {table: "table"}
    pending = [table]
    while pending:
        parent = pending.pop()
        for child in parent:
            tag = _TAGS.get(child.attr("role") or "", "") if type(child) is Element else ""
            if type(child) is Element and tags[parent] in _PARENTS.get(tag, ()):
                tags[child] = tag
                if tag in ("tbody", "tr"):
                    pending.append(child)
            elif child.text.strip() or (type(child) is Element and child.select_one("img")):
                return
    for element, tag in tags.items():
        element.tag = tag
