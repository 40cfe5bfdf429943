"""Which addresses may stay in a link or an image, for the converter and the preview alike."""

import re
from typing import Literal
from urllib.parse import quote

from marktidy.patterns import regex

_ALLOWED_SCHEMES = frozenset({"http", "https", "mailto"})

# Whatever comes before a colon that is ahead of the path, the query and the fragment.
_BEFORE_COLON = regex(r"([^:/?#]*):")

# Browsers skip tabs, line ends and leading controls in an address, and older ones skipped more.
# Judging by the printable ASCII alone sees through all such padding.
_PADDING = regex(r"[^!-~]+")

_SCHEME = regex(r"[a-z][a-z0-9+.\-]*")

# An entity, a percent escape or a backslash could spell a scheme to a reader that decodes twice.
_ENCODED = regex(r"&#?\w|%[0-7][0-9a-f]|\\")
_ENTITY_BEFORE_PATH = regex(r"[^/?#:]*&(?:#|colon;|tab;|newline;)", re.IGNORECASE)

# SVG is left out because it can hold scripts.
_INLINE_RASTER_IMAGE = regex(
    r"\s*data:image/(?:png|apng|jpe?g|gif|webp|avif|bmp)[;,]", re.IGNORECASE | re.ASCII
)

# Browsers skip these anywhere in an address, and read a backslash as a slash.
_SKIPPED = regex(r"[\x00-\x20]+")
_REMOTE = regex(r"https?:|[/\\]{2}", re.IGNORECASE)
_HAS_SCHEME = regex(r"[^/?#]*:")
_RUNS_CODE = regex(r"(?:javascript|vbscript|livescript|data(?!:(?:image|audio|video)/)):")

# What would end or change a link's destination or make a template of it, and the variation
# selectors, which nobody can see.
_UNFIT_IN_LINK = regex(r"[\s\x00-\x1f\x7f\"'%&(){}<>\\`|$\ufe00-\ufe0f]")

ImageKind = Literal["inline", "local", "remote", "blocked"]


def is_allowed_link(address: str) -> bool:
    """Whether the address is http, https, mailto or relative, however a scheme is disguised."""
    if _ENTITY_BEFORE_PATH.match(address):
        return False
    before_colon = _BEFORE_COLON.match(address)
    if before_colon is None:
        return True
    scheme = _PADDING.sub("", before_colon[1]).lower()
    if _SCHEME.fullmatch(scheme):
        return scheme in _ALLOWED_SCHEMES
    return not _ENCODED.search(scheme)


def is_inline_raster_image(address: str) -> bool:
    """Whether the address is a `data:` picture in a format that cannot run anything."""
    return _INLINE_RASTER_IMAGE.match(address) is not None


def image_kind(address: str) -> ImageKind:
    if is_inline_raster_image(address):
        return "inline"
    if not is_allowed_link(address):
        return "blocked"
    bare = _SKIPPED.sub("", address)
    if _REMOTE.match(bare):
        return "remote"
    return "blocked" if bare.lower().startswith("mailto:") else "local"


def is_relative(address: str) -> bool:
    return image_kind(address) == "local" and not _HAS_SCHEME.match(address)


def runs_code(address: str) -> bool:
    """Whether a blocked address is an attack, and not merely another program's, as `tel:` is."""
    return _RUNS_CODE.match(_SKIPPED.sub("", address).lower()) is not None


def as_fragment(anchor: str, *, ascii_only: bool = False) -> str:
    """The anchor as it is written after the `#` of a link."""
    if ascii_only:
        return quote(anchor, safe="", errors="replace")
    return _UNFIT_IN_LINK.sub(lambda unfit: quote(unfit[0], safe=""), anchor)
