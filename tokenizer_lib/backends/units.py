"""Bytes and characters: tokenizers whose IDs Unicode itself defines."""

import sys
from collections.abc import Sequence

import numpy as np

from tokenizer_lib.backends.cuts import CLAUSE_END, LINE_END, SPACE, compile_cuts
from tokenizer_lib.backends.spans import byte_spans
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.tokenizer import Card, Tokenizer


class _Units(Tokenizer):
    cuts = compile_cuts([SPACE, LINE_END, CLAUSE_END])

    def may_stall(self, texts: Sequence[str]) -> bool:
        return False


class Bytes(_Units):
    card = Card("UTF-8 bytes", "Python", "byte", 256, note="A token's ID is its byte's value.")

    def _encode(self, text: str, add_special: bool, split_special: bool | None) -> Encoding:
        ids = list(text.encode())
        return Encoding(self, text, ids, lambda: byte_spans(text, [1] * len(ids)))

    def piece(self, token_id: int) -> str | None:
        if not 0 <= token_id < 256:
            return None
        return chr(token_id) if token_id < 128 else f"<0x{token_id:02X}>"

    def piece_bytes(self, token_id: int) -> bytes:
        return bytes([token_id])


class Characters(_Units):
    card = Card(
        "Unicode code points",
        "Python",
        "character",
        sys.maxunicode + 1,
        note="A token's ID is its character's code point, as `ord` gives it.",
    )

    def _encode(self, text: str, add_special: bool, split_special: bool | None) -> Encoding:
        ids = list(map(ord, text))
        return Encoding(self, text, ids, lambda: np.add.outer(np.arange(len(text)), [0, 1]))

    def piece(self, token_id: int) -> str | None:
        is_character = 0 <= token_id <= sys.maxunicode and not 0xD800 <= token_id <= 0xDFFF
        return chr(token_id) if is_character else None
