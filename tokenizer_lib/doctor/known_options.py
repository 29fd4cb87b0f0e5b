"""Which options a tokenizer acts on, read from its classes' signatures and its behaviour."""

import difflib
import inspect
from collections.abc import Collection
from functools import cache
from typing import Any

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.backends.pretrained import transformers_module
from tokenizer_lib.tokenizer import Tokenizer

TOKEN_OPTIONS = [f"{role}_token" for role in ("bos", "eos", "unk", "sep", "pad", "cls", "mask")]
SWITCHES = [
    *("do_lower_case", "strip_accents", "tokenize_chinese_chars", "add_prefix_space"),
    *("add_bos_token", "add_eos_token"),
]
DECODE_OPTIONS = {"skip_special_tokens", "clean_up_tokenization_spaces"}
BOOKKEEPING = {
    *("tokenizer_class", "processor_class", "auto_map", "name_or_path", "init_inputs", "backend"),
    *("is_local", "local_files_only", "transformers_version", "added_tokens_decoder", "from_slow"),
    *("vocab_size", "legacy", "errors", "do_basic_tokenize", "never_split", "sp_model_kwargs"),
    *("use_default_system_prompt", "spaces_between_special_tokens", "trim_offsets", "extra_ids"),
    *("pad_token_type_id", "truncation_strategy", "keep_accents", "remove_space", "model_type"),
}
"""What `save_pretrained` has written over the years. No one expects an effect of it."""

# The base classes take these out of `**kwargs`, so no signature shows them.
_TAKEN_ON_LOAD = {
    *TOKEN_OPTIONS,
    *("additional_special_tokens", "extra_special_tokens", "model_specific_special_tokens"),
    *("model_max_length", "max_len", "padding_side", "truncation_side", "model_input_names"),
    *("chat_template", "response_template", "chat_control_tokens", "sanitize_control_tokens"),
    *("clean_up_tokenization_spaces", "split_special_tokens", "add_bos_token", "add_eos_token"),
    "clean_up_tokenization_spaces_for_bpe_even_though_it_will_corrupt_output",
    *("use_fast", "tokenizer_type", "fix_mistral_regex", "verbose"),
}
_TAKEN_ON_CALL = {"split_special_tokens", "max_target_length"}
_ALIASES = {
    **dict.fromkeys(("max_len", "maxlen", "max_seq_length", "max_seq_len"), "max_length"),
    **dict.fromkeys(("lowercase", "lower_case", "lower", "do_lower"), "do_lower_case"),
    **dict.fromkeys(("truncate", "truncation_strategy"), "truncation"),
    **dict.fromkeys(("pad", "padding_strategy"), "padding"),
    **dict.fromkeys(("is_pretokenized", "pretokenized"), "is_split_into_words"),
    "doc_stride": "stride",
    "add_bos": "add_bos_token",
    "add_eos": "add_eos_token",
    "padding_token": "pad_token",
    "unknown_token": "unk_token",
}


@cache
def _parameters(kind: type, method: str) -> frozenset[str]:
    return frozenset(
        name
        for each in kind.__mro__[:-1]
        if method in vars(each)
        for name, parameter in inspect.signature(vars(each)[method]).parameters.items()
        if name != "self"
        and parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
    )


def parameters(tokenizer: Tokenizer, method: str) -> set[str]:
    """A method's named parameters. transformers arranges the batches of other libraries too."""
    pretrained = getattr(tokenizer, "pretrained", None)
    kind: Any = (
        transformers_module().PreTrainedTokenizerFast if pretrained is None else type(pretrained)
    )
    return set(_parameters(kind, method))


def call_options(tokenizer: Tokenizer) -> set[str]:
    return parameters(tokenizer, "__call__") | _TAKEN_ON_CALL


def load_options(tokenizer: Tokenizer) -> set[str]:
    if isinstance(tokenizer, HuggingFaceTokenizer):
        return parameters(tokenizer, "__init__") | _TAKEN_ON_LOAD
    batching = {"padding_side", "truncation_side", "pad_token_id"} if tokenizer.has_ids else set()
    return batching | tokenizer.card.load_options.keys()


def behaviour(tokenizer: Tokenizer, switch: str) -> bool:
    """Whether the tokenizer does what one of the `SWITCHES` asks for, however it came to."""
    if switch in ("add_bos_token", "add_eos_token"):
        token = tokenizer.card.special(switch[4:7])
        return token is not None and token.id in tokenizer.wrapping[switch == "add_eos_token"]
    if switch in tokenizer.card.load_options:
        return tokenizer.card.load_options[switch]

    def tokens(text: str) -> Any:
        return tokenizer.encode(text, add_special_tokens=False).tokens

    if switch == "add_prefix_space":
        first = tokenizer.encode("the", add_special_tokens=False)
        return len(first) > 0 and first.piece_bytes(0).startswith(b" ")
    plain, varied = {
        "do_lower_case": ("the", "THE"),
        "strip_accents": ("the", "thé"),
        "tokenize_chinese_chars": ("the 中 the", "the中the"),
    }[switch]
    return bool(tokens(plain) == tokens(varied))


def spelling(name: str, known: Collection[str]) -> str | None:
    """The known option that `name` was most likely meant to be."""
    if _ALIASES.get(name) in known:
        return _ALIASES[name]
    near = difflib.get_close_matches(name.lower().replace("-", "_").strip(), sorted(known), 1, 0.8)
    return near[0] if near else None


def is_alias(name: str) -> bool:
    return name in _ALIASES


def suits(option: str, value: object) -> bool:
    """Whether a value given under a wrong name could stand under the right one."""
    if option in TOKEN_OPTIONS:
        return isinstance(value, str)
    if option.endswith("_side"):
        return value in ("left", "right")
    if option.endswith(("_length", "_len", "_of", "_id", "stride")) and option != "return_length":
        return type(value) is int
    return isinstance(value, bool) or option not in SWITCHES
