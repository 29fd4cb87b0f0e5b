"""Rerunning a page when the owner's tokenizer files change."""

import streamlit as st

from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.recipes import file_stamps
from tokenizer_lib.ui import launch


def watch_owners_files() -> None:
    if launch.tokenizer_paths:
        with st.container(key="watching"):
            _rerun_on_change(_stamps())


@st.fragment(run_every=1)
def _rerun_on_change(seen: list[object]) -> None:
    if _stamps() != seen:
        st.rerun()


def _stamps() -> list[object]:
    found: list[object] = []
    for path in launch.tokenizer_paths.values():
        try:
            found.append(file_stamps(path))
        except PlaygroundError as error:
            found.append(str(error))
    return found
