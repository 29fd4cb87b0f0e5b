"""A file uploader whose files outlast a visit to another page."""

from typing import Any, NamedTuple

import streamlit as st

from tokenizer_lib.tables import TABLE_TYPES
from tokenizer_lib.ui import controls


class Uploads(NamedTuple):
    identity: tuple[str, ...] = ()
    files: tuple[tuple[str, bytes], ...] = ()
    """Each with its name."""


def kept_uploads(label: str, key: str, *, several: bool = False) -> Uploads:
    slot = f"{key}-kept"

    def keep(given: Any) -> None:
        files = given if several else [given] if given else []
        st.session_state[slot] = Uploads(
            tuple(each.file_id for each in files),
            tuple((each.name, each.getvalue()) for each in files),
        )

    shown = st.file_uploader(
        label,
        list(TABLE_TYPES),
        accept_multiple_files=several,
        key=key,
        on_change=controls.with_value(key, keep),
        label_visibility="collapsed",
    )
    kept: Uploads = st.session_state.get(slot, Uploads())
    if kept.files and not shown:
        st.button("Remove the earlier upload", on_click=st.session_state.pop, args=(slot,))
    return kept
