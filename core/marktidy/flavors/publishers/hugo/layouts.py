"""The ids that layouts and render hooks put around a page's content."""

import re

from marktidy.flavors.configuration import text_at
from marktidy.flavors.parts import Id, Part, PossibleIds
from marktidy.flavors.publishers.hugo.content import Content
from marktidy.flavors.publishers.hugo.templates import Templates, written_ids
from marktidy.flavors.routing.routes import Files
from marktidy.patterns import regex

_LAYOUTS = {"page": ("single", "page"), "section": ("list", "section"), "home": ("list",)}
_HOOKS = ("blockquote", "codeblock", "heading", "image", "link", "table")
# The content of other pages than the one that is laid out.
_SHOWS_OTHER_PAGES = regex(r"(?s)(?:range|with) [^{}]*(?:GetPage|Pages\b).{0,500}?\.Content\b")


def layout_parts(content: Content, templates: Templates, page: str, files: Files) -> list[Part]:
    place, values = content.place_of(page), files.once(content.values_of, page)
    section = place.stem.split("/")[0] if place.kind == "section" or "/" in place.path else ""
    kind_of_page = place.kind, text_at(values, "type") or section, text_at(values, "layout").lower()
    return files.derived(_parts_for, templates, *kind_of_page)


def _parts_for(
    files: Files, templates: Templates, kind: str, section: str, layout: str
) -> list[Part]:
    folders = ["", "_default/", *[f"{section}/"] * bool(section)]

    def named(*names: str) -> list[str]:
        stems = (folder + name for name in names for folder in folders)
        paths = (path for stem in stems for path in templates.find(files, stem))
        return [path for path in paths if path.endswith(".html")]

    own = named(layout) if layout else []
    own += named("index", "home") if kind == "home" else []
    own += templates.find(files, f"section/{section}") if kind == "section" else []
    hooks = (f"_markup/render-{name}" for name in _HOOKS)
    usual = templates.read(files, named("baseof", "all", *_LAYOUTS[kind], *hooks)).texts
    special = templates.read(files, own).texts
    if not all(map(files.text, own)):
        return [PossibleIds("the page's layout cannot be read")]
    found = written_ids("\n".join((usual | special).values()))
    parts: list[Part] = [*map(Id, sorted(found.names))]
    patterns = [*sorted(found.patterns), *(theme.ids for theme in templates.absent_themes)]
    parts += [PossibleIds("the site's layouts make such ids", each) for each in patterns]
    # What all pages share computes only the ids of its menus, to which no page links.
    texts = [text for path, text in special.items() if path in own or path not in usual]
    if kind == "section":
        texts += [text for path, text in usual.items() if f"/{section}/" in path]
    if any(written_ids(text).computed or _SHOWS_OTHER_PAGES.search(text) for text in texts):
        parts.append(PossibleIds("the page's layout makes ids"))
    is_listing = any(re.fullmatch(each.listing_layouts, layout) for each in templates.absent_themes)
    is_themes = (layout and is_listing) or (templates.lacks_others and (layout or kind == "home"))
    if is_themes and not own:
        parts.append(PossibleIds("the page's layout is not in the project"))
    return parts
