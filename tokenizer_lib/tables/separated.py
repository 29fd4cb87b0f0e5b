"""CSV and TSV, as programs, spreadsheets and people write them."""

import csv
from collections import deque
from itertools import groupby, islice, takewhile
from typing import Any, TextIO

from tokenizer_lib.errors import InputError
from tokenizer_lib.limits import (
    MAX_UPLOAD_BYTES,
)
from tokenizer_lib.phrases import counted
from tokenizer_lib.tables.columns import check_size, has_text, unique

_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
_SAMPLE_ROWS = 200
_MOST_TITLES = 6

csv.field_size_limit(MAX_UPLOAD_BYTES)


def _width(row: list[str]) -> int:
    """Cells up to the last that is filled: Excel pads rows with separators."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def read_separated(
    lines: TextIO, name: str, is_tsv: bool, header: bool
) -> tuple[dict[str, list[str]], str]:
    separator, quoting, titles = _layout(lines, is_tsv, header)
    reader = _reader(lines, separator, quoting)
    columns: list[list[str]] = []
    names: list[str] = []
    try:
        rows = islice(filter(has_text, reader), titles, None)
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
            check_size(len(columns[0]), len(columns), name)
    except csv.Error as error:
        raise InputError(
            f"{name} has a quote that is not closed, or not doubled within a cell, at or before "
            f"line {reader.line_num:,}. Mend it, or save the file again as CSV."
        ) from error
    if all(each.startswith(" ") for each in names[1:]) and header:
        columns[1:] = [[cell.removeprefix(" ") for cell in column] for column in columns[1:]]
    names = [each.strip() for each in names] or [""] * len(columns)
    kept = [(n, column) for n, column in zip(names, columns, strict=True) if n or has_text(column)]
    layout = f"separated by {_SEPARATORS[separator]}" if len(kept) > 1 else "one column"
    if titles:
        layout += f", {counted(titles, 'title row')} skipped"
    return dict(zip(unique([n for n, _ in kept]), (c for _, c in kept), strict=True)), layout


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
        body = list(filter(has_text, sample))[titles:]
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
    rows = list(filter(has_text, sample))
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    titles = next((index for index, count in enumerate(filled) if count > 1), None)
    if titles is None:
        blocks = [len(list(block)) for has_text, block in groupby(sample, has_text) if has_text]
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
