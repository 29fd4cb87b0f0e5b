"""Compare on one text: the box, the aligned rows, and one view of the measures."""

from collections.abc import Sequence

import streamlit as st

from tokenizer_lib.ui import controls
from tokenizer_lib.ui.compare.aligned import show_aligned
from tokenizer_lib.ui.compare.comparison import comparison
from tokenizer_lib.ui.compare.entries import Entry
from tokenizer_lib.ui.compare.length_charts import show_lengths, show_vocabularies, show_window
from tokenizer_lib.ui.compare.verdicts import show_measures, show_ranking
from tokenizer_lib.ui.notices import notice
from tokenizer_lib.ui.visitor import current

VIEWS = {
    "Length": show_lengths,
    "Vocabulary": show_vocabularies,
    "Context window": show_window,
    "Table": show_measures,
    "Which fits my text?": show_ranking,
}


def show_text_comparison(entries: Sequence[Entry]) -> None:
    rows = st.container()
    with controls.tucked("view", horizontal=True, vertical_alignment="center"):
        view = controls.segments("View", "compare.view", list(VIEWS), label_visibility="collapsed")
        bar = st.container(horizontal=True, vertical_alignment="center")
        with st.popover("Options"):
            has_rows = controls.toggle("Show the aligned rows", "compare.rows", True)
            has_view = controls.toggle("Show the charts and tables", "compare.charts", True)
            add_special = controls.toggle("Count special tokens", "compare.special")
    if has_rows:
        with rows:
            show_aligned(entries, add_special, is_alone=not has_view)
    text = current().text
    if not text:
        return notice("Type or paste a text above, or try a sample.")
    with st.spinner("Counting"):
        measured, failures = comparison().measure(entries, text, add_special)
    for failure in failures:
        notice(failure, "warning")
    if measured and has_view:
        VIEWS[view](measured, bar)
    return None
