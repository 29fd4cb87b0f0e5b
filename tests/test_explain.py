"""Recorded steps end in the library's own tokens."""

import json
import pickle

import pytest
import tokenizers
from hypothesis import example, given
from hypothesis import strategies as st
from support import BERT, EVERY, GPT2, MISTRAL, T5, TIKTOKEN, hard_texts, open_spec, shared
from support_explain import check_steps

from tokenizer_lib import PlaygroundError, load
from tokenizer_lib.explain.excerpts import excerpt_at
from tokenizer_lib.explain.records import Change, Untraced
from tokenizer_lib.loading import open_tokenizer
from tokenizer_lib.recipes import Files, Recipe
from tokenizer_lib.training.subwords import Plan, train

OPAQUE = ["nltk", "jieba", "spacy:zh"]


def from_model(model, splitter=None):
    built = tokenizers.Tokenizer(model)
    built.pre_tokenizer = splitter
    return open_tokenizer(Recipe("own:test", Files({"tokenizer.json": built.to_str().encode()})))


@pytest.mark.parametrize("spec", [each for each in EVERY if each not in (*OPAQUE, "spacy:en")])
@given(text=hard_texts)
def test_steps_end_in_the_librarys_tokens(spec, text):
    check_steps(open_spec(spec), text)


@pytest.mark.parametrize("spec", [GPT2, BERT, T5, MISTRAL, TIKTOKEN[1]])
def test_steps_hold_on_real_prose(spec):
    for language in ("eng_Latn", "zho_Hans", "hin_Deva", "mya_Mymr"):
        check_steps(open_spec(spec), shared(f"flores/{language}.txt").read_text("utf-8")[:3000])


@pytest.mark.parametrize("ignore_merges", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"unk_token": "<unk>"},
        {"unk_token": "<unk>", "fuse_unk": True, "byte_fallback": True},
        {"unk_token": "<unk>", "end_of_word_suffix": "</w>"},
    ],
)
def test_every_kind_of_bpe(options, ignore_merges):
    pieces = ["<unk>", "a", "b", "▁", "ab", "aa", "▁a", "aab", "bab", "b</w>", "<0xC3>", "<0xA9>"]
    merges = [("a", "a"), ("a", "b"), ("▁", "a"), ("aa", "b")]
    ids = {piece: index for index, piece in enumerate(pieces)}
    model = tokenizers.models.BPE(ids, merges, ignore_merges=ignore_merges, **options)
    tokenizer = from_model(model, tokenizers.pre_tokenizers.Metaspace("▁", "never", split=False))
    given(st.text("aab é語", max_size=12))(lambda text: check_steps(tokenizer, text))()
    assert tokenizer.explain("bab").words[0].trace.is_looked_up == ignore_merges


@pytest.mark.parametrize("byte_fallback", [False, True])
def test_unigram_with_ties_and_unknowns(byte_fallback):
    scores = {"<unk>": 0, "a": -1.1, "aa": -1.7, "b": -2, "ab": -3.1, "<0xC3>": -9, "<0xA9>": -9}
    tokenizer = from_model(tokenizers.models.Unigram(list(scores.items()), 0, byte_fallback))
    given(st.text("aaabé語", max_size=14))(lambda text: check_steps(tokenizer, text))()


@pytest.mark.parametrize("spec", OPAQUE)
@given(text=hard_texts)
def test_opaque_tokenizers_say_so(spec, text):
    explanation = load(spec).explain("你好 " + text)
    assert explanation.tokens == load(spec).encode("你好 " + text).tokens
    assert isinstance(explanation.words[0].trace, Untraced)


@given(text=hard_texts)
@example(text="the''''")
def test_spacy_is_traced_wherever_its_own_account_is_right(text):
    tokenizer = load("spacy:en")
    tokens = tokenizer.encode(text).tokens
    account = [token for _, token in tokenizer.pipeline.tokenizer.explain(text)]
    if account == [token for token in tokens if not token.isspace()]:
        check_steps(tokenizer, text)
    else:
        explanation = tokenizer.explain(text)
        assert explanation.tokens == tokens
        assert any(isinstance(word.trace, Untraced) for word in explanation.words)


def test_dropout_is_not_traced():
    model = tokenizers.models.BPE({"a": 0, "aa": 1}, [("a", "a")], dropout=0.5)
    tokenizer = from_model(model)
    for _ in range(10):
        assert "dropout" in tokenizer.explain("a" * 30).words[0].trace.reason


def test_ranks_are_lines_of_the_merges_file():
    tokenizer = load(GPT2)
    listed = json.loads(tokenizer.origin.files["tokenizer.json"])["model"]["merges"]
    merges = tokenizer.explain(" unbelievably").words[0].trace.merges
    assert len(merges) == 12
    for merge in merges:
        assert "".join(listed[merge.rank]).replace(" ", "") == merge.result.piece


def test_wordpiece_says_why_a_word_is_unknown():
    tries = load(BERT).explain("tokenization").words[0].trace.tries
    assert [each.piece.piece for each in tries[-3:]] == ["tokeni", "token", "##ization"]
    stuck, long = load(BERT).explain(f"snow☃ {'a' * 101}").words
    assert "U+2603" in stuck.trace.failure
    assert "101 characters" in long.trace.failure


def test_runners_up_equal_sentencepieces():
    text = shared("the-verdict.txt").read_text("utf-8")
    tokenizer = train(text, Plan("sentencepiece-unigram", 600))
    paths = tokenizer.explain("interesting").words[0].trace.paths
    expected = tokenizer.processor.nbest_encode_as_pieces("interesting", 5)
    assert [[edge.piece.piece for edge in path.edges] for path in paths] == expected


def test_stages_show_what_they_changed():
    explanation = load(BERT).explain("Café\0 [SEP] don't")
    added, normalizer, splitter = explanation.stages
    assert added.output == (("Café\0 ", False), ("[SEP]", True), (" don't", False))
    assert normalizer.changes == (Change("C", "c", 1), Change("é", "e", 1), Change("\0", "", 1))
    assert [text for text, _ in splitter.output] == ["cafe", "[SEP]", "don", "'", "t"]
    assert (explanation.before[0].piece, explanation.after[0].piece) == ("[CLS]", "[SEP]")
    assert explanation.words[explanation.word_at(13)].text == "don"
    assert pickle.loads(pickle.dumps(explanation)) == explanation


def test_spacy_names_each_rule():
    words = load("spacy:en").explain("(don't) well-known http://a.org/b-c").words
    assert [[reason.rule for reason in word.trace.reasons] for word in words] == [
        ["Prefix", "Special case", "Special case", "Suffix"],
        ["Plain token", "Infix", "Plain token"],
        ["URL"],
    ]


@pytest.mark.parametrize("spec", [GPT2, BERT, MISTRAL, "spacy:en"])
def test_excerpts_tile_a_long_text(spec):
    tokenizer = open_spec(spec)
    text = shared("the-verdict.txt").read_text("utf-8")[:5000]
    blocks = sorted(
        {excerpt_at(tokenizer, text, at) for at in range(0, 5001, 50)}, key=lambda e: e[1]
    )
    assert "".join(block.text for block in blocks) == text
    assert all(block.is_exact for block in blocks) == (spec != MISTRAL)
    if spec != MISTRAL:
        words = [word for block in blocks for word in tokenizer.explain(block.text).words]
        traced = [token.piece for word in words for token in word.trace.tokens]
        assert traced == tokenizer.encode(text, add_special_tokens=False).tokens


def test_too_long_a_text_is_refused():
    with pytest.raises(PlaygroundError, match="limit is 100,000"):
        load("bytes").explain("a" * 100_001)
