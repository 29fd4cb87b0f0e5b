"""Our own readers and writers: pasted IDs, setups, links, decks, text files and CSV."""

import base64
import contextlib
import csv
import io
import json
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import hard_texts

from tokenizer_lib import PlaygroundError, Setup, links
from tokenizer_lib.exports import csv_bytes
from tokenizer_lib.id_lists import parse_id_rows
from tokenizer_lib.lessons import Deck, shipped_deck
from tokenizer_lib.text_files import decode_text

any_text = hard_texts | st.just("hi\ud83d")
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | any_text,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=6,
)
options = st.dictionaries(st.text(max_size=5), json_values, max_size=2)
setups = st.builds(Setup, st.just("bytes"), load=options, call=options, texts=st.lists(any_text))
FIELDS = [*vars(Setup("")), "text", "settings", "batch_setup", "steps", "page", "title"]
near_misses = st.dictionaries(st.sampled_from(FIELDS), json_values).map(
    lambda d: d | {"version": 1}
)


@pytest.mark.parametrize(
    "pasted",
    [
        "[101, -100, 7]",
        "101 -100\n7",
        "101,−100，7,",
        "ids = [101, -100, 7]",
        "input_ids = [101, -100, 7]\nattention_mask = [1, 1, 1]",
        '[{"input_ids": [101], "labels": [5]}, {"input_ids": [-100, 7]}]',
        "{'input_ids': [101, -100, 7], 'decoder_input_ids': [0]}",
        "{'input_ids': <tf.Tensor: shape=(1, 3), dtype=int32, numpy=array([[101, -100, 7]])>}",
        "tensor([[ 101, -100,    7]], device='cuda:0', dtype=torch.int64)",
        "array([ 101, -100,    7], dtype=int32)",
        "[np.int64(101), np.int64(-100), np.int64(7)]",
        "tf.Tensor([[101 -100 7]], shape=(1, 3), dtype=int32)",
        "<tf.Tensor: shape=(1, 3), dtype=int32, numpy=array([[101, -100, 7]], dtype=int32)>",
        "{'input_ids': tensor([[101, -100, 7]], device='cuda:0'), 'attention_mask': tensor([[1]])}",
        '{"attention_mask": [1, 1, 1], "input_ids": [101, -100, 7]}',
    ],
)
def test_ids_as_people_paste_them(pasted):
    assert [each for row in parse_id_rows(pasted) for each in row] == [101, -100, 7]


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        ("tensor([1, 2, ..., 9])", "shortened"),
        ("1 2.5", '"2.5" is not an ID'),
        ("9" * 30, "not an"),
    ],
)
def test_what_is_not_an_id_is_named(pasted, message):
    with pytest.raises(PlaygroundError, match=message):
        parse_id_rows(pasted)


@given(st.lists(st.lists(st.integers(-100, 10**6), min_size=3, max_size=3), min_size=1))
def test_printed_rows_come_back(rows):
    for printed in (str(rows), str(np.array(rows)), repr(np.array(rows))):
        assert parse_id_rows(printed) == rows


@given(setups)
def test_setups_round_trip(setup):
    assert Setup.from_json(setup.to_json().encode()) == setup


@given(setups, any_text, options)
def test_links_round_trip(setup, text, settings):
    state = links.State(Setup("chars", load=setup.load), text, {"batch": setup}, settings)
    assert links.unpack(links.pack(state)).to_dict() == state.to_dict()


def test_version_1_formats_open_whole():
    fragment = base64.urlsafe_b64encode(
        zlib.compress(b'{"version":1,"tokenizer":"bytes","text":"a","batch_setup":{"texts":["b"]}}')
    )
    state = links.unpack(fragment.decode().rstrip("="))
    assert (state.choice.tokenizer, state.text, state.drafts["batch"].texts) == (
        "bytes",
        "a",
        ["b"],
    )
    assert Deck.from_json(shipped_deck().to_json().encode()).to_json() == shipped_deck().to_json()


@given(near_misses | json_values, st.text())
def test_any_input_is_read_or_refused_with_a_message(data, text):
    content = json.dumps(data).encode()
    packed = base64.urlsafe_b64encode(zlib.compress(content)).decode()
    attempts = [
        (Setup.from_json, content, Setup),
        (Deck.from_json, json.dumps({"version": 1, "steps": [data]}).encode(), Deck),
        (Deck.from_json, content[:-1], Deck),
        (links.unpack, packed, links.State),
        (links.unpack, packed[:-4], links.State),
        (links.unpack, text, links.State),
        (parse_id_rows, text, list),
    ]
    for read, given_input, kind in attempts:
        with contextlib.suppress(PlaygroundError):
            assert isinstance(read(given_input), kind)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"version": 1,\n "tokenizer": }', "line 2, column 15"),
        ('{"version": 2, "tokenizer": "bytes"}', "Upgrade the playground"),
        ('{"version": 1, "tokenizer": "bytes", "text": []}', 'Did you mean "texts"'),
        ('{"version": 1, "tokenizer": "bytes", "texts": ["a"], "pairs": ["b", "c"]}', "2 pairs"),
        ("[" * 100_000, "not a JSON text"),
    ],
    ids=range(5),
)
def test_a_bad_setup_names_its_fault(content, message):
    with pytest.raises(PlaygroundError, match=message):
        Setup.from_json(content)


def test_links_are_bounded_both_ways():
    bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 5_000_000, 9)).decode()
    with pytest.raises(PlaygroundError, match="unpacks to more than"):
        links.unpack(bomb)
    with pytest.raises(PlaygroundError, match="too long for a link"):
        links.pack(links.State(text=" ".join(map(str, range(20_000)))))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Größe;語\r\nzwei\n", "utf-8"),
        ("first,second\n;,aaa語\n", "utf-8-sig"),
        ("今天天气很好\r\n", "utf-16"),
        ("今天天气很好，我们去公园散步吧。", "gbk"),
        ("Die Größe der Wörter – “gut”", "cp1252"),
        ("", "utf-8"),
        ("a\x1b[31mred\x1b[0m\n" * 3, "utf-8"),
    ],
)
def test_text_files_as_people_save_them(text, encoding):
    assert decode_text(text.encode(encoding), "a.txt")[0] == text


def test_a_picture_is_not_text():
    with pytest.raises(PlaygroundError, match="is not text"):
        decode_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "a.png")


@given(st.lists(st.sampled_from(["=1+1", " @x", "-", "'a", "\t=b"]) | st.text(), min_size=1))
def test_csv_cells_are_never_formulas_and_can_be_restored(cells):
    data = csv_bytes({"cell": cell, "id": -100} for cell in cells).decode("utf-8-sig")
    _, *rows = csv.reader(io.StringIO(data, newline=""))
    assert [cell.removeprefix("'") for cell, _ in rows] == cells
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell, _ in rows)
    assert {number for _, number in rows} == {"-100"}
