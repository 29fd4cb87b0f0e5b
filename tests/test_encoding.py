"""IDs equal the libraries' own."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    BERT,
    BERT_CHINESE,
    EVERY,
    GPT2,
    HUB,
    MISTRAL,
    NO_VOCABULARY,
    ROBERTA,
    SMOL,
    TIKTOKEN,
    XLMR,
    hard_texts,
    open_spec,
    reference,
    shared,
)

from tokenizer_lib import PlaygroundError, load
from tokenizer_lib.encoding import Kind

texts = hard_texts | st.text()


@pytest.mark.parametrize("spec", HUB)
@given(text=texts, add=st.booleans(), split=st.booleans())
def test_equals_transformers(spec, text, add, split):
    options = {"add_special_tokens": add, "split_special_tokens": split}
    expected = reference(spec)(text, return_offsets_mapping=True, **options)
    tokenizer = load(spec)
    for encoding in (tokenizer.encode(text, **options), *tokenizer.encode_each([text], **options)):
        assert encoding.ids == expected["input_ids"]
        assert encoding.offsets == expected["offset_mapping"]
        assert encoding.tokens == reference(spec).convert_ids_to_tokens(encoding.ids)
    assert tokenizer.decode(encoding.ids) == reference(spec).decode(encoding.ids)


@pytest.mark.parametrize("spec", TIKTOKEN)
@given(text=texts)
def test_equals_tiktoken(spec, text):
    tokenizer = open_spec(spec)
    import tiktoken

    library = tiktoken.get_encoding(spec.removeprefix("tiktoken:"))
    assert tokenizer.encode(text).ids == library.encode(text, allowed_special="all")
    assert tokenizer.encode(text, split_special_tokens=True).ids == library.encode_ordinary(text)
    assert tokenizer.decode(tokenizer.encode(text).ids) == text


@given(text=texts)
def test_equals_sentencepiece(text):
    tokenizer = open_spec(MISTRAL, add_bos_token=True)
    assert tokenizer.encode(text).ids == tokenizer.processor.encode(text, add_bos=True)


@given(text=texts)
def test_equals_python_spacy_and_jieba(text):
    import rjieba

    assert load("bytes").encode(text).ids == list(text.encode())
    assert load("chars").encode(text).tokens == list(text)
    assert load("whitespace").encode(text).tokens == text.split()
    assert load("jieba").encode(text).tokens == [word for word, _, _ in rjieba.tokenize(text)]
    spacy = load("spacy:en")
    assert spacy.encode(text).tokens == [token.text for token in spacy.pipeline(text)]


@pytest.mark.parametrize("spec", NO_VOCABULARY)
@given(text=texts)
def test_word_tokens_have_no_ids_and_lie_at_their_offsets(spec, text):
    encoding = load(spec).encode(text)
    assert encoding.ids is None
    for token, (start, end) in zip(encoding.tokens, encoding.offsets, strict=True):
        assert text[start:end] == token or (spec == "nltk" and token in ("``", "''"))


@pytest.mark.parametrize(
    ("name", "spec"), [("gpt-2", GPT2), ("bert-bge", BERT), ("roberta-bpe", ROBERTA)]
)
def test_llama_cpp_vectors(name, spec):
    inputs = shared(f"llama-cpp/{name}.inp").read_bytes().decode()
    cases = inputs.split("\n__ggml_vocab_test__\n")[:-1]
    lines = shared(f"llama-cpp/{name}.out").read_text().splitlines()
    assert len(cases) == 46
    found = [load(spec).encode(case, add_special_tokens=False).ids for case in cases]
    assert found == [[int(each) for each in line.split()] for line in lines]


def test_nltk_equals_word_tokenize_on_the_verdict():
    text = shared("the-verdict.txt").read_text()
    assert load("nltk").encode(text).tokens == json.loads(
        shared("the-verdict.nltk.json").read_text()
    )


def test_threads_with_different_options_never_mix():
    text = "one [SEP] two three four five"
    calls = [
        {},
        {"split_special_tokens": True},
        {"truncation": True, "max_length": 4},
        {"padding": "max_length", "max_length": 20},
    ]
    expected = [reference(BERT)(text, **options)["input_ids"] for options in calls]
    tokenizer = load(BERT)

    def is_right(choice):
        if choice < 2:
            return tokenizer.encode(text, **calls[choice]).ids == expected[choice]
        return tokenizer.encode_batch([text], **calls[choice]).input_ids == [expected[choice]]

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(is_right, random.Random(0).choices(range(4), k=6000)))


def test_kinds_go_by_id_and_never_by_spelling():
    def kinds(spec, text, **options):
        encoding = load(spec).encode(text, add_special_tokens=False, **options)
        return [encoding.kind(index) for index in range(len(encoding))]

    assert kinds(BERT, "chunk 😀 [SEP]") == [Kind.REGULAR, Kind.UNKNOWN, Kind.SPECIAL]
    assert kinds(GPT2, "<|endoftext|>") == [Kind.SPECIAL]
    assert set(kinds(BERT, "[SEP]", split_special_tokens=True)) == {Kind.REGULAR}


@pytest.mark.parametrize(
    ("spec", "text", "sources"),
    [
        (ROBERTA, "a  big dog", ["a", " ", " big", " dog"]),
        (XLMR, "\x10\x10blue sky", ["blue", " sky"]),
        (SMOL, "x \x04!? y", ["x", " \x04!", "?", " y"]),
        (MISTRAL, "a𐍈", ["a", "𐍈", "𐍈", "𐍈", "𐍈"]),
    ],
)
def test_spans_mend_the_librarys_offsets(spec, text, sources):
    encoding = open_spec(spec).encode(text, add_special_tokens=False)
    assert [text[start:end] for start, end in encoding.spans] == sources


@pytest.mark.parametrize("spec", EVERY)
def test_bad_text_is_refused_by_name(spec):
    with pytest.raises(PlaygroundError, match="U\\+D83D, a lone surrogate"):
        open_spec(spec).encode("hi\ud83d")
    with pytest.raises(PlaygroundError, match="the limit is 5,000,000"):
        open_spec(spec).encode("a" * 5_000_001)


@pytest.mark.parametrize("token_id", [-100, 999_999, 2**70])
def test_decoding_an_id_outside_the_vocabulary_names_it(token_id):
    with pytest.raises(PlaygroundError, match=f"ID {token_id} is not in the vocabulary"):
        load(GPT2).decode([15496, token_id])


def test_card():
    card = load(BERT_CHINESE).card
    assert (card.algorithm, card.vocabulary_size, card.max_length) == ("WordPiece", 21128, 512)
    assert {token.piece: token.id for token in card.special_tokens} == {
        "[PAD]": 0,
        "[UNK]": 100,
        "[CLS]": 101,
        "[SEP]": 102,
        "[MASK]": 103,
    }


@pytest.mark.parametrize("spec", [GPT2, BERT, ROBERTA, "google-t5/t5-small", SMOL, XLMR])
def test_load_options_are_offered_exactly_where_they_have_an_effect(spec):
    text = "Café 你好 World"
    base = load(spec)
    offered = base.card.load_options
    for name in {"do_lower_case", "add_prefix_space", *offered}:
        changed = load(spec, **{name: not offered.get(name, False)}).encode(text).ids
        assert (changed != base.encode(text).ids) == (name in offered), name
