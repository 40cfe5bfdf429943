"""Weighs the evidence for a dead link, and proves the mended link before it is offered.

History counts most, then the one target that the link can mean, and likeness last.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from marktidy.document import Edit
from marktidy.errors import MarktidyError
from marktidy.flavors.routing.routes import Route, is_markdown
from marktidy.links.addresses import Address
from marktidy.links.mentions import WrittenLink
from marktidy.links.resolving import LinkResolver
from marktidy.mending import only_target
from marktidy.mending.lead import Lead
from marktidy.mending.link_history import LinkHistory
from marktidy.mending.moved_files import moved_file, moved_from_another_base, moved_within
from marktidy.mending.moved_sections import moved_section
from marktidy.mending.paths import path_to, respelled
from marktidy.mending.recollection import Recollection
from marktidy.mending.slips import misspelt_anchor, misspelt_file
from marktidy.mending.translations import translated_heading
from marktidy.workspace.history.past import past_of

_FOUND = ("file", "folder")
# A project that passes its check should not wait for all of its history to be read.
_RECENT_COMMITS = 2000


class Advice(NamedTuple):
    # What is known of the link's target, in sentences.
    why: str = ""
    # The parts of the address that change, as they are to be written.
    meant: str = ""
    edits: tuple[Edit, ...] = ()
    # Whether the edits rest on evidence, and not on likeness alone.
    is_certain: bool = False

    def address_of(self, link: WrittenLink) -> str:
        """The link's whole address, as it is written after the edits."""
        text, (start, end) = link.text, link.span
        for span, new in sorted(self.edits, reverse=True):
            if start <= span.start <= end:
                first, last = (place.column - start.column for place in span)
                text = text[:first] + new + text[last:]
        return text


class Adviser:
    """Finds what one dead link means."""

    def __init__(
        self,
        resolver: LinkResolver,
        link: WrittenLink,
        *,
        reads_history: bool,
        guesses: bool = True,
        recollection: Recollection | None = None,
    ) -> None:
        self._resolver, self._link = resolver, link
        self._reads_history, self._guesses = reads_history, guesses
        self._route = resolver.route(link.address, link.kind)
        self._recollection = recollection or Recollection()

    def was_moved(self) -> bool:
        """Whether history shows that the file which the link names is now elsewhere."""
        return bool(self._from_history(moved_within, _RECENT_COMMITS))

    def advice(self) -> Advice:
        try:
            return self._advice()
        except MarktidyError:
            # The project is too large to search, or no link of this kind can spell the name.
            return Advice()

    def _advice(self) -> Advice:
        address, route, leads = self._link.address, self._route, []
        if route.kind == "file" and route.reason:
            # The link names the right file, which the site leaves out.
            return Advice()
        if route.kind not in _FOUND:
            lead = self._file()
            if not (lead and (address_of_file := self._address_of(lead, address, route))):
                return Advice(lead.why if lead and lead.file is None else "")
            leads.append(lead)
            address, route = address_of_file, self._resolver.route(address_of_file, self._link.kind)
        if address.fragment and self._resolver.lacks(route, address.fragment):
            lead = self._section(route, address.fragment)
            if not (lead and (address_of_section := self._address_of(lead, address, route))):
                return Advice(self._explained(leads, lead, route))
            leads.append(lead)
            address = address_of_section
        if not (leads and self._is_live(address)):
            return Advice()
        meant, edits = respelled(self._link, address)
        why = " ".join(lead.why for lead in leads if lead.why)
        return Advice(why, meant, edits, all(lead.is_certain for lead in leads))

    def _address_of(self, lead: Lead, old: Address, reached: Route) -> Address | None:
        """The address that follows the lead, and changes no more of the old one than it must."""
        fragment = old.fragment if lead.anchor is None else lead.anchor or None
        if lead.file is None:
            return None
        if reached.kind in _FOUND and lead.file == reached.page and (old.path or fragment):
            return Address(old.path, fragment)
        if lead.file == self._resolver.page and lead.anchor and not old.is_full:
            return Address("", fragment)
        path = path_to(self._resolver, self._link, lead.file)
        return Address(path, fragment) if path else None

    def _is_live(self, address: Address) -> bool:
        route = self._resolver.route(address, self._link.kind)
        if route.kind not in _FOUND or route.reason:
            return False
        if address.fragment == self._link.address.fragment:
            # The writer's own fragment may be one that cannot be judged, such as a PDF's.
            return not (address.fragment and self._resolver.lacks(route, address.fragment))
        return not any(self._resolver.verdict(route, address.fragment or ""))

    def _file(self) -> Lead | None:
        resolver, link, snapshot = self._resolver, self._link, self._resolver.snapshot
        if snapshot is None:
            return None
        past = self._from_history(moved_file)
        if past and past.file:
            return past
        # Where the file was deleted, one of its name elsewhere is another file.
        lead = (
            only_target.file_in_the_same_place(snapshot, self._route)
            or past
            or _only_one(
                only_target.anchor_without_its_mark(resolver, link),
                only_target.file_from_another_base(resolver, link),
            )
        )
        if lead:
            return lead._replace(is_certain=False) if self._is_for_a_build() else lead
        if (lead := self._from_history(moved_from_another_base)) or not self._guesses:
            return lead
        return misspelt_file(snapshot, self._route) or only_target.file_of_that_name(resolver, link)

    def _is_for_a_build(self) -> bool:
        """Whether a link outside any known site has the form of a URL, which a script may serve."""
        path = self._link.address.path
        is_url = path.endswith(".html") or (path.startswith("/") and not is_markdown(path))
        return is_url and not self._resolver.flavor.routes.folder

    def _section(self, route: Route, fragment: str) -> Lead | None:
        if (known := self._resolver.targets_of(route)) is None:
            return None
        past = self._from_history(moved_section, route.page, fragment)
        if past and past.file:
            return past
        page = route.page
        lead = only_target.anchor_with_the_same_words(known, page, fragment)
        if not lead and self._resolver.snapshot and self._link.address.path:
            lead = only_target.page_with_that_title(self._resolver.snapshot, page, fragment)
        lead = (
            lead
            or translated_heading(self._resolver, known, page, fragment)
            or past
            or only_target.file_behind_a_mark(self._resolver, self._link)
        )
        if lead or not self._guesses:
            return lead
        slip = misspelt_anchor(known, page, fragment)
        return slip or only_target.heading_named_by_text(self._resolver, self._link, known, page)

    def _from_history(self, find: Callable[..., Lead | None], *arguments: object) -> Lead | None:
        """The result of `find(history, *arguments)`, as far as history is or may be read."""
        question = (self._link.address, self._link.kind, find, arguments)
        read = partial(self._read_history, find, arguments) if self._reads_history else None
        return self._recollection.lead(question, read)

    def _read_history(
        self, find: Callable[..., Lead | None], arguments: tuple[object, ...]
    ) -> Lead | None:
        resolver = self._resolver
        if resolver.snapshot is None:
            return None
        try:
            past = past_of(resolver.snapshot, resolver.page)
            return find(LinkHistory(past, resolver, self._link), *arguments)
        except MarktidyError:
            # There is no history, or too little of it, or the project is too large to compare.
            return None

    def _explained(self, leads: list[Lead], last: Lead | None, route: Route) -> str:
        """What is known of a link that cannot be mended."""
        sentences = [lead.why for lead in leads if lead.is_certain]
        if sentences and self._resolver.snapshot:
            shown = self._resolver.snapshot.project.shown(route.path)
            sentences.append(f"The file is {shown}, which lacks the anchor.")
        return " ".join(filter(None, [*sentences, last.why if last and last.file is None else ""]))


def _only_one(*leads: Lead | None) -> Lead | None:
    """The first lead, which is no more than a suggestion if there is a second."""
    found = [lead for lead in leads if lead]
    return found[0]._replace(is_certain=False) if len(found) > 1 else next(iter(found), None)
