"""Makes text fit for the parsers, which are written in C and Rust and take only real Unicode."""

import re


def without_surrogates(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which keeps every offset."""
    try:
        # Ten times quicker than searching for what it cannot encode.
        text.encode("utf-16-le")
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text
