"""Encoding in pieces gives the whole text's tokens, through any edits."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    BERT,
    BERT_CHINESE,
    EVERY,
    GPT2,
    MISTRAL,
    SMOL,
    T5,
    hard_texts,
    open_spec,
    shared,
)

from tokenizer_lib import Setup, document, load
from tokenizer_lib.backends.gpt_patterns import GPT_SPLITS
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


@pytest.fixture(scope="module", params=GPT_SPLITS)
def newer_pipeline(request):
    splitters = [
        {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
        for pattern in GPT_SPLITS[request.param]
    ]
    to_bytes = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    splitters.append(to_bytes | {"use_regex": False})
    return gpt2_with(
        normalizer={"type": "NFC"}, pre_tokenizer={"type": "Sequence", "pretokenizers": splitters}
    )


def test_the_gpt_oss_pattern_is_that_of_o200k():
    assert GPT_SPLITS["gpt-oss, Llama 4"] == [open_spec("tiktoken:o200k_base").pattern]


@given(text=hard_texts, changes=edits)
def test_the_newer_split_patterns_are_cut_safely(newer_pipeline, text, changes):
    assert newer_pipeline.cuts is not None
    check_through_edits(newer_pipeline, text, changes)


def mistral_as(class_name, **options):
    config = json.dumps({"tokenizer_class": class_name}).encode()
    files = {"tokenizer.model": shared(MISTRAL).read_bytes(), "tokenizer_config.json": config}
    return open_tokenizer(Recipe("unsplit", Files(files), load=options))


@pytest.fixture(
    scope="module",
    params=[
        ("LlamaTokenizer", {}),
        ("LlamaTokenizer", {"legacy": True}),
        ("LlamaTokenizer", {"add_prefix_space": False}),
        ("GemmaTokenizer", {}),
    ],
    ids=str,
)
def unsplit_bpe(request):
    return mistral_as(request.param[0], **request.param[1])


@given(text=hard_texts, changes=edits, split=st.booleans())
def test_a_bpe_that_reads_one_long_word_is_cut_safely(unsplit_bpe, text, changes, split):
    assert unsplit_bpe.cuts.search("one two")
    check_through_edits(unsplit_bpe, text, changes, split_special_tokens=split)


def test_no_cut_parts_an_entry_that_holds_a_space():
    entries = ["▁", "a", "b", "a▁", "a▁b"]
    model = {"type": "BPE", "vocab": {entry: at for at, entry in enumerate(entries)}}
    tokenizer = gpt2_with(
        model=model | {"merges": [["a", "▁"], ["a▁", "b"]]},
        pre_tokenizer={"type": "Metaspace", "replacement": "▁", "split": False},
        post_processor=None,
        decoder=None,
        added_tokens=[],
    )
    found = Document(tokenizer, "a b a b")
    assert [piece.encoding.tokens for piece in found.pieces] == [["▁", "a▁b"], ["▁", "a▁b"]]


_FIRST_ONLY = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first"}


@given(text=hard_texts, changes=edits)
def test_a_marker_before_the_first_word_alone_is_cut_safely(first_only, text, changes):
    assert first_only.cuts is not None
    check_through_edits(first_only, text, changes)


@pytest.fixture(scope="module")
def first_only():
    model = json.loads(mistral_as("LlamaTokenizer").backend.to_str())["model"]
    return gpt2_with(model=model, pre_tokenizer=_FIRST_ONLY, post_processor=None, decoder=None)


@pytest.mark.parametrize(
    "stages",
    [
        {"pre_tokenizer": None},
        {"normalizer": {"type": "Strip", "strip_left": True, "strip_right": True}},
        {
            "pre_tokenizer": {
                "type": "Sequence",
                "pretokenizers": [{"type": "Whitespace"}, _FIRST_ONLY],
            }
        },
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
