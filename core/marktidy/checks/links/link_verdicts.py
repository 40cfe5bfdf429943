"""Whether an address is live, dead, or cannot be judged."""

from marktidy.document.caching.pausing import pause_point
from marktidy.flavors.routing.routes import ELSEWHERE, Route
from marktidy.links.addresses import Address
from marktidy.links.resolving import LIVE, LinkResolver, Verdict

DEAD = Verdict(is_dead=True)


def verdict_on(resolver: LinkResolver, address: Address, kind: str) -> Verdict | None:
    """What is known of the address. None for a link to the web, which is not checked."""
    pause_point()
    route = resolver.route(address, kind)
    if route.kind == "unknown":
        return None if route == ELSEWHERE else Verdict(doubt=_why_unknown(resolver, route))
    if route.kind == "missing":
        if not address.is_full and _is_built(resolver, route):
            return Verdict(doubt="Git ignores that file, so the site's build may write it")
        return DEAD
    if route.reason:
        return DEAD
    if kind in ("image", "src"):
        return DEAD if route.kind == "folder" else LIVE
    if not address.fragment:
        return LIVE
    verdict = resolver.verdict(route, address.fragment)
    if verdict.is_dead and not (address.path or resolver.is_published):
        return Verdict(doubt="the anchor may be in a page that includes this one")
    return verdict


def _why_unknown(resolver: LinkResolver, route: Route) -> str:
    snapshot = resolver.snapshot
    if route.reason:
        return route.reason
    if snapshot is None:
        return "the text is in no file"
    if route.path and snapshot.project.shown(route.path) == route.path:
        return "it leads out of the project"
    return "the files that are here do not show where it leads"


def _is_built(resolver: LinkResolver, route: Route) -> bool:
    """Whether the site's build writes the file, as is likely of one that Git would ignore."""
    snapshot, path = resolver.snapshot, route.path
    # The URL of a missing page is also that of one in MDX, and of a folder's own page.
    endings = (".md", ".mdx", "/index.md", "/index.mdx")
    paths = [path.removesuffix(".md") + end for end in endings] if path.endswith(".md") else [path]
    return bool(
        snapshot
        and resolver.flavor.configuration
        and not route.reason
        and any(map(snapshot.is_ignored, paths))
        # An ignored page comes from that build, which would have written the file by now.
        and not snapshot.is_ignored(resolver.page)
    )
