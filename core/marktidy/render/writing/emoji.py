"""`:emoji:` names, as GitHub draws them."""

from marktidy.document.parsing.markdown_parser import emoji_named
from marktidy.patterns import regex

# An address is matched whole, so that no name is found in it. `10:100:20` holds none either.
_NAME = regex(r"://\S+|(?<![A-Za-z0-9]):([a-z0-9_+-]{1,64}):(?![A-Za-z0-9])")
# The elements whose text is shown as written.
LITERAL_TAGS = frozenset({"code", "pre", "tt"})


def with_emoji(text: str) -> str:
    return _NAME.sub(lambda found: emoji_named(found[1]) if found[1] else found[0], text)
