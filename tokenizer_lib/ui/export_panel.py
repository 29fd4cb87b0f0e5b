"""The ways out of a page: Python, a setup file, tables and pictures."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from tokenizer_lib.drawing.pictures import picture_styles
from tokenizer_lib.setups import Setup
from tokenizer_lib.snippets import OUTPUTS
from tokenizer_lib.ui import controls, navigation
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.notices import caption, errors_shown
from tokenizer_lib.ui.visitor import current

_SHOWN_SNIPPET = 20_000


def copy_as_python(snippet: Callable[[str], str], outputs: tuple[str, ...] = OUTPUTS) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width=620):
        st.markdown("**Copy as Python**", width="stretch")
        output = controls.segments("Output", "export.output", outputs, label_visibility="collapsed")
    with errors_shown():
        code = snippet(output)
        if len(code) <= _SHOWN_SNIPPET:
            st.code(code, height=230 if len(code) > 500 else "content", wrap_lines=True, width=620)
        else:
            download("Download the script (too long to show)", lambda: code, "tokens.py")


def download(label: str, content: Callable[[], str | bytes], name: str, **options: Any) -> None:
    """`content` is called on the click, off the page's thread."""
    st.download_button(
        label, content, name, on_click="ignore", icon=":material/download:", **options
    )


def picture_buttons(html: str, name: str, note: str) -> None:
    caption(note)
    mount(
        "picture-buttons",
        f"{name}-picture",
        {"html": html, "styles": picture_styles(), "name": name},
    )


def save_setup(kind: str) -> None:
    visitor = current()
    download("Setup", lambda: visitor.setup(kind).to_json(), "setup.json")


def open_setup() -> None:
    """Opens on the page that can show the whole of it."""
    visitor = current()
    upload = st.file_uploader("A saved setup", type="json", key="setup-file")
    if upload is None or upload.file_id == st.session_state.get("setup-file-seen"):
        return
    with errors_shown():
        kind = visitor.apply(Setup.from_json(upload.getvalue(), upload.name))
        st.session_state["setup-file-seen"] = upload.file_id
        visitor.settings["tokens.mode"] = "Chat" if kind == "chat" else "Text"
        navigation.go_to("batch" if kind == "batch" else navigation.HOME)
        st.rerun()
