"""Small parts of the sentences that we show."""

import unicodedata
from itertools import accumulate


def counted(amount: int, noun: str, plural: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "row"), counted(1200, "entry", "entries")
    ('1 row', '1,200 entries')
    """
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def shortened(text: str, most: int) -> str:
    return text[:most] + "…" * (len(text) > most)


def narrowed(text: str, letters: int) -> str:
    """Shortened to about the width of so many Latin letters.

    >>> narrowed("abcdef", 5), narrowed("中文简体", 5)
    ('abcde…', '中文…')
    """
    return shortened(text, sum(end <= letters for end in accumulate(map(breadth, text))))


def breadth(text: str) -> float:
    """About how many Latin letters wide a text is."""
    return sum(2.4 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)
