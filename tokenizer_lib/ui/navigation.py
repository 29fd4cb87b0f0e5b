"""The pages, and moving between them."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from tokenizer_lib.paths import PAGE_NAMES, PAGES

TITLES = {name: name.capitalize() for name in PAGE_NAMES}
HOME = "tokens"


def pages() -> dict[str, StreamlitPage]:
    return {
        name: st.Page(PAGES / f"{name}.py", title=title, url_path=name, default=name == HOME)
        for name, title in TITLES.items()
    }


def name_of(page: StreamlitPage) -> str:
    return page.url_path or HOME


def go_to(name: str) -> None:
    """Open a page on the next run. For callbacks; in a script, follow it with `st.rerun()`."""
    st.session_state["requested-page"] = name


def follow_request(page: StreamlitPage) -> None:
    """The request stands until its page runs, since another run can cut the switch short."""
    name = st.session_state.get("requested-page", name_of(page))
    if name != name_of(page):
        st.switch_page(pages()[name])
    st.session_state.pop("requested-page", None)
