"""Row lengths over a corpus, and the words that a tokenizer handles worst."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from tokenizer_lib.analysis.tally import Tally, tally
from tokenizer_lib.tokenizer import Tokenizer

LISTED = 25
WORD_SAMPLE_CHARACTERS = 2_000_000
KEPT_WORDS = 30_000
_LONGEST_WORD = 60

# Chinese and Japanese have no spaces, so each ideograph stands as a word, as does each emoji.
_WORD = regex.compile(r" ?(?:\p{Han}|[\w--\p{Han}]+|(?=\p{So})\X)", regex.V1)


@dataclass(frozen=True)
class WordSample:
    counts: Counter[str]
    """Each with the space before it, if it had one."""
    share: float
    """Of the corpus's characters, how many were read."""


@dataclass(frozen=True)
class Fragmented:
    word: str
    tokens: int
    occurrences: int

    @property
    def extra_tokens(self) -> int:
        return (self.tokens - 1) * self.occurrences


@dataclass(frozen=True)
class CorpusReport:
    tally: Tally
    lengths: NDArray[np.int64]
    """Tokens a row with the special tokens, which count against `max_length`."""
    fragmented: list[Fragmented]
    """The words in most pieces."""
    costliest: list[Fragmented]
    """The words whose pieces add most tokens over all their occurrences."""

    def percentile(self, percent: float) -> int:
        """The smallest length that this share of the rows does not pass."""
        return int(np.percentile(self.lengths, percent, method="inverted_cdf"))

    def cut_share(self, max_length: int) -> float:
        return float((self.lengths > max_length).mean())

    def cut_token_share(self, max_length: int) -> float:
        return float((self.lengths - max_length).clip(0).sum() / max(1, self.lengths.sum()))

    def longest_rows(self) -> list[int]:
        top = np.argpartition(-self.lengths, min(LISTED, len(self.lengths)) - 1)[:LISTED]
        return sorted(top.tolist(), key=lambda row: (-self.lengths[row], row))

    def unknown_words(self) -> list[tuple[str, int]]:
        words: Counter[str] = Counter()
        for word, count in self.tally.unknown_words.items():
            words[word.strip()] += count
        del words[""]
        return words.most_common(LISTED)


def sample_words(rows: Sequence[str]) -> WordSample:
    """The commonest words of evenly spread rows: all rows, unless the corpus is large."""
    total = sum(map(len, rows))
    step = -(-total // WORD_SAMPLE_CHARACTERS) or 1
    text = "\n".join(rows[::step])[: 2 * WORD_SAMPLE_CHARACTERS]
    counts = Counter(_WORD.findall(text))
    kept = {word: n for word, n in counts.most_common(KEPT_WORDS) if len(word) <= _LONGEST_WORD}
    return WordSample(Counter(kept), min(1.0, len(text) / max(1, total)))


def analyse_corpus(
    tokenizer: Tokenizer,
    rows: Sequence[str],
    words: WordSample,
    on_progress: Callable[[int], None] | None = None,
) -> CorpusReport:
    counted = tally(tokenizer, rows, on_progress)
    split = _split_words(tokenizer, words.counts)
    return CorpusReport(
        counted,
        counted.lengths + sum(map(len, tokenizer.wrapping)),
        sorted(split, key=lambda each: (-each.tokens, -each.occurrences))[:LISTED],
        sorted(split, key=lambda each: -each.extra_tokens)[:LISTED],
    )


def _split_words(tokenizer: Tokenizer, counts: Counter[str]) -> list[Fragmented]:
    # GPT-2 takes a word with its leading space. To the others that space is no part of the word.
    spaced, bare = tokenizer.encode_each([" a", "a"])
    if len(spaced) > 1 or spaced.tokens == bare.tokens:
        merged: Counter[str] = Counter()
        for word, count in counts.items():
            merged[word.lstrip(" ")] += count
        counts = merged
    return [
        Fragmented(each.text, len(each), counts[each.text])
        for each in tokenizer.encode_each(list(counts))
        if len(each) > 1
    ]
