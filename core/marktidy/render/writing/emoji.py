"""`:emoji:` names, as GitHub draws them, and the names of a theme's icons."""

import re
from collections.abc import Callable

from marktidy.document.parsing.markdown_parser import emoji_named
from marktidy.patterns import regex
from marktidy.render.options import Options

# An address is matched whole, so that no name is found in it. `10:100:20` holds none either.
_NAME = regex(r"://\S+|(?<![A-Za-z0-9]):([a-z0-9_+-]{1,64}):(?![A-Za-z0-9])")
# The elements whose text is shown as written.
LITERAL_TAGS = frozenset({"code", "pre", "tt"})
# The theme's own pictures are not at hand. An icon that says something gets a sign that says the
# same, by the first of these words in its name.
_SIGNS = {
    **dict.fromkeys(("check", "checkbox"), "✓"),
    **dict.fromkeys(("close", "x", "xmark", "cancel"), "✕"),
    **dict.fromkeys(("alert", "warning", "exclamation"), "⚠\ufe0e"),
    **dict.fromkeys(("info", "information"), "ⓘ"),
    "right": "→",
    "left": "←",
    "up": "↑",
    "down": "↓",
    "download": "↓",
    "external": "↗\ufe0e",
    "plus": "+",
    "minus": "\u2212",
    "star": "★",
    "heart": "♥\ufe0e",
}
_ANY_ICON = "◇"


def with_emoji(text: str, options: Options, as_html: Callable[[str], str] = str) -> str:
    """The HTML of a text with its names drawn. `as_html` gives that of what is between them."""
    parts: list[str] = []
    done = 0
    for found in _NAME.finditer(text):
        if found[1]:
            parts += as_html(text[done : found.start()]), _drawn(found[1], options)
            done = found.end()
    return "".join(parts) + as_html(text[done:])


def _drawn(name: str, options: Options) -> str:
    if not (options.syntax.icons and re.fullmatch(options.syntax.icons, name)):
        return emoji_named(name)
    sign = next((_SIGNS[word] for word in name.split("-") if word in _SIGNS), _ANY_ICON)
    return sign if options.strict else f'<span class="icon" title="{name}">{sign}</span>'
