"""The vocabulary browser."""

import pandas as pd
import streamlit as st

from tokenizer_lib import catalog, vocabulary
from tokenizer_lib.explain.records import Piece
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.charts import show_chart, tokenizer_colour
from tokenizer_lib.ui.explain import marks
from tokenizer_lib.ui.figure import Figure
from tokenizer_lib.ui.notices import figures, notice
from tokenizer_lib.ui.visitor import current

_ROWS_A_PAGE = 100
_CHARTED_SCRIPTS = 12
_ORDERS: dict[str, vocabulary.Order] = {"By ID": "id", "Longest first": "longest"}


def show_vocabulary(tokenizer: Tokenizer) -> None:
    if not tokenizer.has_ids:
        notice(
            "This tokenizer splits by rules alone, and has no vocabulary. Pick one such as GPT-2."
        )
        return
    with st.spinner("Reading the vocabulary"):
        make_up = vocabulary.make_up(tokenizer)
    with controls.tucked("entries", horizontal=True, vertical_alignment="bottom"):
        query = controls.text("Search", "explain.search", placeholder="Text or ID", max_chars=200)
        kinds = controls.multiselect("Kind", "explain.kinds", vocabulary.KINDS, placeholder="Any")
        scripts = controls.multiselect(
            "Script", "explain.scripts", list(make_up.index), placeholder="Any"
        )
        order = _ORDERS[controls.segments("Order", "explain.order", list(_ORDERS))]
        found = vocabulary.search(tokenizer, query, kinds=kinds, scripts=scripts, order=order)
        # A new search starts on its first page.
        asked = (tokenizer.spec, query, kinds, scripts, order)
        if st.session_state.get("entries-asked", asked) != asked:
            current().settings.pop("explain.page", None)
        st.session_state["entries-asked"] = asked
        pages = max(1, -(-len(found) // _ROWS_A_PAGE))
        page = controls.number("Page", "explain.page", 1, 1, pages, width=130, disabled=pages == 1)
    listing, chart = st.columns([3, 2], gap="medium")
    with listing:
        total = int(make_up["entries"].sum())
        figures(
            (f"{len(found):,}", "entries" if len(found) == total else f"of {total:,} entries"),
            (f"{page:,} of {pages:,}", "pages"),
        )
        if found.empty:
            notice("No entry matches. Shorten the search, or clear a filter.")
        else:
            rows = found.iloc[(page - 1) * _ROWS_A_PAGE : page * _ROWS_A_PAGE]
            st.html(f'<div class="explain entries">{_table(tokenizer, rows)}</div>')
    with chart:
        _chart(tokenizer, make_up)


def _table(tokenizer: Tokenizer, rows: pd.DataFrame) -> str:
    cells = (
        [
            str(row["id"]),
            marks.mention(tokenizer, Piece(row["piece"], row["id"])),
            marks.quoted(row["piece"]),
            row["kind"],
            row["script"],
            str(row["length"]),
        ]
        for row in rows.to_dict("records")
    )
    heads = ["ID", "Token", "Raw piece", "Kind", "Script", "Length"]
    return marks.table("Entries", heads, (("", each) for each in cells))


def _chart(tokenizer: Tokenizer, make_up: pd.DataFrame) -> None:
    shown = make_up.head(_CHARTED_SCRIPTS)
    if len(rest := make_up.iloc[_CHARTED_SCRIPTS:]):
        shown = pd.concat([shown, rest.sum().to_frame(f"{len(rest)} more").T])
    names = list(map(str, shown.index))
    figure = Figure(450).add(
        "bar",
        x=shown["share"].tolist(),
        y=names,
        text=[f"{count:,.0f}" for count in shown["entries"]],
        textposition="outside",
        cliponaxis=False,
        orientation="h",
        marker={"color": tokenizer_colour(tokenizer.spec)},
        hovertemplate="%{y}: %{text} entries, %{x:.1%}<extra></extra>",
    )
    top = make_up["share"].iloc[0]
    figure.axis("x", "Share of entries", tickformat=".0%", range=[0, top * 1.25])
    figure.axis("y", autorange="reversed", tickvals=names, ticktext=names, showgrid=False)
    title = f"{make_up.index[0]} makes up {top:.0%} of {catalog.label(tokenizer.spec)}"
    show_chart(figure, title, "vocabulary-by-script")
