"""`marktidy clean`: a filter for the output of a language model."""

import codecs
import os
import sys
from collections.abc import Iterator

import click

from marktidy.errors import MarktidyError
from marktidy.leaks import Leak
from marktidy.leaks.streams import Pipeline
from marktidy.workspace.files import STDIN, settings_at, write_output

_READ_BYTES = 1 << 16
# Bytes that are not UTF-8 come out as they went in.
_KEEP_BYTES = "surrogateescape"


@click.command("clean")
@click.option("--audit", is_flag=True, help="Change nothing, and list the leaks on stderr.")
@click.option("--align", is_flag=True, help="Also align each table as it ends.")
def command(audit: bool, align: bool) -> int:
    """Stream stdin to stdout without leaked assistant markup."""
    status = 0

    def report(leak: Leak) -> None:
        nonlocal status
        if audit or leak.kind == "call":
            line, column = leak.span.start
            click.echo(f"{STDIN}:{line + 1}:{column + 1}: {leak.code} {leak.message}", err=True)
            status = int(audit)

    pipeline = Pipeline(settings_at(STDIN), audit=audit, align=align, on_leak=report)
    for text in pipeline.run(_input_as_it_arrives()):
        write_output(text.encode("utf-8", _KEEP_BYTES))
    return status


def _input_as_it_arrives() -> Iterator[str]:
    decoder = codecs.getincrementaldecoder("utf-8")(_KEEP_BYTES)
    content = os.read(sys.stdin.fileno(), _READ_BYTES)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise MarktidyError("the text is in the UTF-16 encoding; convert it to UTF-8")
    while content:
        yield decoder.decode(content)
        content = os.read(sys.stdin.fileno(), _READ_BYTES)
    yield decoder.decode(b"", final=True)
