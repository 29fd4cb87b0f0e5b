"""What a transformers tokenizer is, read from its behaviour and never from its name."""

import inspect
from contextlib import suppress
from typing import TYPE_CHECKING

from tokenizer_lib.backends.cuts import stages
from tokenizer_lib.encoding import Kind
from tokenizer_lib.tokenizer import Card, SpecialToken

if TYPE_CHECKING:
    from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer

_NO_MAXIMUM = 10**20


def read_kinds(tokenizer: "HuggingFaceTokenizer") -> dict[int, Kind]:
    pretrained = tokenizer.pretrained
    kinds = {
        token_id: Kind.SPECIAL if token.special else Kind.ADDED
        for token_id, token in pretrained.added_tokens_decoder.items()
    }
    kinds.update(dict.fromkeys(pretrained.all_special_ids, Kind.SPECIAL))
    kinds.update(dict.fromkeys([*tokenizer.wrapping[0], *tokenizer.wrapping[1]], Kind.SPECIAL))
    if not tokenizer.backend:
        unknown = [pretrained.unk_token_id]
    else:
        # Ask the model: GPT-2 names an unk_token that it never uses as one.
        unknown = []
        with suppress(Exception):
            unknown = [token.id for token in tokenizer.backend.model.tokenize("\U0010fffd")]
    if len(unknown) == 1 and unknown[0] is not None:
        kinds[unknown[0]] = Kind.UNKNOWN
    return kinds


def read_card(tokenizer: "HuggingFaceTokenizer") -> Card:
    pretrained = tokenizer.pretrained
    roles: dict[str, list[str]] = {}
    for role, piece in pretrained.special_tokens_map.items():
        roles.setdefault(str(piece), []).append(role.removesuffix("_token"))
    pieces = {
        i: tokenizer.piece(i) or "" for i, kind in tokenizer.kinds.items() if kind != Kind.ADDED
    }
    algorithm = type(tokenizer.backend.model if tokenizer.backend else pretrained).__name__
    note = (
        "" if tokenizer.backend else "It gives no offsets, so its pieces are drawn, not the text."
    )
    return Card(
        "Byte-level " * tokenizer.is_byte_level + algorithm,
        "transformers",
        "word" if algorithm == "WordLevel" else "subword",
        len(pretrained),
        int(pretrained.model_max_length) if pretrained.model_max_length < _NO_MAXIMUM else None,
        tuple(SpecialToken(p, i, tuple(roles.get(p, ()))) for i, p in sorted(pieces.items())),
        pretrained.pad_token_id,
        pretrained.padding_side,
        pretrained.truncation_side,
        _read_switches(tokenizer),
        f"{tokenizer.origin.note} {note}".strip(),
    )


def _read_switches(tokenizer: "HuggingFaceTokenizer") -> dict[str, bool]:
    """The load options that this class acts on. It would accept any other in silence."""
    if not tokenizer.backend:
        return {}
    values: dict[str, bool] = {}
    for stage in stages(tokenizer.backend.normalizer):
        if stage["type"] == "BertNormalizer":
            accents = stage["strip_accents"]
            values["do_lower_case"] = stage["lowercase"]
            values["strip_accents"] = stage["lowercase"] if accents is None else accents
            values["tokenize_chinese_chars"] = stage["handle_chinese_chars"]
    for stage in stages(tokenizer.backend.pre_tokenizer):
        if stage["type"] == "ByteLevel":
            values["add_prefix_space"] = stage["add_prefix_space"]
        elif stage["type"] == "Metaspace":
            values["add_prefix_space"] = stage["prepend_scheme"] != "never"
    accepted = inspect.signature(type(tokenizer.pretrained).__init__).parameters
    switches = {name: value for name, value in values.items() if name in accepted}
    # These two replace the post-processor, which would wreck one like BERT's.
    if not tokenizer.wrapping[1] or tokenizer.pretrained.add_eos_token:
        for role, inserted in zip(("bos", "eos"), tokenizer.wrapping, strict=True):
            if tokenizer.pretrained.special_tokens_map.get(f"{role}_token"):
                switches[f"add_{role}_token"] = bool(inserted)
    return switches
