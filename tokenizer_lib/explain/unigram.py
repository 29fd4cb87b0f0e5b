"""Unigram, step by step: every piece that fits, and the path with the highest total score."""

import heapq
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace

from tokenizer_lib.encoding import Span
from tokenizer_lib.explain.bpe import with_fallback
from tokenizer_lib.explain.records import Edge, Path, Piece, Pieces, UnigramTrace

PATHS_KEPT = 5
_UNKNOWN_PENALTY = 10.0
TIE = 1e-4
"""Scores this close are equal. Rounding then decides, so the library's choice is followed."""


class BestPath:
    def __init__(
        self, scores: Mapping[str, float], ids: Mapping[str, int], unknown: Piece, use_bytes: bool
    ) -> None:
        self.scores, self.ids, self.unknown, self.use_bytes = scores, ids, unknown, use_bytes
        self.stand_ins = stand_ins(ids, unknown)
        self.longest = max(map(len, scores))
        self.unknown_score = min(scores.values()) - _UNKNOWN_PENALTY

    def __call__(self, word: str, expected: Pieces) -> UnigramTrace:
        chosen = set(locate(word, expected, self.stand_ins).values())
        arriving = [list(self._edges_to(word, end)) for end in range(1, len(word) + 1)]
        totals, arrivals = [0.0], []
        for edges in arriving:
            top = max(totals[edge.start] + edge.score for edge in edges)
            tied = [edge for edge in edges if totals[edge.start] + edge.score > top - TIE]
            last = next((edge for edge in tied if (edge.start, edge.end) in chosen), tied[0])
            totals.append(totals[last.start] + last.score)
            arrivals.append((totals[-1], last))
        lattice = tuple(edge for edges in arriving for edge in edges)
        trace = UnigramTrace(lattice, tuple(arrivals), (), ())
        best = Path(totals[-1], trace.best_up_to(len(word)))
        others = [path for path in _top_paths(arriving) if path.edges != best.edges]
        found = [edge.piece for edge in best.edges]
        return replace(
            trace,
            paths=(best, *others[: PATHS_KEPT - 1]),
            tokens=with_fallback(found, self.unknown, self.ids, self.use_bytes),
        )

    def _edges_to(self, word: str, end: int) -> Iterator[Edge]:
        for start in range(max(0, end - self.longest), end):
            piece = word[start:end]
            if piece in self.scores:
                yield Edge(start, end, Piece(piece, self.ids[piece]), self.scores[piece])
            elif len(piece) == 1:
                yield Edge(start, end, Piece(piece, None), self.unknown_score)


def stand_ins(ids: Mapping[str, int], unknown: Piece) -> set[int | None]:
    """The IDs whose pieces do not spell the text that they stand for."""
    return {unknown.id, *(ids.get(f"<0x{byte:02X}>") for byte in range(256))}


def locate(text: str, tokens: Pieces, stand_ins: Container[int | None]) -> dict[int, Span]:
    """Where tokens lie in the text that they spell, by index, except for the `stand_ins`.

    >>> locate("a?b", (Piece("a", 1), Piece("<unk>", 0), Piece("b", 2)), {0})
    {0: (0, 1), 2: (2, 3)}
    """
    spans = {}
    at = 0
    for index, token in enumerate(tokens):
        if token.id not in stand_ins and (start := text.find(token.piece, at)) >= 0:
            at = start + len(token.piece)
            spans[index] = (start, at)
    return spans


def _top_paths(arriving: list[list[Edge]]) -> Iterator[Path]:
    # At each position: the total, the last edge, and which way to that edge's start was taken.
    ways: list[list[tuple[float, Edge | None, int]]] = [[(0.0, None, 0)]]
    for edges in arriving:
        longer = (
            (total + edge.score, edge, rank)
            for edge in edges
            for rank, (total, _, _) in enumerate(ways[edge.start])
        )
        ways.append(list(heapq.nlargest(PATHS_KEPT, longer, key=lambda way: way[0])))
    for total, last, rank in ways[-1]:
        path = []
        while last:
            path.append(last)
            _, last, rank = ways[last.start][rank]
        yield Path(total, tuple(reversed(path)))
