"""Chooses how a mended link names its file: in the form that is most like the dead one's."""

import posixpath

from marktidy.links.addresses import Address
from marktidy.links.mentions import WrittenLink
from marktidy.links.resolving import LinkResolver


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


def _traits_of(path: str) -> tuple[object, ...]:
    """What a writer would notice about a path's form, the most striking first."""
    extension = posixpath.splitext(path)[1].replace(".mdx", ".md")
    return path.startswith("/"), extension, path.startswith("./"), path.endswith("/")
