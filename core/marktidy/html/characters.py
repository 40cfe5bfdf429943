"""Makes text fit for the parsers, which are written in C and Rust and take only real Unicode."""

import re


def without_surrogates(text: str) -> str:
    """U+FFFD is as long as a lone surrogate in every encoding, so places hold."""
    try:
        # Ten times quicker than searching for what it cannot encode.
        text.encode("utf-16-le")
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text
