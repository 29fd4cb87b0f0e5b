import unicodedata

import pytest
from hypothesis import given
from support import (
    BERT,
    GPT2,
    MBERT,
    MISTRAL,
    SMOL,
    T5,
    XLMR,
    hard_texts,
    open_spec,
    reference,
    shared,
)

from tokenizer_lib import compare_languages, load
from tokenizer_lib.analysis.languages import declaration, lowest_premium
from tokenizer_lib.analysis.loss import Loss, count_with_loss, lost_characters
from tokenizer_lib.analysis.parallel_files import likely_baseline, read_languages, text_columns
from tokenizer_lib.analysis.segmenting import cannot_segment, count_words
from tokenizer_lib.analysis.udhr import WIDELY_SPOKEN, translations
from tokenizer_lib.errors import InputError

# Petrov et al. 2023, "Language Model Tokenizers Introduce Unfairness Between Languages".
FLORES = ["deu_Latn", "rus_Cyrl", "hin_Deva", "zho_Hans", "jpn_Jpan", "mya_Mymr"]
PUBLISHED = {
    GPT2: [2.14, 5.74, 7.46, 3.21, 3.00, 16.89],
    XLMR: [1.17, 1.17, 1.25, 0.97, 1.11, 1.72],
}


def articles(*codes):
    return {code: translations()[code].articles for code in codes}


@pytest.mark.parametrize("spec", PUBLISHED)
def test_flores_gives_the_published_premiums(spec):
    files = [(path.name, path.read_bytes()) for path in sorted(shared("flores").glob("*.txt"))]
    texts = read_languages(files)
    found = compare_languages(load(spec), texts, baseline=likely_baseline(texts))
    assert found.premium[FLORES].tolist() == pytest.approx(PUBLISHED[spec], rel=0.02)
    assert not found.caveat.any()


def test_the_shipped_translations_are_clean():
    shipped = translations()
    assert len(shipped) >= 450
    assert len({each.name for each in shipped.values()}) == len(shipped)
    assert len({shipped[code].script for code in WIDELY_SPOKEN}) >= 12
    for each in shipped.values():
        assert len(each.articles) == 30
        for article in each.articles:
            assert unicodedata.is_normalized("NFC", article)
            assert not {"&1", "@", ""} & set(article.split("\n"))
            assert "  " not in article


@pytest.mark.parametrize("spec", [GPT2, BERT, XLMR, T5])
def test_counts_are_the_librarys_without_special_tokens(spec):
    texts = articles("eng", "hin", "jpn")
    found = compare_languages(load(spec), texts)
    for code, rows in texts.items():
        ids = reference(spec)(list(rows), add_special_tokens=False, verbose=False).input_ids
        assert found.tokens[code] == sum(map(len, ids))
    assert found.premium["eng"] == 1


@pytest.mark.parametrize(("spec", "code"), [(T5, "jpn"), (BERT, "cmn_hans"), (MBERT, "amh")])
def test_a_tokenizer_that_throws_text_away_is_marked(spec, code):
    found = compare_languages(load(spec), articles("eng", code))
    assert found.unknown_share[code] > 0.5
    assert "loses" in found.caveat[code]
    assert not found.caveat["eng"]


def test_the_lowest_premium_is_never_one_that_lost_the_text():
    found = {spec: declaration().premiums(load(spec), ["jpn"], "eng")[0] for spec in (T5, GPT2)}
    assert found[T5].premium < found[GPT2].premium
    assert lowest_premium(found) == [GPT2]
    assert lowest_premium({T5: found[T5]}) == []


def test_spaces_and_punctuation_are_not_words():
    assert count_words(load("jieba"), ["我们去公园。", "Good day, world"]) == 6


def test_a_lossy_baseline_spoils_every_premium():
    found = compare_languages(load(T5), articles("eng", "jpn"), baseline="jpn")
    assert found.caveat["eng"].endswith("in the baseline")
    assert found.unknown_share["eng"] < 0.01


@pytest.mark.parametrize(
    ("spec", "text", "loss"),
    [
        (BERT, "a 檒 b", Loss(3, 1, 0)),
        (BERT, "word😀 ok", Loss(7, 5, 0)),
        (BERT, "a\x04b", Loss(3, 0, 1)),
        (BERT, "तुम", Loss(3, 0, 1)),
        (BERT, "Café", Loss(4, 0, 0)),
        (T5, "go 日本語です", Loss(7, 5, 0)),
        (SMOL, "a\x04b", Loss(3, 0, 1)),
        (GPT2, "<|endoftext|> chunk 檒", Loss(19, 0, 0)),
    ],
)
def test_lost_characters(spec, text, loss):
    assert lost_characters(load(spec).encode(text)) == loss


@pytest.mark.parametrize("spec", [GPT2, MISTRAL, "bytes", "chars", "whitespace"])
@given(text=hard_texts)
def test_a_lossless_tokenizer_loses_nothing(spec, text):
    # SentencePiece does turn a typed ▁ into a space.
    assert lost_characters(open_spec(spec).encode(text.replace("▁", ""))).share == 0


@pytest.mark.parametrize("spec", [BERT, T5, XLMR])
@given(text=hard_texts)
def test_a_batch_loses_the_same_and_no_character_twice(spec, text):
    loss = lost_characters(load(spec).encode(text))
    assert 0 <= loss.share <= 1
    assert count_with_loss(load(spec), [text]).loss == loss


@pytest.mark.parametrize(
    ("spec", "beyond"),
    [
        ("whitespace", {"cmn_hans", "jpn", "tha2", "mya", "amh"}),
        ("jieba", {"jpn", "tha2", "mya", "amh", "rus", "hin", "kor"}),
        ("chars", set()),
    ],
)
def test_where_a_word_tokenizer_finds_no_words(spec, beyond):
    codes = ["eng", "rus", "hin", "kor", "cmn_hans", "jpn", "tha2", "mya", "amh"]
    found = declaration().premiums(load(spec), codes, "eng")
    assert {each.language for each in found if each.unsegmented and each.caveat} == beyond
    assert not cannot_segment(load(spec), "")


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ({"en": ["a", "b"], "de": ["a"]}, "en has 2 rows and de has 1"),
        ({"en": ["a", "b"], "de": ["a", " "]}, "row 2 has text in en but is empty in de"),
        ({"en": ["a"], "de": [None]}, "Row 1 of de is None"),
        ({"en": [], "de": []}, "en has no text"),
        ({"fr": ["a"]}, "baseline 'en' is not among"),
        ({}, "no languages"),
    ],
)
def test_text_that_is_not_parallel_gets_a_message(texts, cause):
    with pytest.raises(InputError, match=cause):
        compare_languages(load("bytes"), texts, baseline="en")


def test_a_column_a_language_equals_a_file_a_language():
    texts = {"de": ["Guten Tag, Welt", "null"], "en": ["Good day, world", "007"]}
    files = [(f"{name}.txt", "\r\n".join(rows).encode("utf-16")) for name, rows in texts.items()]
    sheet = "n\tde\ten\r\n1\tGuten Tag, Welt\tGood day, world\r\n2\tnull\t007\r\n"
    columns = read_languages([("sheet.txt", sheet.encode("utf-16"))])
    assert read_languages(files) == texts == {name: columns[name] for name in text_columns(columns)}
    assert likely_baseline(texts) == "en"
    with pytest.raises(InputError, match="holds one language"):
        read_languages(files[:1])
