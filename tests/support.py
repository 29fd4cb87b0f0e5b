"""What many test files share: outside ground truth, the tokenizers at hand, hard texts."""

from pathlib import Path

import pytest
from hypothesis import strategies as st

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared" / "data"

GPT2 = "openai-community/gpt2"
BERT = "google-bert/bert-base-uncased"
BERT_CASED = "google-bert/bert-base-cased"
BERT_CHINESE = "google-bert/bert-base-chinese"
MBERT = "google-bert/bert-base-multilingual-cased"
ROBERTA = "FacebookAI/roberta-base"
XLMR = "FacebookAI/xlm-roberta-base"
T5 = "google-t5/t5-small"
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
HUB = [GPT2, BERT, BERT_CASED, BERT_CHINESE, MBERT, ROBERTA, XLMR, T5, SMOL]
TIKTOKEN = ["tiktoken:cl100k_base", "tiktoken:o200k_base"]
NO_VOCABULARY = ["graphemes", "whitespace", "regex", "nltk", "spacy:en", "spacy:zh", "jieba"]
MISTRAL = "mistral-v1.model"
EVERY = [*HUB, *TIKTOKEN, MISTRAL, "builtin", "bytes", "chars", *NO_VOCABULARY]

_FRAGMENTS = [
    *(" ", "  ", "\n", "\n\n", "\r\n", "\t", "\xa0", "\u3000", "\x1c", "\x85"),
    *("the", "Hello", "don't", "'s", "tokenization", "U.S.", "e.g.", "123", "4567", "$1.2B"),
    *("!", ".", ",", "--", '"', "''", "/", ":)", "，", "。", "、", "你好", "語", "です", "檒"),
    *("😀", "👨‍👩‍👧", "é", "e\u0301", "\u0301", "ﬁ", "¨", "İ", "Σ", "नि", "مرحبا", "\u0600", "▁"),
    *("\ufeff", "\u200b", "\u200d", "\x04", "\x10", "\0"),
    *("<|endoftext|>", "[SEP]", "[UNK]", "<mask>", "</s>", "<|im_end|>", "<extra_id_0>"),
]
hard_texts = st.lists(st.sampled_from(_FRAGMENTS) | st.text(max_size=4), max_size=25).map("".join)


def shared(name):
    """A path under the outside ground truth, or a skip that says what is missing."""
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{name}")
    return path


def open_spec(spec, **options):
    """`load`, for any entry of `EVERY`."""
    from tokenizer_lib import load

    if spec.startswith("tiktoken:"):
        shared("tiktoken-cache")
    return load(shared(spec) if spec == MISTRAL else spec, **options)


_references = {}


def reference(spec, **options):
    """The user's own `AutoTokenizer`, apart from ours."""
    from transformers import AutoTokenizer

    key = (spec, *sorted(options.items()))
    if key not in _references:
        open_spec(spec)
        _references[key] = AutoTokenizer.from_pretrained(spec, local_files_only=True, **options)
    return _references[key]
