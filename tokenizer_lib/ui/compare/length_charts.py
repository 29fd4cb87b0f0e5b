"""The charts on one text: length, attention, vocabulary and context window."""

import math

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tokenizer_lib.analysis.ranking import least
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.charts import chart_text, show_chart
from tokenizer_lib.ui.compare.comparison import Measured
from tokenizer_lib.ui.compare.plots import (
    CHART_HEIGHT,
    GREY,
    LETTER_PIXELS,
    MARKED,
    blank_figure,
    marked,
    percent,
    subject,
    times,
    tokenizer_bars,
)
from tokenizer_lib.ui.notices import caption, notice

_FLOAT32_BYTES = 4
_MOST_LABELLED = 4


def show_lengths(measured: Measured, bar: DeltaGenerator) -> None:
    """`bar` takes the view's controls, as in the other views."""
    by_spec = {entry.spec: entry for entry in measured}
    fair = [entry for entry in measured if not measured[entry].caveat]
    usual = next((each for each in fair if each.granularity == "subword"), [*fair, *measured][0])
    with bar:
        names = {spec: f"Baseline: {entry.name}" for spec, entry in by_spec.items()}
        options = {"format_func": names.get, "label_visibility": "collapsed", "width": 240}
        base = by_spec[
            controls.select("Baseline", "compare.baseline", list(names), usual.spec, **options)
        ]
    if not measured[base].tokens:
        return notice(f"{base.name} gives no tokens for this text. Choose another baseline.")
    multiples = {entry: each.tokens / measured[base].tokens for entry, each in measured.items()}
    caveats = [each.caveat for each in measured.values()]
    titles = ["Sequence length", "Attention cost"]
    rivals = [entry for entry in fair if entry != base and multiples[entry]]
    if base in fair and rivals:
        top = max(rivals, key=multiples.__getitem__)
        titles = [
            f"{top.name}: {times(multiples[top])} the length of {base.name}",
            f"{top.name}: {times(multiples[top] ** 2)} the attention cost",
        ]
    note = MARKED if any(caveats) else ""
    if base not in fair:
        note = f"⚠ The baseline {measured[base].caveat}, so no multiple is a fair measure."
    lengths = tokenizer_bars(
        list(measured),
        list(multiples.values()),
        [f"<b>{times(multiples[e])}</b> ({each.tokens:,})" for e, each in measured.items()],
        caveats,
        chart_text(f"Tokens, × {base.name}"),
    )
    squares = [each**2 for each in multiples.values()]
    attention = tokenizer_bars(
        list(measured),
        squares,
        [f"<b>{times(each)}</b>" for each in squares],
        caveats,
        chart_text(f"Token pairs, × {base.name}"),
    )
    subtitles = [
        "The same text; token counts in brackets.",
        "Attention costs the length squared.",
    ]
    keys = ["sequence-length", "attention-cost"]
    for column, figure, title, subtitle, key in zip(
        st.columns(2), [lengths, attention], titles, subtitles, keys, strict=True
    ):
        with column:
            show_chart(figure, title, key, subtitle=f"{subtitle} {note}")
    return None


def show_vocabularies(measured: Measured, bar: DeltaGenerator) -> None:
    with bar:
        st.text("Hidden size")
        options = {"step": 256, "label_visibility": "collapsed", "width": 150}
        hidden = controls.number("Hidden size", "compare.hidden", 768, 1, 65_536, **options)
    sizes = {e: size for e in measured if (size := e.tokenizer.card.vocabulary_size)}
    if sizes:
        caveats = [measured[entry].caveat for entry in sizes]
        left, right = st.columns(2)
        with left:
            _show_trade_off({entry: measured[entry] for entry in sizes}, hidden)
        parameters = {entry: size * hidden for entry, size in sizes.items()}
        figure = tokenizer_bars(
            list(sizes),
            [each / 1e6 for each in parameters.values()],
            [
                f"<b>{_millions(each)}</b> · {each * _FLOAT32_BYTES / 1e6:,.1f} MB"
                for each in parameters.values()
            ],
            caveats,
            "Embedding parameters, millions",
        )
        figure.least_width = 460
        top = max(sizes, key=lambda entry: (entry.spec != "chars", sizes[entry]))
        with right:
            show_chart(
                figure,
                f"{top.name}: an embedding table of {_millions(parameters[top])} parameters",
                "embedding-size",
                subtitle=f"Vocabulary × a hidden size of {hidden:,}, in float32.{_notes(measured)}",
            )
    if without := [entry.name for entry in measured if entry not in sizes]:
        caption(f"Not drawn, having no vocabulary: {', '.join(without)}. Build can give it one.")


def _notes(measured: Measured) -> str:
    """They go in the subtitle, so that they stay with a chart that is put on a slide."""
    drawn = [entry for entry in measured if entry.tokenizer.has_ids]
    whole = " Characters counts all of Unicode; a model keeps only those it has seen."
    has_characters = any(entry.spec == "chars" for entry in drawn)
    return whole * has_characters + f" {MARKED}" * any(measured[each].caveat for each in drawn)


def _show_trade_off(measured: Measured, hidden: int) -> None:
    sizes = {entry: entry.tokenizer.card.vocabulary_size or 1 for entry in measured}
    # Names beside the points would collide.
    is_crowded = len(sizes) > _MOST_LABELLED
    figure = blank_figure(CHART_HEIGHT, showlegend=is_crowded)
    ordered = sorted(sizes, key=sizes.__getitem__)
    for place, entry in enumerate(ordered):
        each = measured[entry]
        # A point that later ones would hide is drawn larger.
        hiding = sum(
            math.isclose(each.tokens, measured[later].tokens, rel_tol=0.02)
            and sizes[later] < 1.1 * sizes[entry]
            for later in ordered[place + 1 :]
        )
        figure.add(
            "scatter",
            x=[sizes[entry]],
            y=[each.tokens],
            mode="markers" if is_crowded else "markers+text",
            name=(name := chart_text(entry.name + " ⚠" * bool(each.caveat))),
            text=name,
            textposition="bottom center" if place % 2 else "top center",
            cliponaxis=False,
            marker={
                "color": entry.colour,
                "size": 16 + 10 * hiding,
                "symbol": "x" if each.caveat else 0,
            },
            hovertemplate="%{text}<br>%{x:,} entries, %{y:,} tokens<br>"
            f"{_millions(sizes[entry] * hidden)} parameters{marked(each.caveat)}<extra></extra>",
        )
    span = [math.log10(min(sizes.values())) - 0.6, math.log10(max(sizes.values())) + 0.6]
    figure.axis("x", type="log", title="Vocabulary entries, log scale", range=span, dtick=1)
    most = max(each.tokens for each in measured.values())
    figure.axis("y", title="Tokens for this text", range=[0, 1.15 * most or 1])
    title = "Length against vocabulary size"
    if fair := [entry for entry, each in measured.items() if not each.caveat]:
        best = least({entry: measured[entry].tokens for entry in fair})
        title = f"{subject(best, 'is', 'are')} shortest of these"
        title += f", with {sizes[best[0]]:,} entries" * (len(best) == 1)
    subtitle = "A larger vocabulary buys a shorter sequence only if it suits the text."
    subtitle += _notes(measured)
    show_chart(figure, title, "vocabulary-size", subtitle=subtitle)


def _millions(count: int) -> str:
    return f"{count / 1e6:,.1f} M" if count >= 100_000 else f"{count:,}"


def show_window(measured: Measured, bar: DeltaGenerator) -> None:
    length = len(next(iter(measured.values())).text)
    most = max(each.tokens for each in measured.values())
    fitting = 2 ** max(0, (most - 1).bit_length() - 1)
    with bar:
        st.text("Window, tokens")
        options = {"placeholder": f"{fitting:,}", "label_visibility": "collapsed", "width": 170}
        window = controls.number("Window", "compare.window", None, 1, 10**8, **options) or fitting
    figure = blank_figure(CHART_HEIGHT + 10 * len(measured), showlegend=True)
    ends = {entry: each.runs_out_at(window) for entry, each in measured.items()}
    totals = [each.tokens for each in measured.values()]
    for number, (entry, each) in enumerate(measured.items(), 1):
        # A line that later ones would hide is drawn wider.
        hiding = sum(math.isclose(each.tokens, later, rel_tol=0.03) for later in totals[number:])
        end = ends[entry]
        fate = f"fits, {percent(each.tokens / window)} full"
        if end is not None:
            fate = f"runs out at character {end:,}"
        name = chart_text(f"{entry.name}: {fate}") + marked(each.caveat)
        figure.least_width = max(figure.least_width, 50 + LETTER_PIXELS * len(name))
        positions, spent = each.curve
        figure.add(
            "scatter",
            x=positions,
            y=spent,
            name=name,
            legendgroup=entry.spec,
            mode="lines",
            line={
                "color": entry.colour,
                "width": 3 + 4 * hiding,
                "dash": "dot" if each.caveat else "solid",
            },
            hovertemplate=f"{chart_text(entry.name)}: %{{y:,}} tokens by %{{x:,}}<extra></extra>",
        )
        if end is not None:
            figure.add(
                "scatter",
                x=[end],
                y=[window],
                mode="markers",
                marker={"color": entry.colour, "size": 14},
                legendgroup=entry.spec,
                showlegend=False,
                hovertemplate=f"{name}<extra></extra>",
            )
    figure.rule("y", window, color=GREY, dash="dash")
    place = {"x": 0, "xref": "paper", "xanchor": "left", "y": window, "yanchor": "bottom"}
    figure.annotate(f"Context window: {window:,} tokens", **place)
    figure.axis("x", title="Characters read", range=[0, length])
    figure.axis("y", title="Tokens spent", range=[0, 1.12 * max(most, window)])
    title = f"The text fits a window of {window:,} tokens with every tokenizer"
    if cut := {entry: end for entry, end in ends.items() if end is not None}:
        title = (
            f"{subject(least(cut), 'runs', 'run')} out first: {window:,} tokens hold "
            f"{percent(min(cut.values()) / length)} of the text"
        )
    elif any(each.caveat for each in measured.values()):
        title += ", though not every count is fair"
    show_chart(figure, title, "context-window")
