"""The one protocol behind which every tokenizer stands."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import regex

from tokenizer_lib.encoding import Encoding, Kind, Spans
from tokenizer_lib.errors import InputError, reported_as
from tokenizer_lib.isolation import run_isolated
from tokenizer_lib.limits import WORK_SECONDS, check_text
from tokenizer_lib.recipes import Recipe
from tokenizer_lib.setups import Row

if TYPE_CHECKING:
    from tokenizer_lib.batch import Batch
    from tokenizer_lib.explain import Explanation

Granularity = Literal["word", "subword", "character", "byte"]

# Past this, a text with no safe cut may take a library many seconds and gigabytes.
_LONG_PIECE = 200_000


@dataclass(frozen=True)
class SpecialToken:
    piece: str
    id: int
    roles: tuple[str, ...] = ()
    """As transformers names them, without `_token`: `bos`, `eos`, `pad` and so on."""


@dataclass(frozen=True)
class Card:
    """What a tokenizer is. `vocabulary_size` is None where there is no vocabulary."""

    algorithm: str
    library: str
    granularity: Granularity
    vocabulary_size: int | None = None
    max_length: int | None = None
    special_tokens: tuple[SpecialToken, ...] = ()
    pad_id: int | None = None
    padding_side: str = "right"
    truncation_side: str = "right"
    load_options: Mapping[str, bool] = field(default_factory=dict)
    """The switches that have an effect on this tokenizer, with their present values."""
    note: str = ""

    @property
    def is_byte_level(self) -> bool:
        return self.algorithm.startswith("Byte-level")

    def special(self, role: str) -> SpecialToken | None:
        return next((token for token in self.special_tokens if role in token.roles), None)


class Tokenizer(ABC):
    """Never changes once loaded, so threads and visitors can share it.

    It pickles as its recipe, so it can be handed to `run_isolated`.
    """

    recipe: Recipe
    card: Card
    kinds: Mapping[int, Kind] = {}
    """The IDs that are not regular."""
    wrapping: tuple[Sequence[int], Sequence[int]] = ((), ())
    """The IDs that `add_special_tokens` puts before and after a text."""
    cuts: regex.Pattern[str] | None = None
    """Matches where a text can be encoded in pieces with the same result."""
    has_offsets = True
    splits_special = False
    """What `split_special_tokens` is unless a call sets it."""
    stall_advice = "It has a very long stretch with no break: shorten that, or add spaces."

    @property
    def spec(self) -> str:
        return self.recipe.spec

    @property
    def has_ids(self) -> bool:
        return self.card.vocabulary_size is not None

    def encode(
        self,
        text: str,
        *,
        add_special_tokens: bool = True,
        split_special_tokens: bool | None = None,
    ) -> Encoding:
        """With `split_special_tokens`, a typed `[SEP]` is plain text."""
        check_text(text)
        with reported_as(InputError, f"{self.card.library} cannot encode this text"):
            return self._encode(text, add_special_tokens, split_special_tokens)

    def encode_each(
        self,
        texts: Sequence[str],
        *,
        add_special_tokens: bool = False,
        split_special_tokens: bool | None = None,
    ) -> list[Encoding]:
        """Many texts at the library's batch speed. Risky ones run where they can be stopped."""
        for text in texts:
            check_text(text)
        arguments = (texts, add_special_tokens, split_special_tokens)
        with reported_as(InputError, f"{self.card.library} cannot encode this text"):
            if self.may_stall(texts):
                return run_isolated(
                    self._encode_each,
                    *arguments,
                    what=f"Encoding this text with {self.card.library}",
                    advice=self.stall_advice,
                    seconds=self.seconds_allowed(texts),
                )
            return self._encode_each(*arguments)

    def encode_batch(
        self, texts: Sequence[Row], pairs: Sequence[Row] | None = None, **options: Any
    ) -> "Batch":
        """Options are those of a transformers call: `padding`, `truncation`, `max_length`, …"""
        from tokenizer_lib.batch import encode_batch

        return encode_batch(self, texts, pairs, options)

    def explain(self, text: str) -> "Explanation":
        """The recorded steps by which a text becomes its tokens."""
        from tokenizer_lib.explain import explain

        return explain(self, text)

    def decode(self, ids: Sequence[int], **options: Any) -> str:
        if not self.has_ids:
            raise InputError(f"{self.spec} has no vocabulary, so it has no IDs to decode.")
        ids = [int(each) for each in ids]
        for each in set(ids):
            if self.piece(each) is None:
                raise InputError(f"ID {each} is not in the vocabulary of {self.spec}.")
        with reported_as(InputError, f"{self.card.library} cannot decode these IDs"):
            return self._decode(ids, options)

    def piece(self, token_id: int) -> str | None:
        """The raw piece of an ID, or None if the vocabulary has no such ID."""
        return None

    def piece_bytes(self, token_id: int) -> bytes:
        """The UTF-8 that an ID stands for, with markers such as `Ġ` and `##` resolved."""
        return (self.piece(token_id) or "").encode()

    def true_spans(self, text: str, ids: list[int], offsets: Callable[[], Spans]) -> Spans:
        """Where the tokens really lie. Backends whose offsets can miss override this."""
        return offsets()

    def cuts_in(self, text: str) -> regex.Pattern[str] | None:
        return self.cuts

    def may_stall(self, texts: Sequence[str]) -> bool:
        return any(len(text) > _LONG_PIECE for text in texts)

    def seconds_allowed(self, texts: Sequence[str]) -> int:
        return WORK_SECONDS

    @abstractmethod
    def _encode(self, text: str, add_special: bool, split_special: bool | None) -> Encoding: ...

    def _encode_each(
        self, texts: Sequence[str], add_special: bool, split_special: bool | None
    ) -> list[Encoding]:
        return [self._encode(text, add_special, split_special) for text in texts]

    def _decode(self, ids: list[int], options: Mapping[str, Any]) -> str:
        if options.get("skip_special_tokens"):
            ids = [each for each in ids if self.kinds.get(each) is not Kind.SPECIAL]
        return b"".join(map(self.piece_bytes, ids)).decode(errors="replace")

    def __reduce__(self) -> tuple[Any, ...]:
        from tokenizer_lib.loading import open_tokenizer

        return open_tokenizer, (self.recipe,)

    def __repr__(self) -> str:
        return f"<Tokenizer {self.spec}: {self.card.algorithm}, by {self.card.library}>"
