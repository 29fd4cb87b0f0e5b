"""The plain records of an explanation. They hold no tokenizer and draw nothing."""

from dataclasses import dataclass
from typing import NamedTuple

from tokenizer_lib.encoding import Span


class Piece(NamedTuple):
    """As the vocabulary spells it. `id` is None for what the vocabulary does not hold."""

    piece: str
    id: int | None


Pieces = tuple[Piece, ...]


class Merge(NamedTuple):
    """`at` is the index of the first of the starting symbols that the result covers."""

    rank: int
    at: int
    left: Piece
    right: Piece
    result: Piece


@dataclass(frozen=True)
class BpeTrace:
    symbols: Pieces
    merges: tuple[Merge, ...]
    tokens: Pieces
    is_looked_up: bool = False
    """The library takes the word whole from its vocabulary, and does not run these merges."""
    missing: tuple[str, ...] = ()
    """The characters that the vocabulary lacks."""

    def after(self, count: int) -> dict[int, Piece]:
        """The symbols after `count` merges, by the first starting symbol that each covers."""
        symbols = dict(enumerate(self.symbols))
        ends = {at: at + 1 for at in symbols}
        for merge in self.merges[:count]:
            right = ends[merge.at]
            del symbols[right]
            symbols[merge.at], ends[merge.at] = merge.result, ends[right]
        return symbols


class Try(NamedTuple):
    """One look-up of `word[start:end]`. It missed if the piece has no ID."""

    start: int
    end: int
    piece: Piece


@dataclass(frozen=True)
class WordPieceTrace:
    tries: tuple[Try, ...]
    tokens: Pieces
    failure: str = ""
    """Why the word became the unknown token, if it did."""


class Edge(NamedTuple):
    """A piece that fits at `word[start:end]`. An unknown character has no ID."""

    start: int
    end: int
    piece: Piece
    score: float


class Path(NamedTuple):
    score: float
    edges: tuple[Edge, ...]


@dataclass(frozen=True)
class UnigramTrace:
    edges: tuple[Edge, ...]
    arrivals: tuple[tuple[float, Edge], ...]
    """For each character, the best score up to its end, and the last piece on the way there."""
    paths: tuple[Path, ...]
    """The best path, then the runners-up."""
    tokens: Pieces

    def best_up_to(self, end: int) -> tuple[Edge, ...]:
        edges = []
        while end:
            edges.append(self.arrivals[end - 1][1])
            end = edges[-1].start
        return tuple(reversed(edges))


class Reason(NamedTuple):
    rule: str
    meaning: str


@dataclass(frozen=True)
class RuleTrace:
    """One reason for each token, where no search is involved."""

    reasons: tuple[Reason, ...]
    tokens: Pieces


@dataclass(frozen=True)
class Untraced:
    """The library's tokens, with why there are no steps to show."""

    reason: str
    tokens: Pieces


Trace = BpeTrace | WordPieceTrace | UnigramTrace | RuleTrace | Untraced


@dataclass(frozen=True)
class Word:
    """What the model takes at one go: `text` as it sees it, from `span` of the original."""

    text: str
    span: Span
    trace: Trace
    is_added: bool = False


class Change(NamedTuple):
    before: str
    after: str
    times: int


@dataclass(frozen=True)
class Stage:
    """One stage before the model. With no `parts`, this tokenizer does not have it."""

    name: str
    parts: tuple[str, ...] = ()
    output: tuple[tuple[str, bool], ...] = ()
    """The stretches that come out, each with whether it is an added token."""
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Explanation:
    text: str
    stages: tuple[Stage, ...]
    """Added tokens, normalizer and pre-tokenizer. Empty where a library has no such stages."""
    model: str
    words: tuple[Word, ...]
    post_processor: tuple[str, ...] = ()
    before: Pieces = ()
    after: Pieces = ()
    decoder: tuple[str, ...] = ()
    decoded: str | None = None

    @property
    def pieces(self) -> Pieces:
        traced = (token for word in self.words for token in word.trace.tokens)
        return (*self.before, *traced, *self.after)

    @property
    def tokens(self) -> list[str]:
        """What the recorded steps end in, with the post-processor's, as `encode` gives them."""
        return [each.piece for each in self.pieces]

    def word_at(self, position: int) -> int:
        """The index of the first word that ends after a character position, or of the last."""
        later = (index for index, word in enumerate(self.words) if word.span[1] > position)
        return next(later, len(self.words) - 1)
