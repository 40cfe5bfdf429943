"""The footnotes of Markdown renderers, Sphinx, Wikipedia, Word and LibreOffice.

A note becomes a footnote only where something refers to it, since Markdown hides any other.
"""

from urllib.parse import unquote

from marktidy.from_html.emitter.vocabulary import FOOTNOTE, FOOTNOTE_REFERENCE
from marktidy.from_html.page import Page, element_before, parent_of, replace
from marktidy.html.tree import Element
from marktidy.patterns import regex

# A class that the page has, and where its notes then are.
_NOTES = {
    "footnotes": ".footnotes li[id]",
    "footnote": ".footnote li[id], aside.footnote[id], div.footnote[id], table.footnote[id]",
    "references": "ol.references > li[id]",
    "MsoFootnoteText": "div[style*=mso-element][id]",
    "MsoEndnoteText": "div[style*=mso-element][id]",
    "sdfootnotesym": "div[id^=sdfootnote]",
    "sdendnotesym": "div[id^=sdendnote]",
}
_BACK_LINKS = (
    "[data-footnote-backref], [role=doc-backlink], .footnote-backref, .footnote-back, "
    ".reversefootnote, .mw-cite-backlink, .backrefs, .label, a[href*='#fnref'], "
    "a[href*='#_ftnref'], a[href*='#_ednref'], .sdfootnotesym, .sdendnotesym"
)
# GitHub and others keep the writer's own label in the note's id.
_NAMED = regex(r"(?:user-content-)?fn[-:]([\w.-]+?)(?:-[0-9a-f]{32})?")


def find_footnotes(page: Page) -> None:
    selectors = {selector for name, selector in _NOTES.items() if name in page.classes}
    if not selectors:
        return
    notes = {_key(note.attr("id") or ""): note for note in page.body.select(", ".join(selectors))}
    labels: dict[Element, str] = {}
    taken: set[str] = set()
    # Sphinx's pages are full of links to fragments, and its references have a class.
    references = "a.footnote-reference" if "footnote-reference" in page.classes else "a[href*='#']"
    for link in page.body.select(f"{references}, sup a"):
        target = (link.attr("href") or "").partition("#")[2]
        note = notes.get(_key(target))
        # A link with words for its text is a link.
        if note is None or len(link.text.strip()) > 12 or note in link.ancestors:
            continue
        if note not in labels:
            named = _NAMED.fullmatch(unquote(target))
            label = named[1] if named else str(len(labels) + 1)
            while label.casefold() in taken:
                label += f"-{len(labels)}"
            taken.add(label.casefold())
            labels[note] = label
        raised = parent_of(link)
        if raised is None or raised.tag != "sup" or raised.text.strip() != link.text.strip():
            raised = link
        replace(raised, Element(FOOTNOTE_REFERENCE, {"label": labels[note]}))
    lists = dict.fromkeys(filter(None, (note.closest("ol") for note in labels)))
    for note, label in labels.items():
        note.remove(_BACK_LINKS)
        if note.tag == "table":
            note.strip_tags("tbody, tr, td")
        note.tag = FOOTNOTE
        note.attrs["label"] = label
    for rule in filter(None, map(element_before, (*lists, *labels))):
        if rule.tag == "hr":
            rule.extract()


def _key(name: str) -> str:
    """A note's name in ids and links alike: `ftn1` of `_ftn1`, `sdfootnote1` of `…1sym`."""
    return unquote(name).removeprefix("user-content-").removeprefix("_").removesuffix("sym")
