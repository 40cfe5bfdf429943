"""The one way to keep a derived result: `@per_block` for one block, `@query` for the document.

Neither lists what it depends on. A block never changes, so a result computed from one stays true.
A query is computed again when a query that it asked, or an `everywhere`, gives something new.

Both keep one result, for the latest arguments, and nobody may change it afterwards. Blocks move
without being replaced, so a result counts its lines from its block.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from marktidy.document.blocks import Block, Trigger
from marktidy.document.caching.block_results import BlockResults, Change
from marktidy.document.caching.block_search import BlockSearch

if TYPE_CHECKING:
    from marktidy.document.document import Document

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Block results that nobody reads must not keep replaced blocks alive.
_MAX_WAITING_CHANGES = 8


class per_block(Generic[Arguments, Result]):
    """Caches a function that reads nothing but its block and its other arguments."""

    def __init__(self, read: Callable[Concatenate[Block, Arguments], Result]) -> None:
        self._read: Callable[..., Result] = read
        self.triggers: tuple[Trigger, ...] = ()

    def __call__(self, block: Block, *arguments: Arguments.args, **_: Arguments.kwargs) -> Result:
        if block.results is None:
            block.results = {}
        kept = block.results.get(self)
        if kept is None or kept[0] != arguments:
            kept = block.results[self] = (arguments, self._read(block, *arguments))
        result: Result = kept[1]
        return result

    def everywhere(
        self, document: "Document", *arguments: Arguments.args, **_: Arguments.kwargs
    ) -> list[tuple[Block, Result]]:
        """The blocks whose result is not empty, in order. Only new blocks are read.

        The list is the same object until such a block comes or goes.
        """
        document.refresh()
        cache = document.cache
        results = cache.block_results.get(self)
        if results is None or results.arguments != arguments:
            likely = (
                cache.blocks_with(self.triggers, document) if self.triggers else document.blocks
            )
            results = cache.block_results[self] = BlockResults(
                self._read, self.triggers, arguments, likely
            )
            results.taken = len(cache.changes)
        elif results.taken < len(cache.changes):
            results.take(cache.changes)
        entries = results.entries()
        if cache.asked is not None:
            cache.asked.append(_Answer(self.everywhere, arguments, entries))
        return entries


PerBlock = TypeVar("PerBlock", bound=per_block[..., Any])


def only_blocks_with(*triggers: Trigger) -> Callable[[PerBlock], PerBlock]:
    """Declares that a `per_block` finds nothing in a block that holds none of the triggers.

    `everywhere` then searches the whole text for them, and runs no Python over the other blocks.
    A pattern is searched for far quicker if it starts with a fixed character.
    """

    def decorate(function: PerBlock) -> PerBlock:
        function.triggers = triggers
        return function

    return decorate


class query(Generic[Arguments, Result]):
    """Caches a function that learns about the document from queries and `everywhere` alone.

    A result equal to the last one is that same object, so the queries above it are spared.
    """

    def __init__(self, compute: Callable[Concatenate["Document", Arguments], Result]) -> None:
        self._compute: Callable[..., Result] = compute

    def __call__(
        self, document: "Document", *arguments: Arguments.args, **_: Arguments.kwargs
    ) -> Result:
        cache = document.cache
        kept = cache.results.get(self)
        if kept is None or kept.revision != document.revision or kept.arguments != arguments:
            asker, cache.asked = cache.asked, None
            try:
                kept = cache.results[self] = self._renewed(document, kept, arguments)
            finally:
                cache.asked = asker
        if cache.asked is not None:
            cache.asked.append(_Answer(self, arguments, kept.result))
        result: Result = kept.result
        return result

    def _renewed(
        self, document: "Document", kept: "_Kept | None", arguments: tuple[object, ...]
    ) -> "_Kept":
        if kept and kept.arguments == arguments and kept.still_holds(document):
            return kept._replace(revision=document.revision)
        answers = document.cache.asked = []
        result = self._compute(document, *arguments)
        if kept and kept.result == result:
            result = kept.result
        # A loop may have asked the same thing for each of its items.
        distinct = {(answer.ask, id(answer.result)): answer for answer in answers}
        return _Kept(arguments, result, list(distinct.values()), document.revision)


def depend_on(read: per_block[[], Any], document: "Document") -> None:
    """Has the running query computed again when a block in which `read` finds something changes."""
    read.everywhere(document)


class Cache:
    """The results that are kept for one document."""

    def __init__(self) -> None:
        self.block_results: dict[object, BlockResults] = {}
        self.results: dict[object, _Kept] = {}
        # Blocks removed and added. A keystroke pays only for the block results that it reads.
        self.changes: list[Change] = []
        # What the query that is being computed has asked so far.
        self.asked: list[_Answer] | None = None
        self._search: BlockSearch | None = None

    def blocks_with(self, triggers: tuple[Trigger, ...], document: "Document") -> list[Block]:
        if self._search is None:
            self._search = BlockSearch(document.lines)
        return self._search.blocks_with(triggers, document.block_at)

    def take_block_results_of(self, other: "Cache", copies: dict[Block, Block]) -> None:
        for key, results in other.block_results.items():
            results.take(other.changes)
            self.block_results[key] = results.copy(copies)

    def note_replaced(self, removed: list[Block], added: list[Block]) -> None:
        self._search = None
        if len(self.changes) >= _MAX_WAITING_CHANGES:
            for results in self.block_results.values():
                results.take(self.changes)
                results.taken = 0
            self.changes.clear()
        self.changes.append((removed, added))


class _Answer(NamedTuple):
    """One call that a query made while it was computed."""

    ask: Callable[..., object]
    arguments: tuple[object, ...]
    result: object


class _Kept(NamedTuple):
    """A query's last result, and what it was computed from."""

    arguments: tuple[object, ...]
    result: Any
    answers: list[_Answer]
    revision: int

    def still_holds(self, document: "Document") -> bool:
        """Whether all that the query asked still has the same answer."""
        return all(ask(document, *arguments) is old for ask, arguments, old in self.answers)
