"""The part of a document that is in view, as cells."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tokenizer_lib.document import Document
from tokenizer_lib.drawing.cells import (
    BLOCK_TOKENS,
    Block,
    Cell,
    KnownCells,
    Style,
    block_count,
    coloured,
    draw_block,
)

# Stretches that hold no token, such as dropped text, must not make a window endless.
_MOST_BLOCKS = 400
_MOST_KNOWN_CELLS = 5000


class Window(NamedTuple):
    first: int
    stop: int
    cells: list[str]


def draw_window(
    document: Document, first: int, size: int, style: Style, marks: Sequence[str] = ()
) -> Window:
    """Whole blocks that cover `size` tokens from `first`. Blocks are kept with their piece."""
    first = max(0, min(first, len(document) - size))
    cells: list[Cell] = []
    start = stop = -1
    for count, (offset, block) in enumerate(_blocks_from(document, first, style, marks)):
        if start < 0:
            start = offset + block.first
        cells += block.cells
        stop = offset + block.stop
        if first + size <= stop < len(document) or count == _MOST_BLOCKS:
            break
    return Window(max(start, 0), max(stop, 0), list(coloured(cells)))


def _blocks_from(
    document: Document, first: int, style: Style, marks: Sequence[str]
) -> Iterator[tuple[int, Block]]:
    number, within = document.locate(first) if first else (0, 0)
    # A block's edge moves right to keep a character whole, so `first` may lie in the one before.
    skipped = max(0, within - BLOCK_TOKENS // 4) // BLOCK_TOKENS
    known: KnownCells = document.drawn.setdefault(style, {})
    if len(known) > _MOST_KNOWN_CELLS:
        known.clear()
    for index in range(number, len(document.pieces)):
        piece, offset = document.pieces[index], document.token_starts[index]
        for block in range(skipped, block_count(piece.encoding)):
            if (style, block) not in piece.drawn:
                own = marks[offset : document.token_starts[index + 1]]
                piece.drawn[style, block] = draw_block(piece.encoding, block, style, own, known)
            yield offset, piece.drawn[style, block]
        skipped = 0
