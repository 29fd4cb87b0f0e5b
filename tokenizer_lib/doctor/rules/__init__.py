"""The rules, a file a family. A rule takes an `Exam` and yields what it finds."""

from collections.abc import Callable, Iterable

from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Finding
from tokenizer_lib.doctor.rules import (
    added_tokens,
    chats,
    config,
    fidelity,
    files,
    languages,
    lengths,
    offsets,
    options,
    padding,
    spaces,
    special_tokens,
    unicode,
)

RULES: tuple[Callable[[Exam], Iterable[Finding]], ...] = (
    padding.pad_missing,
    padding.pad_is_eos,
    padding.pad_side,
    special_tokens.special_doubled,
    special_tokens.special_in_text,
    special_tokens.eos_not_added,
    chats.turn_ending,
    chats.marker_misspelt,
    chats.assistant_mask_empty,
    lengths.text_truncated,
    lengths.longer_than_asked,
    lengths.longer_than_model,
    lengths.max_length_unset,
    lengths.stride_too_large,
    files.id_outside_model,
    files.loaders_disagree,
    files.baked_in_state,
    options.call_options,
    options.load_options,
    config.config_options,
    options.chat_and_decode_options,
    spaces.leading_space,
    added_tokens.added_token_effect,
    fidelity.unknown_token,
    fidelity.text_changed,
    offsets.offsets_wrong,
    unicode.lone_surrogates,
    unicode.hidden_characters,
    unicode.not_composed,
    languages.length_blowup,
    options.call_fails,
)
