"""How far the check of a page's links goes, and what it counts on the way."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from marktidy.mending.recollection import Recollection

# Looking for what was meant is slow, and nobody reads further.
MOST_ADVISED = 200


@dataclass(kw_only=True)
class LinkInquiry:
    """The options and the counts of one page's check. The defaults suit an editor's request."""

    # Whether Git's history is asked about a dead link. The first time may take a second.
    reads_history: bool = False
    # Whether each link that cannot be judged is an `unjudged-link`.
    lists_unjudged: bool = False
    # For how many of a page's dead addresses a fix is looked for.
    most_advised: int = MOST_ADVISED
    # What history has said of this page before. It is asked first, and learns what is read.
    recollection: "Recollection | None" = None
    # The links so far that were found live or dead, and the others.
    checked: int = 0
    unjudged: int = 0
