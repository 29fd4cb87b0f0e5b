"""One text as one tokenizer sees it."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tokenizer_lib.lazy import cached_property

if TYPE_CHECKING:
    from tokenizer_lib.tokenizer import Tokenizer

Span = tuple[int, int]
Spans = NDArray[np.int64]
"""One row a token: start and end, in code points."""


class Kind(StrEnum):
    REGULAR = "regular"
    SPECIAL = "special"
    UNKNOWN = "unknown"
    ADDED = "added"
    PADDING = "padding"


def as_spans(pairs: Sequence[Span] | Spans) -> Spans:
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


class Encoding:
    """`ids` is None where there is no vocabulary. The rest is worked out on first use.

    `inserted` counts the tokens that the tokenizer put before and after the text's own.
    """

    def __init__(
        self,
        tokenizer: "Tokenizer",
        text: str,
        ids: list[int] | None,
        locate: Callable[[], Sequence[Span] | Spans],
        *,
        tokens: list[str] | None = None,
        inserted: tuple[int, int] = (0, 0),
    ) -> None:
        self.tokenizer = tokenizer
        self.text = text
        self.ids = ids
        self.inserted = inserted
        self._locate = locate
        if tokens is not None:
            self.tokens = tokens

    def __len__(self) -> int:
        return len(self.tokens if self.ids is None else self.ids)

    @cached_property
    def tokens(self) -> list[str]:
        """The raw pieces, such as `Ġlove` and `##ization`."""
        return [self.tokenizer.piece(each) or "" for each in self.ids or ()]

    @cached_property
    def offsets(self) -> list[Span]:
        """What the library reports, in code points, faults included."""
        found = self._locate()
        if isinstance(found, np.ndarray):
            return list(zip(*found.T.tolist(), strict=True))
        return list(found)

    @cached_property
    def offset_array(self) -> Spans:
        return as_spans(self.__dict__.get("offsets") or self._locate())

    @cached_property
    def spans(self) -> Spans:
        """The text that each token really stands for: `offsets` with the library's slips mended.

        An inserted token has an empty span at the start or the end of the text.
        """
        before, after = self.inserted
        body = slice(before, len(self) - after)
        spans = np.zeros((len(self), 2), np.int64)
        spans[body] = self.tokenizer.true_spans(
            self.text, (self.ids or [])[body], lambda: self.offset_array[body]
        )
        spans[body.stop :] = len(self.text)
        return spans

    def is_inserted(self, index: int) -> bool:
        return not self.inserted[0] <= index < len(self) - self.inserted[1]

    def piece(self, index: int) -> str:
        if self.ids is None:
            return self.tokens[index]
        return self.tokenizer.piece(self.ids[index]) or ""

    def piece_bytes(self, index: int) -> bytes:
        if self.ids is None:
            return self.tokens[index].encode()
        return self.tokenizer.piece_bytes(self.ids[index])

    def kind(self, index: int) -> Kind:
        if self.ids is None:
            return Kind.REGULAR
        if self.is_inserted(index):
            return Kind.SPECIAL
        return self.tokenizer.kinds.get(self.ids[index], Kind.REGULAR)

    def __getstate__(self) -> dict[str, Any]:
        # What a worker process was asked to encode must not be encoded again on return.
        return {**vars(self), "_locate": self.offset_array.copy, "spans": self.spans}

    def _repr_html_(self) -> str:
        from tokenizer_lib.drawing.pictures import notebook_html

        return notebook_html(self)

    def __repr__(self) -> str:
        shown = [self.piece(index) for index in range(min(len(self), 12))]
        return f"<Encoding of {len(self):,} tokens: {shown}{' …' * (len(self) > 12)}>"
