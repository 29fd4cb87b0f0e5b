"""Small parts of the sentences that we show."""


def counted(amount: int, noun: str, plural: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "row"), counted(1200, "entry", "entries")
    ('1 row', '1,200 entries')
    """
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def shortened(text: str, most: int) -> str:
    return text[:most] + "…" * (len(text) > most)
