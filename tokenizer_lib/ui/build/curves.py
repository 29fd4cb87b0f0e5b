"""Sequence length and unknown share against vocabulary size."""

from collections.abc import Callable

import streamlit as st

from tokenizer_lib.training.curves import Curve, Point, size_curve
from tokenizer_lib.training.plans import ALGORITHMS, Plan
from tokenizer_lib.ui.build.work import cancellable
from tokenizer_lib.ui.charts import PALETTE, show_chart, tokenizer_colour
from tokenizer_lib.ui.figure import Figure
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
        figure.axis("y", title="Tokens in the held-out text")
        title = (
            f"From {first.size:,} to {last.size:,} entries, unseen text takes "
            f"{1 - last.tokens / max(1, first.tokens):.0%} fewer tokens"
        )
        show_chart(figure, title, "length-by-size")
    with unknowns:
        figure = _figure(curve, label, colour, lambda point: point.unknown_share)
        figure.axis("y", title="Share of tokens that are unknown", tickformat=".1~%")
        title = (
            f"{last.unknown_share:.1%} of its tokens are unknown, against "
            f"{whole.unknown_share:.0%} with whole words"
        )
        show_chart(figure, title, "unknown-by-size")
    caption(
        f"Each point is trained anew on {curve.trained_characters:,} characters, and measured on "
        f"{curve.held_out_characters:,} others. Whole words are the commonest, with <|unk|> for "
        "the rest: their sequences are short because they lose text."
    )


def _figure(curve: Curve, label: str, colour: str, measure: Callable[[Point], float]) -> Figure:
    lines = [
        (label, curve.subwords, {"color": colour, "width": 3}),
        ("Whole words", curve.words, {"color": PALETTE[-1], "dash": "dot"}),
    ]
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom"}
    figure = Figure(360, margin={"t": 20, "b": 0}, legend=legend)
    for name, points, line in lines:
        sizes = [point.size for point in points]
        figure.add("scatter", x=sizes, y=list(map(measure, points)), name=name, line=line)
    return figure.axis("x", "Vocabulary size, in entries").axis("y", rangemode="tozero")
