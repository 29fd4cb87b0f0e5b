"""What surrounds every page: navigation, styles, the toolbar, and the visitor's arrival."""

from functools import cache

import streamlit as st

from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.paths import ASSETS
from tokenizer_lib.ui import arrival, navigation
from tokenizer_lib.ui.faults import report_fault
from tokenizer_lib.ui.notices import notice
from tokenizer_lib.ui.stage import lesson_bar, presenter, sharing
from tokenizer_lib.ui.watching import watch_owners_files


def run() -> None:
    st.set_page_config("Tokenizer Playground", str(ASSETS / "icon.svg"), layout="wide")
    page = st.navigation(list(navigation.pages().values()), position="top")
    st.logo(str(ASSETS / "icon.svg"))
    st.html(_styles())
    if not arrival.has_arrived():
        return
    try:
        if st.session_state.pop("open-deck", False):
            lesson_bar.go_to_step(0)
        navigation.follow_request(page)
        presenter.keep_in_address()
        if presenter.is_presenting():
            lesson_bar.load_ahead()
        with st.container(
            key="toolbar", horizontal=True, vertical_alignment="center", width="content"
        ):
            lesson_bar.lessons_menu(navigation.name_of(page))
            sharing.copy_link(navigation.name_of(page))
            presenter.switches()
        watch_owners_files()
        with st.container(key="lessons"):
            lesson_bar.show_step(navigation.name_of(page))
        page.run()
    except PlaygroundError as error:
        notice(str(error), "error")
    except Exception as error:
        notice(report_fault(error), "error")


@cache
def _styles() -> str:
    sheets = (file.read_text(encoding="utf-8") for file in sorted((ASSETS / "web").glob("*.css")))
    return f"<style>{''.join(sheets)}</style>"
