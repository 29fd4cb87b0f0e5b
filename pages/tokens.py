import streamlit as st

from tokenizer_lib.ui import controls
from tokenizer_lib.ui.export_panel import open_setup
from tokenizer_lib.ui.first_page import chat, decode, text
from tokenizer_lib.ui.notices import errors_shown
from tokenizer_lib.ui.picker import chosen_tokenizer, pick_tokenizer, upload_tokenizer
from tokenizer_lib.ui.tokenizer_panels import about_panel, load_options, panel

MODES = {"Text": text, "Chat": chat, "Decode": decode}

with st.container(horizontal=True, vertical_alignment="center", gap="small"):
    pick_tokenizer()
    panels = controls.tucked(
        "first-page", horizontal=True, gap="xsmall", width="content", vertical_alignment="center"
    )
with panels:
    mode = MODES[
        controls.segments("Mode", "tokens.mode", list(MODES), label_visibility="collapsed")
    ]

tokenizer = chosen_tokenizer()
with st.container(key=f"mode-{mode.__name__.rpartition('.')[2]}", gap="xsmall"), errors_shown():
    mode.show(tokenizer)
chat.get_ready(tokenizer, mode is chat)

with panels:
    with panel("Options", "tune") as is_open:
        if is_open and tokenizer:
            mode.options(tokenizer)
            load_options(tokenizer)
    about_panel(tokenizer)
    with panel("Open", "upload") as is_open:
        if is_open:
            upload_tokenizer()
            open_setup()
    if mode is not decode:
        with panel("Export", "code") as is_open:
            if is_open and tokenizer:
                mode.export(tokenizer)
