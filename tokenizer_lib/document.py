"""A text that is being edited, encoded in pieces so that a keystroke redoes only one."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import Any, Self

import regex

from tokenizer_lib.encoding import Encoding, Kind
from tokenizer_lib.limits import check_text
from tokenizer_lib.tokenizer import Tokenizer

PIECE_CHARACTERS = 400


@dataclass(frozen=True)
class Counts:
    tokens: int
    special: int
    unknown: int
    characters: int
    bytes: int
    words: int
    """Runs of characters between whitespace."""
    crlfs: int


@dataclass(eq=False)
class Piece:
    encoding: Encoding
    counts: tuple[int, ...]
    """In the order of the fields of `Counts`."""
    drawn: dict[Any, Any] = field(default_factory=dict)
    """Where views keep what they made of this piece, for as long as it is in the text."""

    @classmethod
    def of(cls, encoding: Encoding, continues_word: bool = False) -> Self:
        text, kinds, ids = encoding.text, encoding.tokenizer.kinds, encoding.ids or ()
        special = unknown = 0
        if not kinds.keys().isdisjoint(ids):
            found = Counter(map(kinds.get, ids))
            special, unknown = found[Kind.SPECIAL], found[Kind.UNKNOWN]
        words = len(text.split()) - continues_word
        size = len(text.encode())
        counts = (len(encoding), special, unknown, len(text), size, words, text.count("\r\n"))
        return cls(encoding, counts)


class Document:
    """The same tokens as `tokenizer.encode(text)`. Pieces of `previous` are reused."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        text: str,
        *,
        add_special_tokens: bool = True,
        split_special_tokens: bool | None = None,
        previous: "Document | None" = None,
    ) -> None:
        check_text(text)
        self.tokenizer, self.text = tokenizer, text
        self._split = split_special_tokens
        self.drawn: dict[Any, Any] = {}
        """Where views keep what outlives an edit."""
        if previous and previous.tokenizer is tokenizer:
            self.drawn = previous.drawn
        if (cuts := tokenizer.cuts_in(text)) is None:
            self._body: list[Piece] = []
            (whole,) = tokenizer.encode_each(
                [text], add_special_tokens=add_special_tokens, split_special_tokens=self._split
            )
            self.pieces = [Piece.of(whole)]
        else:
            old = []
            if previous is not None and (previous.tokenizer, previous._split) == (
                tokenizer,
                self._split,
            ):
                old = previous._body
            self._body = self._encode_body(cuts, old)
            before, after = tokenizer.wrapping if add_special_tokens else ((), ())
            self.pieces = [*self._inserted(before), *self._body, *self._inserted(after)]
        columns = list(zip(*map(attrgetter("counts"), self.pieces), strict=True)) or [()] * 7
        self.counts = Counts(*map(sum, columns))
        self.token_starts = [0, *accumulate(columns[0])]
        self.character_starts = [0, *accumulate(columns[3])]

    def __len__(self) -> int:
        return self.counts.tokens

    @property
    def ids(self) -> list[int] | None:
        if not self.tokenizer.has_ids:
            return None
        return list(chain.from_iterable(piece.encoding.ids or () for piece in self.pieces))

    def locate(self, index: int) -> tuple[int, int]:
        """The number of the piece that holds a token, and the token's index within it."""
        number = bisect_right(self.token_starts, index) - 1
        return number, index - self.token_starts[number]

    def token_at(self, position: int) -> int:
        """The index of the first token that reaches a character position."""
        if not self.pieces or position <= 0:
            return 0
        number = min(bisect_right(self.character_starts, position - 1), len(self.pieces)) - 1
        ends = self.pieces[number].encoding.spans[:, 1]
        within = int(ends.searchsorted(position - self.character_starts[number]))
        return max(0, min(self.token_starts[number] + within, len(self) - 1))

    def record(self, index: int) -> dict[str, Any]:
        """One token as plain data. `start` and `end` are the library's offsets."""
        number, within = self.locate(index)
        encoding = self.pieces[number].encoding
        shift = 0 if encoding.is_inserted(within) else self.character_starts[number]
        start, end = encoding.offset_array[within].tolist()
        return {
            "index": index,
            "id": None if encoding.ids is None else encoding.ids[within],
            "piece": encoding.piece(within),
            "text": encoding.text[slice(*encoding.spans[within].tolist())],
            "start": start + shift,
            "end": end + shift,
            "bytes": encoding.piece_bytes(within).hex(" ").upper(),
            "kind": encoding.kind(within).value,
        }

    def records(self) -> Iterator[dict[str, Any]]:
        return map(self.record, range(len(self)))

    def _inserted(self, ids: Sequence[int]) -> list[Piece]:
        if not ids:
            return []
        nowhere = [(0, 0)] * len(ids)
        encoding = Encoding(self.tokenizer, "", list(ids), nowhere.copy, inserted=(len(ids), 0))
        return [Piece.of(encoding)]

    def _encode_body(self, cuts: regex.Pattern[str], old: list[Piece]) -> list[Piece]:
        text = self.text
        front, start = 0, 0
        while front < len(old) and text.startswith(old[front].encoding.text, start):
            start += len(old[front].encoding.text)
            front += 1
        back, end = len(old), len(text)
        while back > front and text.endswith(old[back - 1].encoding.text, start, end):
            back -= 1
            end -= len(old[back].encoding.text)
        # The edit may have spoilt the cuts beside it, and short pieces would pile up.
        while front and (
            not cuts.match(text, start) or len(old[front - 1].encoding.text) < PIECE_CHARACTERS
        ):
            front -= 1
            start -= len(old[front].encoding.text)
        if back < len(old):
            # Whether it continues a word depends on what precedes it, so it is redone too.
            end += len(old[back].encoding.text)
            back += 1
        while back < len(old) and not cuts.match(text, end):
            end += len(old[back].encoding.text)
            back += 1
        edges = [start]
        while edges[-1] < end:
            cut = cuts.search(text, edges[-1] + PIECE_CHARACTERS)
            edges.append(min(cut.start(), end) if cut else end)
        fresh = self.tokenizer.encode_each(
            [text[a:b] for a, b in pairwise(edges)], split_special_tokens=self._split
        )
        middle = [
            Piece.of(encoding, at > 0 and not (text[at - 1].isspace() or text[at].isspace()))
            for at, encoding in zip(edges, fresh, strict=False)
        ]
        return old[:front] + middle + old[back:]
