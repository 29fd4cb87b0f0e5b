"""Each snippet is run, and prints the IDs that the page shows."""

import ast
import contextlib

import numpy as np
import pytest
from batch_cases import as_arguments, call_options, rows, sides
from hypothesis import given
from hypothesis import strategies as st
from support import BERT, EVERY, GPT2, MISTRAL, SMOL, XLMR, hard_texts, open_spec

from tokenizer_lib import PlaygroundError, Setup, load
from tokenizer_lib.chat import render_chat
from tokenizer_lib.loading import load_setup, open_tokenizer
from tokenizer_lib.recipes import Files, Recipe
from tokenizer_lib.snippets import batch_snippet, chat_snippet, literal, text_snippet

NASTY = 'She said "don\'t" \\n \'\'\'"""\r\nC:\\new {x} 語 😀 \u202e\0 <|endoftext|> [SEP]\\'


def printed(code):
    values = []
    exec(code, {"print": values.append})
    (value,) = values
    return value


@pytest.mark.parametrize("spec", [spec for spec in EVERY if spec != XLMR])
def test_text(spec):
    tokenizer = open_spec(spec)
    for call in ({}, {"add_special_tokens": False, "split_special_tokens": True}):
        encoding = tokenizer.encode(NASTY, **call)
        code = text_snippet(tokenizer, Setup(spec, call=call, texts=[NASTY]))
        assert printed(code) == (encoding.ids or encoding.tokens)


@pytest.mark.parametrize("spec", [GPT2, "tiktoken:cl100k_base"])
def test_numpy_output(spec):
    tokenizer = open_spec(spec)
    array = printed(text_snippet(tokenizer, Setup(spec, texts=[NASTY]), "NumPy"))
    assert isinstance(array, np.ndarray)
    assert array.ravel().tolist() == tokenizer.encode(NASTY).ids


def test_pytorch_output_asks_for_tensors():
    setup = Setup(GPT2, texts=["a"])
    assert "return_tensors='pt'" in text_snippet(load(GPT2), setup, "PyTorch")
    assert text_snippet(load("bytes"), setup, "PyTorch").endswith("torch.tensor(input_ids))\n")


def test_batch_with_load_options_and_added_tokens():
    setup = Setup(
        f"{BERT}@main",
        load={"do_lower_case": False, "truncation_side": "left"},
        add_tokens=[{"content": "don't", "lstrip": True}],
        call={"padding": True, "truncation": True, "max_length": 12, "not valid()": 1},
        texts=[NASTY, "a"],
        pairs=["b", NASTY],
    )
    tokenizer = load_setup(setup)
    expected = tokenizer.encode_batch(setup.texts, setup.pairs, **setup.call).input_ids
    assert printed(batch_snippet(tokenizer, setup)) == expected


@pytest.mark.parametrize("spec", ["tiktoken:cl100k_base", MISTRAL, "bytes"])
@given(rows=rows, paired=st.booleans(), options=call_options, side=sides)
def test_batches_of_libraries_that_cannot_pad(spec, rows, paired, options, side):
    tokenizer = open_spec(spec, pad_token_id=0, truncation_side=side, add_bos_token=True)
    texts, pairs = as_arguments(rows, paired, options)
    with contextlib.suppress(PlaygroundError):
        expected = tokenizer.encode_batch(texts, pairs, **options).input_ids
        setup = Setup(spec, call=options, texts=texts, pairs=pairs or [])
        assert printed(batch_snippet(tokenizer, setup)) == expected


def test_chat():
    messages = [{"role": "user", "content": NASTY}]
    setup = Setup(SMOL, chat={"add_generation_prompt": True}, messages=messages)
    expected = render_chat(load(SMOL), messages, **setup.chat).ids
    assert printed(chat_snippet(load(SMOL), setup)) == expected


@pytest.mark.parametrize(
    ("spec", "names"),
    [(GPT2, ["tokenizer.json"]), (GPT2, ["vocab.json", "merges.txt"]), (BERT, ["vocab.txt"])],
)
def test_own_files(spec, names, tmp_path, monkeypatch):
    contents = {name: load(spec).origin.files[name] for name in names}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    uploaded = open_tokenizer(Recipe("own:x", Files(contents)))
    for tokenizer in (uploaded, load(tmp_path / names[0] if len(names) == 1 else tmp_path)):
        code = text_snippet(tokenizer, Setup("", texts=[NASTY]))
        assert printed(code) == tokenizer.encode(NASTY).ids


@given(st.lists(hard_texts | st.text()))
def test_literals_give_the_text_back(texts):
    assert ast.literal_eval(literal(texts)) == texts
