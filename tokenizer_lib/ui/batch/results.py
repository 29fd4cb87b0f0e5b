"""The batch itself: its shape, its grid, and the ways to take it away."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from tokenizer_lib.batch_layout import BatchLayout
from tokenizer_lib.drawing.grid import CUT_COLUMNS, LAYERS, Grid
from tokenizer_lib.encoding import Kind
from tokenizer_lib.exports import csv_bytes
from tokenizer_lib.limits import MAX_PAGE_ROWS, check_limit
from tokenizer_lib.phrases import counted
from tokenizer_lib.setups import Setup, asks_padding
from tokenizer_lib.snippets import OUTPUTS, batch_snippet
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.export_panel import copy_as_python, download, picture_buttons, save_setup
from tokenizer_lib.ui.notices import caption, figures, notice
from tokenizer_lib.ui.visitor import current

_LARGEST_VIEW = 120
_PICTURE_ROWS, _PICTURE_COLUMNS = 12, 40


def laid_out(tokenizer: Tokenizer, setup: Setup) -> BatchLayout:
    """Without padding where there is no pad token yet; `lacks_pad_token` tells."""
    check_limit(len(setup.texts), MAX_PAGE_ROWS, "The batch", "rows")
    if lacks_pad_token(tokenizer, setup):
        # Asking for padding is what kept `max_length` from truncating.
        truncation = setup.call.get("truncation") or False
        setup = replace(setup, call=setup.call | {"padding": False, "truncation": truncation})

    def lay_out() -> BatchLayout:
        with st.spinner("Encoding the batch"):
            return BatchLayout(tokenizer, setup)

    return current().remember("batch", (tokenizer.recipe.key, repr(setup)), lay_out)


def lacks_pad_token(tokenizer: Tokenizer, setup: Setup) -> bool:
    return asks_padding(setup.call) and tokenizer.has_ids and tokenizer.card.pad_id is None


def show_figures(layout: BatchLayout) -> None:
    batch, waste = layout.batch, layout.waste()
    widths = list(map(len, batch.input_ids))
    shape = (str(batch.shape), "tensor shape")
    if not batch.shape:
        shape = (
            f"{len(widths):,} rows",
            f"of {min(widths):,} to {max(widths):,} tokens: no tensor",
        )
    size = max(1, min(32, len(widths) // 2))
    longest = layout.waste_in_batches(len(widths), sort=False)
    in_order = layout.waste_in_batches(size, sort=True)
    figures(
        shape,
        (f"{waste.share:.0%}", "padding"),
        (f"{longest.share:.0%}", "if padded to the longest"),
        *[(f"{in_order.share:.0%}", f"if sorted by length, {size} a batch")] * (len(widths) > 3),
    )


def show_grid(layout: BatchLayout) -> None:
    grid = _grid(layout)

    def answer(text: str, request: dict[str, Any], memory: dict[str, Any]) -> dict[str, Any]:
        rows, columns = (
            range(*map(int, request[name]))[:_LARGEST_VIEW] for name in ("rows", "columns")
        )
        return {"html": grid.html(rows, columns)}

    current().views["grid"] = answer
    data = {
        "view": "grid",
        "version": hash((layout.tokenizer.recipe.key, repr(layout.setup), *grid.layers, grid.fold)),
        "rows": len(layout.batch.input_ids),
        "columns": len(grid.columns) + CUT_COLUMNS * _may_cut(layout),
        "layers": len(grid.layers) + 1,
    }
    mount("batch-grid", "grid", data)
    with controls.tucked("layers", horizontal=True, vertical_alignment="center"):
        _layer_controls()


def _layer_controls() -> None:
    def save(chosen: list[str]) -> None:
        current().settings["batch.layers"] = chosen

    options = {"options": LAYERS, "selection_mode": "multi", "label_visibility": "collapsed"}
    controls.synced(st.pills, "Layers", "batch.layers", _layers(), save, **options)
    controls.toggle("Fold padding", "batch.fold", True)


def show_remarks(layout: BatchLayout) -> None:
    batch, tokenizer = layout.batch, layout.tokenizer
    pad = tokenizer.card.pad_id
    rows = zip(batch.input_ids, batch.attention_mask, batch.special_tokens_mask, strict=True)
    typed = sum(
        token_id == pad and attended and not inserted
        for row in rows
        if pad in row[0]
        for token_id, attended, inserted in zip(*row, strict=True)
    )
    if typed and pad is not None and tokenizer.kinds.get(pad) is Kind.SPECIAL:
        notice(
            f"{tokenizer.piece(pad)} was typed {counted(typed, 'time')}. A typed one has "
            "the pad ID but is not padding: its attention_mask is 1, so it is still attended to.",
            "warning",
        )
    if layout.has_windows:
        caption(
            f"{len(layout.setup.texts):,} rows became {len(batch.input_ids):,} windows. "
            "A bar above a token marks the overlap: the window before holds it too."
        )
        with st.container(horizontal=True):
            download("Text chunks, JSONL", partial(_chunk_lines, layout), "chunks.jsonl")
            download("Text chunks, CSV", lambda: csv_bytes(layout.chunks()), "chunks.csv")
    unasked = [
        name for name in _layers() if name in LAYERS[1:4] and name not in batch.model_input_names
    ]
    if unasked:
        caption(f"The library returns {' and '.join(unasked)} only on request.")


def export(layout: BatchLayout) -> None:
    batch = layout.batch
    outputs = OUTPUTS if batch.shape else OUTPUTS[:1]
    copy_as_python(partial(batch_snippet, layout.tokenizer, layout.setup), outputs)
    with st.container(horizontal=True):
        download(
            "JSON", lambda: json.dumps({n: getattr(batch, n) for n in LAYERS[:4]}), "batch.json"
        )
        save_setup("batch")
    grid = _grid(layout)
    is_part = len(batch.input_ids) > _PICTURE_ROWS or len(grid.columns) > _PICTURE_COLUMNS
    part = f", up to {_PICTURE_ROWS} rows and {_PICTURE_COLUMNS} columns" * is_part
    html = grid.html(range(_PICTURE_ROWS), range(_PICTURE_COLUMNS))
    picture_buttons(html, "batch", f"A picture of the grid for slides{part}:")


def _chunk_lines(layout: BatchLayout) -> str:
    return "".join(json.dumps(chunk, ensure_ascii=False) + "\n" for chunk in layout.chunks())


def _layers() -> list[str]:
    chosen = current().settings.get("batch.layers")
    return [name for name in LAYERS if name in (chosen if isinstance(chosen, list) else LAYERS[:4])]


def _grid(layout: BatchLayout) -> Grid:
    return Grid(layout, _layers(), current().settings.get("batch.fold") is not False)


def _may_cut(layout: BatchLayout) -> bool:
    call = layout.setup.call
    return not layout.has_windows and bool(call.get("truncation") or call.get("max_length"))
