"""The table of measures on one text, and the ranking that follows from it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tokenizer_lib.analysis.ranking import GOALS, rank_tokenizers
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.compare.comparison import Measured
from tokenizer_lib.ui.compare.data_tables import show_table
from tokenizer_lib.ui.compare.plots import percent
from tokenizer_lib.ui.notices import caption, escape

_TRADE_OFFS = {
    "Word": "The shortest sequences, and tokens that mean something. But the vocabulary is huge, "
    "any word outside it is unknown, and each language needs its own rules.",
    "Subword": "Common words stay whole and rare ones are spelt from pieces, from a vocabulary of "
    "fixed size. Text unlike the training data breaks into many pieces.",
    "Character and byte": "A small vocabulary, and with bytes nothing is ever unknown. But "
    "sequences are several times longer, and attention costs their square.",
}


def show_measures(measured: Measured, bar: DeltaGenerator) -> None:
    with bar:
        st.text("Price of a million tokens")
        options = {"placeholder": "Type yours", "label_visibility": "collapsed", "width": 170}
        price = controls.number("Price", "compare.price", None, 0.0, 1e9, format="%g", **options)
    rows = [
        {
            "Tokenizer": entry.name,
            "Granularity": entry.granularity,
            "Tokens": each.tokens,
            "Tokens a word": each.tokens_a_word,
            "Bytes a token": each.bytes_a_token,
            "Unknown or dropped": each.loss.share,
            "Decoding restores it": each.restores,
            "MB a second": each.bytes_a_second and each.bytes_a_second / 1e6,
            "Cost": None if price is None else each.cost(price),
            "Caveat": each.caveat,
        }
        for entry, each in measured.items()
    ]
    formats = {
        **dict.fromkeys(["Tokens a word", "Bytes a token", "MB a second"], "{:,.2f}".format),
        "Unknown or dropped": percent,
        "Cost": lambda cost: f"{cost:,.2f}" if cost >= 1 or not cost else f"{cost:.6f}",
    }
    show_table(rows, "measures", formats)
    caption(
        "A word is a run between spaces, so a script without spaces has none. The unknown share "
        "is of the characters other than whitespace. Speed is measured now, on this computer. "
        "Cost is in the currency of your price."
    )


def show_ranking(measured: Measured, bar: DeltaGenerator) -> None:
    with bar:
        options = {"format_func": "Goal: {}".format, "label_visibility": "collapsed", "width": 240}
        goal = controls.select("Goal", "compare.goal", list(GOALS), None, **options)
    places = rank_tokenizers({entry.name: each for entry, each in measured.items()}, goal)
    colours = {entry.name: entry.colour for entry in measured}
    items = "".join(
        f'<li style="border-color:{colours[each.name]}"><b>{each.rank or "⚠"}</b><span>'
        f"<b>{escape(each.name)}</b>{':' if each.rank else ' is not ranked.'} "
        f"{escape(each.reason)}</span></li>"
        for each in places
    )
    notes = "".join(f"<dt>{name}</dt><dd>{text}</dd>" for name, text in _TRADE_OFFS.items())
    left, right = st.columns([3, 2], gap="large")
    left.html(f'<ul class="ranking">{items}</ul>')
    right.html(f'<dl class="trade-offs">{notes}</dl>')
    with left:
        caption("This ranks for a model that you train. A pretrained one needs its own tokenizer.")
