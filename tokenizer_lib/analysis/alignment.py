"""Several tokenizers' tokens laid on the same stretch of text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from tokenizer_lib.document import Document
from tokenizer_lib.encoding import Encoding

_GRAPHEME = regex.compile(r"\X")
_NOT_SPACE = regex.compile(r"\S")


class Token(NamedTuple):
    encoding: Encoding
    position: int


@dataclass
class Cell:
    """Whole graphemes and the tokens that share them. Text that no token stands for has none."""

    start: int
    end: int
    tokens: list[Token] = field(default_factory=list)
    is_disputed: bool = False
    """Whether another row has no boundary where this cell starts."""


@dataclass(frozen=True)
class Alignment:
    edges: list[int]
    """Where each grapheme of the stretch starts, then where the last ends."""
    rows: list[list[Cell]]
    """Each covers the stretch, unless its tokenizer gives no offsets."""
    boundaries: int
    disputed: int


def align(documents: Sequence[Document], start: int, size: int) -> Alignment:
    """About `size` characters from `start`, of the one text that all the documents hold."""
    text = documents[0].text
    edges = [start, *(each.end() for each in _GRAPHEME.finditer(text, start, start + size))]
    rows = [_cells(each, edges) if each.tokenizer.has_offsets else [] for each in documents]
    # Characters and bytes cut everywhere, so beside them every boundary would differ.
    coarse = [
        row
        for row, each in zip(rows, documents, strict=True)
        if row and each.tokenizer.card.granularity in ("word", "subword")
    ]
    judged = coarse if len(coarse) > 1 else list(filter(None, rows))
    cuts = [_boundaries(text, row) for row in judged]
    anywhere = {position for row in cuts for position in row}
    disputed = {position for position in anywhere if not all(position in row for row in cuts)}
    for row in cuts:
        for position in disputed & row.keys():
            row[position].is_disputed = True
    return Alignment(edges, rows, len(anywhere), len(disputed))


def _cells(document: Document, edges: list[int]) -> list[Cell]:
    cells: list[Cell] = []
    reached = edges[0]
    for token, start, end in _tokens_within(document, edges[0], edges[-1]):
        # A marker that stands for no text, such as a leading ▁, joins the grapheme after it.
        first = min(max(bisect_right(edges, start) - 1, 0), len(edges) - 2)
        last = min(max(bisect_left(edges, end), first + 1), len(edges) - 1)
        start, end = edges[first], edges[last]
        if start > reached:
            cells.append(Cell(reached, start))
        if start >= reached:
            cells.append(Cell(start, end))
        cells[-1].tokens.append(token)
        cells[-1].end = reached = max(reached, end)
    if reached < edges[-1]:
        cells.append(Cell(reached, edges[-1]))
    return cells


def _tokens_within(document: Document, low: int, high: int) -> Iterator[tuple[Token, int, int]]:
    starts = document.character_starts
    if low == high:
        return
    for number in range(bisect_right(starts, low) - 1, bisect_left(starts, high)):
        encoding, shift = document.pieces[number].encoding, starts[number]
        begins, ends = encoding.spans.T + shift
        is_before_end = (begins < high) | (high == len(document.text))
        for index in (is_before_end & ((ends > low) | (begins >= low))).nonzero()[0].tolist():
            if not encoding.is_inserted(index):
                yield Token(encoding, index), int(begins[index]), int(ends[index])


def _boundaries(text: str, row: list[Cell]) -> dict[int, Cell]:
    """Cells by their first visible character: who takes a space is no disagreement."""
    visible = ((_NOT_SPACE.search(text, each.start, each.end), each) for each in row)
    return dict([(found.start(), each) for found, each in visible if found][1:])
