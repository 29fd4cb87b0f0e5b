"""A transformers tokenizer, made safe to share."""

import copy
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import regex

from tokenizer_lib.backends.cuts import pipeline_cuts, stages
from tokenizer_lib.backends.huggingface_card import read_card, read_kinds
from tokenizer_lib.backends.spans import byte_spans, with_spaces, without_characters
from tokenizer_lib.encoding import Encoding, Span, Spans, as_spans
from tokenizer_lib.tokenizer import Tokenizer

_BYTE_PIECE = re.compile("<0x([0-9A-F]{2})>")
_CONTROL = re.compile("[\0-\x08\x0b\x0e-\x1f\x7f-\x9f]")
_PRINTABLE_BYTES = [*range(33, 127), *range(161, 173), *range(174, 256)]
# Byte-level BPE spells printable bytes as themselves, and the rest from U+0100 up.
BYTE_OF_CHARACTER = {chr(byte): byte for byte in _PRINTABLE_BYTES} | {
    chr(256 + rank): byte
    for rank, byte in enumerate(sorted(set(range(256)).difference(_PRINTABLE_BYTES)))
}
_TO_LATIN_1 = str.maketrans(BYTE_OF_CHARACTER)


class Origin(NamedTuple):
    """The files that were read, and the transformers class that read them."""

    files: Mapping[str, bytes]
    class_name: str
    note: str


class HuggingFaceTokenizer(Tokenizer):
    """A transformers call leaves its settings on the tokenizer, which corrupts other threads.

    So `pretrained` and `backend` are for reading only, and serve plain encoding with no lock.
    Any call with options goes through `borrow`.
    """

    def __init__(self, pretrained: Any, origin: Origin) -> None:
        self.pretrained = pretrained
        self.origin = origin
        self.backend: Any = getattr(pretrained, "backend_tokenizer", None)
        """The `tokenizers.Tokenizer` beneath, or None for a tokenizer written in Python."""
        self.has_offsets = self.backend is not None
        self._lock = threading.Lock()
        self._spare: list[Any] = []
        self._piece_bytes: dict[int, bytes] = {}
        self._added = {i: token.content for i, token in pretrained.added_tokens_decoder.items()}
        self._is_direct = self.has_offsets and not _customises_calls(pretrained)
        self.splits_special = bool(pretrained.split_special_tokens)
        self.wrapping = self._probe_wrapping()
        self.is_byte_level = False
        self._missing_bytes = b""
        if self.backend:
            self.backend.no_truncation()
            self.backend.no_padding()
            self._read_pipeline()
        self.kinds = read_kinds(self)
        self.card = read_card(self)

    @contextmanager
    def borrow(self) -> Iterator[Any]:
        """A copy of the transformers tokenizer that no other thread is using."""
        with self._lock:
            if not self._spare:
                self._spare.append(self._copy())
            spare = self._spare[0]
            spare.padding_side = self.card.padding_side
            spare.truncation_side = self.card.truncation_side
            yield spare

    def _copy(self) -> Any:
        if not self.backend:
            return copy.deepcopy(self.pretrained)
        # Calls never change the model, and copying one as large as XLM-R's takes seconds.
        twin = type(self.backend)(self.backend.model)
        for stage in ("normalizer", "pre_tokenizer", "post_processor", "decoder"):
            setattr(twin, stage, getattr(self.backend, stage))
        added = self.backend.get_added_tokens_decoder()
        twin.add_tokens([added[token_id] for token_id in sorted(added)])
        if twin.get_added_tokens_decoder() != added:
            twin = copy.deepcopy(self.backend)
        return copy.deepcopy(self.pretrained, {id(self.backend): twin})

    def _encode(self, text: str, add_special: bool, split_special: bool | None) -> Encoding:
        found = self._call([text], add_special, split_special, with_offsets=True)[0]
        return self._encoding(text, found.ids, lambda: found.offsets, add_special)

    def _encode_each(
        self, texts: Sequence[str], add_special: bool, split_special: bool | None
    ) -> list[Encoding]:
        # A keystroke's few pieces, and any long text, are about to be drawn.
        if len(texts) <= 3 or any(len(text) > 20_000 for text in texts):
            return super()._encode_each(texts, add_special, split_special)

        # Offsets cost as much as the IDs, and most texts of a batch are only counted.
        def locate(text: str) -> list[Span]:
            return self._encode(text, add_special, split_special).offsets

        found = self._call(texts, add_special, split_special, with_offsets=False)
        return [
            self._encoding(text, each.ids, partial(locate, text), add_special)
            for text, each in zip(texts, found, strict=True)
        ]

    def _encoding(
        self, text: str, ids: list[int], locate: Callable[[], list[Span]], add_special: bool
    ) -> Encoding:
        before, after = self.wrapping if add_special else ((), ())
        return Encoding(self, text, ids, locate, inserted=(len(before), len(after)))

    def _call(
        self, texts: Sequence[str], add_special: bool, split: bool | None, *, with_offsets: bool
    ) -> list[Any]:
        split = self.splits_special if split is None else split
        if self._is_direct and (split or not self.splits_special):
            encode = self.backend.encode_batch if with_offsets else self.backend.encode_batch_fast
            found: list[Any] = encode(list(texts), add_special_tokens=add_special)
            if split == self.splits_special or not self._holds_special(found, add_special):
                return found
        if not texts:
            return []
        with self.borrow() as pretrained:
            called = pretrained(
                list(texts),
                add_special_tokens=add_special,
                split_special_tokens=split,
                verbose=False,
            )
        return called.encodings or [_Unlocated(ids) for ids in called["input_ids"]]

    def _holds_special(self, found: list[Any], add_special: bool) -> bool:
        before, after = map(len, self.wrapping) if add_special else (0, 0)
        special = self.kinds.keys()
        return any(not special.isdisjoint(e.ids[before : len(e) - after]) for e in found)

    def _decode(self, ids: list[int], options: Mapping[str, Any]) -> str:
        return str(self.pretrained.decode(ids, **options))

    def piece(self, token_id: int) -> str | None:
        if token_id in self._added:
            return str(self._added[token_id])
        if not 0 <= token_id < (2**32 if self.backend else len(self.pretrained)):
            return None
        found: str | None = self.pretrained.convert_ids_to_tokens(token_id)
        return found

    def piece_bytes(self, token_id: int) -> bytes:
        if token_id not in self._piece_bytes:
            self._piece_bytes[token_id] = self._spell(token_id)
        return self._piece_bytes[token_id]

    def _spell(self, token_id: int) -> bytes:
        piece = self.piece(token_id) or ""
        if token_id in self._added or not self.backend:
            return piece.encode()
        if self.is_byte_level:
            with suppress(UnicodeEncodeError):
                return piece.translate(_TO_LATIN_1).encode("latin-1")
        model = self.backend.model
        if byte := _BYTE_PIECE.fullmatch(piece):
            return bytes.fromhex(byte[1])
        bare = piece.removeprefix(getattr(model, "continuing_subword_prefix", None) or "")
        bare = bare.removesuffix(getattr(model, "end_of_word_suffix", None) or "")
        return (bare or piece).replace("▁", " ").encode()

    def cuts_in(self, text: str) -> regex.Pattern[str] | None:
        # Pieces would hide the shift in offsets that the user's own code gets.
        is_shifted = self.cuts and self._is_precompiled and _CONTROL.search(text)
        return None if is_shifted else self.cuts

    def true_spans(self, text: str, ids: list[int], offsets: Callable[[], Spans]) -> Spans:
        if not self.backend:
            return offsets()
        pieces = list(map(self.piece_bytes, ids))
        kept = text.encode().translate(None, self._missing_bytes)
        if self.is_byte_level and all(pieces) and b"".join(pieces) == kept:
            return byte_spans(text, list(map(len, pieces)), self._missing_bytes)
        mended = self._spans_past_removed_controls(text, ids)
        return with_spaces(text, pieces, offsets() if mended is None else mended)

    def _spans_past_removed_controls(self, text: str, ids: list[int]) -> Spans | None:
        """A precompiled normalizer shifts all offsets after a leading character it removes."""
        if not self._is_precompiled:
            return None
        normalize = self.backend.normalizer.normalize_str
        removed = {each for each in set(_CONTROL.findall(text)) if not normalize(each)}

        def locate(cleaned: str) -> Spans | None:
            found = self._encode(cleaned, False, None)
            return as_spans(found.offsets) if found.ids == ids else None

        return without_characters(text, removed, locate) if removed else None

    def _probe_wrapping(self) -> tuple[list[int], list[int]]:
        # A typed special token survives any vocabulary, where a letter might not.
        probe = "a" + next(iter(self._added.values()), "") + "a"
        found = self.pretrained(probe, return_special_tokens_mask=True, verbose=False)
        ids, mask = found["input_ids"], found["special_tokens_mask"]
        if 0 not in mask:
            return ids, []
        return ids[: mask.index(0)], ids[len(mask) - mask[::-1].index(0) :]

    def _read_pipeline(self) -> None:
        backend = self.backend
        self.cuts = pipeline_cuts(backend) if self._is_direct else None
        self._is_precompiled = any(s["type"] == "Precompiled" for s in stages(backend.normalizer))
        parts = stages(backend.pre_tokenizer) + stages(backend.decoder)
        self.is_byte_level = any(stage["type"] == "ByteLevel" for stage in parts)
        if self.is_byte_level:
            self._missing_bytes = bytes(
                byte
                for character, byte in BYTE_OF_CHARACTER.items()
                if backend.model.token_to_id(character) is None
            )


class _Unlocated(NamedTuple):
    ids: list[int]

    @property
    def offsets(self) -> list[Span]:
        return [(0, 0)] * len(self.ids)


def _customises_calls(pretrained: Any) -> bool:
    """Whether the class does more in a call than run its backend, as Code Llama's does."""
    own = [c for c in type(pretrained).__mro__ if c.__module__.startswith("transformers.models.")]
    hooks = ("__call__", "_encode_plus", "_switch_to_input_mode")
    return any(hook in vars(each) for each in own for hook in hooks)
