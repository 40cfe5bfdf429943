"""Evidence from history: a link's heading was reworded, or its section went to another page."""

import re
from functools import lru_cache, partial

from marktidy.flavors import for_page
from marktidy.flavors.routing.routes import is_markdown
from marktidy.links.resolving import flavor_of_link
from marktidy.mending.lead import Lead, letters_of
from marktidy.mending.link_history import LinkHistory
from marktidy.mending.sections import (
    Section,
    arrivals,
    body_likeness,
    have_like_titles,
    is_continued_by,
    sections_in,
    successor,
)
from marktidy.mending.translations import differ_in_language
from marktidy.workspace.history.past import Past
from marktidy.workspace.history.renames import shared_names
from marktidy.workspace.history.timeline import NOW, age_of_change

_MOST_CHANGES = 10
# How much of its text a section must take along to another page, if it keeps its heading.
_LEAST_UNDER_SAME_HEADING = 0.3
_LINES_SEARCHED_FOR = 3


def moved_section(history: LinkHistory, page: str, anchor: str) -> Lead | None:
    """Where the section is now, or that it was removed. None if the page never had the anchor."""
    past = history.past
    # A link is most likely to have been alive when it was written.
    written = [age for age, _ in history.lifetime[-1:]]
    for age, path in list(past.names(page, written))[-1:]:
        if _section_at(history, path, anchor, age):
            return section_followed(history, path, anchor, age)
    for age, path in past.names(page, past.timeline.ages(growth=0.5)):
        if _may_have(past.content(age, path), anchor) and _section_at(history, path, anchor, age):
            return section_followed(history, path, anchor, age)
    if history.link.address.path or history.origin is None:
        return None
    # The link named a section of the page that it was cut from.
    age, origin = history.origin
    why = f"The link came from another page {past.when(age - 1)}."
    return section_followed(history, origin, anchor, age, why)


def section_followed(
    history: LinkHistory, page: str, anchor: str, age: int, why: str = ""
) -> Lead | None:
    """Follows the section that had the anchor at that age, through each change to it."""
    past = history.past
    if not _section_at(history, page, anchor, age):
        return None
    for _ in range(_MOST_CHANGES):
        if now := _section_at(history, page, anchor, NOW):
            meant = anchor if anchor in now.names else now.anchor
            return Lead(page, why, anchor=meant) if why else None
        age = _age_of_loss(history, page, anchor, age)
        old, before = _section_at(history, page, anchor, age + 1), _sections(history, page, age + 1)
        assert old
        same_page = page if past.exists(age, page) else past.new_place(page, age)
        if same_page and _section_at(history, same_page, anchor, age):
            page = same_page
            continue
        after = _sections(history, same_page, age) if same_page else []
        if same_page and (new := successor(old, before, after)) and new.anchor:
            page, anchor, why = same_page, new.anchor, f"The heading was renamed {past.when(age)}."
        elif found := _in_another_page(history, old, page, age):
            (page, anchor), why = found, f"The section was moved {past.when(age)}."
        else:
            return Lead(None, f"The heading was removed {past.when(age)}.")
        if not anchor:
            return Lead(past.fate(page, age).path, why, anchor="")
    return None


def _age_of_loss(history: LinkHistory, page: str, anchor: str, age: int) -> int:
    """The age of a change that took the anchor from the page, which had it at that age."""
    section_at = partial(_section_at, history, page, anchor)
    section = section_at(age)
    assert section
    # Parsing each version is most of the time, and an anchor mostly goes when its line does.
    line = re.compile(rb"(?m)\n%b\r?$" % re.escape(section.line.encode()))
    content = partial(history.past.content, path=page)
    lost = age_of_change(lambda age: line.search(b"\n" + (content(age) or b"")), NOW, age)
    if not section_at(lost + 1):
        return age_of_change(section_at, lost + 1, age)
    return age_of_change(section_at, NOW, lost) if section_at(lost) else lost


def _may_have(content: bytes | None, anchor: str) -> bool:
    """Whether a version is worth parsing: a line with a `#` at its start has the anchor's words."""
    return letters_of(anchor).rstrip("0123456789") in _letters_of_marked_lines(content or b"")


@lru_cache(maxsize=256)
def _letters_of_marked_lines(content: bytes) -> str:
    lines = content.decode(errors="replace").split("\n")
    return letters_of("".join(line for line in lines if line.startswith("#")))


def _in_another_page(
    history: LinkHistory, old: Section, origin: str, age: int
) -> tuple[str, str] | None:
    """The page that got the section in that change, and its anchor, or "" for the whole page."""
    lines = sorted(old.body.split("\n"), key=len)[-_LINES_SEARCHED_FOR:]
    signs = [text.encode() for text in (old.title, *lines) if text]
    ranked = sorted(
        (body_likeness(old, new), shared_names(page, origin), page, new.anchor or "")
        for page in history.past.changed_pages(age)
        if page != origin and not differ_in_language(page, origin)
        if _gained_any(history.past, page, age, signs)
        for new in _sections_gained(history, page, age)
        if is_continued_by(old, new) or _is_namesake_of(old, new)
    )
    if not ranked or (len(ranked) > 1 and ranked[-1][:2] == ranked[-2][:2]):
        return None
    *_, page, anchor = ranked[-1]
    # A section that became a page may have had its text divided under new headings.
    first = _sections_gained(history, page, age)[0]
    is_whole_page = first.anchor is None and have_like_titles(old, first)
    return page, "" if is_whole_page and anchor not in old.names else anchor


def _gained_any(past: Past, page: str, age: int, texts: list[bytes]) -> bool:
    """Whether that change added one of the texts. Two pages may have had one all along."""
    after, before = (past.content(each, page) or b"" for each in (age, age + 1))
    return any(after.count(text) > before.count(text) for text in texts)


def _sections_gained(history: LinkHistory, page: str, age: int) -> list[Section]:
    past, sections = history.past, _sections(history, page, age)
    if past.exists(age + 1, page):
        return arrivals(_sections(history, page, age + 1), sections)
    # A new page may be the section, with its title in the front matter or as its first heading.
    if sections and sections[0].level == 1:
        return [sections[0]._replace(anchor=None), *sections[1:]]
    text = (past.content(age, page) or b"").decode(errors="replace")
    return [Section(None, frozenset(), 1, "", text.partition("\n#")[0]), *sections]


def _is_namesake_of(old: Section, new: Section) -> bool:
    is_alike = old.body == new.body or body_likeness(old, new) >= _LEAST_UNDER_SAME_HEADING
    return old.title == new.title and is_alike


def _section_at(history: LinkHistory, page: str, anchor: str, age: int) -> Section | None:
    sections, rule = _sections(history, page, age), history.resolver.flavor.anchors
    if rule.compared_as:
        wanted = rule.compared_as(anchor)
        found = (each for each in sections if wanted in map(rule.compared_as, each.names))
    else:
        # A link in the wrong letter case may have been dead all along, but means the section still.
        names = (anchor, anchor.lower())
        found = (each for name in names for each in sections if name in each.names)
    return next(found, None)


def _sections(history: LinkHistory, page: str, age: int) -> list[Section]:
    if not is_markdown(page):
        return []
    flavor = flavor_of_link(history.link.address, history.resolver.flavor)
    return sections_in(history.past.content(age, page), for_page(flavor, page))
