"""The `marktidy` command. Each subcommand is the `command` of the module with its name."""

import gc
import sys
from importlib import import_module

import click

from marktidy import MarktidyError, __version__
from marktidy.workspace.files import discard_output

_COMMANDS = ["format", "check", "html2md", "md2html", "table", "toc", "clean"]


class _Commands(click.Group):
    """Imports only the subcommand that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"marktidy.cli.{cmd_name}").command
        return command


@click.group("marktidy", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="marktidy")
def _marktidy() -> None:
    """Tidy Markdown. Exit status: 0 done, 1 findings or would change, 2 an error."""


def main() -> None:
    # Nearly all that a command allocates lives until it ends, so looking for cycles seldom pays.
    gc.set_threshold(200_000, 50, 50)
    try:
        with _marktidy.make_context("marktidy", sys.argv[1:]) as context:
            status = _marktidy.invoke(context)
    except click.exceptions.Exit as finished:
        status = finished.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = 2
    except click.ClickException as error:
        status = report(error.format_message())
    except BrokenPipeError:
        discard_output()
        status = 0
    except (MarktidyError, OSError) as error:
        status = report(str(error))
    except MemoryError:
        status = report("the input needs more memory than there is")
    except KeyboardInterrupt:
        status = 130
    # Freeing what is left, and looking through it for cycles first, would only delay the exit.
    gc.freeze()
    sys.exit(status)


def report(message: str) -> int:
    """Tells the user of an error, in one line. Returns the exit status for it."""
    click.echo("marktidy: " + " ".join(message.splitlines()), err=True)
    return 2
