"""The arguments and options that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError

from marktidy.cli.console import STDIN
from marktidy.settings import definitions


def add_paths(parser: ArgumentParser, *, is_required: bool = True) -> None:
    about = "A file, a folder, or - for stdin." + ("" if is_required else " Default: this folder.")
    parser.add_argument("paths", nargs="+" if is_required else "*", metavar="PATH", help=about)
    parser.add_argument(
        "--stdin-filename",
        default=STDIN,
        metavar="PATH",
        help="The file that stdin stands for, whose project settings then apply.",
    )


def add_file(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default=STDIN, metavar="FILE", help="Default: stdin.")


def add_flag(parser: ArgumentParser, name: str, description: str) -> None:
    parser.add_argument(name, action="store_true", help=description)


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        default="utf-8",
        type=_known_encoding,
        help="The encoding of the input. Default: utf-8.",
    )


def add_style(parser: ArgumentParser) -> None:
    parser.add_argument("--style", choices=_choices_of("table.style"), help="The style of tables.")


def add_flavor(parser: ArgumentParser) -> None:
    parser.add_argument("--flavor", choices=_choices_of("flavor"), help="The kind of Markdown.")


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError) as error:
        raise ArgumentTypeError(f"{name!r} is not a text encoding") from error
    return name


def _choices_of(key: str) -> tuple[object, ...]:
    return next(about.choices for name, _, about in definitions() if name == key)
