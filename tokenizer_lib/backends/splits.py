"""Watch a `tokenizers` pipeline split a text, at each stage before its model runs.

Running the stages one by one from Python would not do: they depend on where in the text a
stretch lay, and added tokens are found both before and after the normalizer.
"""

import threading
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import tokenizers
from tokenizers import pre_tokenizers

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.encoding import Span


class Split(NamedTuple):
    text: str
    span: Span
    is_added: bool


class _Watcher(threading.local):
    """A pre-tokenizer that changes nothing, and notes the splits that pass it."""

    seen: list[list[Split]]

    def pre_tokenize(self, string: Any) -> None:
        found = string.get_splits(offset_referential="original", offset_type="char")
        self.seen.append([Split(text, span, bool(tokens)) for text, span, tokens in found])


_watched: WeakKeyDictionary[HuggingFaceTokenizer, tuple[Any, _Watcher]] = WeakKeyDictionary()


def splits_by_stage(tokenizer: HuggingFaceTokenizer, text: str) -> list[list[Split]]:
    """The splits once added tokens are out and the rest normalized, then after each splitter."""
    if tokenizer not in _watched:
        _watched[tokenizer] = _watched_copy(tokenizer)
    copy, watcher = _watched[tokenizer]
    seen = watcher.seen = []
    try:
        copy.encode(text)
    finally:
        del watcher.seen
    return seen


def leaves(component: Any) -> list[Any]:
    """A normalizer or pre-tokenizer as the flat list of its parts."""
    if type(component).__name__ != "Sequence":
        return [] if component is None else [component]
    return [leaf for part in component for leaf in leaves(part)]


def _watched_copy(tokenizer: HuggingFaceTokenizer) -> tuple[Any, _Watcher]:
    backend, watcher = tokenizer.backend, _Watcher()
    copy = tokenizers.Tokenizer(tokenizers.models.WordLevel({"": 0}, unk_token=""))
    copy.normalizer = backend.normalizer
    copy.add_tokens(list(backend.get_added_tokens_decoder().values()))
    copy.encode_special_tokens = backend.encode_special_tokens
    watch = pre_tokenizers.PreTokenizer.custom(watcher)
    parts = [step for splitter in leaves(backend.pre_tokenizer) for step in (splitter, watch)]
    copy.pre_tokenizer = pre_tokenizers.Sequence([watch, *parts])
    return copy, watcher
