import streamlit as st

from tokenizer_lib.ui import controls
from tokenizer_lib.ui.batch import attention, inputs, options, results
from tokenizer_lib.ui.doctor.line import show_doctor_line
from tokenizer_lib.ui.export_panel import open_setup
from tokenizer_lib.ui.notices import errors_shown
from tokenizer_lib.ui.picker import chosen_tokenizer, pick_tokenizer
from tokenizer_lib.ui.tokenizer_panels import about_panel, load_options, panel
from tokenizer_lib.ui.visitor import current

visitor = current()
draft = visitor.draft("batch")

with st.container(horizontal=True, vertical_alignment="center", gap="small"):
    pick_tokenizer()
    panels = controls.tucked("batch-panels", horizontal=True, gap="xsmall", width="content")
with controls.tucked("batch-options", horizontal=True, vertical_alignment="bottom"):
    options.main_options(draft.call)

tokenizer = chosen_tokenizer()
layout = None
with st.container(horizontal=True, key="batch-body"):
    with controls.tucked("batch-rows", width=330, gap="xsmall"):
        inputs.edit_rows(draft)
    with st.container(key="batch-result", gap="xsmall"), errors_shown():
        if tokenizer:
            setup = visitor.setup("batch")
            with st.container(key="findings", gap="xsmall"):
                if results.lacks_pad_token(tokenizer, setup):
                    options.offer_pad_token(tokenizer)
            layout = results.laid_out(tokenizer, setup)
            results.show_figures(layout)
            results.show_grid(layout)
            results.show_remarks(layout)
            with controls.tucked("batch-findings", gap="xsmall"):
                options.say_chosen_pad_token(tokenizer)
                show_doctor_line(layout.setup)
            attention.show_attention(layout)

with panels:
    with panel("More options", "tune") as is_open:
        if is_open and tokenizer:
            options.more_options(tokenizer, draft)
            load_options(tokenizer)
    about_panel(tokenizer)
    with panel("Open", "upload") as is_open:
        if is_open:
            open_setup()
            inputs.load_rows(draft)
    with panel("Export", "code") as is_open:
        if is_open and layout:
            results.export(layout)
