"""Runs the filter over a stream of text, in such a way that no fault loses any of it."""

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, Protocol, overload

from marktidy.errors import MarktidyError
from marktidy.leaks.leak import Leak
from marktidy.leaks.scanner import Scanner
from marktidy.settings import Settings, with_options

if TYPE_CHECKING:
    from logging import Logger


@overload
def clean_stream(chunks: AsyncIterable[str], **options: Any) -> AsyncIterator[str]: ...
@overload
def clean_stream(chunks: Iterable[str], **options: Any) -> Iterator[str]: ...
def clean_stream(
    chunks: Iterable[str] | AsyncIterable[str],
    *,
    audit: bool = False,
    align: bool = False,
    on_leak: Callable[[Leak], object] | None = None,
    provider: str | None = None,
    model: str | None = None,
    providers: Iterable[str] | None = None,
    models: Iterable[str] | None = None,
    **options: object,
) -> Iterable[str] | AsyncIterable[str]:
    """The chunks without leaked markup, as they arrive. An async source gives an async iterator.

    `on_leak` is called with each finding. `audit` changes nothing, and logs the findings where
    there is no `on_leak`. `align` also aligns tables, by the settings given as further keywords.
    With `providers` or `models`, which are shell patterns, a stream whose `provider` or `model`
    matches none is returned as it came.
    """
    if not (_is_chosen(provider, providers) and _is_chosen(model, models)):
        return chunks
    pipeline = Pipeline(with_options(**options), audit=audit, align=align, on_leak=on_leak)
    if isinstance(chunks, AsyncIterable):
        return pipeline.run_async(chunks)
    return pipeline.run([chunks] if isinstance(chunks, str) else chunks)


class _Stage(Protocol):
    @property
    def held(self) -> str: ...

    def feed(self, chunk: str, *, final: bool = False) -> str: ...


class Pipeline:
    """The leak filter, then the table aligner. A stage that fails drops out, and the text flows."""

    def __init__(
        self,
        settings: Settings,
        *,
        audit: bool,
        align: bool,
        on_leak: Callable[[Leak], object] | None,
    ) -> None:
        if audit and align:
            raise MarktidyError("an audit changes nothing, so it cannot align tables")
        self._audit = audit
        self._stages: list[_Stage] = [Scanner(on_leak or (_log if audit else lambda _: None))]
        if align:
            from marktidy.tables.streaming import TableAligner

            self._stages.append(TableAligner(settings))

    def run(self, chunks: Iterable[str]) -> Iterator[str]:
        source = iter(chunks)
        try:
            for chunk in source:
                if (text := self._feed(chunk)) or self._audit:
                    yield text
        except GeneratorExit:
            # The reader has left. A source that is a generator may hold a connection open.
            if hasattr(source, "close"):
                source.close()
            raise
        except (Exception, KeyboardInterrupt):
            if held := self._held():
                yield held
            raise
        if text := self._feed("", final=True):
            yield text

    async def run_async(self, chunks: AsyncIterable[str]) -> AsyncIterator[str]:
        source = aiter(chunks)
        try:
            async for chunk in source:
                if (text := self._feed(chunk)) or self._audit:
                    yield text
        except GeneratorExit:
            if hasattr(source, "aclose"):
                await source.aclose()
            raise
        except Exception:
            if held := self._held():
                yield held
            raise
        if text := self._feed("", final=True):
            yield text

    def _feed(self, chunk: str, *, final: bool = False) -> str:
        # Some clients send None for a piece of the answer that has no text.
        if not (chunk or final):
            return chunk
        if not isinstance(chunk, str):
            raise MarktidyError(f"a stream must yield text, not {type(chunk).__name__}")
        text = chunk
        for stage in self._stages:
            try:
                text = stage.feed(text, final=final)
            except Exception as error:
                _logger().warning("marktidy: passing the rest of the stream on as it is: %s", error)
                self._stages = [other for other in self._stages if other is not stage]
                text = stage.held
        return chunk if self._audit else text

    def _held(self) -> str:
        return "" if self._audit else "".join(stage.held for stage in reversed(self._stages))


def _is_chosen(name: str | None, patterns: Iterable[str] | None) -> bool:
    if patterns is None:
        return True
    patterns = [patterns] if isinstance(patterns, str) else patterns
    return name is not None and any(fnmatchcase(name.lower(), each.lower()) for each in patterns)


def _log(leak: Leak) -> None:
    _logger().warning("line %d: %s", leak.span.start.line + 1, leak.message)


def _logger() -> "Logger":
    # Importing logging would add a tenth to the time before `marktidy clean` first writes.
    import logging

    return logging.getLogger("marktidy.leaks")
