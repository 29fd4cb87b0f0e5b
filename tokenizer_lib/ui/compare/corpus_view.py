"""Lengths over a corpus, and the rows and words that cost most."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from tokenizer_lib.analysis.ranking import least
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.charts import chart_text, show_chart
from tokenizer_lib.ui.compare.corpus_runs import Corpus, Reports, choose_corpus, run_corpus
from tokenizer_lib.ui.compare.data_tables import show_linked_table, show_table
from tokenizer_lib.ui.compare.entries import Entry
from tokenizer_lib.ui.compare.plots import (
    CHART_HEIGHT,
    GREY,
    MARKED,
    blank_figure,
    percent,
    subject,
    tokenizer_bars,
    wrapped,
)
from tokenizer_lib.ui.notices import caption

_BINS = 40
_PERCENTILES = (50, 95, 99)


def show_corpus(entries: Sequence[Entry]) -> None:
    corpus = choose_corpus()
    bar = controls.tucked("corpus-view", horizontal=True, vertical_alignment="center")
    with bar:
        views = ["Lengths", "Longest rows and worst words"]
        view = controls.segments("View", "compare.corpus_view", views, label_visibility="collapsed")
        if view == "Lengths":
            st.text("max_length")
            options = {"label_visibility": "collapsed", "width": 150, "step": 64}
            max_length = controls.number(
                "max_length", "compare.max_length", 512, 1, 10**8, **options
            )
    if not (reports := run_corpus(corpus, entries)):
        return
    if view == "Lengths":
        left, right = st.columns(2)
        with left:
            _show_distributions(reports, max_length)
        with right:
            _show_cut_shares(reports, max_length)
        _show_summary(reports, max_length)
    else:
        names = {entry.spec: entry.name for entry in reports}
        usual = next((each.spec for each in reports if each.granularity == "subword"), None)
        with bar:
            options = {"format_func": names.get, "label_visibility": "collapsed", "width": 220}
            spec = controls.select(
                "Shown tokenizer", "compare.shown", list(names), usual, **options
            )
        _show_worst(corpus, reports, next(entry for entry in reports if entry.spec == spec))


def _show_distributions(reports: Reports, max_length: int) -> None:
    longest = max(1, *(int(report.lengths.max()) for report in reports.values()))
    shortest = max(1, min(int(report.lengths.min()) for report in reports.values()))
    # Lengths are whole numbers, so the edges are too; a bin's share is then scaled to its width.
    edges = np.unique(np.geomspace(shortest, longest + 1, _BINS + 1).round())
    widths = np.diff(np.log2(edges))
    figure = blank_figure(CHART_HEIGHT)
    for lane, (entry, report) in enumerate(reports.items()):
        counts, _ = np.histogram(report.lengths.clip(1), edges)
        heights = counts / widths
        figure.add(
            "scatter",
            x=np.repeat(edges, 2).tolist(),
            y=[-lane, *(np.repeat(0.8 * heights / heights.max(), 2) - lane).tolist(), -lane],
            mode="lines",
            line={"color": entry.colour, "width": 1},
            fill="toself",
            fillcolor=entry.colour,
            fillpattern={"shape": "/" if report.tally.caveat else "", "fgcolor": entry.colour},
            hoverinfo="skip",
        )
        figure.add(
            "scatter",
            x=[max(1, report.percentile(each)) for each in _PERCENTILES],
            y=[-lane - 0.08] * len(_PERCENTILES),
            text=[f"p{each}: {report.percentile(each):,} tokens" for each in _PERCENTILES],
            mode="markers",
            marker={"color": GREY, "symbol": "triangle-up", "size": 9},
            hoverinfo="text",
        )
    if shortest <= max_length <= 4 * longest:
        figure.rule("x", max_length, color=GREY, dash="dash")
        text = f" max_length {max_length:,}"
        at = {"x": math.log10(max_length), "y": 1, "yref": "paper", "xanchor": "left"}
        figure.annotate(text, **at)
    ticks = [4**power for power in range(13)] if longest > 16 * shortest else None
    figure.axis("x", type="log", title="Tokens a row, log scale", tickvals=ticks, tickformat=",")
    figure.axis(
        "y",
        tickvals=[0.3 - lane for lane in range(len(reports))],
        ticktext=[wrapped(e.name + " ⚠" * bool(r.tally.caveat), 24) for e, r in reports.items()],
        range=[0.7 - len(reports), 1.2],
        showgrid=False,
        zeroline=False,
    )
    fair = {e: each.percentile(50) for e, each in reports.items() if not each.tally.caveat}
    title = "Row lengths"
    if fair:
        best = least({entry: n for entry, n in fair.items() if entry.tokenizer.has_ids} or fair)
        title = f"{subject(best, 'fits', 'fit')} half the rows in {fair[best[0]]:,} tokens"
        title += ", the fewest with a vocabulary" * (fair[best[0]] > min(fair.values()))
    subtitle = "Rows by length, with special tokens. ▲ p50, p95 and p99."
    subtitle += f" {MARKED}" * (len(fair) < len(reports))
    show_chart(figure, title, "row-lengths", subtitle=subtitle)


def _show_cut_shares(reports: Reports, max_length: int) -> None:
    shares = {entry: report.cut_share(max_length) for entry, report in reports.items()}
    caveats = [report.tally.caveat for report in reports.values()]
    figure = tokenizer_bars(
        list(reports),
        [100 * share for share in shares.values()],
        [f"<b>{chart_text(percent(share))}</b>" for share in shares.values()],
        caveats,
        "Rows cut, %",
    )
    worst = max(shares, key=shares.__getitem__)
    title = f"No row is cut at {max_length:,} tokens"
    if shares[worst]:
        title = f"{worst.name}: {percent(shares[worst])} of rows are cut at {max_length:,} tokens"
    subtitle = "Rows that truncation would shorten." + f" {MARKED}" * any(caveats)
    show_chart(figure, title, "rows-cut", subtitle=subtitle)


def _show_summary(reports: Reports, max_length: int) -> None:
    rows = [
        {
            "Tokenizer": entry.name,
            "Tokens": int(report.lengths.sum()),
            **{f"p{each}": report.percentile(each) for each in _PERCENTILES},
            "Longest": int(report.lengths.max()),
            "Rows cut": report.cut_share(max_length),
            "Tokens cut": report.cut_token_share(max_length),
            "Unknown or dropped": report.tally.loss.share,
            "Caveat": report.tally.caveat,
        }
        for entry, report in reports.items()
    ]
    formats = dict.fromkeys(["Rows cut", "Tokens cut", "Unknown or dropped"], percent)
    show_table(rows, "corpus-lengths", formats)


def _show_worst(corpus: Corpus, reports: Reports, entry: Entry) -> None:
    report = reports[entry]
    sampled = (
        f" Split words are counted in {percent(corpus.words.share)} of the corpus, evenly spread."
    )
    caption(f"Click a text to see its tokens.{sampled * (corpus.words.share < 1)}")
    lists: dict[str, list[dict[str, Any]]] = {
        "Longest rows": [
            {"Text": corpus.rows[row], "Row": row + 1, "Tokens": int(report.lengths[row])}
            for row in report.longest_rows()
        ],
        "Most fragmented words": [
            {"Word": each.word, "Tokens": each.tokens, "Times": each.occurrences}
            for each in report.fragmented
        ],
        "Costliest splits": [
            {"Word": each.word, "Tokens": each.tokens, "Times": each.occurrences}
            for each in report.costliest
        ],
        "Most often unknown": [{"Word": word, "Times": n} for word, n in report.unknown_words()],
    }
    for column, (title, rows) in zip(st.columns([4, 4, 3, 3]), lists.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            if rows:
                show_linked_table(rows, title.lower().replace(" ", "-"), entry.spec)
            else:
                caption(f"None with {entry.name}.")
