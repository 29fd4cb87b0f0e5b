"""Count the tokens of many rows in batches, keeping no token, with what makes a count unfair."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tokenizer_lib.analysis.loss import Counted, Loss, count_with_loss
from tokenizer_lib.analysis.segmenting import cannot_segment
from tokenizer_lib.limits import MAX_TEXT_CHARACTERS, check_limit
from tokenizer_lib.tokenizer import Tokenizer

T = TypeVar("T")
R = TypeVar("R")

BATCH_CHARACTERS = 400_000
BATCH_ROWS = 4_000
PIECE_CHARACTERS = 10_000
KEPT_UNKNOWN_WORDS = 100_000
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Tally:
    lengths: NDArray[np.int64]
    """Tokens a row, without special tokens."""
    loss: Loss
    unsegmented: bool
    unknown_words: Counter[str]

    @property
    def tokens(self) -> int:
        return int(self.lengths.sum())

    @property
    def caveat(self) -> str:
        return caveat(self.tokens, self.loss, self.unsegmented)


def caveat(tokens: int, loss: Loss, unsegmented: bool) -> str:
    """Why a count must not be ranked, or nothing."""
    if loss.matters:
        return f"loses {loss.share:.0%} of the text"
    if not tokens:
        return "gives no tokens"
    return "cannot find the words" if unsegmented else ""


def tally(
    tokenizer: Tokenizer,
    rows: Sequence[str],
    on_progress: Callable[[int], None] | None = None,
) -> Tally:
    """`on_progress` hears the number of rows done after each batch, and may raise to stop."""
    lengths = np.zeros(len(rows), np.int64)
    loss = Loss()
    unknown_words: Counter[str] = Counter()
    for owners, counted in overlapped(tokenizer, _count, _batches(tokenizer, rows)):
        np.add.at(lengths, owners, counted.lengths)
        loss += counted.loss
        unknown_words.update(counted.unknown)
        if len(unknown_words) > 2 * KEPT_UNKNOWN_WORDS:
            unknown_words = Counter(dict(unknown_words.most_common(KEPT_UNKNOWN_WORDS)))
        if on_progress:
            on_progress(owners[-1] + 1)
    sample = " ".join(row[:PIECE_CHARACTERS] for row in rows[:: len(rows) // _SAMPLE_ROWS + 1])
    return Tally(lengths, loss, cannot_segment(tokenizer, sample), unknown_words)


def overlapped(
    tokenizer: Tokenizer, work: Callable[[Tokenizer, T], R], items: Iterable[T]
) -> Iterator[R]:
    """`work` on each item, two at a time: the library encodes one while Python sums up another."""
    function, items = partial(work, tokenizer), iter(items)
    first = list(islice(items, 2))
    # Only the subword libraries let go of the GIL.
    if len(first) < 2 or tokenizer.card.granularity != "subword":
        yield from map(function, chain(first, items))
        return
    with ThreadPoolExecutor(2) as pool:
        pending = deque(pool.submit(function, item) for item in first)
        for item in items:
            pending.append(pool.submit(function, item))
            yield pending.popleft().result()
        for future in pending:
            yield future.result()


def _count(tokenizer: Tokenizer, batch: tuple[list[int], list[str]]) -> tuple[list[int], Counted]:
    owners, texts = batch
    return owners, count_with_loss(tokenizer, texts)


def _batches(tokenizer: Tokenizer, rows: Sequence[str]) -> Iterator[tuple[list[int], list[str]]]:
    """Texts, each with the number of the row that it is, or is a piece of."""
    owners: list[int] = []
    texts: list[str] = []
    size = 0
    for number, row in enumerate(rows):
        for text in _pieces(tokenizer, row, number) if len(row) > PIECE_CHARACTERS else (row,):
            owners.append(number)
            texts.append(text)
            size += len(text)
            if size >= BATCH_CHARACTERS or len(texts) >= BATCH_ROWS:
                yield owners, texts
                owners, texts, size = [], [], 0
    if texts:
        yield owners, texts


def _pieces(tokenizer: Tokenizer, row: str, number: int) -> Iterator[str]:
    """A long row, cut only where that cannot change its tokens."""
    check_limit(len(row), MAX_TEXT_CHARACTERS, f"Row {number + 1:,}", "characters")
    cuts = tokenizer.cuts_in(row)
    start = 0
    while cuts and (cut := cuts.search(row, start + PIECE_CHARACTERS)):
        yield row[start : cut.start()]
        start = cut.start()
    yield row[start:]
