"""A batch as one aligned grid: a row a sequence, a column a position, a line a layer."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from tokenizer_lib.batch_layout import BatchLayout
from tokenizer_lib.drawing.cells import Cell, coloured, hue_of
from tokenizer_lib.drawing.text import line_html
from tokenizer_lib.encoding import Kind
from tokenizer_lib.lazy import cached_property

LAYERS = (
    *("input_ids", "attention_mask", "token_type_ids", "special_tokens_mask"),
    *("word_ids", "position"),
)
FOLDED_RUN = 6
CUT_COLUMNS = 5
_CUT_SHOWN = 24


@dataclass(frozen=True)
class Grid:
    layout: BatchLayout
    layers: Sequence[str]
    fold: bool

    @cached_property
    def columns(self) -> list[range]:
        """The positions that each column stands for. Where every row is padding, they fold."""
        batch = self.layout.batch
        width, longest = max(map(len, batch.input_ids)), max(self.layout.lengths)
        if not self.fold or not batch.shape or width - longest < FOLDED_RUN:
            return [range(at, at + 1) for at in range(width)]
        pads_left = any(mask[-1] for mask in batch.attention_mask)
        used = range(width - longest, width) if pads_left else range(longest)
        spare = range(width - longest) if pads_left else range(longest, width)
        half = len(spare) // 2
        # Two columns, so that the fold has room for its label.
        folded, plain = [spare[:half], spare[half:]], [range(at, at + 1) for at in used]
        return folded + plain if pads_left else plain + folded

    def html(self, rows: range, columns: range) -> str:
        shown = self.columns[columns.start : columns.stop]
        skip = f'<div class="skip" style="--span:{columns.start}"></div>'
        ruler = "".join(
            f"<div>{each.start}{'' if len(each) == 1 else f'–{each[-1]}'}</div>" for each in shown
        )
        body = "".join(
            f'<div class="row" data-row="{row}">{self._heading(row)}{skip}'
            f"{''.join(coloured(self._cells(row, shown)))}"
            f"{self._cut(row) if columns.stop >= len(self.columns) else ''}</div>"
            for row in rows[: max(0, len(self.layout.batch.input_ids) - rows.start)]
        )
        return (
            f'<div class="grid tokens" style="--layers:{len(self.layers) + 1}">'
            f'<div class="ruler"><div class="heading">position</div>{skip}{ruler}</div>'
            f'<div class="skip-rows" style="--rows:{rows.start}"></div>{body}</div>'
        )

    def _heading(self, row: int) -> str:
        layout = self.layout
        samples = layout.batch.overflow_to_sample_mapping
        title = f"Row {samples[row]}"
        if layout.has_windows:
            title += f", window {row - samples.index(samples[row])}"
        elif cut := sum(part.cut for part in layout.parts(row)):
            title += f" · {cut:,} cut"
        names = "".join(f"<span>{name}</span>" for name in self.layers)
        return f'<div class="heading"><b>{title}</b>{names}</div>'

    def _cells(self, row: int, shown: list[range]) -> list[Cell]:
        batch = self.layout.batch
        mask, overlap = batch.attention_mask[row], self.layout.overlap(row)
        values = {
            name: batch.word_ids(row) if name == "word_ids" else getattr(batch, name)[row]
            for name in self.layers
            if name != "position"
        }

        def cell(at: int, span: int = 1, repeats: int = 0) -> Cell:
            token_id = batch.input_ids[row][at]
            piece = self.layout.tokenizer.piece(token_id) or str(token_id)
            kind = (
                self.layout.tokenizer.kinds.get(token_id, Kind.REGULAR)
                if mask[at]
                else Kind.PADDING
            )
            lines = "".join(
                f'<span class="{name} v{value == 1:d}">{"–" if value is None else value}</span>'
                for name in self.layers
                for value in [values[name][at] if name in values else "…" if repeats else at]
            )
            label = _piece_html(piece) + (f" × {repeats:,}" if repeats else "")
            return Cell(
                f'<div class="cell{" overlap" * (at in overlap)}{" folded" * bool(repeats)}" '
                f'style="--span:{span}" '
                f'data-position="{at}" title="{html.escape(piece[:80])}"><span class="t {kind} c',
                hue_of(piece),
                f'">{label}</span>{lines}</div>',
            )

        cells = []
        present = [each for each in shown if each.start < len(mask)]
        for is_real, group in groupby(present, lambda each: mask[each.start]):
            run = list(group)
            if (
                self.fold
                and not is_real
                and (len(run) > 1 or len(run[0]) > 1)
                and mask.count(0) >= FOLDED_RUN
            ):
                cells.append(cell(run[0].start, len(run), mask.count(0)))
            else:
                cells += [cell(each.start) for each in run]
        return cells

    def _cut(self, row: int) -> str:
        if self.layout.has_windows:
            return ""
        lines = []
        for name, part in zip(("text", "pair"), self.layout.parts(row), strict=False):
            for end, ids in (("start", part.ids[: part.start]), ("end", part.ids[part.stop :])):
                if ids:
                    near = ids[-_CUT_SHOWN:] if end == "start" else ids[:_CUT_SHOWN]
                    pieces = (self.layout.tokenizer.piece(each) or "" for each in near)
                    struck = " ".join(f"<del>{_piece_html(piece)}</del>" for piece in pieces)
                    more = " …" * (len(ids) > len(near))
                    lines.append(
                        f"<div><b>{len(ids):,} cut from the {name}’s {end}:</b> "
                        f"{struck}{more}</div>"
                    )
        return (
            f'<div class="cut" style="--span:{CUT_COLUMNS}">{"".join(lines)}</div>' if lines else ""
        )


def _piece_html(piece: str) -> str:
    return line_html(piece, 40)
