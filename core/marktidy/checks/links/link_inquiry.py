"""How far the check of a page's links goes, and what it counts on the way."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from marktidy.mending.recollection import Recollection

# Looking for what was meant is slow, and nobody reads further.
MOST_ADVISED = 200


class LinkInquiry:
    """The defaults are quick enough for an editor's request."""

    def __init__(
        self,
        *,
        reads_history: bool = False,
        lists_unjudged: bool = False,
        most_advised: int = MOST_ADVISED,
        recollection: "Recollection | None" = None,
    ) -> None:
        # Whether Git's history is asked about a dead link. The first time may take a second.
        self.reads_history = reads_history
        # Whether each link that cannot be judged is an `unjudged-link`.
        self.lists_unjudged = lists_unjudged
        # For how many of a page's dead addresses a fix is looked for.
        self.most_advised = most_advised
        # What history has said of this page before. It is asked first, and learns what is read.
        self.recollection = recollection
        # The links so far that were found live or dead, and the others.
        self.checked = self.unjudged = 0
