"""The tracer of each model. A trace is kept only if it ends in the library's tokens."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from tokenizer_lib.explain.bpe import ListedMerges, RankedBytes, ScoredMerges
from tokenizer_lib.explain.records import Piece, Pieces, Reason, RuleTrace, Trace, Untraced
from tokenizer_lib.explain.unigram import BestPath, stand_ins
from tokenizer_lib.explain.wordpiece import LongestMatch
from tokenizer_lib.tokenizer import Tokenizer

Tracer = Callable[[str, Pieces], Trace]
"""From a word, as the model sees it, and the library's tokens for it."""

MISMATCH = "Replaying the model here did not end in the library's tokens, so no steps are shown."


@dataclass(frozen=True)
class Model:
    tracer: Tracer
    stand_ins: set[int | None] | None = None
    """Set where a stretch can be traced in parts, cut wherever the library ends a token."""
    why_not: str = MISMATCH

    def trace(self, word: str, expected: Pieces) -> Trace:
        trace = self.tracer(word, expected)
        is_true = [each.id for each in trace.tokens] == [each.id for each in expected]
        return trace if is_true else Untraced(self.why_not, expected)


_models: WeakKeyDictionary[Tokenizer, Model] = WeakKeyDictionary()


def model_of(tokenizer: Any) -> Model:
    if tokenizer not in _models:
        if tokenizer.card.library == "tiktoken":
            spell = tokenizer.encoding.decode_single_token_bytes
            _models[tokenizer] = Model(RankedBytes(tokenizer.ranks, spell))
        elif tokenizer.card.library == "SentencePiece":
            _models[tokenizer] = _from_proto(tokenizer.proto, tokenizer.processor.unk_id())
        else:
            _models[tokenizer] = _from_settings(json.loads(tokenizer.backend.model.__getstate__()))
    return _models[tokenizer]


def _untraced(reason: str) -> Model:
    return Model(lambda _, expected: Untraced(reason, expected), why_not=reason)


def _from_settings(settings: dict[str, Any]) -> Model:
    match settings["type"]:
        case "BPE" if settings["dropout"]:
            return _untraced("This BPE has dropout: it skips merges at random, anew each time.")
        case "BPE":
            bpe = ListedMerges(settings)
            # Each of these makes the steps depend on where a word starts and ends.
            drops = bpe.unknown is None and not bpe.has_byte_fallback
            if bpe.prefix or bpe.suffix or bpe.ignores_merges or drops:
                return Model(bpe)
            return Model(bpe, stand_ins(bpe.ids, Piece(bpe.unknown, bpe.ids.get(bpe.unknown))))
        case "WordPiece":
            return Model(LongestMatch(settings))
        case "Unigram":
            entries, unknown_id = settings["vocab"], settings["unk_id"]
            ids = {piece: index for index, (piece, _) in enumerate(entries)}
            unknown = Piece("" if unknown_id is None else entries[unknown_id][0], unknown_id)
            unigram = BestPath(dict(entries), ids, unknown, settings["byte_fallback"])
            return Model(unigram, unigram.stand_ins)
        case "WordLevel":
            return Model(_look_up(settings["vocab"], settings["unk_token"]))
    return _untraced(f"The steps of a {settings['type']} model cannot be traced.")


def _look_up(ids: dict[str, int], unknown: str) -> Tracer:
    def trace(word: str, expected: Pieces) -> RuleTrace:
        if word in ids:
            reason = Reason("Found", "The whole word is in the vocabulary.")
            return RuleTrace((reason,), (Piece(word, ids[word]),))
        reason = Reason(
            "Not found", "The word is not in the vocabulary, which has no parts of words."
        )
        return RuleTrace((reason,), (Piece(unknown, ids.get(unknown)),))

    return trace


def _from_proto(proto: Any, unknown_id: int) -> Model:
    ids = {each.piece: index for index, each in enumerate(proto.pieces)}
    scores = {each.piece: each.score for each in proto.pieces if each.type == each.NORMAL}
    unknown = Piece(proto.pieces[unknown_id].piece, unknown_id)
    trainer = proto.trainer_spec
    if trainer.model_type not in (trainer.UNIGRAM, trainer.BPE):
        return _untraced("Only SentencePiece's BPE and Unigram models can be traced.")
    kind = BestPath if trainer.model_type == trainer.UNIGRAM else ScoredMerges
    return Model(kind(scores, ids, unknown, trainer.byte_fallback), stand_ins(ids, unknown))
