"""Sequence length and unknown share against vocabulary size."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from tokenizer_lib.training.curves import Curve, Point, size_curve
from tokenizer_lib.training.plans import ALGORITHMS, Plan
from tokenizer_lib.ui.build.work import cancellable
from tokenizer_lib.ui.charts import PALETTE, show_chart, tokenizer_colour
from tokenizer_lib.ui.notices import caption


def show_curve(corpus: str, plan: Plan, spec: str) -> None:
    curve = cancellable(
        "curve", (corpus, plan), "Training at other sizes", lambda on: size_curve(corpus, plan, on)
    )
    if curve is None:
        return
    first, last, whole = curve.subwords[0], curve.subwords[-1], curve.words[-1]
    label, colour = ALGORITHMS[plan.algorithm].label, tokenizer_colour(spec)
    lengths, unknowns = st.columns(2)
    with lengths:
        figure = _figure(curve, label, colour, lambda point: point.tokens)
        figure.update_yaxes(title="Tokens in the held-out text")
        title = (
            f"From {first.size:,} to {last.size:,} entries, unseen text takes "
            f"{1 - last.tokens / max(1, first.tokens):.0%} fewer tokens"
        )
        show_chart(figure, title, "length-by-size", title_characters=40)
    with unknowns:
        figure = _figure(curve, label, colour, lambda point: point.unknown_share)
        figure.update_yaxes(title="Share of tokens that are unknown", tickformat=".1~%")
        title = (
            f"{last.unknown_share:.1%} of its tokens are unknown, against "
            f"{whole.unknown_share:.0%} with whole words"
        )
        show_chart(figure, title, "unknown-by-size", title_characters=40)
    caption(
        f"Each point is trained anew on {curve.trained_characters:,} characters, and measured on "
        f"{curve.held_out_characters:,} others. Whole words are the commonest, with <|unk|> for "
        "the rest: their sequences are short because they lose text."
    )


def _figure(curve: Curve, label: str, colour: str, measure: Callable[[Point], float]) -> Any:
    lines = [
        (label, curve.subwords, {"color": colour, "width": 3}),
        ("Whole words", curve.words, {"color": PALETTE[-1], "dash": "dot"}),
    ]
    traces = [
        go.Scatter(x=[p.size for p in points], y=list(map(measure, points)), name=name, line=line)
        for name, points, line in lines
    ]
    layout = {
        "xaxis": {"title": "Vocabulary size, in entries"},
        "yaxis": {"rangemode": "tozero"},
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
        "margin": {"t": 20, "b": 0},
        "height": 360,
    }
    return go.Figure(traces, layout)
