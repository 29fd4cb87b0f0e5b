"""A SentencePiece `.model` file, run by SentencePiece itself."""

from collections.abc import Callable, Mapping
from typing import Any

import sentencepiece
from sentencepiece import sentencepiece_model_pb2

from tokenizer_lib.encoding import Encoding, Kind, Span, Spans
from tokenizer_lib.errors import LoadError
from tokenizer_lib.tokenizer import Card, SpecialToken, Tokenizer

_Piece = sentencepiece_model_pb2.ModelProto.SentencePiece
_KINDS = {
    _Piece.UNKNOWN: Kind.UNKNOWN,
    _Piece.CONTROL: Kind.SPECIAL,
    _Piece.USER_DEFINED: Kind.ADDED,
}
_ALGORITHMS = {1: "Unigram", 2: "BPE", 3: "Word", 4: "Character"}


class SentencePieceModel(Tokenizer):
    def __init__(self, name: str, content: bytes, options: Mapping[str, Any]) -> None:
        self.processor = processor = sentencepiece.SentencePieceProcessor()
        try:
            processor.load_from_serialized_proto(content)
        except (RuntimeError, ValueError) as error:
            raise LoadError(f"{name} is not a SentencePiece model, or is cut short.") from error
        self.proto = sentencepiece_model_pb2.ModelProto.FromString(content)
        self.kinds = {
            index: _KINDS[piece.type]
            for index, piece in enumerate(self.proto.pieces)
            if piece.type in _KINDS
        }
        roles = {role: getattr(processor, f"{role}_id")() for role in ("unk", "bos", "eos", "pad")}
        switches = {
            f"add_{role}_token": bool(options.get(f"add_{role}_token"))
            for role in ("bos", "eos")
            if roles[role] >= 0
        }
        self.wrapping = (
            [roles["bos"]] if switches.get("add_bos_token") else [],
            [roles["eos"]] if switches.get("add_eos_token") else [],
        )
        trainer = self.proto.trainer_spec
        self.card = Card(
            _ALGORITHMS[trainer.model_type] + " with byte fallback" * trainer.byte_fallback,
            "SentencePiece",
            "subword",
            len(self.proto.pieces),
            special_tokens=tuple(
                SpecialToken(
                    processor.id_to_piece(index),
                    index,
                    tuple(role for role, role_id in roles.items() if role_id == index),
                )
                for index, kind in self.kinds.items()
                if kind is not Kind.ADDED
            ),
            pad_id=roles["pad"] if roles["pad"] >= 0 else None,
            load_options=switches,
            note="SentencePiece always reads a typed <s> as plain text.",
        )

    def _encode(self, text: str, add_special: bool, split_special: bool | None) -> Encoding:
        before, after = self.wrapping if add_special else ((), ())

        def locate() -> list[Span]:
            offsets = self.processor.encode(text, return_type="offset_mapping")["offsets"]
            return [*[(0, 0)] * len(before), *offsets, *[(0, 0)] * len(after)]

        ids = [*before, *self.processor.encode(text), *after]
        return Encoding(self, text, ids, locate, inserted=(len(before), len(after)))

    def true_spans(self, text: str, ids: list[int], offsets: Callable[[], Spans]) -> Spans:
        spans = offsets().copy()
        # All but the last byte of a character are reported as empty.
        for index in reversed((spans[:-1, 0] == spans[:-1, 1]).nonzero()[0]):
            if self.processor.is_byte(ids[index]):
                spans[index] = spans[index + 1]
        return spans

    def piece(self, token_id: int) -> str | None:
        return self.proto.pieces[token_id].piece if 0 <= token_id < len(self.proto.pieces) else None

    def piece_bytes(self, token_id: int) -> bytes:
        piece: str = self.processor.id_to_piece(token_id)
        if self.processor.is_byte(token_id):
            return bytes.fromhex(piece[3:5])
        return piece.replace("▁", " ").encode()

    def _decode(self, ids: list[int], options: Mapping[str, Any]) -> str:
        return str(self.processor.decode(ids))
