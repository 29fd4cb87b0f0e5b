"""Pasted IDs drawn as the tokens they name, with those that name none marked in place."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from tokenizer_lib.drawing.cells import Cell, Style, block_count, coloured, draw_block
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.tokenizer import Tokenizer

IGNORED_LABEL = -100


def ids_html(tokenizer: Tokenizer, ids: Sequence[int]) -> str:
    cells: list[Cell] = []
    for is_known, group in groupby(ids, lambda each: tokenizer.piece(each) is not None):
        if is_known:
            encoding = _spelt_out(tokenizer, list(group))
            for number in range(block_count(encoding)):
                cells += draw_block(encoding, number, Style(titles=True, boxed=True)).cells
        else:
            cells += map(_outsider, group)
    return f'<div class="tokens with-ids">{"".join(coloured(cells))}</div>'


def _outsider(token_id: int) -> Cell:
    kind, label = ("padding", "ignored") if token_id == IGNORED_LABEL else ("unknown", "no such ID")
    return Cell(f'<span class="t {kind} outside" data-id="{token_id}">{label}</span>')


def _spelt_out(tokenizer: Tokenizer, ids: list[int]) -> Encoding:
    """The IDs over the text of their own bytes. A byte that is no character reads as `\\xe4`."""
    pieces = list(map(tokenizer.piece_bytes, ids))
    data = b"".join(pieces)
    span_of_byte = []
    position = 0
    for character in data.decode(errors="surrogateescape"):
        is_stray = "\udc80" <= character <= "\udcff"
        end = position + (4 if is_stray else 1)
        span_of_byte += [(position, end)] * (1 if is_stray else len(character.encode()))
        position = end
    edges = np.cumsum([0, *map(len, pieces)]).tolist()
    spans = [
        (span_of_byte[start][0], span_of_byte[end - 1][1]) if start < end else (0, 0)
        for start, end in pairwise(edges)
    ]
    encoding = Encoding(tokenizer, data.decode(errors="backslashreplace"), ids, spans.copy)
    encoding.spans = encoding.offset_array
    return encoding
