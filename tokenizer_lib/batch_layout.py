"""What a batch kept of each text, what it cut, and how much of it is padding."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from tokenizer_lib.batch import Batch
from tokenizer_lib.lazy import cached_property
from tokenizer_lib.setups import Setup
from tokenizer_lib.tokenizer import Tokenizer

_Key = tuple[int, int | None, int]


@dataclass(frozen=True)
class Part:
    """A sequence holds the tokens `start` to `stop` of a text whose tokens are `ids`."""

    ids: list[int]
    start: int
    stop: int
    positions: list[int]
    """Where those tokens stand in the sequence."""

    @property
    def cut(self) -> int:
        return len(self.ids) - (self.stop - self.start)


class Waste(NamedTuple):
    positions: int
    padding: int

    @property
    def share(self) -> float:
        return self.padding / self.positions if self.positions else 0.0


class BatchLayout:
    def __init__(self, tokenizer: Tokenizer, setup: Setup) -> None:
        self.tokenizer, self.setup = tokenizer, setup
        self.batch = tokenizer.encode_batch(setup.texts, setup.pairs, **setup.call)
        self.has_windows = len(self.batch.input_ids) > len(setup.texts)
        self._sides = [rows for rows in (setup.texts, setup.pairs) if rows]
        self._parts: dict[int, list[Part]] = {}
        self._wholes: dict[tuple[int, int], _Whole] = {}

    @cached_property
    def lengths(self) -> list[int]:
        """Each sequence's length before padding."""
        return list(map(sum, self.batch.attention_mask))

    def waste(self) -> Waste:
        positions = sum(map(len, self.batch.input_ids))
        return Waste(positions, positions - sum(self.lengths))

    def waste_in_batches(self, size: int, *, sort: bool) -> Waste:
        """If every `size` sequences were padded to their own longest."""
        lengths = sorted(self.lengths) if sort else self.lengths
        groups = [lengths[start : start + size] for start in range(0, len(lengths), size)]
        positions = sum(len(group) * max(group) for group in groups)
        return Waste(positions, positions - sum(lengths))

    def parts(self, row: int) -> list[Part]:
        """One for the text, and one for its pair if it has one."""
        if row not in self._parts:
            keys, sides = _keys(self.batch, row), self.batch.sequence_ids(row)
            sample = self.batch.overflow_to_sample_mapping[row]
            self._parts[row] = []
            for side in range(len(self._sides)):
                positions = [at for at, each in enumerate(sides) if each == side]
                whole = self._whole(side, sample)
                start = whole.find([keys[at] for at in positions])
                self._parts[row].append(Part(whole.ids, start, start + len(positions), positions))
        return self._parts[row]

    def overlap(self, row: int) -> set[int]:
        """The positions whose tokens the window before holds too, where the text moved on."""
        samples = self.batch.overflow_to_sample_mapping
        if not row or samples[row - 1] != samples[row]:
            return set()
        return {
            position
            for before, part in zip(self.parts(row - 1), self.parts(row), strict=True)
            if before.start != part.start
            for index, position in enumerate(part.positions, part.start)
            if before.start <= index < before.stop
        }

    def chunks(self) -> Iterator[dict[str, Any]]:
        """Each sequence as the source text that it covers, so nothing is normalised away."""
        for row, sample in enumerate(self.batch.overflow_to_sample_mapping):
            chunk: dict[str, Any] = {"row": sample, "tokens": self.lengths[row]}
            for side, part in enumerate(self.parts(row)):
                chunk[("text", "pair")[side]] = self._whole(side, sample).text(
                    part.start, part.stop
                )
            yield chunk

    def _whole(self, side: int, sample: int) -> "_Whole":
        if (side, sample) not in self._wholes:
            self._wholes[side, sample] = _Whole(
                self.tokenizer, self._sides[side][sample], self.setup
            )
        return self._wholes[side, sample]


class _Whole:
    """One text's tokens with nothing added or cut."""

    def __init__(self, tokenizer: Tokenizer, row: str | list[str], setup: Setup) -> None:
        self._tokenizer, self._row = tokenizer, row
        self._split = setup.call.get("split_special_tokens")
        batch = tokenizer.encode_batch(
            [row],
            add_special_tokens=False,
            is_split_into_words=not isinstance(row, str),
            split_special_tokens=self._split,
        )
        self.ids, self._keys = batch.input_ids[0], _keys(batch, 0)
        self._places: dict[_Key, list[int]] = {}
        for index, key in enumerate(self._keys):
            self._places.setdefault(key, []).append(index)

    def find(self, keys: list[_Key]) -> int:
        starts = self._places.get(keys[0], []) if keys else []
        matches = [at for at in starts if self._keys[at : at + len(keys)] == keys] or [0]
        return matches[-1 if self._tokenizer.card.truncation_side == "left" else 0]

    def text(self, start: int, stop: int) -> str:
        if start == stop:
            return ""
        if not isinstance(self._row, str):
            return " ".join(
                self._row[self._keys[start][1] or 0 : (self._keys[stop - 1][1] or 0) + 1]
            )
        if not self._tokenizer.has_offsets:
            return self._tokenizer.decode(self.ids[start:stop])
        # What the tokenizer dropped goes with the token after it, so the chunks lose nothing.
        begin = min(self._spans[start][0], self._spans[start - 1][1]) if start else 0
        return self._row[begin : self._spans[stop - 1][1] if stop < len(self.ids) else None]

    @cached_property
    def _spans(self) -> list[list[int]]:
        encoding = self._tokenizer.encode(
            str(self._row), add_special_tokens=False, split_special_tokens=self._split
        )
        return list(encoding.spans.tolist())


def _keys(batch: Batch, row: int) -> list[_Key]:
    """What tells a token from its like elsewhere. Not its start: a window's first may shift."""
    ends = [end for _, end in batch.offsets(row)]
    return list(zip(batch.input_ids[row], batch.word_ids(row), ends, strict=True))
