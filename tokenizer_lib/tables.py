"""TXT, CSV, TSV, JSONL and Parquet files as columns of text. No cell is ever a number."""

import csv
import io
import json
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, groupby, islice, takewhile
from pathlib import PurePath
from typing import Any, TextIO

from tokenizer_lib.errors import InputError, reported_as
from tokenizer_lib.limits import (
    MAX_TABLE_CELLS,
    MAX_TABLE_COLUMNS,
    MAX_UNPACKED_TABLE_BYTES,
    MAX_UPLOAD_BYTES,
    check_limit,
)
from tokenizer_lib.text_files import decode_text

TABLE_TYPES = ("txt", "csv", "tsv", "jsonl", "ndjson", "parquet")

_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
_SAMPLE_ROWS = 200
_MOST_TITLES = 6

csv.field_size_limit(MAX_UPLOAD_BYTES)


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
            columns, layout = _read_separated(lines, name, suffix == ".tsv", header)
            note = f"{note}, {layout}"
        elif suffix in (".jsonl", ".ndjson"):
            columns = _read_json_lines(lines, name)
        else:
            columns = {"text": [line.removesuffix("\n") for line in lines if not line.isspace()]}
    if not any(columns.values()):
        raise InputError(f"{name} has no rows of text.")
    return Table(name, columns, note)


def _has_text(row: Iterable[str]) -> bool:
    return any(cell and not cell.isspace() for cell in row)


def _width(row: list[str]) -> int:
    """Cells up to the last that is filled: Excel pads rows with separators."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def _read_separated(
    lines: TextIO, name: str, is_tsv: bool, header: bool
) -> tuple[dict[str, list[str]], str]:
    separator, quoting, titles = _layout(lines, is_tsv, header)
    reader = _reader(lines, separator, quoting)
    columns: list[list[str]] = []
    names: list[str] = []
    try:
        rows = islice(filter(_has_text, reader), titles, None)
        if header:
            names = next(rows, [])
            columns = [[] for _ in names]
        for row in rows:
            columns = columns or [[] for _ in row]
            if len(row) > len(columns) and _width(row) > len(columns):
                raise InputError(
                    f"Line {reader.line_num:,} of {name} has {_width(row)} cells, but its first "
                    f"row has {len(columns)}. Put quotes around text with {_SEPARATORS[separator]}."
                )
            row += [""] * (len(columns) - len(row))
            for column, cell in zip(columns, row, strict=False):
                column.append(cell)
            _check_size(len(columns[0]), len(columns), name)
    except csv.Error as error:
        raise InputError(
            f"{name} has a quote that is not closed, or not doubled within a cell, at or before "
            f"line {reader.line_num:,}. Mend it, or save the file again as CSV."
        ) from error
    if all(each.startswith(" ") for each in names[1:]) and header:
        columns[1:] = [[cell.removeprefix(" ") for cell in column] for column in columns[1:]]
    names = [each.strip() for each in names] or [""] * len(columns)
    kept = [(n, column) for n, column in zip(names, columns, strict=True) if n or _has_text(column)]
    layout = f"separated by {_SEPARATORS[separator]}" if len(kept) > 1 else "one column"
    if titles:
        layout += f", {titles} title row{'s' * (titles > 1)} skipped"
    return dict(zip(_unique([n for n, _ in kept]), (c for _, c in kept), strict=True)), layout


def _layout(lines: TextIO, is_tsv: bool, header: bool) -> tuple[str, int, int]:
    """The separator and quoting that give the most even rows, and how many title rows lead.

    `csv.Sniffer` goes by character counts, which the commas in prose mislead.
    """
    # Programs write TSV with no quoting, so that a cell may start with a quote.
    quoting = csv.QUOTE_NONE if is_tsv and not _is_quoted(lines) else csv.QUOTE_MINIMAL
    usual = "\t" if is_tsv else ","
    best_score, best = -1.0, (usual, quoting, 0)
    for separator in dict.fromkeys([usual, *_SEPARATORS]):
        try:
            sample = list(islice(_reader(lines, separator, quoting), _SAMPLE_ROWS))
        except csv.Error:
            continue
        titles = _title_rows(sample) if header else 0
        body = list(filter(_has_text, sample))[titles:]
        if not body:
            continue
        even = sum(len(row) == len(body[0]) for row in body) / len(body)
        # Prose has a space after its commas, and a header has none.
        is_prose = separator != "\t" and any(cell.startswith(" ") for cell in body[0][1:])
        if len(body[0]) == 1:
            score = 0.01 * even
        else:
            score = 0 if is_prose and titles else even - 0.05 * bool(titles) - 0.3 * is_prose
        if score > best_score:
            best_score, best = score, (separator, quoting, titles)
    return best


def _reader(lines: TextIO, separator: str, quoting: Any) -> Any:
    lines.seek(0)
    return csv.reader(lines, delimiter=separator, quoting=quoting, strict=True)


def _is_quoted(lines: TextIO) -> bool:
    try:
        deque(_reader(lines, "\t", csv.QUOTE_MINIMAL), maxlen=0)
    except csv.Error:
        return False
    return True


def _title_rows(sample: list[list[str]]) -> int:
    """Leading rows with one filled cell: above wider rows, or set off by an empty row."""
    rows = list(filter(_has_text, sample))
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    titles = next((index for index, count in enumerate(filled) if count > 1), None)
    if titles is None:
        blocks = [len(list(block)) for has_text, block in groupby(sample, _has_text) if has_text]
        # An empty row may as well lie among the data, so the header must read as one word.
        if len(blocks) == 2 and blocks[0] < min(_MOST_TITLES, blocks[1]) and " " in rows[0][0]:
            is_header = " " not in rows[blocks[0]][0].strip()
            return blocks[0] if is_header else 0
        return len(list(takewhile(lambda row: row[0].startswith(("sep=", "# ")), rows)))
    body = rows[titles:]
    is_table = len(body) > 1 and sum(len(row) == len(body[0]) for row in body) > 0.8 * len(body)
    # pandas writes a lone column as `,text`: a header, though one cell is filled.
    is_indexed = titles == 1 and len(rows[0]) == 2 and not rows[0][0]
    return titles if titles <= _MOST_TITLES and is_table and not is_indexed else 0


def _unique(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    unique = []
    for number, name in enumerate(names, 1):
        wanted = label = name or f"column {number}"
        while label in unique:
            seen[wanted] += 1
            label = f"{wanted} ({seen[wanted] + 1})"
        unique.append(label)
    return unique


def _check_size(rows: int, columns: int, name: str) -> None:
    check_limit(columns, MAX_TABLE_COLUMNS, name, "columns")
    check_limit(rows * columns, MAX_TABLE_CELLS, f"{name} is too large: its first part", "cells")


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
        if _has_text(cells.values()):
            _check_size(rows + 1, len(columns.keys() | cells.keys()), name)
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
        _check_size(file.metadata.num_rows, file.metadata.num_columns, name)
        for batch in file.iter_batches(256):
            unpacked += batch.nbytes
            check_limit(
                unpacked, MAX_UNPACKED_TABLE_BYTES, f"Unpacked, the start of {name}", "bytes"
            )
            table = pa.Table.from_batches([batch]).flatten()
            for key, column in zip(_unique(table.column_names), table.columns, strict=True):
                if not pa.types.is_nested(column.type):
                    with suppress(pa.ArrowException):
                        cells = column.cast(pa.large_string()).fill_null("").to_pylist()
                        columns.setdefault(key, []).extend(cells)
    # A column of pictures is not text in any batch, or not in all.
    columns = {key: c for key, c in columns.items() if len(c) == file.metadata.num_rows}
    filled = list(map(_has_text, zip(*columns.values(), strict=True)))
    return {key: list(compress(column, filled)) for key, column in columns.items()}
