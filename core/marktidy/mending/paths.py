"""Spells a mended link, in the form that is most like the dead one's."""

import posixpath

from marktidy.document import Edit, Span
from marktidy.html.addresses import as_fragment
from marktidy.links.addresses import Address
from marktidy.links.mentions import WrittenLink
from marktidy.links.resolving import LinkResolver
from marktidy.links.spelling import address_edits, fragment_edit, fragment_span, path_edit


def path_to(resolver: LinkResolver, link: WrittenLink, file: str) -> str | None:
    """A path that the site's own rule takes to the file, or None if it has none."""
    assert resolver.snapshot
    rule = resolver.routes_for(link.address, link.kind)
    forms = list(rule.spellings(resolver.page, file, link.kind, resolver.snapshot).values())
    if link.address.path:
        wanted = _traits_of(link.address.path)
        forms.sort(key=lambda form: [a != b for a, b in zip(_traits_of(form), wanted, strict=True)])
    reachable = ("file",) if link.kind in ("image", "src") else ("file", "folder")
    for form in forms:
        route = resolver.route(Address(form, None), link.kind)
        if route.path == file and route.kind in reachable and not route.reason:
            return form
    return None


def respelled(link: WrittenLink, new: Address) -> tuple[str, tuple[Edit, ...]]:
    """The new text of the parts that change, and the edits that give the link that address."""
    old = link.address
    path = new.path if new.path != old.path else None
    edits = [] if path is None else [path_edit(link, path)]
    written = edits[0].text if edits else ""
    if new.fragment is None and old.fragment is not None:
        start, end = fragment_span(link)
        removal = Edit(Span(start._replace(column=start.column - 1), end), "")
        return written or link.text.partition("#")[0], (*edits, removal)
    if new.fragment and old.fragment is None:
        addition = Edit(Span.caret(link.span.end), "#" + as_fragment(new.fragment))
        return written + addition.text, (*edits, addition)
    fragment = new.fragment if new.fragment != old.fragment else None
    is_path_kept = bool(old.path) == bool(new.path)
    # Where a path comes or goes, the fragment is most of the address.
    if new.fragment and (fragment or not is_path_kept):
        written += "#" + fragment_edit(link, new.fragment).text
    if is_path_kept:
        return written, tuple(address_edits(link, path, fragment))
    return written, (*edits, fragment_edit(link, fragment)) if fragment else tuple(edits)


def _traits_of(path: str) -> tuple[object, ...]:
    """What a writer would notice about a path's form, the most striking first."""
    extension = posixpath.splitext(path.rstrip("/"))[1].replace(".mdx", ".md")
    return path.startswith("/"), extension, path.startswith("./"), path.endswith("/")
