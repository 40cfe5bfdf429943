"""Finds the entries among a TOC's items, and tells generated entries from the writer's."""

from marktidy.document import Document
from marktidy.flavors.flavor import Anchors
from marktidy.headings.headings import Heading, Headings
from marktidy.headings.titles import (
    ATTRIBUTE_LIST,
    ids_in_attribute_lists,
    label_text,
    markdown_title,
)
from marktidy.links.targets import targets
from marktidy.patterns import regex
from marktidy.toc.entries import Groups, Item, Link

# What tells the anchors of namesakes apart.
_SUFFIX = regex(r"[-_][0-9]+\Z")


def find_entries(document: Document, found: Headings, lists: list[Item], body: range) -> Groups:
    """The items that link to a heading or to nothing, each with its link's target."""
    # A link in other words to one of these, as in "Back to top", is no entry.
    ways_back = found.title_and_caption(body.stop)
    # Who writes `{#id}` publishes where it works, whatever the flavor says.
    with_braces = [each for each in found if "{" in each.title.text]
    names = {name: each for each in with_braces for name, _, _ in ids_in_attribute_lists(each.text)}
    names |= found.by_name
    by_label = _sharing_anchors(found, body)
    groups = Groups()

    def take_as_entry(item: Item, link: Link) -> bool:
        """Notes on the item what its link leads to. False where that makes it no entry."""
        target = names.get(link.fragment)
        if link.fragment in found.contested:
            target = by_label.get((link.fragment, None), target)
            target = by_label.get((link.fragment, link.label), target)
        if target is None:
            other = targets(document).find(link.fragment)
            if other and other.heading is not None:
                target = found[other.heading]
            elif not targets(document).lacks(link.fragment):
                return False
        item.is_named = says(link.label, target) if target else item.text in found.texts
        is_ours = item.is_named or _makes_its_anchor(link, target, document.flavor.anchors)
        if not is_ours and target in ways_back:
            return False
        item.target = item.heading = target
        item.is_generated = link.is_alone and is_ours
        return True

    def visit(item: Item, group: Item, parent: Item | None) -> None:
        for child in item.children:
            if child.links and take_as_entry(child, child.links[0]):
                child.parent, child.depth = parent, parent.depth + 1 if parent else 0
                groups.setdefault(group, []).append(child)
                visit(child, group, child)
            else:
                visit(child, child, None)

    for each in lists:
        visit(each, each, None)
    return groups


def says(label: str, heading: Heading) -> bool:
    """Whether the label has the heading's words. Tools differ in formatting and spaces."""
    if label == heading.title.label:
        return True
    text = label_text(label)
    # doctoc writes an asterisk for each image.
    ignored = str.maketrans("", "", " \t*" if heading.title.has_image else " \t")
    wordings = (heading.text, ATTRIBUTE_LIST.sub("", heading.text))
    return any(text and text.translate(ignored) == each.translate(ignored) for each in wordings)


def _sharing_anchors(found: Headings, body: range) -> dict[tuple[str, str | None], Heading]:
    """The heading meant by a shared anchor, with a label or without. Those below come first."""
    below = found.count_above(body.stop)
    sharing = [each for each in found if each.anchor in found.contested]
    sharing.sort(key=lambda each: (not each.is_listable, each.index < below))
    return {
        (each.anchor or "", label): each
        for each in reversed(sharing)
        for label in (each.title.label, None)
    }


def _makes_its_anchor(link: Link, target: Heading | None, anchors: Anchors) -> bool:
    """Whether a heading with the link's label could have had the link's anchor."""
    slug = markdown_title(link.label, anchors).slug
    if target:
        return slug in (link.fragment, target.title.slug)
    # A picture at either end of a heading leaves a hyphen, and nothing in the label.
    forms = (link.fragment, _SUFFIX.sub("", link.fragment))
    return any(slug in (form, form.strip("-")) for form in forms)
