"""What a tokenizer's files say of it, and of the model that it feeds."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.text_files import parse_json
from tokenizer_lib.tokenizer import Tokenizer

_POSITION_KEYS = ("max_position_embeddings", "n_positions", "n_ctx")
_DECODER_HEADS = ("ForCausalLM", "LMHeadModel")


def files_of(tokenizer: Tokenizer) -> Mapping[str, bytes]:
    return tokenizer.origin.files if isinstance(tokenizer, HuggingFaceTokenizer) else {}


def config_file(tokenizer: Tokenizer, name: str) -> dict[str, Any]:
    """One of the small JSON files, or an empty object if the tokenizer has none."""
    found: dict[str, Any] = parse_json(files_of(tokenizer).get(name, b"{}"), name)
    return found


def brief(value: object, most: int = 160) -> str:
    """A setting as short JSON."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= most else text[:most] + "…"


@dataclass(frozen=True)
class Model:
    """None, False or empty wherever `config.json` is silent or absent."""

    vocabulary_size: int | None
    positions: int | None
    is_decoder_only: bool
    is_encoder_decoder: bool
    stop_ids: frozenset[int]

    @classmethod
    def of(cls, tokenizer: Tokenizer) -> Self:
        config = config_file(tokenizer, "config.json")
        text_part = config.get("text_config")
        if isinstance(text_part, dict):
            config = config | text_part
        positions = next(filter(None, (_whole(config.get(key)) for key in _POSITION_KEYS)), None)
        # Models like RoBERTa number their positions from after the pad ID: 514 rows hold 512.
        if positions and positions % 128 == 2 and config.get("pad_token_id") == 1:
            positions -= 2
        is_encoder_decoder = bool(config.get("is_encoder_decoder"))
        heads = [str(name) for name in _as_list(config.get("architectures"))]
        generates = any(name.endswith(_DECODER_HEADS) for name in heads) or bool(
            text_part and any(name.endswith("ForConditionalGeneration") for name in heads)
        )
        generation = config | config_file(tokenizer, "generation_config.json")
        return cls(
            _whole(config.get("vocab_size")),
            positions,
            generates and not is_encoder_decoder,
            is_encoder_decoder,
            frozenset(
                each for each in _as_list(generation.get("eos_token_id")) if type(each) is int
            ),
        )


def _whole(value: object) -> int | None:
    return value if type(value) is int and value > 0 else None


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
