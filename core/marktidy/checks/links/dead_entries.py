"""An entry of a site's navigation, or a redirect's target, that names nothing."""

from marktidy.checks.finding import Finding
from marktidy.checks.links.link_findings import LinkFindings
from marktidy.checks.links.link_inquiry import LinkInquiry
from marktidy.checks.links.link_verdicts import verdict_on
from marktidy.document import Document
from marktidy.flavors import Flavor
from marktidy.links.listings import entries_in
from marktidy.links.resolving import LinkResolver
from marktidy.settings import Settings
from marktidy.workspace.snapshot import Snapshot


def entry_findings(
    file: Document,
    site: Flavor,
    settings: Settings,
    snapshot: Snapshot,
    *,
    hints: bool,
    inquiry: LinkInquiry,
) -> list[Finding]:
    """The findings in a file of the site's configuration, whose text is no Markdown."""
    file.use_flavor(site)
    resolver = LinkResolver(file, snapshot)
    report, found = LinkFindings(resolver, settings, inquiry), []
    for entry in entries_in(site, resolver.page, "\n".join(file.lines))[0]:
        verdict = verdict_on(resolver, entry.address, entry.kind)
        if verdict is not None and (finding := report.finding_on(entry, verdict)):
            level = settings.checks.get(finding.code, finding.severity)
            if level != "off" and (hints or level != "hint"):
                found.append(finding._replace(severity=level))
    return found
