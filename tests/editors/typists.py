"""Random keys for real editors. ⏎ is Enter, ⇥ Tab, ⇤ Shift+Tab and ⌫ Backspace."""

import random

STARTS = [
    "- Budget‸\n",
    "| a   | b   |\n| --- | --- |\n| 1‸   | old |\n\nend\n",
    "1. [x] Dig‸\n2. Sow\n",
    "> 引用‸\n",
    "| 茶 | n |‸\n",
]
KEYS = [*"⏎⏎⏎⏎⇥⇥⇥⇤⇤|", "- ", "1. ", "ab⌫"]
WORDS = ["Q1", "绿茶", "two words", "[a](b)"]


def random_typing(seed, count, length=6):
    """Texts with a cursor, each with keys to type there."""
    chance = random.Random(seed)
    for start in (STARTS * count)[:count]:
        keys = [chance.choice(KEYS) + chance.choice([*WORDS, "", ""]) for _ in range(length)]
        yield start, "".join(keys)
