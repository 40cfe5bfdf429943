"""What Git's history has said of one page's links, kept so that a keystroke need not read it."""

from collections.abc import Callable, Hashable

from marktidy.mending.lead import Lead


class Recollection:
    """History's answers. They hold no places, and so stay true while other text is edited."""

    def __init__(self) -> None:
        self._leads: dict[Hashable, Lead | None] = {}
        # Whether a question was asked that only reading history can answer.
        self.is_incomplete = False

    def lead(self, question: Hashable, read: Callable[[], Lead | None] | None) -> Lead | None:
        """The answer. Without `read`, only one that is known already."""
        if question not in self._leads:
            if read is None:
                self.is_incomplete = True
                return None
            self._leads[question] = read()
        return self._leads[question]

    @property
    def has_answers(self) -> bool:
        return bool(self._leads)
