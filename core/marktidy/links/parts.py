"""The anchors that a page has from what it brings in: includes, partials and templates."""

import posixpath
import re
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from marktidy.errors import MarktidyError
from marktidy.flavors import Flavor, for_page
from marktidy.flavors.flavor import Numbering
from marktidy.flavors.parts import Id, Included, Instruction, Part, PossibleIds, Source
from marktidy.flavors.routing.routes import Route
from marktidy.links.mentions import Mention
from marktidy.links.targets import Targets, detached_targets, targets
from marktidy.workspace.snapshot import Snapshot

# Both bound the work for one page. Parts that include each other reach the first.
_MAX_DEPTH = 10
_MAX_PARTS = 500


class BroughtIn(NamedTuple):
    # Each included file with its own anchors, unless only a piece of it is shown.
    files: dict[str, Targets]
    # Every id that the parts are known to add.
    names: frozenset[str]
    possible: list[PossibleIds]

    def why_unjudged(self, name: str) -> str:
        """Why the page may have that id, or "" if no part can make it."""
        return next((each.reason for each in self.possible if re.fullmatch(each.pattern, name)), "")


def brought_in(
    page: str,
    own: Targets,
    flavor: Flavor,
    route_of: Callable[[str, Mention], Route],
    snapshot: Snapshot | None,
) -> BroughtIn:
    """All that the page's parts add. `route_of` resolves a mention that stands in a file."""
    files: dict[str, Targets] = {}
    names: set[str] = set()
    possible: dict[PossibleIds, None] = {}
    slugs, count = list(own.slugs), 0
    # Each file still to look through, after those by which it came in.
    waiting: deque[tuple[tuple[str, ...], Targets]] = deque([((page,), own)])
    while waiting:
        chain, known = waiting.popleft()
        instructions = [
            Instruction(text, [route_of(chain[-1], each) for each in mentions])
            for text, mentions in known.instructions
        ]
        for part in _parts_of(Source(page, chain[-1], instructions, snapshot), flavor):
            if isinstance(part, Included):
                count += 1
                read = _read(part, flavor, snapshot, chain, count)
                if isinstance(read, PossibleIds):
                    possible[read] = None
                elif read:
                    names.update(read.names)
                    slugs += read.slugs
                    waiting.append(((*chain, part.path), read))
                    if not part.cut:
                        files[part.path] = read
            elif isinstance(part, Id):
                names.add(part.name)
            else:
                possible[part] = None
    if count:
        # Namesakes are numbered across the whole page.
        names.update(map(Numbering(flavor.anchors).unique, slugs))
    return BroughtIn(files, frozenset(names), list(possible))


def _parts_of(source: Source, flavor: Flavor) -> Iterator[Part]:
    try:
        own = for_page(flavor, source.file) if source.file else flavor
        yield from own.anchors.brought_in(source)
    except MarktidyError as error:
        yield PossibleIds(str(error))


def _read(
    part: Included, flavor: Flavor, snapshot: Snapshot | None, chain: tuple[str, ...], count: int
) -> Targets | PossibleIds | None:
    """The anchors of an included file, or why they are unknown. None where it includes itself."""
    if part.path in chain and not part.cut:
        return None
    if len(chain) > _MAX_DEPTH or count > _MAX_PARTS:
        return PossibleIds("the page brings in too many parts to follow")
    unreadable = PossibleIds(f"its part {posixpath.basename(part.path)} cannot be read")
    if snapshot is None or snapshot.kind(part.path) != "file":
        return unreadable
    flavor = for_page(flavor, part.path)
    try:
        whole = snapshot.summary(part.path, flavor, targets, detached_targets)
        if not part.cut:
            return whole
        opened = snapshot.workspace.open_pages.get(part.path)
        document = opened() if opened else snapshot.read(part.path, flavor)
        text = part.cut("\n".join(document.lines))
        return detached_targets(snapshot.project.parsed(part.path, text.encode(), flavor))
    except MarktidyError:
        return unreadable
