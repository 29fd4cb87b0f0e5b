import re

import pytest
from batch_cases import as_arguments, call_options, rows, sides
from hypothesis import given
from hypothesis import strategies as st
from support import BERT, GPT2, ROBERTA, T5, hard_texts

from tokenizer_lib import PlaygroundError, Setup, load
from tokenizer_lib.batch_layout import BatchLayout
from tokenizer_lib.drawing.grid import LAYERS, Grid


def layout_of(spec, texts, pairs=(), **call):
    return BatchLayout(load(spec), Setup(spec, call=call, texts=texts, pairs=list(pairs)))


@pytest.mark.parametrize("spec", [BERT, ROBERTA, T5, "builtin", "bytes"])
@given(rows=rows, paired=st.booleans(), options=call_options, side=sides)
def test_parts_are_the_sequences_own_tokens(spec, rows, paired, options, side):
    texts, pairs = as_arguments(rows, paired, options)
    setup = Setup(spec, call=options, texts=texts, pairs=pairs or [])
    try:
        layout = BatchLayout(load(spec, truncation_side=side), setup)
    except PlaygroundError:
        return
    for row, ids in enumerate(layout.batch.input_ids[:20]):
        kept = [each for part in layout.parts(row) for each in part.ids[part.start : part.stop]]
        inserted = layout.batch.special_tokens_mask[row]
        assert kept == [each for each, flag in zip(ids, inserted, strict=True) if not flag]


@pytest.mark.parametrize("spec", [BERT, T5])
@given(words=st.lists(st.sampled_from(["Café", "unbelievably", "A", "x,y\n"]), min_size=1))
def test_chunks_with_no_stride_join_into_the_text(spec, words):
    text = " ".join(words)
    layout = layout_of(spec, [text], max_length=6, return_overflowing_tokens=True)
    assert "".join(chunk["text"] for chunk in layout.chunks()) == text


def test_windows_show_their_overlap():
    layout = layout_of(
        BERT, ["a b c d e f"], max_length=6, stride=2, return_overflowing_tokens=True
    )
    assert [chunk["text"] for chunk in layout.chunks()] == ["a b c d", " c d e f"]
    assert [layout.overlap(row) for row in (0, 1)] == [set(), {1, 2}]


def test_waste():
    layout = layout_of(
        BERT, ["a", "a b c d e f", "a", "a b c d e f"], padding="max_length", max_length=10
    )
    assert layout.waste() == (40, 18)
    assert layout.waste_in_batches(4, sort=False) == (32, 10)
    assert layout.waste_in_batches(2, sort=True) == (22, 0)


@pytest.mark.parametrize("side", ["left", "right"])
@given(texts=st.lists(hard_texts, min_size=1, max_size=3), fold=st.booleans())
def test_grid_rows_stay_aligned_and_hide_no_real_token(side, texts, fold):
    layout = layout_of(BERT, texts, padding="max_length", max_length=150, padding_side=side)
    grid = Grid(layout, LAYERS, fold)
    drawn = grid.html(range(3), range(200)).split('class="row"')[1:]
    for html, mask in zip(drawn, layout.batch.attention_mask, strict=True):
        cells = re.findall(r'--span:(\d+)" data-position="(\d+)"', html)
        assert sum(int(span) for span, _ in cells) == len(grid.columns)
        assert [int(at) for _, at in cells if mask[int(at)]] == [a for a, m in enumerate(mask) if m]


def test_grid_shows_what_was_cut():
    html = Grid(layout_of(GPT2, ["one two three"], max_length=1), LAYERS, True).html(
        range(1), range(9)
    )
    assert "2 cut from the text’s end:</b> <del>Ġtwo</del> <del>Ġthree</del>" in html
