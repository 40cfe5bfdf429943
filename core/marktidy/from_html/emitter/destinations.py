"""Where links and images point: resolved, judged, and written as Markdown."""

from collections.abc import Callable
from urllib.parse import unquote, urljoin

from marktidy.from_html.emitter.escaping import escape_literal
from marktidy.html.addresses import is_allowed_link, is_inline_raster_image
from marktidy.patterns import regex

_CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))
# Browsers drop tabs and line ends from an address, and percent-encode other controls.
_CONTROLS = {code: f"%{code:02X}" for code in [*range(0x20), 0x7F]} | dict.fromkeys(b"\t\n\r", "")
_NEEDS_CARE = regex(r"[ ()<>\\&`]")
# Most addresses are like this, and need no resolving or escapes.
_PLAIN_ADDRESS = regex(r"(?:https?://)?+[A-Za-z0-9/#._?=%~+,-]++")
_BALANCED = regex(r"(?:[^()]++|\([^()]*+\))*+")
_CONTROL = regex(r"[\x00-\x1f]")
_SCHEME = regex(r"[a-z][a-z0-9+.\-]{0,30}:")
_MOST_NAMED = 10

# Given a picture's address, the one to write in its place, or None to leave it.
KeepPicture = Callable[[str], str | None]


class Addresses:
    """Resolves addresses, and remembers those that it refuses so that the user can be told."""

    def __init__(self, base_url: str, keep_picture: KeepPicture | None = None) -> None:
        self.base_url = base_url
        self._keep_picture = keep_picture
        # For each address that leads to one of the page's own headings, the new fragment.
        self.moved: dict[str, str] = {}
        self._refused: dict[str, dict[str, None]] = {"link": {}, "image": {}}

    def resolve(self, address: str, kind: str) -> str | None:
        """The address of a "link" or an "image", or None where it may not stay."""
        address = address.strip(_CONTROLS_AND_SPACE)
        if kind == "image" and self._keep_picture and (kept := self._keep_picture(address)):
            return kept
        if kind == "image" and is_inline_raster_image(address):
            return address.translate(_CONTROLS)
        if is_allowed_link(address):
            address = self._against_base(address.translate(_CONTROLS))
            # Against a relative base, `./javascript:x` loses its dot.
            if is_allowed_link(address):
                return address
        self._refused[kind][address] = None
        return None

    def _against_base(self, address: str) -> str:
        if not self.base_url or address.startswith(("https://", "http://")):
            return address
        try:
            return urljoin(self.base_url, address)
        except ValueError:
            return address

    def end_of_link(self, href: str, title: str | None) -> str | None:
        """What follows a link's text, or None where the address may not stay."""
        if href in self.moved:
            return f"]({_with_title(self.moved[href], title)})"
        if not (title or self.base_url) and _PLAIN_ADDRESS.fullmatch(href):
            return f"]({href})"
        address = self.resolve(href, "link")
        return None if address is None else f"]({destination(address, title)})"

    def notes(self) -> list[str]:
        return [_note(kind, list(refused)) for kind, refused in self._refused.items() if refused]


def destination(address: str, title: str | None) -> str:
    """What stands between the parentheses of a link."""
    if _NEEDS_CARE.search(address):
        address = escape_literal(address)
        address = address.replace("<", "\\<").replace(">", "\\>").replace("`", "%60")
        if " " in address:
            address = f"<{address}>"
        elif not _BALANCED.fullmatch(address):
            address = address.replace("(", "\\(").replace(")", "\\)")
    return _with_title(address, title)


def _with_title(address: str, title: str | None) -> str:
    if not title:
        return address
    title = escape_literal(title)
    title = _CONTROL.sub(lambda found: f"&#{ord(found[0])};", title.replace('"', '\\"'))
    # cmark takes the longest title that it can, and would read `\\"` as an escaped quote.
    if title.endswith("\\\\"):
        title = title[:-2] + "&#92;"
    return f'{address or "<>"} "{title}"'


def _note(kind: str, addresses: list[str]) -> str:
    found = (_SCHEME.match("".join(address[:200].lower().split())) for address in addresses)
    schemes = list(dict.fromkeys(scheme[0] if scheme else "disguised" for scheme in found))
    named = ", ".join(schemes[:5]) + (", \u2026" if len(schemes) > 5 else "")
    count = f"1 {kind} address" if len(addresses) == 1 else f"{len(addresses)} {kind} addresses"
    note = f"left out {count} ({named}) and kept the text"
    files = [
        address.replace("\\", "/").rstrip("/").rpartition("/")[2]
        for address in addresses
        if address[:5].lower() == "file:"
    ]
    return f"{note}: {listed(files)}" if files else note


def listed(paths: list[str]) -> str:
    """The first few of the paths in links, decoded and fit for a line of a message."""
    shown = ["".join(filter(str.isprintable, unquote(path)[-80:])) for path in paths[:_MOST_NAMED]]
    others = len(paths) - len(shown)
    return ", ".join(shown) + (f" and {others} more" if others else "")
