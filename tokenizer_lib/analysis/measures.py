"""What one tokenizer makes of one text."""

import time

import numpy as np

from tokenizer_lib.analysis.loss import Loss, lost_characters
from tokenizer_lib.analysis.segmenting import cannot_segment, is_unspaced
from tokenizer_lib.analysis.tally import caveat
from tokenizer_lib.document import Document
from tokenizer_lib.lazy import cached_property
from tokenizer_lib.tokenizer import Tokenizer

_CURVE_POINTS = 600
_TIMED_CHARACTERS = 10_000
_TIMED_RUNS = 3


class Measures:
    """Each is taken on first use. An edit of `previous` is encoded only where it differs."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        text: str,
        *,
        add_special_tokens: bool = False,
        previous: "Measures | None" = None,
    ) -> None:
        self.tokenizer, self.text, self.add_special_tokens = tokenizer, text, add_special_tokens
        self.document: Document = Document(
            tokenizer,
            text,
            add_special_tokens=add_special_tokens,
            previous=previous.document if previous else None,
        )
        self.tokens = len(self.document)

    @cached_property
    def loss(self) -> Loss:
        total = Loss()
        for piece in self.document.pieces:
            if Loss not in piece.drawn:
                piece.drawn[Loss] = lost_characters(piece.encoding)
            total += piece.drawn[Loss]
        return total

    @cached_property
    def unsegmented(self) -> bool:
        return cannot_segment(self.tokenizer, self.text)

    @property
    def caveat(self) -> str:
        return caveat(self.tokens, self.loss, self.unsegmented)

    @property
    def tokens_a_word(self) -> float | None:
        """None where spaces do not mark the words."""
        words = self.document.counts.words
        return self.tokens / words if words and not is_unspaced(self.text) else None

    @property
    def bytes_a_token(self) -> float | None:
        return self.document.counts.bytes / self.tokens if self.tokens else None

    def cost(self, price_a_million: float) -> float:
        return self.tokens * price_a_million / 1e6

    @cached_property
    def restores(self) -> str:
        """`yes`, `no`, what alone changes, or `no IDs` where there is nothing to decode."""
        ids = self.document.ids
        if ids is None:
            return "no IDs"
        before, after = map(len, self.tokenizer.wrapping) if self.add_special_tokens else (0, 0)
        decoded = self.tokenizer.decode(ids[before : len(ids) - after])
        if decoded == self.text:
            return "yes"
        ours, theirs = "".join(self.text.split()), "".join(decoded.split())
        if ours == theirs:
            return "no: spacing changes"
        return "no: case is lost" if ours.lower() == theirs.lower() else "no"

    @cached_property
    def bytes_a_second(self) -> float | None:
        """The best of a few runs on the start of the text. None if that might stall."""
        sample = self.text[:_TIMED_CHARACTERS]
        if not sample or self.tokenizer.may_stall([sample]):
            return None
        best = float("inf")
        for _ in range(_TIMED_RUNS):
            started = time.perf_counter()
            self.tokenizer.encode(sample, add_special_tokens=False)
            best = min(best, time.perf_counter() - started)
        return len(sample.encode()) / max(best, 1e-9)

    def runs_out_at(self, window: int) -> int | None:
        """The first character that a window of so many tokens cannot hold, or None if all fit."""
        if self.tokens <= window:
            return None
        # Truncation keeps the closing special tokens and cuts the text before them.
        closing = len(self.tokenizer.wrapping[1]) if self.add_special_tokens else 0
        number, within = self.document.locate(max(0, window - closing))
        start = self.document.pieces[number].encoding.spans[within, 0]
        return self.document.character_starts[number] + int(start)

    @cached_property
    def curve(self) -> tuple[list[int], list[int]]:
        """Character positions, and the tokens spent by each. Every point is exact."""
        document = self.document
        if len(document.pieces) > _CURVE_POINTS // 10:
            positions, spent = np.array([document.character_starts, document.token_starts])
        else:
            ends = [
                piece.encoding.spans[:, 1] + start
                for piece, start in zip(document.pieces, document.character_starts, strict=False)
            ]
            reached = np.maximum.accumulate(np.concatenate([[0], *ends]))[1:]
            positions = np.arange(len(self.text) + 1)
            spent = reached.searchsorted(positions, "right")
        kept = np.unique(np.linspace(0, len(positions) - 1, _CURVE_POINTS).round().astype(int))
        return positions[kept].tolist(), spent[kept].tolist()
