"""A diagnosis quick enough to follow every pause in typing."""

from dataclasses import replace

import regex

from tokenizer_lib.doctor.exam import with_texts
from tokenizer_lib.doctor.passages import cut_at_space
from tokenizer_lib.limits import DOCTOR_LINE_CHARACTERS, DOCTOR_LINE_ROWS
from tokenizer_lib.setups import Row, Setup

_KEPT_END = 60
_CHARACTERS_A_WORD = 6
_FIRST_GRAPHEME = regex.compile(r"\X")
_LAST_GRAPHEMES = regex.compile(r"[\p{C}\p{M}]+$")


def abridged(setup: Setup) -> Setup:
    """The first rows, each with its start and its very end. The cost does not grow with a text.

    A finding on it is true of the whole setup too, but its figures are not.
    """
    texts, pairs = setup.texts[:DOCTOR_LINE_ROWS], setup.pairs[:DOCTOR_LINE_ROWS]
    contents = [each["content"] for each in setup.messages if isinstance(each.get("content"), str)]
    share = _share([len(each) for each in [*texts, *pairs, *contents]])

    def shorten(text: str) -> str:
        if len(text) <= share + _KEPT_END:
            return text
        # A cut inside an emoji would leave a stray joiner, and a false alarm.
        start = _LAST_GRAPHEMES.sub("", cut_at_space(text, share))
        return f"{start} {_FIRST_GRAPHEME.sub('', text[-_KEPT_END:], count=1)}"

    def fewer_words(rows: list[Row]) -> list[Row]:
        return [row if isinstance(row, str) else row[: share // _CHARACTERS_A_WORD] for row in rows]

    return with_texts(replace(setup, texts=fewer_words(texts), pairs=fewer_words(pairs)), shorten)


def _share(sizes: list[int]) -> int:
    """The most characters that a row may keep. Short rows leave their room to long ones."""
    room, rows = DOCTOR_LINE_CHARACTERS, len(sizes)
    for size in sorted(sizes)[:-1]:
        if size * rows <= room:
            room, rows = room - size, rows - 1
    return max(room // max(rows, 1), _KEPT_END)
