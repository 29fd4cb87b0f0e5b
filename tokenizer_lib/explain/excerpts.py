"""The stretch of a long text that is explained."""

from typing import NamedTuple

import regex

from tokenizer_lib.tokenizer import Tokenizer

EXCERPT_CHARACTERS = 600
_SEARCHED_CHARACTERS = 1_000
_WORD_START = regex.compile(r"(?<=\s)(?=\S)")


class Excerpt(NamedTuple):
    """`is_exact` says that its tokens are certain to be the ones that it has in the whole text."""

    text: str
    start: int
    is_exact: bool


def excerpt_at(tokenizer: Tokenizer, text: str, position: int) -> Excerpt:
    """The block of the text that holds a position. Any position in a block gives that block."""
    if len(text) <= 2 * EXCERPT_CHARACTERS:
        return Excerpt(text, 0, True)
    safe = tokenizer.cuts_in(text)

    def edge(block: int) -> tuple[int, bool]:
        at = min(block * EXCERPT_CHARACTERS, len(text))
        if at in (0, len(text)):
            return at, True
        reach = at + _SEARCHED_CHARACTERS
        for pattern in filter(None, (safe, _WORD_START)):
            if cut := pattern.search(text, at, reach):
                return cut.start(), pattern is safe
        return min(reach, len(text)), reach >= len(text)

    position = max(0, min(position, len(text) - 1))
    block = position // EXCERPT_CHARACTERS
    while edge(block)[0] > position:
        block -= 1
    later = block + 1
    while edge(later)[0] <= position:
        later += 1
    (start, starts_safely), (end, ends_safely) = edge(block), edge(later)
    return Excerpt(text[start:end], start, starts_safely and ends_safely)
