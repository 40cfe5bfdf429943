"""Words the finding for a dead or an unjudged link, with the fix that the evidence gives."""

from functools import cached_property
from typing import TYPE_CHECKING

from marktidy.checks.finding import Finding, Fix, LinkTarget, shown
from marktidy.checks.links.link_inquiry import MOST_ADVISED, LinkInquiry
from marktidy.document import Edit
from marktidy.document.ignores import is_ignored
from marktidy.flavors.routing.routes import Route
from marktidy.links.mentions import WrittenLink
from marktidy.links.resolving import LinkResolver, Verdict
from marktidy.settings import Settings
from marktidy.workspace.generated import lines_of_others
from marktidy.workspace.settings_files import gitignore_patterns

if TYPE_CHECKING:
    from marktidy.mending.advice import Advice, Adviser


class LinkFindings:
    """The findings for the links of one page or one file of a site's configuration."""

    def __init__(self, resolver: LinkResolver, settings: Settings, inquiry: LinkInquiry) -> None:
        self._resolver, self._inquiry = resolver, inquiry
        self._ignored = settings.links.ignore
        self._advised = 0

    def finding_on(self, link: WrittenLink, verdict: Verdict) -> Finding | None:
        """Counts the link, and gives what there is to say of it."""
        route = self._resolver.route(link.address, link.kind)
        if any(verdict) and self._is_ignored(link, route):
            return None
        if verdict.doubt and not self._was_moved(link, route):
            self._inquiry.unjudged += 1
            return _unjudged(link, route, verdict.doubt) if self._inquiry.lists_unjudged else None
        self._inquiry.checked += 1
        return self._dead(link, route) if any(verdict) else None

    def _is_ignored(self, link: WrittenLink, route: Route) -> bool:
        """Whether `links.ignore` covers the address as written, or the file that it names."""
        if not self._ignored:
            return False
        (path, fragment), snapshot = link.address, self._resolver.snapshot
        paths = [path, snapshot.project.shown(route.path)] if snapshot and route.path else [path]
        endings = ("", f"#{fragment}") if fragment else ("",)
        patterns = gitignore_patterns(self._ignored)
        return any(
            patterns.match_file(each + end) for each in paths for end in endings if each + end
        )

    def _dead(self, link: WrittenLink, route: Route) -> Finding:
        code, message = self._fault(link, route)
        found = Finding(link.span, code, message, target=_target_of(link, route))
        if link.kind == "spaced":
            return found._replace(fixes=(_without_spaces(link),))
        if (advice := self._advice_on(link)) is None:
            return found
        message = f"{message} {shown(advice.why)}".rstrip()
        if not advice.edits:
            return found._replace(message=message)
        is_certain = advice.is_certain and self._is_the_writers(link)
        meant = shown(advice.meant)
        mended = shown(advice.address_of(link))
        account = f"changed {shown(link.text)} to {mended}. {shown(advice.why)}".rstrip()
        fix = Fix(f"Link to {meant}", lambda: advice.edits, is_certain, account)
        return found._replace(message=f"{message} Did you mean {meant}?", fixes=(fix,))

    def _is_the_writers(self, link: WrittenLink) -> bool:
        """Whether the link is neither generated, nor text that a symbolic link shows here too."""
        snapshot, page = self._resolver.snapshot, self._resolver.page
        if snapshot and snapshot.real(page) != page:
            return False
        return not is_ignored(self._lines_of_others, link.span.start.line)

    @cached_property
    def _lines_of_others(self) -> list[range]:
        return lines_of_others(self._resolver.document)

    def _was_moved(self, link: WrittenLink, route: Route) -> bool:
        """Whether an excused link names a file that Git shows was moved, and so is dead."""
        snapshot = self._resolver.snapshot
        knows_history = self._inquiry.reads_history or self._inquiry.recollection
        if not (knows_history and snapshot and route.kind == "unknown"):
            return False
        is_missing = bool(route.path) and snapshot.kind(route.path) == "missing"
        return is_missing and self._resolver.is_published and self._adviser(link).was_moved()

    def _fault(self, link: WrittenLink, route: Route) -> tuple[str, str]:
        address, reason = shown(link.text), "" if route.kind == "unknown" else route.reason
        if route.kind == "folder" and link.kind in ("image", "src"):
            reason = "shows no picture for a folder"
        if reason:
            return (
                "broken-link",
                f"{address} leads nowhere: {self._resolver.flavor.title} {reason}.",
            )
        if route.kind in ("file", "folder"):
            return "broken-fragment", f"No heading or anchor matches {address}."
        what = "picture" if link.kind == "image" else "file"
        return "broken-link", f"There is no {what} at {address}."

    def _advice_on(self, link: WrittenLink) -> "Advice | None":
        self._advised += 1
        if self._advised > self._inquiry.most_advised:
            return None
        return self._adviser(link).advice()

    def _adviser(self, link: WrittenLink) -> "Adviser":
        # Imported here because most checks find no dead link.
        from marktidy.mending.advice import Adviser

        return Adviser(
            self._resolver,
            link,
            reads_history=self._inquiry.reads_history,
            guesses=self._advised <= MOST_ADVISED,
            recollection=self._inquiry.recollection,
        )


def _without_spaces(link: WrittenLink) -> Fix:
    edit = Edit(link.span, link.text.replace(" ", "%20"))
    account = f"changed {shown(link.text)} to {shown(edit.text)}."
    return Fix(f"Link to {shown(edit.text)}", lambda: [edit], True, account)


def _unjudged(link: WrittenLink, route: Route, doubt: str) -> Finding:
    message = f"{shown(link.text)} is not judged: {doubt}."
    target = _target_of(link, route)._replace(is_doubted=True)
    return Finding(link.span, "unjudged-link", message, severity="hint", target=target)


def _target_of(link: WrittenLink, route: Route) -> LinkTarget:
    return LinkTarget(route.path, link.address.fragment, is_doubted=route.kind == "unknown")
