"""Makes text fit for the parsers, which are written in C and Rust and take only real Unicode."""

from marktidy.patterns import regex

_SURROGATE = regex("[\ud800-\udfff]")


def without_surrogates(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which keeps every offset."""
    return _SURROGATE.sub("\ufffd", text)
