"""For one sequence, who may attend to whom."""

from typing import Any

import numpy as np

from tokenizer_lib.batch_layout import BatchLayout
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.charts import PALETTE, chart_text, show_chart
from tokenizer_lib.ui.figure import Figure

_MOST_POSITIONS = 512
_MOST_LABELS = 48
_KINDS = {"Bidirectional": "as in BERT", "Causal": "as in GPT"}


def show_attention(layout: BatchLayout) -> None:
    batch = layout.batch
    with controls.tucked("attention", horizontal=True, vertical_alignment="bottom"):
        last = len(batch.input_ids) - 1
        row = controls.number("Sequence", "batch.row", 0, 0, last, width=140) if last else 0
        kind = controls.segments("Attention", "batch.attention", list(_KINDS))
    mask = np.array(batch.attention_mask[row], bool)
    real = int(mask.sum())
    # With padding on the left, the real tokens are at the end.
    start = max(0, len(mask) - _MOST_POSITIONS) if real and not mask[0] else 0
    positions = list(range(len(mask))[start : start + _MOST_POSITIONS])
    are_real = np.outer(mask[positions], mask[positions])
    allowed = np.tril(are_real) if kind == "Causal" else are_real
    is_small = len(positions) <= _MOST_LABELS
    figure = Figure(620 if len(positions) > 20 else 500, margin={"t": 16}).add(
        "heatmap",
        z=np.where(are_real, allowed.astype(int), np.array(None)).tolist(),
        x=positions,
        y=positions,
        zmin=0,
        zmax=1,
        colorscale=[[0, "rgba(140,140,140,0.25)"], [1, PALETTE[0]]],
        showscale=False,
        xgap=2 * is_small,
        ygap=2 * is_small,
        hoverongaps=False,
        hovertemplate="position %{y} looks at %{x}: %{z}<extra></extra>",
    )
    axis: dict[str, Any] = {"showgrid": False, "zeroline": False, "constrain": "domain"}
    axis |= {"showline": True, "mirror": True}
    if is_small:
        figure.least_width = 140 + 14 * min(len(positions), 28)
        pieces = (layout.tokenizer.piece(batch.input_ids[row][at]) or "" for at in positions)
        axis |= {"tickvals": positions, "ticktext": [chart_text(piece[:14]) for piece in pieces]}
    figure.axis("x", title="is looked at (position)", **axis)
    figure.axis("y", title="looks (position)", autorange="reversed", scaleanchor="x", **axis)
    pairs = real * (real + 1) // 2 if kind == "Causal" else real * real
    part = f" The first {_MOST_POSITIONS} positions in use are drawn." * (
        len(mask) > len(positions)
    )
    show_chart(
        figure,
        f"{pairs:,} of {len(mask) ** 2:,} pairs of positions may attend in sequence {row}",
        "attention-mask",
        subtitle=f"This is the mask ({kind.lower()}, {_KINDS[kind]}), not learned attention. "
        f"Padding is blank.{part}",
    )
