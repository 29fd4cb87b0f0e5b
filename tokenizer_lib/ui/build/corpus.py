"""Choosing the corpus: shipped translations, pasted text or an upload."""

from typing import NamedTuple

import streamlit as st

from tokenizer_lib.analysis import udhr
from tokenizer_lib.tables import TABLE_TYPES, Table, read_table
from tokenizer_lib.training.corpora import from_translations
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.notices import caption, errors_shown
from tokenizer_lib.ui.visitor import current

_SOURCES = ["Translations", "Paste", "Upload"]
_UPLOADER, _TABLE = "build-upload", "build-table"


class Corpus(NamedTuple):
    """`advice` says what to do next when the text is empty."""

    text: str
    advice: str


def pick_corpus() -> Corpus:
    source = controls.segments("Learn from", "build.source", _SOURCES)
    if source == "Translations":
        return Corpus(_translations(), "Choose a language to learn from.")
    if source == "Paste":
        pasted = controls.text("Corpus", "build.corpus", lines=True, height=130)
        return Corpus(pasted, "Paste some text to learn from, and press Ctrl+Enter.")
    return Corpus(_upload(), "Upload a text or a table to learn from.")


def _translations() -> str:
    known = udhr.translations()
    codes = controls.multiselect(
        "The Universal Declaration of Human Rights in",
        "build.languages",
        list(dict.fromkeys([*udhr.WIDELY_SPOKEN, *known])),
        [udhr.ENGLISH],
        format_func=lambda code: known[code].name,
    )
    return current().remember("build.translations", tuple(codes), lambda: from_translations(codes))


def _upload() -> str:
    """The table outlives the uploader, which forgets its file when the visitor leaves the page."""
    upload = st.file_uploader(
        "A text or a table",
        [*TABLE_TYPES, "md"],
        key=_UPLOADER,
        on_change=lambda: st.session_state.pop(_TABLE, None),
    )
    if upload and _TABLE not in st.session_state:
        with errors_shown():
            st.session_state[_TABLE] = upload.file_id, read_table(upload.getvalue(), upload.name)
    if _TABLE not in st.session_state:
        return ""
    table: Table
    file_id, table = st.session_state[_TABLE]
    column = table.wordiest
    if len(table.columns) > 1:
        column = controls.select("Column", "build.column", list(table.columns), column)
    caption(f"{table.name}: {len(table):,} rows, {table.note}.")
    rows = table.columns[column]
    return current().remember("build.upload", (file_id, column), lambda: "\n".join(rows))
