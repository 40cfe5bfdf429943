"""The `marktidy` command.

Each subcommand is the module with its name: `add_arguments` declares what `command` takes, and
the docstring of `command` is its help. Only the one that runs is imported.
"""

import gc
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from functools import partial
from importlib import import_module
from typing import NoReturn

from marktidy import MarktidyError, __version__

_COMMANDS = ["format", "check", "move", "html2md", "md2html", "table", "toc", "clean"]
_SUMMARY = "Tidy Markdown. Exit status: 0 done, 1 findings or would change, 2 an error."


def main() -> None:
    # Nearly all that a command allocates lives until it ends, so looking for cycles seldom pays.
    gc.set_threshold(200_000, 50, 50)
    from marktidy.cli.console import explained, report

    try:
        status = _run(sys.argv[1:])
    except BrokenPipeError:
        status = 0
    except Exception as error:
        status = report(explained(error))
    except KeyboardInterrupt:
        status = 130
    # Freeing what is left, and looking through it for cycles first, would only delay the exit.
    gc.freeze()
    sys.exit(status)


class _Parser(ArgumentParser):
    def __init__(self, name: str, description: str) -> None:
        # Asking for the terminal's width would cost every run the import of shutil.
        layout = partial(RawDescriptionHelpFormatter, width=100, max_help_position=32)
        super().__init__(name, description=description, formatter_class=layout, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise MarktidyError(message)


def _run(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in _COMMANDS:
        return _run_without_command(arguments)
    name, *arguments = arguments
    module = import_module(f"marktidy.cli.{name}")
    parser = _Parser(f"marktidy {name}", module.command.__doc__)
    module.add_arguments(parser)
    # Options may stand between paths, but that way of parsing loses a `--`.
    parse = parser.parse_args if "--" in arguments else parser.parse_intermixed_args
    status: int = module.command(**vars(parse(arguments)))
    return status


def _run_without_command(arguments: list[str]) -> int:
    parser = _Parser("marktidy", _SUMMARY)
    parser.add_argument("--version", action="version", version=f"marktidy, version {__version__}")
    commands = parser.add_subparsers(
        title="commands", metavar="COMMAND", parser_class=ArgumentParser
    )
    for name in _COMMANDS:
        summary = "" if "--version" in arguments else _summary_of(name)
        commands.add_parser(name, help=summary)
    parser.parse_args(arguments)
    parser.print_help(sys.stderr)
    return 2


def _summary_of(name: str) -> str:
    description: str = import_module(f"marktidy.cli.{name}").command.__doc__ or ""
    return description.partition("\n")[0]
