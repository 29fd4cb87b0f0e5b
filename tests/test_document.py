"""Encoding in pieces gives the whole text's tokens, through any edits."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import BERT, BERT_CHINESE, EVERY, GPT2, SMOL, T5, hard_texts, open_spec, shared

from tokenizer_lib import Setup, document, load
from tokenizer_lib.backends import cuts
from tokenizer_lib.document import Document
from tokenizer_lib.loading import load_setup, open_tokenizer
from tokenizer_lib.recipes import Files, Recipe

edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), hard_texts), max_size=4)


@pytest.fixture(autouse=True)
def cut_wherever_allowed(monkeypatch):
    monkeypatch.setattr(document, "PIECE_CHARACTERS", 1)


def check_through_edits(tokenizer, text, changes, **options):
    found = None
    for place, removed, inserted in [(0, 0, ""), *changes]:
        at = int(place * len(text))
        text = text[:at] + inserted + text[at + removed :]
        found = Document(tokenizer, text, previous=found, **options)
        whole = tokenizer.encode(text, **options)
        records = list(found.records())
        assert found.ids == whole.ids
        assert [record["piece"] for record in records] == whole.tokens
        assert [(record["start"], record["end"]) for record in records] == whole.offsets
        assert (found.counts.characters, found.counts.words) == (len(text), len(text.split()))
        assert found.counts.crlfs == text.count("\r\n")


@pytest.mark.parametrize("spec", EVERY)
@given(text=hard_texts, changes=edits, add=st.booleans(), split=st.booleans())
def test_pieces_equal_the_whole(spec, text, changes, add, split):
    options = {"add_special_tokens": add, "split_special_tokens": split}
    check_through_edits(open_spec(spec), text, changes, **options)


@pytest.mark.parametrize(
    "setup",
    [
        Setup(GPT2, load={"add_prefix_space": True, "add_eos_token": True}),
        Setup(GPT2, add_tokens=[{"content": "the the"}, {"content": "好，"}]),
        Setup(GPT2, add_tokens=[{"content": "the", "rstrip": True}]),
        Setup(BERT, add_tokens=[{"content": "u.s."}, {"content": "!", "single_word": True}]),
        Setup(BERT_CHINESE, add_tokens=[{"content": "你好", "lstrip": True}]),
        Setup(SMOL, loader="file"),
        Setup(T5, loader="file"),
    ],
    ids=lambda setup: json.dumps(setup.to_dict()),
)
@given(text=hard_texts, changes=edits)
def test_options_and_added_tokens_keep_cuts_safe(setup, text, changes):
    check_through_edits(load_setup(setup), text, changes)


_SENTENCE_PARTS = [
    " end. The",
    " etc. And",
    " gov. Then",
    " vs. It",
    " said.\nHe",
    '"',
    "''",
    " (",
    ")",
]


@given(
    text=st.lists(st.sampled_from(_SENTENCE_PARTS) | hard_texts, max_size=12).map("".join),
    changes=edits,
)
def test_nltk_is_cut_only_where_a_sentence_ends(text, changes):
    check_through_edits(load("nltk"), text, changes)


def test_nltk_in_pieces_equals_word_tokenize_on_the_verdict():
    found = Document(load("nltk"), shared("the-verdict.txt").read_text())
    assert len(found.pieces) > 50
    expected = json.loads(shared("the-verdict.nltk.json").read_text())
    assert [record["piece"] for record in found.records()] == expected


def gpt2_with(**stages):
    pipeline = json.loads(load(GPT2).origin.files["tokenizer.json"]) | stages
    return open_tokenizer(Recipe("edited", Files({"a.json": json.dumps(pipeline).encode()})))


@pytest.fixture(scope="module", params=sorted(cuts._GPT_PATTERNS), ids=["llama", "qwen"])
def newer_pipeline(request):
    split = {"type": "Split", "pattern": {"Regex": request.param}, "behavior": "Isolated"}
    to_bytes = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    splitters = [split | {"invert": False}, to_bytes | {"use_regex": False}]
    return gpt2_with(
        normalizer={"type": "NFC"}, pre_tokenizer={"type": "Sequence", "pretokenizers": splitters}
    )


@given(text=hard_texts, changes=edits)
def test_llama_and_qwen_patterns_are_cut_safely(newer_pipeline, text, changes):
    assert newer_pipeline.cuts is not None
    check_through_edits(newer_pipeline, text, changes)


@pytest.mark.parametrize(
    "stages",
    [
        {"pre_tokenizer": None},
        {"normalizer": {"type": "Strip", "strip_left": True, "strip_right": True}},
        {"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first"}},
    ],
)
def test_other_pipelines_are_never_cut(stages):
    assert gpt2_with(**stages).cuts is None


def test_an_edit_encodes_only_its_neighbourhood(monkeypatch):
    monkeypatch.setattr(document, "PIECE_CHARACTERS", 400)
    text = shared("the-verdict.txt").read_text()
    before = Document(load(GPT2), text)
    after = Document(load(GPT2), text[:9000] + "x" + text[9000:], previous=before)
    assert len(before.pieces) > 40
    assert len(set(after.pieces) - set(before.pieces)) <= 3
