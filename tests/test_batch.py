"""Batches equal transformers on every field."""

import pytest
from batch_cases import as_arguments, call_options, rows, sides
from hypothesis import given
from hypothesis import strategies as st
from support import (
    BERT,
    BERT_CHINESE,
    GPT2,
    MISTRAL,
    ROBERTA,
    SMOL,
    T5,
    open_spec,
    reference,
)

from tokenizer_lib import PlaygroundError, load
from tokenizer_lib.batch import _call_stand_in

LAYERS = ("input_ids", "attention_mask", "token_type_ids", "special_tokens_mask")


def library_call(pretrained, texts, pairs, options):
    try:
        return pretrained(
            texts,
            pairs,
            return_token_type_ids=True,
            return_special_tokens_mask=True,
            return_offsets_mapping=True,
            verbose=False,
            **options,
        )
    except BaseException as error:
        assert not isinstance(error, KeyboardInterrupt)
        return None


@pytest.mark.parametrize("spec", [BERT, GPT2, ROBERTA, T5, SMOL])
@given(rows=rows, paired=st.booleans(), options=call_options, side=sides)
def test_equals_transformers(spec, rows, paired, options, side):
    texts, pairs = as_arguments(rows, paired, options)
    expected = library_call(reference(spec, truncation_side=side), texts, pairs, options)
    tokenizer = load(spec, truncation_side=side)
    if expected is None:
        with pytest.raises(PlaygroundError):
            tokenizer.encode_batch(texts, pairs, **options)
        return
    batch = tokenizer.encode_batch(texts, pairs, **options)
    for name in expected:
        assert getattr(batch, name) == expected[name], name
    assert batch.word_ids(0) == expected.word_ids(0)


@given(rows=rows, paired=st.booleans(), options=call_options, side=sides)
def test_other_libraries_are_batched_by_the_same_rules(rows, paired, options, side):
    options = {"max_length": 30} | options
    texts, pairs = as_arguments(rows, paired, options)
    load_options = {"add_bos_token": True, "pad_token": "<|endoftext|>", "truncation_side": side}
    expected = library_call(reference(GPT2, **load_options), texts, pairs, options)
    if expected is not None:
        batch = _call_stand_in(load(GPT2, **load_options), texts, pairs, options)
        assert [getattr(batch, name) for name in LAYERS] == [expected[name] for name in LAYERS]


@pytest.mark.parametrize("spec", ["tiktoken:cl100k_base", MISTRAL, "bytes"])
def test_other_libraries_pad_once_a_pad_id_is_chosen(spec):
    texts = ["a", "a b c"]
    with pytest.raises(PlaygroundError, match="no pad token"):
        open_spec(spec).encode_batch(texts, padding=True)
    short, long = (open_spec(spec).encode(text).ids for text in texts)
    batch = open_spec(spec, pad_token_id=7).encode_batch(texts, padding=True)
    assert batch.input_ids == [short + [7] * (len(long) - len(short)), long]


def test_chinese_line_padded_to_128():
    text = "一念月落，一念身错，一念关山难涉过。棋逢过客，执子者不问因果。"
    batch = load(BERT_CHINESE).encode_batch([text], padding="max_length", max_length=128)
    assert batch.shape == (1, 128)
    assert batch.input_ids[0][:6] == [101, 671, 2573, 3299, 5862, 8024]
    assert batch.input_ids[0][30:] == [3362, 511, 102] + [0] * 95
    assert sum(batch.attention_mask[0]) == 33


def test_a_typed_pad_is_attended_to():
    text = "[CLS]一念月落，一念身错，[SEP]一念关山难涉过。"
    text += "[MASK]逢过客，执子者不问因果。[PAD][PAD][PAD],檒檒"
    batch = load(BERT_CHINESE).encode_batch([text], add_special_tokens=False)
    assert batch.input_ids[0][-6:] == [0, 0, 0, 117, 100, 100]
    assert batch.attention_mask == [[1] * 39]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"truncation": "only_second", "max_length": 9, "stride": 4}, "stride=4 leaves no room"),
        ({"truncation": "only_first", "max_length": 6}, "cannot reach max_length"),
        ({"padding": "max_length", "max_length": 10**10}, "the limit is 20,000,000"),
        ({"padding": True, "pad_to_multiple_of": 10**10}, "the limit is 20,000,000"),
        ({"max_length": -1}, "max_length must be a whole number"),
        ({"padding": "sideways"}, "sideways"),
    ],
)
def test_impossible_options_get_a_message(options, message):
    with pytest.raises(PlaygroundError, match=message):
        load(BERT).encode_batch(["who won"], ["a b c d e f g h"], **options)


def test_a_huge_pair_is_stopped_and_a_large_one_is_right():
    with pytest.raises(PlaygroundError, match="Truncating this batch"):
        load(BERT).encode_batch(["a " * 200_000], ["b " * 200_000], max_length=512)
    large = (["a " * 6000], ["b " * 6000])
    expected = reference(BERT)(*large, truncation=True, max_length=512)["input_ids"]
    assert load(BERT).encode_batch(*large, truncation=True, max_length=512).input_ids == expected
