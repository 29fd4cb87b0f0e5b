"""The rows of tokens on one text, redrawn on every keystroke."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any

from tokenizer_lib.analysis.alignment import Alignment, Cell, Token, align
from tokenizer_lib.drawing.text import direction_mark, joiner_at, text_html
from tokenizer_lib.encoding import Kind
from tokenizer_lib.ui.compare.comparison import Measured, comparison
from tokenizer_lib.ui.compare.entries import Entry
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.notices import escape
from tokenizer_lib.ui.visitor import current

PAGE_CHARACTERS = 400
_BLOCK_WIDTH = 20
_FIRST_WIDE = "\u2e80"
_MOST_LISTED = 12
_MOST_SEGMENTS = 64
_RIGHT_TO_LEFT = "\u200f"


def show_aligned(entries: Sequence[Entry], add_special: bool, *, is_alone: bool) -> None:
    shared = comparison()

    def answer(text: str, request: dict[str, Any], memory: dict[str, Any]) -> dict[str, Any]:
        measured, _ = shared.measure(entries, text, add_special)
        if not text or not measured:
            return {}
        pages = -(-len(text) // PAGE_CHARACTERS)
        caret = request.get("caret")
        page = int(request["page"]) if caret is None else (int(caret) - 1) // PAGE_CHARACTERS
        page = max(0, min(page, pages - 1))
        start, end = (_page_edge(text, each) for each in (page, page + 1))
        alignment = align([each.document for each in measured.values()], start, end - start)
        edges = _block_edges(text, alignment)
        return {
            "blocks": list(_blocks(text, alignment, edges)),
            "origins": edges,
            "labels": _labels(measured),
            "colours": [entry.colour for entry in measured],
            "rtl": direction_mark(text[start:end]) == _RIGHT_TO_LEFT,
            "summary": _summary(alignment, len(text)),
            "page": page,
            "pages": pages,
        }

    current().views["aligned"] = answer
    version = hash((add_special, *(entry.tokenizer.recipe.key for entry in entries)))
    mount("compare-rows", "aligned", {"view": "aligned", "version": str(version), "tall": is_alone})


def _page_edge(text: str, page: int) -> int:
    """At a space if one is near, so that a page does not start within a word."""
    edge = min(page * PAGE_CHARACTERS, len(text))
    space = text.find(" ", edge, min(edge + 30, len(text) - 1)) if page else -1
    return max(edge, space)


def _summary(alignment: Alignment, length: int) -> str:
    start, end = alignment.edges[0], alignment.edges[-1]
    where = f" in characters {start + 1:,} to {end:,} of {length:,}" if end - start < length else ""
    return f"{alignment.disputed:,} of {alignment.boundaries:,} boundaries differ{where}"


def _labels(measured: Measured) -> str:
    def label(row: int, entry: Entry) -> str:
        caveat = measured[entry].caveat
        title = escape(f"{entry.name}: {caveat or entry.granularity}")
        return (
            f'<div class="r{row}{" marked" * bool(caveat)}" title="{title}">'
            f"<span>{escape(entry.name)}</span>"
            f"<b>{'⚠ ' * bool(caveat)}{measured[entry].tokens:,}</b></div>"
        )

    return "".join(label(row, entry) for row, entry in enumerate(measured))


def _blocks(text: str, alignment: Alignment, edges: list[int]) -> Iterator[str]:
    """One grid a word or so, a column a grapheme. Lines wrap between the grids.

    Nothing in a block depends on where it lies, so the browser keeps those that an edit spares.
    """
    column = {position: index for index, position in enumerate(alignment.edges)}
    is_alt: dict[tuple[int, int], int] = {}
    for low, high in pairwise(edges):
        cells = []
        for row, row_cells in enumerate(alignment.rows):
            begin = bisect_right(row_cells, low, key=attrgetter("end"))
            # In a row of characters every keystroke would flip all later shades.
            origin = begin if 2 * len(row_cells) > len(column) else 0
            for number in range(begin, bisect_left(row_cells, high, key=attrgetter("start"))):
                cell = row_cells[number]
                start, end = max(cell.start, low), min(cell.end, high)
                first, last = column[start] - column[low] + 1, column[end] - column[low] + 1
                place = (
                    f'style="grid-area:{row + 1}/{first}/auto/{last}" '
                    f'data-start="{cell.start - low}" data-end="{cell.end - low}"'
                )
                shade = f"r{row}" + " alt" * is_alt.setdefault((row, number), (number - origin) % 2)
                cells.append(_cell(text, cell, start, end, shade, place))
        mark = direction_mark(text[low:high])
        direction = "rtl" if mark == _RIGHT_TO_LEFT else "ltr"
        grid = f'<span class="block" dir="{direction}">{"".join(cells)}</span>'
        yield f"<span>{mark}{grid}{mark}</span>"


def _block_edges(text: str, alignment: Alignment) -> list[int]:
    """Where no token lies across, or failing that wherever a block would grow too wide."""
    crossed = {
        position
        for row in alignment.rows
        for cell in row
        if cell.tokens
        for position in range(cell.start + 1, cell.end)
    }
    first, *inner, last = alignment.edges
    edges, run = [first], 0.0
    for position in inner:
        run += 1.25 if text[position - 1] >= _FIRST_WIDE else 1
        is_free = position not in crossed and (run > 3 or text[position].isspace())
        if is_free or run >= _BLOCK_WIDTH:
            edges.append(position)
            run = 0
    return [*edges, last]


def _cell(text: str, cell: Cell, start: int, end: int, shade: str, place: str) -> str:
    """The part of a cell from `start` to `end`: all of it, unless it runs into another block."""
    source = text[start:end]
    body = joiner_at(text, start) + text_html(source).replace("\n", "") + joiner_at(text, end)
    if not cell.tokens:
        struck = f'<del title="Dropped by the tokenizer">{body}</del>' if source.strip() else ""
        return f"<span {place}>{struck}</span>"
    count = len(cell.tokens)
    is_unknown = any(each.encoding.kind(each.position) is Kind.UNKNOWN for each in cell.tokens)
    classes = (
        f"cell {shade}"
        + " unknown" * is_unknown
        + (" disputed" * cell.is_disputed if start == cell.start else " goes-back")
        + " goes-on" * (end < cell.end)
    )
    # Tokens that share graphemes: the text once, above a segment a token.
    segments = "<i></i>" * min(count, _MOST_SEGMENTS) if count > 1 and start == cell.start else ""
    title = "\n".join(map(_described, cell.tokens[:_MOST_LISTED])) + "\n…" * (count > _MOST_LISTED)
    return (
        f'<span class="{classes}" {place} data-tokens="{count}" title="{escape(title)}">{body}'
        f"{segments and f'<u>{segments}</u>'}</span>"
    )


def _described(token: Token) -> str:
    encoding, index = token
    piece = encoding.piece(index)[:60].replace("\0", "")
    if encoding.ids is None:
        return piece
    spelt = encoding.piece_bytes(index)
    if "\ufffd" in spelt.decode(errors="replace"):
        piece = "bytes " + spelt.hex(" ").upper()
    return f"{piece} · ID {encoding.ids[index]}"
