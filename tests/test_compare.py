import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import BERT, GPT2, MISTRAL, T5, XLMR, hard_texts, open_spec, reference

from tokenizer_lib import load
from tokenizer_lib.analysis import tally as tally_module
from tokenizer_lib.analysis.alignment import align
from tokenizer_lib.analysis.corpus import analyse_corpus, sample_words
from tokenizer_lib.analysis.measures import Measures
from tokenizer_lib.analysis.ranking import GOALS, rank_tokenizers
from tokenizer_lib.analysis.tally import tally
from tokenizer_lib.analysis.udhr import translations

ENGLISH = translations()["eng"].articles


def measured(text, *specs):
    return {spec: Measures(load(spec), text) for spec in specs}


def test_the_measures_of_a_sentence():
    found = measured("Hello unbelievable world", GPT2, BERT, "whitespace", "bytes")
    assert [each.tokens for each in found.values()] == [3, 3, 3, 24]
    assert [each.restores for each in found.values()] == [
        "yes",
        "no: case is lost",
        "no IDs",
        "yes",
    ]
    assert (found[GPT2].tokens_a_word, found[GPT2].bytes_a_token) == (1, 8)
    assert found["bytes"].cost(2.5) == pytest.approx(24 * 2.5e-6)
    assert Measures(load(GPT2), "今天天气很好").tokens_a_word is None


def test_special_tokens_are_counted_on_request_and_use_up_the_window():
    measures = Measures(load(BERT), "one two three four", add_special_tokens=True)
    assert (measures.tokens, measures.restores) == (6, "yes")
    kept = reference(BERT)(measures.text, truncation=True, max_length=4).input_ids
    assert reference(BERT).decode(kept[1:-1]) == measures.text[: measures.runs_out_at(4)].strip()
    assert measures.runs_out_at(6) is None


@pytest.mark.parametrize("spec", [GPT2, BERT, "bytes", "nltk"])
@pytest.mark.parametrize("repeats", [1, 6])
def test_the_curve_counts_the_tokens_up_to_each_point(spec, repeats):
    text = " ".join(ENGLISH * repeats)
    positions, spent = Measures(load(spec), text).curve
    ends = load(spec).encode(text, add_special_tokens=False).spans[:, 1]
    assert spent == ends.searchsorted(positions, "right").tolist()
    assert (positions[-1], spent[-1]) == (len(text), len(ends))


@pytest.mark.parametrize("goal", GOALS)
def test_a_count_that_leaves_out_text_is_never_ranked(goal):
    found = measured(translations()["jpn"].articles[0], T5, "whitespace", GPT2, XLMR, "bytes")
    places = rank_tokenizers(found, goal)
    assert [place.name for place in places if place.rank is None] == [T5, "whitespace"]
    assert found[T5].tokens < found[places[0].name].tokens


def test_no_tokens_is_not_the_fewest():
    places = rank_tokenizers(measured("  ", BERT, "bytes"), "Short sequences")
    assert [(place.name, place.rank) for place in places] == [("bytes", 1), (BERT, None)]


def test_equals_share_a_rank():
    twins = {"one": Measures(load(GPT2), "a cat"), "other": Measures(load(GPT2), "a cat")}
    places = rank_tokenizers(measured("a cat", "bytes") | twins, "Short sequences")
    assert [(each.name, each.rank) for each in places] == [("one", 1), ("other", 1), ("bytes", 3)]


def test_the_goal_decides_the_order():
    found = measured("Tokenization is UNBELIEVABLY useful", "whitespace", "bytes", GPT2, BERT)
    firsts = {goal: rank_tokenizers(found, goal)[0].name for goal in list(GOALS)[:3]}
    assert list(firsts.values()) == [BERT, GPT2, "bytes"]
    assert rank_tokenizers(found, "Short sequences")[-1].name == "whitespace"


@pytest.mark.parametrize("spec", [GPT2, BERT, T5, MISTRAL, "regex"])
@given(rows=st.lists(hard_texts, max_size=5))
def test_batches_and_pieces_do_not_change_a_rows_length(spec, rows):
    tokenizer = open_spec(spec)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tally_module, "PIECE_CHARACTERS", 5)
        patch.setattr(tally_module, "BATCH_CHARACTERS", 30)
        lengths = tally(tokenizer, rows).lengths.tolist()
    assert lengths == [len(tokenizer.encode(row, add_special_tokens=False)) for row in rows]


def cells_of(text, *specs):
    found = align([each.document for each in measured(text, *specs).values()], 0, len(text))
    return found, [[text[cell.start : cell.end] for cell in row] for row in found.rows]


def test_only_boundaries_that_differ_are_disputed():
    found, rows = cells_of("I don't tokenize", "nltk", GPT2, "chars")
    assert rows[1] == ["I", " don", "'t", " token", "ize"]
    disputed = [[cell.start for cell in row if cell.is_disputed] for row in found.rows]
    assert disputed == [[4], [5, 13], []]
    assert (found.disputed, found.boundaries) == (3, 5)


def test_a_character_in_several_tokens_is_one_cell():
    found, rows = cells_of("a👍🏽", "bytes", "chars")
    assert rows == [["a", "👍🏽"]] * 2
    assert [len(row[1].tokens) for row in found.rows] == [8, 2]


@pytest.mark.parametrize("spec", [GPT2, BERT, T5, MISTRAL, "nltk", "bytes"])
@given(text=hard_texts.filter(bool))
def test_a_row_covers_the_text_and_holds_every_token_once(spec, text):
    measures = Measures(open_spec(spec), text, add_special_tokens=True)
    (row,) = align([measures.document], 0, len(text)).rows
    assert "".join(text[cell.start : cell.end] for cell in row) == text
    held = [token.encoding.piece(token.position) for cell in row for token in cell.tokens]
    assert held == open_spec(spec).encode(text, add_special_tokens=False).tokens


def test_a_corpus_report_agrees_with_the_library():
    rows = [*ENGLISH, "a 檒 b", "檒 antidisestablishmentarianism 😀"]
    report = analyse_corpus(load(BERT), rows, sample_words(rows))
    lengths = np.array([len(ids) for ids in reference(BERT)(rows).input_ids])
    assert report.lengths.tolist() == lengths.tolist()
    assert report.percentile(50) == sorted(lengths)[15]
    assert report.percentile(99) == lengths.max() == lengths[report.longest_rows()[0]]
    cut = reference(BERT)(rows, truncation=True, max_length=32).input_ids
    assert report.cut_share(32) == np.mean(lengths != list(map(len, cut)))
    assert report.cut_token_share(32) == pytest.approx(1 - sum(map(len, cut)) / lengths.sum())
    assert report.unknown_words() == [("檒", 2), ("😀", 1)]
    worst = report.fragmented[0]
    assert worst.word == "antidisestablishmentarianism"
    assert worst.tokens == len(reference(BERT).tokenize(worst.word))


def test_a_word_keeps_its_space_where_the_tokenizer_does():
    rows = ["an unbelievable story", "unbelievable"]
    report = analyse_corpus(load(GPT2), rows, sample_words(rows))
    assert [(each.word, each.tokens) for each in report.fragmented] == [("unbelievable", 4)]


def test_progress_can_stop_the_work():
    heard = []

    def stop(done):
        heard.append(done)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        tally(load("bytes"), ["a"] * 10_000, stop)
    assert heard == [tally_module.BATCH_ROWS]
