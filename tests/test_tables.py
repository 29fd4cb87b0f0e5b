import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenizer_lib.errors import InputError, LimitError
from tokenizer_lib.tables import read_table

COLUMNS = {
    "en": ["Hello, world; again.", 'She said "no".', "NA", "null", "007", "two\nlines"],
    "zh": [
        "你好，世界。今天天气很好。",
        "她说我们不去公园了。",
        "没有",
        "空的",
        "零零七",
        "两\n行",
    ],
}


def written(columns=COLUMNS, separator=",", line_end="\n"):
    out = io.StringIO()
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    csv.writer(out, delimiter=separator, lineterminator=line_end).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("above", ["", "My sentences\r\n\r\n", "My sentences{0}\r\n{0}\r\n"])
def test_a_file_as_excel_saves_it_gives_the_clean_result(encoding, separator, above):
    text = above.format(separator) + written(COLUMNS, separator, "\r\n") + f"{separator}\r\n\r\n"
    assert read_table(text.encode(encoding), "a.csv").columns == COLUMNS


cell = st.text("ab ,;\t\"'|\n語", min_size=1, max_size=12).filter(str.strip)


@given(st.lists(st.tuples(cell, cell), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_any_cells_come_back(rows, separator):
    columns = dict(zip(["first", "second"], map(list, zip(*rows, strict=True)), strict=True))
    assert read_table(written(columns, separator).encode("utf-8-sig"), "a.csv").columns == columns


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("a.txt", "one, two\r\n\r\n three\u2028 \n", {"text": ["one, two", " three\u2028 "]}),
        ("a.csv", "text\none; two\nthree; four\n", {"text": ["one; two", "three; four"]}),
        ("a.csv", 'text\n"one, two"\nthree\n', {"text": ["one, two", "three"]}),
        ("a.csv", "text\none, two\nthree, four\n", {"text": ["one, two", "three, four"]}),
        ("a.csv", "My report\n\ntext\none\ntwo\n", {"text": ["one", "two"]}),
        ("a.csv", "text\n\none\ntwo\nthree\n", {"text": ["one", "two", "three"]}),
        ("a.csv", "sep=,\ntext\none\n", {"text": ["one"]}),
        ("a.csv", "a, b\nx, y\n", {"a": ["x"], "b": ["y"]}),
        ("a.csv", ",text\n0,a\n1,b\n", {"column 1": ["0", "1"], "text": ["a", "b"]}),
        ("a.csv", "a,a,\n1,2,\n3\n", {"a": ["1", "3"], "a (2)": ["2", ""]}),
        ("a.csv", "sep=;\na;b\n1,5;2\n", {"a": ["1,5"], "b": ["2"]}),
        ("a.tsv", 'a\tb\n"No," he said\tx\n', {"a": ['"No," he said'], "b": ["x"]}),
        ("a.tsv", 'a\n"No," he said\n', {"a": ['"No," he said']}),
        ("a.jsonl", '{"a": 1.10}\n\n{"t": {"en": "x"}}\n', {"a": ["1.10", ""], "t.en": ["", "x"]}),
    ],
)
def test_layouts(name, content, columns):
    assert read_table(content.encode(), name).columns == columns


def test_without_a_header_the_first_row_is_data():
    table = read_table(b"a,b\nc,d\n", "a.csv", header=False)
    assert table.columns == {"column 1": ["a", "c"], "column 2": ["b", "d"]}


def test_jsonl_and_parquet_match_csv():
    frame = pd.DataFrame(COLUMNS)
    lines = "\n".join(map(json.dumps, frame.to_dict("records")))
    assert read_table(lines.encode(), "a.jsonl").columns == COLUMNS
    assert read_table(frame.assign(picture=b"\xff").to_parquet(), "a.parquet").columns == COLUMNS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"a,b\n1,2\n1,2,3\n", "Line 3 of a.csv has 3 cells"),
        ("a.csv", b'a,b\n"1,2\n3,4\n', "quote that is not closed"),
        ("a.csv", b"a,b\n", "no rows"),
        ("a.txt", b"", "no rows"),
        ("a.csv", b"PK\3\4rest", "workbook"),
        ("a.jsonl", b'{"a": 1}\n{"a": ', "Line 2 .* not valid JSON"),
        ("a.parquet", b"PAR1 cut short", "not a whole Parquet file"),
    ],
)
def test_a_broken_file_names_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content, name)


def test_a_small_parquet_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("tokenizer_lib.tables.MAX_UNPACKED_TABLE_BYTES", 100_000)
    with pytest.raises(LimitError, match="Unpacked"):
        read_table(pd.DataFrame({"text": ["a" * 1000] * 1000}).to_parquet(), "a.parquet")
