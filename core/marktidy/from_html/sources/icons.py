"""Icons, which go, except where one is all that a table cell has to say."""

from marktidy.from_html.css import style_of
from marktidy.from_html.page import Page, classes_of, names, outermost
from marktidy.html.tree import Element, Text
from marktidy.patterns import regex

# Words that are there for screen readers alone, or that an icon font draws as a picture.
UNSEEN_LABELS = names(
    """sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only
    cdk-visually-hidden show-for-sr material-icons material-icons-outlined material-symbols-outlined
    material-symbols-rounded google-symbols"""
)
_CELLS = "td, th, [role=cell], [role=gridcell]"
_ICONS = "svg, mat-icon, i:empty, span:empty, [aria-label]"
_NEVER_READ = frozenset({"script", "style", "template", "noscript"})
_ICON_CLASS = regex(r"(?:fa|bi|icon|glyphicon|octicon|mdi|lucide|ti|ri|codicon)-([a-z-]{1,40})")
_NOT_ICON_NAMES = frozenset({"solid", "regular", "light", "brands", "fw", "xs", "sm", "md", "lg"})


def name_icons_in_cells(page: Page) -> None:
    """Writes out the icon that is alone in a cell, so that yes and no are not both empty."""
    by_role = [one for one in page.with_role if one.attr("role") in ("table", "grid")]
    tables = page.with_tag(("table",)) + by_role
    selector = ", ".join(filter(None, (_ICONS, page.selector_for(UNSEEN_LABELS))))
    icons = [icon for table in outermost(tables) for icon in table.select(selector)]
    for cell in dict.fromkeys(icon.closest(_CELLS) for icon in icons):
        drawn: list[Element] = []
        if cell is not None and _gather_icons(cell, drawn):
            _write_name(drawn)


def _gather_icons(parent: Element, icons: list[Element]) -> bool:
    """Adds the icons in `parent` to the list, and says whether it shows nothing else."""
    for child in parent:
        if type(child) is Text and child.data.strip():
            return False
        if type(child) is not Element or child.tag in _NEVER_READ or _is_hidden(child):
            continue
        if child.tag in ("img", "input", "table", "math", "video"):
            return False
        if not (child.tag == "svg" or _holds_unseen_words(child) or _gather_icons(child, icons)):
            return False
        icons.append(child)
    return True


def _is_hidden(element: Element) -> bool:
    return element.attr("hidden") is not None or style_of(element).display == "none"


def _write_name(icons: list[Element]) -> None:
    """Puts the best name that any of them has in its place."""
    for name_of in (_label, _words, _class_name):
        for icon in icons:
            if name := name_of(icon).strip():
                if icon.tag == "a":
                    icon.text = name
                else:
                    icon.replace_with(Text(name))
                return


def _label(icon: Element) -> str:
    return icon.attr("aria-label") or icon.attr("title") or ""


def _words(icon: Element) -> str:
    if icon.tag == "svg":
        return (icon.select_one("title, text") or Text("")).text
    return icon.text if _holds_unseen_words(icon) else ""


def _holds_unseen_words(element: Element) -> bool:
    return element.tag == "mat-icon" or not UNSEEN_LABELS.isdisjoint(classes_of(element))


def _class_name(icon: Element) -> str:
    named = (found[1] for found in map(_ICON_CLASS.fullmatch, classes_of(icon)) if found)
    return icon.attr("data-icon") or next((one for one in named if one not in _NOT_ICON_NAMES), "")
