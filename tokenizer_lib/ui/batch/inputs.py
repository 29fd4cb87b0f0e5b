"""The batch's rows: typed, or loaded from a file."""

from functools import partial

import streamlit as st

from tokenizer_lib.limits import MAX_PAGE_ROWS, MAX_TEXT_CHARACTERS, check_limit
from tokenizer_lib.phrases import counted
from tokenizer_lib.setups import Row, Setup
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.notices import caption, code_span
from tokenizer_lib.ui.visitor import current

_PAIRS_ASIDE = "batch-pairs-aside"


def edit_rows(draft: Setup) -> None:
    for number in controls.paged("batch.page", len(draft.texts)):
        with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
            for name, rows in (("Row", draft.texts), ("Pair", draft.pairs)):
                if rows:
                    controls.synced(
                        st.text_area,
                        f"{name} {number}",
                        f"batch.{name}-{number}",
                        controls.showable(_as_text(rows[number])),
                        partial(_save_row, draft, rows, number),
                        height="content",
                        placeholder=f"{name} {number}",
                        label_visibility="collapsed",
                    )
            if len(draft.texts) > 1:
                st.button(
                    f"Remove row {number}",
                    key=f"remove-row-{number}",
                    icon=":material/close:",
                    type="tertiary",
                    on_click=_remove,
                    args=(draft, number),
                )
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.button("Add a row", icon=":material/add:", on_click=_add, args=(draft, ""))
        st.button(
            "Add my text",
            on_click=lambda: _add(draft, current().text),
            help="The text of the first page",
        )
        controls.synced(
            st.toggle, "Pairs", "batch.pairs", bool(draft.pairs), partial(_pair_up, draft)
        )


def load_rows(draft: Setup) -> None:
    from tokenizer_lib.tables import TABLE_TYPES, read_table

    upload = st.file_uploader("Rows for the batch", type=list(TABLE_TYPES), key="batch-file")
    if upload is None:
        return
    header = st.toggle("Its first row names the columns", True)
    table = current().remember(
        "batch-file",
        (upload.file_id, header),
        lambda: read_table(upload.getvalue(), upload.name, header=header),
    )
    if table.note:
        caption(table.note)
    names = list(table.columns)
    text = st.selectbox("Text column", names, names.index(table.wordiest))
    pair = st.selectbox("Pair column", names, None, placeholder="No pairs")
    columns = [table.columns[name] for name in (text, pair) if name is not None]
    count = len(columns[0])
    check_limit(count, MAX_PAGE_ROWS, upload.name, "rows")
    size = sum(len(cell) for column in columns for cell in column)
    check_limit(size, MAX_TEXT_CHARACTERS, upload.name, "characters")

    def use() -> None:
        st.session_state.pop(_PAIRS_ASIDE, None)
        draft.texts, draft.pairs = (
            [_as_row(draft, cell) for cell in c] for c in [*columns, []][:2]
        )

    st.button(f"Use {counted(count, 'row')} of {code_span(text)}", type="primary", on_click=use)


def split_into_words(draft: Setup, as_words: bool) -> None:
    draft.call.pop("is_split_into_words", None)
    if as_words:
        draft.call["is_split_into_words"] = True
    # Splitting loses line breaks and indents, so rows whose words stay as they are get them back.
    typed = st.session_state.setdefault("batch-rows-as-typed", {})
    for side, rows in enumerate((draft.texts, draft.pairs)):
        for number, row in enumerate(rows):
            before = typed.get((side, number), "")
            typed[side, number] = text = before if before.split() == row else _as_text(row)
            rows[number] = _as_row(draft, text)


def _as_text(row: Row) -> str:
    return row if isinstance(row, str) else " ".join(row)


def _as_row(draft: Setup, text: str) -> Row:
    return text.split() if draft.call.get("is_split_into_words") else text


def _save_row(draft: Setup, rows: list[Row], number: int, text: str) -> None:
    rows[number] = _as_row(draft, text)


def _add(draft: Setup, text: str) -> None:
    if draft.pairs:
        draft.pairs.append(_as_row(draft, ""))
    draft.texts.append(_as_row(draft, text))
    controls.turn_to_end("batch.page", len(draft.texts))


def _remove(draft: Setup, number: int) -> None:
    del draft.texts[number], draft.pairs[number : number + 1]
    del st.session_state.get(_PAIRS_ASIDE, [])[number : number + 1]


def _pair_up(draft: Setup, paired: bool) -> None:
    """Switching pairs off sets them aside, so that a slip of the hand loses no text."""
    aside = st.session_state.pop(_PAIRS_ASIDE, [])
    if not paired:
        st.session_state[_PAIRS_ASIDE] = list(map(_as_text, draft.pairs))
    padded = [*aside, *[""] * len(draft.texts)][: len(draft.texts)]
    draft.pairs = [_as_row(draft, text) for text in padded] if paired else []
