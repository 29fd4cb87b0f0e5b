"""How much of a text a tokenizer throws away, which would otherwise make it look cheap."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tokenizer_lib.encoding import Encoding, Kind, Span
from tokenizer_lib.limits import check_text
from tokenizer_lib.tokenizer import Tokenizer

TOLERATED_SHARE = 0.01
"""A stray sign or two does not spoil a count. Above this, the count is marked and not ranked."""

# A word space in Khmer and Thai, and two joiners that only shape the letters beside them.
_ZERO_WIDTH = "\u200b\u200c\u200d"

_unknown_ids: WeakKeyDictionary[Tokenizer, int | None] = WeakKeyDictionary()
_vanishing: WeakKeyDictionary[Tokenizer, dict[str, bool]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Loss:
    """In characters of the source. Whitespace is in none of the counts."""

    characters: int = 0
    unknown: int = 0
    dropped: int = 0

    @property
    def share(self) -> float:
        return (self.unknown + self.dropped) / self.characters if self.characters else 0.0

    @property
    def matters(self) -> bool:
        return self.share > TOLERATED_SHARE

    def __add__(self, other: "Loss") -> "Loss":
        return Loss(
            self.characters + other.characters,
            self.unknown + other.unknown,
            self.dropped + other.dropped,
        )


class Counted(NamedTuple):
    lengths: list[int]
    loss: Loss
    unknown: list[str]
    """The stretches of source that became unknown tokens."""


def lost_characters(encoding: Encoding) -> Loss:
    """The characters under an unknown token, and those that leave no trace."""
    return _count_encodings(encoding.tokenizer, [encoding]).loss


def count_with_loss(tokenizer: Tokenizer, texts: Sequence[str]) -> Counted:
    """Each text's length without special tokens, and what is lost of them all."""
    unknown = _unknown_id(tokenizer)
    # Only a pipeline that transformers runs unchanged has cuts.
    backend = getattr(tokenizer, "backend", None) if tokenizer.cuts else None
    if unknown is None or backend is None or tokenizer.may_stall(texts):
        return _count_encodings(tokenizer, tokenizer.encode_each(texts))
    # Asking the library for the unknown tokens' offsets alone takes a third of the time.
    for text in texts:
        check_text(text)
    found = backend.encode_batch(texts, add_special_tokens=False)
    hidden: list[str] = []
    for text, each in zip(texts, found, strict=True):
        hidden += _stretches(text, map(each.token_to_chars, _places(each.ids, unknown)))
    return Counted(list(map(len, found)), _loss(tokenizer, texts, hidden), hidden)


def _count_encodings(tokenizer: Tokenizer, encodings: Sequence[Encoding]) -> Counted:
    hidden: list[str] = []
    unlocated = 0
    if (unknown := _unknown_id(tokenizer)) is not None:
        for each in encodings:
            if places := _places(each.ids or [], unknown):
                hidden += _stretches(each.text, map(each.offsets.__getitem__, places))
                unlocated += 0 if tokenizer.has_offsets else _unspelt_characters(each, len(places))
    loss = _loss(tokenizer, [each.text for each in encodings], hidden)
    unlocated = min(unlocated, loss.characters - loss.dropped)
    return Counted(list(map(len, encodings)), loss + Loss(unknown=unlocated), hidden)


def _loss(tokenizer: Tokenizer, texts: Sequence[str], unknown: Sequence[str]) -> Loss:
    source, hidden = _visible_characters("".join(texts)), _visible_characters("".join(unknown))
    dropped = sum(
        source[each] - hidden.get(each, 0) for each in _vanishing_among(tokenizer, source)
    )
    return Loss(sum(source.values()), sum(hidden.values()), dropped)


def _unknown_id(tokenizer: Tokenizer) -> int | None:
    if tokenizer not in _unknown_ids:
        found = (each for each, kind in tokenizer.kinds.items() if kind is Kind.UNKNOWN)
        _unknown_ids[tokenizer] = next(found, None)
    return _unknown_ids[tokenizer]


def _places(ids: list[int], wanted: int) -> list[int]:
    return [index for index, each in enumerate(ids) if each == wanted] if wanted in ids else []


def _stretches(text: str, spans: Iterable[Span]) -> Iterator[str]:
    """The text under each span, less what the span before it covered."""
    reached = 0
    for start, end in spans:
        if end > reached:
            yield text[start if start > reached else reached : end]
            reached = end


def _vanishing_among(tokenizer: Tokenizer, characters: Collection[str]) -> list[str]:
    """Those that encode to nothing. Offsets cannot tell: they span marks stripped from a word."""
    if not tokenizer.has_ids:
        return []
    known = _vanishing.setdefault(tokenizer, {})
    new = [each for each in characters if each not in known]
    for character, encoding in zip(new, tokenizer.encode_each(new), strict=True):
        pieces = map(tokenizer.piece_bytes, encoding.ids or ())
        known[character] = not any(piece.strip(b" ") for piece in pieces)
    return [each for each in characters if known[each]]


def _visible_characters(text: str) -> dict[str, int]:
    counts = np.bincount(np.frombuffer(text.encode("utf-32-le"), np.uint32))
    present = (counts > 0).nonzero()[0]
    found = zip(map(chr, present.tolist()), counts[present].tolist(), strict=True)
    return {each: count for each, count in found if not (each.isspace() or each in _ZERO_WIDTH)}


def _unspelt_characters(encoding: Encoding, unknown_tokens: int) -> int:
    """With no offsets, what the known pieces do not spell is put down to the unknown ones."""
    known = [each for each in encoding.ids or () if each not in encoding.tokenizer.kinds]
    spelt = len("".join(encoding.tokenizer.decode(known).split()))
    return max(unknown_tokens, len("".join(encoding.text.split())) - spelt)
