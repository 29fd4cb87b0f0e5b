"""What is built here loads in its own library, with the same IDs."""

import re

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from support import GPT2, hard_texts, shared
from support_explain import check_steps, reopened

from tokenizer_lib import PlaygroundError, build_word_vocabulary, load
from tokenizer_lib.training import corpora, replay
from tokenizer_lib.training.curves import held_out, size_curve
from tokenizer_lib.training.plans import ALGORITHMS, Plan
from tokenizer_lib.training.subwords import shortfall, train, trained_files
from tokenizer_lib.training.words import join_documents

ENGLISH = corpora.from_translations(["eng"])
SAMPLE = "Everyone has the right to tokenize, 語 too."


def test_the_verdict():
    text = shared("the-verdict.txt").read_text("utf-8")
    assert build_word_vocabulary(text, version=1).card.vocabulary_size == 1159
    words = build_word_vocabulary(text)
    assert [words.piece(each) for each in (0, 1159, 1160)] == ["!", "<|endoftext|>", "<|unk|>"]
    ids = words.encode('"Why _has_ he chucked painting?" I asked abruptly').ids
    assert ids == [1, 115, 118, 537, 118, 541, 268, 766, 10, 1, 55, 184, 125]
    assert words.decode(ids) == '" Why _ has _ he chucked painting?" I asked abruptly'
    joined = join_documents(["Hello, do you like tea?", "In the sunlit terraces of the palace."])
    ids = words.encode(joined).ids
    assert ids == [1160, 5, 362, 1155, 642, 1000, 10, 1159, 57, 1013, 981, 1009, 738, 1013, 1160, 7]
    assert words.decode(ids) == (
        "<|unk|>, do you like tea? <|endoftext|> In the sunlit terraces of the <|unk|>."
    )


@given(st.text("ab#▁<é-,.?_!\"()' \n\t:", max_size=30))
def test_words_equal_the_plain_python_version(text):
    split = [w for w in re.split(r"([,.?_!\"()']|--|\s)", f"a {text}") if w.strip()]
    vocabulary = sorted(set(split))
    words = build_word_vocabulary(f"a {text}")
    ids = words.encode(f"a {text}").ids
    assert ids == list(map(vocabulary.index, split))
    assert words.decode(ids) == re.sub(r"\s+([,.?!\"()'])", r"\1", " ".join(split))


def test_version_1_points_at_the_unseen_word(tmp_path):
    words = build_word_vocabulary("the cat sat <|unk|>", version=1)
    with pytest.raises(PlaygroundError, match="“dog”, at character 4,"):
        words.encode("the dog sat")
    assert words.unseen("the dog, sat") == [(4, 7), (7, 8)]
    _, uploaded = reopened(words, tmp_path)
    assert uploaded.encode("the cat").ids == [3, 1]


def test_splitting_options_and_documents():
    words = build_word_vocabulary(
        ["A;b", "c*d<|endoftext|>e"], separators=";*", keep_separators=False, lowercase=True
    )
    assert words.encode("a;B*c d e f").ids == [0, 1, 2, 3, 4, 6]
    check_steps(words, "a;B <|endoftext|> f")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_trained_tokenizers_load_in_their_library(algorithm, tmp_path):
    plan = Plan(algorithm, 400, ("<pad>", "<user>"), "lowercase")
    tokenizer = train(ENGLISH, plan)
    assert tokenizer.card.vocabulary_size == 400
    assert tokenizer.card.special("pad").piece == "<pad>"
    assert "<user>" in tokenizer.encode("a<user>b").tokens
    assert tokenizer.encode("RIGHT").ids == tokenizer.encode("right").ids
    library, uploaded = reopened(tokenizer, tmp_path)

    @given(hard_texts)
    def holds(text):
        text += " <user>right"
        assert tokenizer.encode(text).ids == library.encode(text) == uploaded.encode(text).ids
        check_steps(tokenizer, text)

    holds()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_sizes_that_do_not_fit_the_corpus_are_named(algorithm):
    plan = Plan(algorithm, 5000)
    assert "corpus is too small for 5,000" in shortfall(train("hi there", plan), plan)
    for size in (2, 20):
        with pytest.raises(PlaygroundError, match=f"of {size} is too small"):
            train(ENGLISH, Plan(algorithm, size))
    with pytest.raises(PlaygroundError, match="empty"):
        train(" \n", plan)


def test_a_corpus_that_normalises_to_nothing():
    with pytest.raises(PlaygroundError, match="Nothing is left"):
        train("\u200b\x01", Plan("sentencepiece-bpe", normalization="nfkc"))


def test_chinese_bpe_beats_gpt2_on_unseen_chinese():
    lines = shared("flores/zho_Hans.txt").read_text("utf-8").splitlines()
    tokenizer, unseen = (
        train("\n".join(lines[:1500]), Plan("bpe-bytes", 5000)),
        "".join(lines[1500:]),
    )
    assert len(tokenizer.encode(unseen)) < 0.5 * len(load(GPT2).encode(unseen))


def test_sentencepiece_learns_from_one_endless_line():
    tokenizer = train(
        ENGLISH.replace("\n", " "), Plan("sentencepiece-bpe", 500, byte_fallback=True)
    )
    assert tokenizer.encode("Everyone 語").tokens == [
        "▁Everyone",
        "▁",
        "<0xE8>",
        "<0xAA>",
        "<0x9E>",
    ]


@given(st.lists(st.sampled_from(["a" * 700, " ", "\n", "\r\n", "b"])).map("".join))
def test_lines_keep_all_of_the_corpus(text):
    lines = corpora.lines_of(text)
    assert "".join(lines) == text
    assert all(len(line) <= 1001 for line in lines)


@pytest.mark.parametrize("algorithm", ["bpe-bytes", "sentencepiece-bpe"])
def test_replay_equals_training_that_stopped_early(algorithm):
    large, small = (train(ENGLISH, Plan(algorithm, size)) for size in (600, 330))
    sample = "Everyone has the right to marriage and a nationality"
    explanation = large.explain(sample)
    last = replay.merges_used(small.explain(sample))[-1]
    replayed = [
        each.piece for word in replay.words_after(explanation, last.rank + 1) for each in word
    ]
    assert replayed == small.encode(sample).tokens != large.encode(sample).tokens


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_curve_falls_with_size(algorithm):
    curve = size_curve(ENGLISH, Plan(algorithm, 400))
    assert len(curve.subwords) >= 4
    assert curve.subwords[-1].tokens < 0.6 * curve.subwords[0].tokens
    assert curve.subwords[-1].unknown_share < 0.02 < curve.words[-1].unknown_share


def test_curve_is_measured_on_unseen_lines():
    seen, unseen = held_out(f"{ENGLISH}\n{ENGLISH}")
    assert not {line.strip() for line in seen} & set(unseen)
    point = size_curve(ENGLISH, Plan("bpe-bytes", 400)).subwords[-1]
    library = tokenizers.ByteLevelBPETokenizer()
    library.train_from_iterator(seen, point.size, 0, False, ["<|endoftext|>"])
    assert point.tokens == sum(len(library.encode(line)) for line in unseen)
    with pytest.raises(PlaygroundError, match="too small to hold text out"):
        size_curve("one line", Plan())


def test_training_can_be_cancelled():
    def cancel():
        raise KeyboardInterrupt

    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            trained_files(ENGLISH * 200, Plan("unigram"), cancel)
    assert train(ENGLISH, Plan(vocabulary_size=300)).encode(SAMPLE).ids
