"""Find the text that each token stands for, where a library gives no offsets or wrong ones."""

from collections.abc import Callable, Sequence

import numpy as np

from tokenizer_lib.encoding import Spans, as_spans


def byte_spans(text: str, lengths: Sequence[int], skipped: bytes = b"") -> Spans:
    """Spans of tokens that take `lengths` bytes each, in turn, passing over `skipped` bytes.

    A token that holds part of a character gets the whole character.

    >>> byte_spans("aé", [2, 1]).tolist()
    [[0, 2], [1, 2]]
    """
    data = np.frombuffer(text.encode(), np.uint8)
    character_at = np.cumsum(data & 0xC0 != 0x80) - 1
    if skipped:
        character_at = character_at[~np.isin(data, list(skipped))]
    ends = np.cumsum(lengths, dtype=np.int64)
    return np.stack(
        [character_at[ends - np.asarray(lengths, np.int64)], character_at[ends - 1] + 1], 1
    )


def with_spaces(text: str, pieces: Sequence[bytes], offsets: Spans) -> Spans:
    """Give each piece that starts with a space marker the space that offsets leave out.

    A marker that stands for no space in the text, as at its start, gets an empty span.
    """
    spans = offsets.tolist()
    reached = 0
    for piece, span in zip(pieces, spans, strict=True):
        start = span[0]
        if piece.startswith(b" ") and text[start : min(start + 1, span[1])] != " ":
            if not piece.strip(b" ") and not text[start : span[1]].isspace():
                span[1] = start
            wanted = len(piece) - len(piece.lstrip(b" "))
            while span[0] > max(reached, start - wanted) and text[span[0] - 1] == " ":
                span[0] -= 1
        reached = max(reached, span[1])
    return as_spans(spans)


def without_characters(
    text: str, removed: set[str], locate: Callable[[str], Spans | None]
) -> Spans | None:
    """Offsets taken on the text less the `removed` characters, mapped back onto the text."""
    kept = np.array([index for index, each in enumerate(text) if each not in removed] + [len(text)])
    offsets = locate("".join(each for each in text if each not in removed))
    if offsets is None:
        return None
    starts, ends = offsets.T
    return np.stack([kept[starts], np.where(ends > starts, kept[ends - 1] + 1, kept[starts])], 1)
