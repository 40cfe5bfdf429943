"""How many columns text takes in a fixed-width font."""

from collections.abc import Sequence

from marktidy.patterns import regex

_PICTURE = "[\u2190-\u2bff\U0001f000-\U0001faff]"
_SKIN_TONE = regex("[\U0001f3fb-\U0001f3ff]")
# A joined or skin-toned emoji is one wide picture even where its first character is narrow.
_EMOJI_SEQUENCE = regex(
    f"{_SKIN_TONE.pattern}|{_PICTURE}\ufe0f?(?:{_SKIN_TONE.pattern}|\u200d{_PICTURE}\ufe0f?)++"
    "|\U0001f3f4[\U000e0020-\U000e007f]++"
)
# wcwidth gives up at a control character.
_CONTROL = regex("[\0-\x1f\x7f-\x9f]")
# Zero-width spaces, joiners and marks of direction. Prettier gives each a column, and would
# undo any other padding.
_FORMATTING = regex("[\u061c\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\ufeff]")
# Punctuation, kana, ideographs, Hangul and full-width forms.
_ASCII_OR_COMMON_CJK = regex(
    "[ -~\u3001-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60]*+"
)


def text_widths(texts: Sequence[str], ambiguous_width: int = 1) -> list[int]:
    """The width of each text. A whole column at once is much quicker than cell by cell."""
    if _ASCII_OR_COMMON_CJK.fullmatch("".join(texts)):
        # Each wide character of these takes three bytes.
        return [(len(text) + len(text.encode())) // 2 for text in texts]
    # Its tables take longer to load than most files take to format.
    from wcwidth import wcswidth

    return [wcswidth(_with_stand_ins(text), ambiguous_width=ambiguous_width) for text in texts]


def _with_stand_ins(text: str) -> str:
    """The text with as many spaces as they take for the parts that wcwidth would mismeasure."""
    if text.isprintable() and not _SKIN_TONE.search(text):
        return text
    return _FORMATTING.sub(" ", _CONTROL.sub("", _EMOJI_SEQUENCE.sub("  ", text)))
