"""TXT, CSV, TSV, JSONL and Parquet files as columns of text. No cell is ever a number."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress
from pathlib import PurePath
from typing import Any, TextIO

from tokenizer_lib.errors import InputError, reported_as
from tokenizer_lib.limits import (
    MAX_UNPACKED_TABLE_BYTES,
    MAX_UPLOAD_BYTES,
    check_limit,
)
from tokenizer_lib.tables.columns import check_size, has_text, unique
from tokenizer_lib.tables.separated import read_separated
from tokenizer_lib.text_files import decode_text

TABLE_TYPES = ("txt", "csv", "tsv", "jsonl", "ndjson", "parquet")


@dataclass(frozen=True)
class Table:
    """Equally long columns by name, in the file's order. Rows with no text are left out."""

    name: str
    columns: dict[str, list[str]]
    note: str
    """How the file was read, for the user to check."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def wordiest(self) -> str:
        """The column most likely to be the text."""
        return max(self.columns, key=lambda name: sum(map(len, self.columns[name][:1000])))


def read_table(data: bytes, name: str, *, header: bool = True, tabs_in_text: bool = False) -> Table:
    """Read a file by the ending of its name. Any other text is one column, `text`, a row a line.

    Without `header`, a CSV's first row is data and its columns are `column 1`, `column 2`, …
    With `tabs_in_text`, a text file that holds tabs is read as TSV.
    """
    check_limit(len(data), MAX_UPLOAD_BYTES, name, "bytes")
    suffix = PurePath(name).suffix.lower()
    if data.startswith(b"PK\3\4"):
        raise InputError(f"{name} is a workbook or a ZIP archive. Save the sheet as CSV UTF-8.")
    if suffix == ".parquet":
        columns, note = _read_parquet(data, name), "Parquet"
    else:
        text, note = decode_text(data, name)
        if tabs_in_text and suffix == ".txt" and "\t" in text:
            suffix = ".tsv"
        # StringIO would hold four bytes a character.
        lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
        del text
        if suffix in (".csv", ".tsv"):
            columns, layout = read_separated(lines, name, suffix == ".tsv", header)
            note = f"{note}, {layout}"
        elif suffix in (".jsonl", ".ndjson"):
            columns = _read_json_lines(lines, name)
        else:
            columns = {"text": [line.removesuffix("\n") for line in lines if not line.isspace()]}
    if not any(columns.values()):
        raise InputError(f"{name} has no rows of text.")
    return Table(name, columns, note)


def _read_json_lines(lines: TextIO, name: str) -> dict[str, list[str]]:
    # Numbers keep their spelling: 1.10 is not 1.1.
    parse = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).decode
    columns: dict[str, list[str]] = {}
    rows = 0
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            value = parse(line)
            cells = dict(_flatten(value if isinstance(value, dict) else {"text": value}))
        except (ValueError, RecursionError):
            raise InputError(
                f"Line {number:,} of {name} is not valid JSON. JSONL holds one object a line."
            ) from None
        if has_text(cells.values()):
            check_size(rows + 1, len(columns.keys() | cells.keys()), name)
            columns.update({key: [""] * rows for key in cells if key not in columns})
            for key, column in columns.items():
                column.append(cells.get(key, ""))
            rows += 1
    return columns


def _flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """`{"translation": {"en": …}}` gives the column `translation.en`."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        elif isinstance(value, str | None):
            yield prefix + key, value or ""
        else:
            yield prefix + key, json.dumps(value, ensure_ascii=False)


def _read_parquet(data: bytes, name: str) -> dict[str, list[str]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns: dict[str, list[str]] = {}
    unpacked = 0
    with reported_as(InputError, f"{name} is not a whole Parquet file"):
        file = pq.ParquetFile(pa.BufferReader(data))
        check_size(file.metadata.num_rows, file.metadata.num_columns, name)
        for batch in file.iter_batches(256):
            unpacked += batch.nbytes
            check_limit(
                unpacked, MAX_UNPACKED_TABLE_BYTES, f"Unpacked, the start of {name}", "bytes"
            )
            table = pa.Table.from_batches([batch]).flatten()
            for key, column in zip(unique(table.column_names), table.columns, strict=True):
                if not pa.types.is_nested(column.type):
                    with suppress(pa.ArrowException):
                        cells = column.cast(pa.large_string()).fill_null("").to_pylist()
                        columns.setdefault(key, []).extend(cells)
    # A column of pictures is not text in any batch, or not in all.
    columns = {key: c for key, c in columns.items() if len(c) == file.metadata.num_rows}
    filled = list(map(has_text, zip(*columns.values(), strict=True)))
    return {key: list(compress(column, filled)) for key, column in columns.items()}
