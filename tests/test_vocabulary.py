"""The vocabulary browser's table."""

import pytest
from support import BERT, GPT2, MISTRAL, TIKTOKEN, XLMR, open_spec, reference

from tokenizer_lib import PlaygroundError, load, vocabulary


@pytest.mark.parametrize("spec", [GPT2, BERT, XLMR])
def test_entries_are_the_librarys(spec):
    table = vocabulary.entries(load(spec))
    assert dict(zip(table["piece"], table["id"], strict=True)) == reference(spec).get_vocab()
    assert vocabulary.make_up(load(spec))["entries"].sum() == len(reference(spec))


@pytest.mark.parametrize(
    ("spec", "query", "expected"),
    [
        (GPT2, "15496", ("Hello", "piece", "Latin")),
        (GPT2, "Ġthe", (" the", "word start", "Latin")),
        (GPT2, "\\xe6", ("\\xe6", "bytes", "Partial characters")),
        (GPT2, "<|", ("<|endoftext|>", "special", "Special and added")),
        (BERT, "##ization", ("ization", "piece", "Latin")),
        (BERT, "[UNK]", ("[UNK]", "unknown", "Special and added")),
        (MISTRAL, "<0x41>", ("A", "bytes", "Latin")),
        (TIKTOKEN[0], "你", ("你", "piece", "Han")),
        ("chars", "😀", ("😀", "piece", "Emoji")),
    ],
)
def test_search_puts_the_best_match_first(spec, query, expected):
    first = vocabulary.search(open_spec(spec), query).iloc[0]
    assert (first["text"], first["kind"], first["script"]) == expected


def test_filters_and_longest():
    found = vocabulary.search(load(BERT), kinds=["piece"], scripts=["Cyrillic"], order="longest")
    assert found["piece"].str.fullmatch("##[Ѐ-ӿ]+").all()
    assert found["length"].is_monotonic_decreasing
    assert found["piece"].iloc[0] in ("##ович", "##евич", "##ская", "##ский")
    assert vocabulary.search(load(BERT), "(.*").empty
    with pytest.raises(PlaygroundError, match="no vocabulary"):
        vocabulary.entries(load("whitespace"))
