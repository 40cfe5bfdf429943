"""`marktidy clean`: a filter for the output of a language model."""

import codecs
import os
from argparse import ArgumentParser
from collections.abc import Iterator

from marktidy.cli import options
from marktidy.cli.console import STDIN, settings_at, stdin, write_message, write_output
from marktidy.errors import MarktidyError
from marktidy.leaks import Leak
from marktidy.leaks.streams import Pipeline

_READ_BYTES = 1 << 16
# Bytes that are not UTF-8 come out as they went in.
_KEEP_BYTES = "surrogateescape"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_flag(parser, "--audit", "Change nothing, and list the leaks on stderr.")
    options.add_flag(parser, "--align", "Also align each table as it ends.")


def command(audit: bool, align: bool) -> int:
    """Stream stdin to stdout without leaked assistant markup."""
    status = 0

    def report(leak: Leak) -> None:
        nonlocal status
        if audit or leak.kind == "call":
            line, column = leak.span.start
            write_message(f"{STDIN}:{line + 1}:{column + 1}: {leak.code} {leak.message}")
            status = int(audit)

    pipeline = Pipeline(settings_at(STDIN), audit=audit, align=align, on_leak=report)
    for text in pipeline.run(_input_as_it_arrives()):
        write_output(text.encode("utf-8", _KEEP_BYTES))
    return status


def _input_as_it_arrives() -> Iterator[str]:
    decoder = codecs.getincrementaldecoder("utf-8")(_KEEP_BYTES)
    content = os.read(stdin().fileno(), _READ_BYTES)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise MarktidyError("the text is in the UTF-16 encoding; convert it to UTF-8")
    while content:
        yield decoder.decode(content)
        content = os.read(stdin().fileno(), _READ_BYTES)
    yield decoder.decode(b"", final=True)
