"""What surrounds every page: navigation, styles, the toolbar, and the visitor's arrival."""

import streamlit as st

from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.paths import ASSETS
from tokenizer_lib.ui import arrival, navigation
from tokenizer_lib.ui.faults import report_fault
from tokenizer_lib.ui.notices import notice


def run() -> None:
    st.set_page_config("Tokenizer Playground", str(ASSETS / "icon.svg"), layout="wide")
    page = st.navigation(list(navigation.pages().values()), position="top")
    st.logo(str(ASSETS / "icon.svg"))
    st.html(_styles())
    if not arrival.has_arrived():
        return
    navigation.follow_request(page)
    with st.container(key="toolbar"):
        st.html("<i></i>")
    try:
        page.run()
    except PlaygroundError as error:
        notice(str(error), "error")
    except Exception as error:
        notice(report_fault(error), "error")


def _styles() -> str:
    sheets = (file.read_text(encoding="utf-8") for file in sorted((ASSETS / "web").glob("*.css")))
    return f"<style>{''.join(sheets)}</style>"
