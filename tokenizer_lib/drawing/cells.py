"""An encoding as a run of cells: a token, a character shared by tokens, or text between tokens."""

import html
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from tokenizer_lib.drawing.text import direction_mark, is_unseen, joiner_at, text_html
from tokenizer_lib.encoding import Encoding, Kind

COLOURS = 6
# Colours this far apart look alike with red-green colour blindness, so they never touch.
_ALIKE = 3
BLOCK_TOKENS = 128
LABELS = ("text", "pieces", "ids")

_LARGEST_GROUP = 32
_UNBROKEN_CHARACTERS = 20
_GRAPHEME = regex.compile(r"\X")
_SOLID_RUN = regex.compile(r"([^\s\x1c-\x1f\x85]+|[\x1c-\x1f\x85])")


@dataclass(frozen=True)
class Style:
    label: str = "text"
    """What a token is drawn as: one of `LABELS`."""
    whitespace: bool = False
    titles: bool = False
    """Whether tokens carry tooltips, for a view that has no inspector."""
    boxed: bool = False
    """Whether each token is a box, as it is with its ID beneath it."""


class Cell(NamedTuple):
    """HTML with a hole for the colour, which depends on the neighbour. `hue` None has none."""

    head: str
    hue: int | None = None
    tail: str = ""


KnownCells = dict[tuple[int | str, str], Cell]


class Block(NamedTuple):
    """The cells of the tokens from `first` up to `stop`."""

    first: int
    stop: int
    cells: list[Cell]


def coloured(cells: Iterable[Cell]) -> Iterator[str]:
    """A token's colour comes from its spelling, so it stays put, unless its neighbour is alike."""
    last = None
    for head, hue, tail in cells:
        if hue is None:
            yield head
        else:
            last = (hue + 1) % COLOURS if last is not None and (hue - last) % _ALIKE == 0 else hue
            yield f"{head}{last}{tail}"


def block_count(encoding: Encoding) -> int:
    return max(1, -(-len(encoding) // BLOCK_TOKENS))


def draw_block(
    encoding: Encoding,
    number: int,
    style: Style,
    marks: Sequence[str] = (),
    known: KnownCells | None = None,
) -> Block:
    """About `BLOCK_TOKENS` tokens, never parting a character. `marks` adds a CSS class a token.

    `known` keeps plain tokens' cells between calls with one tokenizer and one style.
    """
    first, stop = (_block_edge(encoding, edge * BLOCK_TOKENS) for edge in (number, number + 1))
    pen = _Pen(encoding, style, marks)
    if style.label != "text" or not encoding.tokenizer.has_offsets:
        return Block(first, stop, [pen.chip(index) for index in range(first, stop)])
    spans = encoding.spans[first:stop].tolist()
    reached = int(encoding.spans[max(0, first - _LARGEST_GROUP) : first, 1].max(initial=0))
    cells: list[Cell] = []
    text, names = encoding.text, encoding.ids or encoding.tokens
    known = {} if known is None or marks else known
    for group in _groups(text, spans):
        start, end = spans[group[0]]
        if start > reached:
            cells += pen.gap(reached, start)
        start = max(start, reached)
        if len(group) > 1:
            end = max(start, *(spans[member][1] for member in group))
            cells.append(pen.group([first + member for member in group], start, end))
        else:
            index, end = first + group[0], max(start, end)
            if style.boxed:
                cells.append(Cell(direction_mark(text[start:end])))
            key = (names[index], text[start:end])
            if key not in known or marks or start == end:
                known[key] = pen.token(index, start, end)
            cells.append(known[key])
        reached = end
    if stop == len(encoding) and (first < stop or not stop):
        cells += pen.gap(reached, len(encoding.text))
    return Block(first, stop, cells)


def _block_edge(encoding: Encoding, index: int) -> int:
    if not 0 < index < len(encoding):
        return min(index, len(encoding))
    origin = max(0, index - _LARGEST_GROUP)
    spans = encoding.spans[origin : index + _LARGEST_GROUP].tolist()
    ends = (origin + group[-1] + 1 for group in _groups(encoding.text, spans))
    return next(end for end in ends if end >= index)


def _groups(text: str, spans: list[list[int]]) -> Iterator[list[int]]:
    """Runs of tokens that share a character, or that would break up a grapheme."""
    if not spans:
        return
    low, high = spans[0][0], max(end for _, end in spans)
    inside: set[int] = set()
    if high - low < 20_000 and not text[low:high].isascii():
        for cluster in _GRAPHEME.finditer(text, low, high):
            if cluster[0] != "\r\n":
                inside.update(range(cluster.start() + 1, cluster.end()))
    group, reached = [0], spans[0][1]
    for index, (start, end) in enumerate(spans[1:], 1):
        continues = start == reached and start in inside and spans[index - 1][0] < start
        shares = start < end and (start < reached or continues)
        if not shares or len(group) == _LARGEST_GROUP:
            yield group
            group = []
        group.append(index)
        reached = max(reached, end)
    yield group


class _Pen:
    def __init__(self, encoding: Encoding, style: Style, marks: Sequence[str]) -> None:
        self.encoding, self.style, self.marks = encoding, style, marks
        self.text = encoding.text

    def gap(self, start: int, end: int) -> list[Cell]:
        """Text that no token stands for. Whitespace is left bare, and the rest is struck out."""
        if start >= end:
            return []
        runs = _SOLID_RUN.split(self.text[start:end], 200)
        parts = [self._html(run) for run in runs]
        for index in range(1, len(parts), 2):
            parts[index] = f'<del title="Dropped by the tokenizer">{parts[index]}</del>'
        return [Cell(f'<span class="gap">{"".join(parts)}</span>')]

    def token(self, index: int, start: int, end: int) -> Cell:
        encoding = self.encoding
        if start == end:
            return self._cell(index, self._html(encoding.piece(index)), " inserted")
        source = self.text[start:end]
        body = self._html(source)
        wraps = " long" * (len(source) > _UNBROKEN_CHARACTERS)
        if encoding.kind(index) is Kind.UNKNOWN and source != encoding.piece(index):
            body += f'<i class="unseen" data-name="{html.escape(encoding.piece(index))}"></i>'
            # Or the label would drift from its text in a line of the other direction.
            return self._cell(index, body + direction_mark(source[::-1]), wraps)
        return self._cell(index, body, wraps + self._change(encoding.piece_bytes(index), source))

    def chip(self, index: int) -> Cell:
        encoding = self.encoding
        if self.style.label == "ids" and encoding.ids is not None:
            label = str(encoding.ids[index])
        else:
            label = self._html(encoding.piece(index)).replace("\n", "")
        head, hue, tail = self._cell(index, label, " chip")
        breaks = self.text.count("\n", *encoding.spans[index].tolist())
        return Cell(f"<span>{head}", hue, f"{tail}{'<br>' * min(breaks, 2)}</span>")

    def group(self, members: list[int], start: int, end: int) -> Cell:
        encoding, source = self.encoding, self.text[start:end]
        pieces = [encoding.piece_bytes(index) for index in members]
        labels = [piece.decode(errors="replace") for piece in pieces]
        if any("\ufffd" in label or is_unseen(label) for label in labels):
            labels = [piece.hex(" ").upper() for piece in pieces]
        segments = "".join(
            f'<span class="t {self._kind(index)}{" alt" * (place % 2)}"{self._attributes(index)}>'
            f"<b>{text_html(label.strip())}</b>"
            f"{'' if encoding.ids is None else f'<b>{encoding.ids[index]}</b>'}</span>"
            for place, (index, label) in enumerate(zip(members, labels, strict=True))
        )
        mark = direction_mark(source)
        before, after = joiner_at(self.text, start), joiner_at(self.text, end)
        whole = f"{before}{self._html(source)}{after}"
        return Cell(
            f'<span>{before}{mark}<span class="group c',
            hue_of(source),
            f'"><span class="whole{self._change(b"".join(pieces), source)}">{whole}</span>'
            f'<span class="parts{" rtl" * (mark == chr(0x200F))}">{segments}</span></span>'
            f"{mark}{after}</span>",
        )

    def _cell(self, index: int, body: str, extra: str = "") -> Cell:
        return Cell(
            f'<span class="t {self._kind(index)}{extra} c',
            hue_of(self.encoding.piece(index)),
            f'"{self._attributes(index)}>{body}</span>',
        )

    def _kind(self, index: int) -> str:
        kind = self.encoding.kind(index).value
        return f"{kind} {self.marks[index]}" if self.marks else kind

    def _attributes(self, index: int) -> str:
        ids = self.encoding.ids
        attributes = ' data-testid="token"' + ("" if ids is None else f' data-id="{ids[index]}"')
        if self.style.titles:
            title = self.encoding.piece(index)[:80] + ("" if ids is None else f" · ID {ids[index]}")
            attributes += f' title="{html.escape(title)}"'
        return attributes

    def _html(self, text: str) -> str:
        return text_html(text, self.style.whitespace)

    @staticmethod
    def _change(spelt: bytes, source: str) -> str:
        return "" if spelt.strip() == source.encode().strip() else " changed"


def hue_of(piece: str) -> int:
    return zlib.crc32(piece.encode()) % COLOURS
