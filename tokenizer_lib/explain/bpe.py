"""Byte-pair encoding, step by step. The libraries differ in where they start and what ranks."""

import heapq
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any

from tokenizer_lib.explain.records import BpeTrace, Merge, Piece, Pieces

Join = Callable[[Piece, Piece], tuple[int, Piece] | None]
"""The rank at which two neighbours merge and what they become, or None if they never do."""


def merge_all(symbols: Sequence[Piece], join: Join) -> tuple[tuple[Merge, ...], Pieces]:
    """Merge the pair of the lowest rank, the leftmost among equals, until none is left."""
    alive = dict(enumerate(symbols))
    following = {at: at + 1 for at in alive}
    preceding = {at: at - 1 for at in alive}
    queue: list[Merge] = []

    def offer(at: int) -> None:
        if at in alive and following[at] in alive:
            left, right = alive[at], alive[following[at]]
            if found := join(left, right):
                heapq.heappush(queue, Merge(found[0], at, left, right, found[1]))

    for at in alive:
        offer(at)
    merges = []
    while queue:
        merge = heapq.heappop(queue)
        at = merge.at
        if (alive.get(at), alive.get(following[at])) != (merge.left, merge.right):
            continue
        merges.append(merge)
        del alive[following[at]]
        alive[at], following[at] = merge.result, following[following[at]]
        preceding[following[at]] = at
        offer(preceding[at])
        offer(at)
    return tuple(merges), tuple(alive.values())


def byte_pieces(text: str, ids: Mapping[str, int]) -> Pieces | None:
    """The byte-fallback tokens of a text, if the vocabulary has them all."""
    names = [f"<0x{byte:02X}>" for byte in text.encode()]
    return tuple(Piece(n, ids[n]) for n in names) if all(n in ids for n in names) else None


def with_fallback(
    found: Sequence[Piece], unknown: Piece, ids: Mapping[str, int], use_bytes: bool
) -> Pieces:
    """Each run of what the vocabulary lacks, as bytes or as one unknown token."""
    tokens: list[Piece] = []
    for is_missing, run in groupby(found, lambda each: each.id in (None, unknown.id)):
        if is_missing:
            text = "".join(each.piece for each in run)
            spelt = use_bytes and text != unknown.piece and byte_pieces(text, ids)
            tokens.extend(spelt or [unknown])
        else:
            tokens.extend(run)
    return tuple(tokens)


class ListedMerges:
    """`tokenizers`: a pair's rank is its place in the list of merges."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.ids: dict[str, int] = settings["vocab"]
        self.ranks = {(left, right): rank for rank, (left, right) in enumerate(settings["merges"])}
        self.prefix = settings["continuing_subword_prefix"] or ""
        self.suffix = settings["end_of_word_suffix"] or ""
        self.unknown = settings["unk_token"]
        self.fuses_unknown = settings["fuse_unk"]
        self.has_byte_fallback = settings["byte_fallback"]
        self.ignores_merges = settings["ignore_merges"]

    def __call__(self, word: str, expected: Pieces) -> BpeTrace:
        symbols, missing = self._start(word)
        merges, tokens = merge_all(symbols, self._join)
        if self.ignores_merges and word in self.ids:
            return BpeTrace(symbols, merges, (self._piece(word),), is_looked_up=True)
        return BpeTrace(symbols, merges, tokens, missing=missing)

    def _piece(self, spelling: str) -> Piece:
        return Piece(spelling, self.ids.get(spelling))

    def _join(self, left: Piece, right: Piece) -> tuple[int, Piece] | None:
        rank = self.ranks.get((left.piece, right.piece))
        if rank is None:
            return None
        return rank, self._piece(left.piece + right.piece[len(self.prefix) :])

    def _start(self, word: str) -> tuple[Pieces, tuple[str, ...]]:
        symbols: list[Piece] = []
        missing = []
        # The library holds an unknown token back, so fallback bytes after it overtake it.
        held: list[Piece] = []
        for index, character in enumerate(word):
            spelling = self.prefix * (index > 0) + character
            spelling += self.suffix * (index == len(word) - 1)
            if spelling in self.ids:
                symbols += [*held, self._piece(spelling)]
                held = []
                continue
            missing.append(character)
            if self.has_byte_fallback and (as_bytes := byte_pieces(spelling, self.ids)):
                symbols += as_bytes
            elif self.unknown is not None:
                symbols += [] if self.fuses_unknown else held
                held = [self._piece(self.unknown)]
        return (*symbols, *held), tuple(dict.fromkeys(missing))


class RankedBytes:
    """tiktoken: a pair's rank is the ID of its joined bytes."""

    def __init__(self, ranks: Mapping[bytes, int], spell: Callable[[int], bytes]) -> None:
        self.ranks, self.spell = ranks, spell

    def __call__(self, word: str, expected: Pieces) -> BpeTrace:
        data = word.encode()
        symbols = tuple(self._piece(bytes([byte])) for byte in data)
        merges, tokens = merge_all(symbols, self._join)
        if data in self.ranks:
            return BpeTrace(symbols, merges, (self._piece(data),), is_looked_up=True)
        return BpeTrace(symbols, merges, tokens)

    def _piece(self, data: bytes) -> Piece:
        return Piece(data.decode(errors="backslashreplace"), self.ranks[data])

    def _join(self, left: Piece, right: Piece) -> tuple[int, Piece] | None:
        data = self.spell(left.id or 0) + self.spell(right.id or 0)
        return (self.ranks[data], self._piece(data)) if data in self.ranks else None


class ScoredMerges:
    """SentencePiece: any pair whose joined text is a piece merges, the highest score first."""

    def __init__(
        self, scores: Mapping[str, float], ids: Mapping[str, int], unknown: Piece, use_bytes: bool
    ) -> None:
        self.ids, self.unknown, self.use_bytes = ids, unknown, use_bytes
        costs = {piece: -score for piece, score in scores.items() if len(piece) > 1}
        ordered = sorted(costs.values())
        self.ranks = {piece: bisect_left(ordered, cost) for piece, cost in costs.items()}

    def __call__(self, word: str, expected: Pieces) -> BpeTrace:
        symbols = tuple(Piece(each, self.ids.get(each)) for each in word)
        merges, found = merge_all(symbols, self._join)
        tokens = with_fallback(found, self.unknown, self.ids, self.use_bytes)
        missing = dict.fromkeys(each.piece for each in found if each.id is None)
        return BpeTrace(symbols, merges, tokens, missing=tuple(missing))

    def _join(self, left: Piece, right: Piece) -> tuple[int, Piece] | None:
        joined = left.piece + right.piece
        if joined not in self.ranks:
            return None
        return self.ranks[joined], Piece(joined, self.ids[joined])
