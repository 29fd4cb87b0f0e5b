"""`tokenizer.json` as it is written, which is not always what `AutoTokenizer` runs."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.errors import LoadError, reported_as
from tokenizer_lib.text_files import parse_json
from tokenizer_lib.tokenizer import Tokenizer

STAGES = ("normalizer", "pre_tokenizer", "post_processor", "decoder")
BULK = ("vocab", "merges")

MODEL_DEFAULTS = {
    "dropout": None,
    "unk_token": None,
    "continuing_subword_prefix": None,
    "end_of_word_suffix": None,
    "fuse_unk": False,
    "byte_fallback": False,
    "ignore_merges": False,
    "max_input_chars_per_word": 100,
}
# A Unigram vocabulary is a list for each piece, which takes ten times as long to parse as to skip.
_SCORED_PIECES = re.compile(
    rb'"vocab"\s*:\s*\[(?:\s*\[\s*"(?:[^"\\]++|\\.)*+"[^]]*+\]\s*,?)*+\s*\]'
)
_NORMALIZER_OPTIONS = {"do_lower_case", "strip_accents", "tokenize_chinese_chars"}


@dataclass(frozen=True)
class Written:
    outline: Mapping[str, Any]
    """The file less its vocabulary and merges."""
    backend: Any
    """A `tokenizers.Tokenizer` that runs the file, with the user's own load options."""
    model_differences: Mapping[str, Any]
    """The file's model settings that the loaded model does not have."""


_read: WeakKeyDictionary[Any, Written] = WeakKeyDictionary()


def written(tokenizer: Tokenizer) -> Written | None:
    """None where there is no such file. It is read once for each tokenizer."""
    if not isinstance(tokenizer, HuggingFaceTokenizer) or not tokenizer.backend:
        return None
    if "tokenizer.json" not in tokenizer.origin.files:
        return None
    if tokenizer.pretrained not in _read:
        with reported_as(LoadError, "tokenizer.json cannot be run as it is written"):
            _read[tokenizer.pretrained] = _open(tokenizer)
    return _read[tokenizer.pretrained]


def outline_of(whole: Mapping[str, Any]) -> dict[str, Any]:
    model = {name: value for name, value in whole["model"].items() if name not in BULK}
    return {**whole, "model": model}


def _open(tokenizer: HuggingFaceTokenizer) -> Written:
    import tokenizers

    content = tokenizer.origin.files["tokenizer.json"]
    outline = outline_of(
        parse_json(_SCORED_PIECES.sub(b'"vocab":[]', content, 1), "tokenizer.json")
    )
    differences = _model_differences(outline["model"], tokenizer.backend.model)
    blank = {"type": "WordLevel", "vocab": {}, "unk_token": ""}
    pipeline = {name: outline.get(name) for name in STAGES}
    backend = tokenizers.Tokenizer.from_str(json.dumps({**pipeline, "model": blank}))
    # Reading a large vocabulary again takes seconds, so the loaded one is shared where it can be.
    source = tokenizers.Tokenizer.from_buffer(content) if differences else tokenizer.backend
    backend.model = source.model
    saved = outline.get("added_tokens") or ()
    backend.add_tokens(
        [tokenizers.AddedToken(**{k: v for k, v in each.items() if k != "id"}) for each in saved]
    )
    _apply_own_options(backend, tokenizer)
    return Written(outline, backend, differences)


def _model_differences(settings: Mapping[str, Any], model: Any) -> dict[str, Any]:
    kind = type(model).__name__
    if settings.get("type", kind) != kind:
        return {"type": settings["type"]}
    actual = {name: getattr(model, name) for name in MODEL_DEFAULTS if hasattr(model, name)}
    if kind == "Unigram" and settings.get("unk_id") is not None:
        actual["byte_fallback"] = len(model.tokenize("\U0010fffd")) > 1
    return {
        name: wanted
        for name, value in actual.items()
        if ((wanted := settings.get(name, MODEL_DEFAULTS[name])) or None) != (value or None)
    }


def _apply_own_options(backend: Any, tokenizer: HuggingFaceTokenizer) -> None:
    """What the user changed on purpose is no disagreement between the loaders."""
    load, loaded = tokenizer.recipe.load, tokenizer.backend
    switches = load.keys() & tokenizer.card.load_options.keys()
    if switches & _NORMALIZER_OPTIONS:
        backend.normalizer = loaded.normalizer
    if "add_prefix_space" in switches and load["add_prefix_space"] != _has_prefix_space(backend):
        backend.pre_tokenizer = loaded.pre_tokenizer
    if load.keys() & {"add_bos_token", "add_eos_token", "cls_token", "sep_token", "eos_token"}:
        backend.post_processor = loaded.post_processor
    own = own_tokens(tokenizer)
    saved = {token.content for token in backend.get_added_tokens_decoder().values()}
    for token_id, token in sorted(loaded.get_added_tokens_decoder().items()):
        # transformers also registers the special tokens that a file leaves among its entries.
        is_entry = token.content not in saved and backend.id_to_token(token_id) == token.content
        if is_entry or token.content in own:
            backend.add_tokens([token])
    backend.encode_special_tokens = loaded.encode_special_tokens


def _has_prefix_space(backend: Any) -> bool:
    splitter = backend.pre_tokenizer
    return bool(splitter) and splitter.pre_tokenize_str("a")[0][0] != "a"


def own_tokens(tokenizer: Tokenizer) -> set[str]:
    """The tokens that the setup names, in `add_tokens` or among its load options."""
    recipe = tokenizer.recipe
    named = {str(token["content"]) for token in recipe.add_tokens}
    for name, value in recipe.load.items():
        if name.endswith(("_token", "_tokens")):
            values = value.values() if isinstance(value, dict) else value
            named.update(map(str, values) if isinstance(value, list | dict) else [str(value)])
    return named
