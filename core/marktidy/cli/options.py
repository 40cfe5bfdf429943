"""The arguments and options that several commands take."""

import click

from marktidy.settings import definitions
from marktidy.workspace.files import STDIN


def _known_encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError) as error:
        raise click.BadParameter(f"{name!r} is not a text encoding") from error
    return name


def _choice_of(key: str) -> "click.Choice[str]":
    return click.Choice(dict(definitions())[key].metadata["choices"])


paths_argument = click.argument("paths", nargs=-1, required=True, metavar="PATH...")
file_argument = click.argument("file", default=STDIN)
encoding_option = click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    callback=_known_encoding,
    help="The encoding of the input.",
)
style_option = click.option("--style", type=_choice_of("table.style"), help="The style of tables.")
flavor_option = click.option("--flavor", type=_choice_of("flavor"), help="The kind of Markdown.")
stdin_filename_option = click.option(
    "--stdin-filename",
    default=STDIN,
    metavar="PATH",
    help="The file that stdin stands for, whose project settings then apply.",
)
