"""A heading that was retyped in the editor, to whose old anchor links still lead."""

from marktidy.checks.finding import Finding, shown
from marktidy.errors import counted
from marktidy.mending.retyped_headings import Retyped

_MOST_ANCHORS_NAMED = 3


def renamed_heading(retyped: Retyped) -> Finding:
    links, anchors = len(retyped.links), retyped.old_anchors
    files = len({each.page for each in retyped.links})
    named = " or ".join(f"#{shown(anchor)}" for anchor in anchors[:_MOST_ANCHORS_NAMED])
    verb = "leads" if links == 1 else "lead"
    message = f"{counted(links, 'link')} in {counted(files, 'file')} still {verb} to {named}"
    return Finding(retyped.span, "renamed-heading", message)
