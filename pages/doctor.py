"""What is wrong with a setup, and how to fix it."""

import streamlit as st

from tokenizer_lib.doctor.model_files import files_of
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.doctor.comparison_view import show_other_tokenizer
from tokenizer_lib.ui.doctor.editor_view import show_editor
from tokenizer_lib.ui.doctor.findings_view import show_findings, show_load_failure
from tokenizer_lib.ui.doctor.pasted_ids_view import show_pasted_ids
from tokenizer_lib.ui.doctor.setup_controls import describe, edit_setup, pick_example, pick_loader
from tokenizer_lib.ui.doctor.subject import Subject, pick_kind, setup_of
from tokenizer_lib.ui.notices import errors_shown
from tokenizer_lib.ui.picker import chosen_tokenizer, pick_tokenizer
from tokenizer_lib.ui.token_view import text_box

VIEWS = {
    "Findings": show_findings,
    "Edit files": show_editor,
    "Diff": show_other_tokenizer,
    "Pasted IDs": show_pasted_ids,
}

with controls.tucked("doctor", horizontal=True, vertical_alignment="center"):
    pick_tokenizer()
    kind = pick_kind()
    pick_example()
tokenizer = chosen_tokenizer()
setup = setup_of(kind)

with st.container():
    if kind == "text":
        text_box(rows=2)
    else:
        describe(kind, setup)

with controls.tucked("doctor-views", horizontal=True, vertical_alignment="center"):
    view = controls.segments("View", "doctor.view", list(VIEWS), label_visibility="collapsed")
    st.space("stretch")
    if "tokenizer.json" in (files_of(tokenizer) if tokenizer else ()):
        pick_loader()
    is_editing = controls.toggle("Options and uploads", "doctor.options")
if is_editing:
    edit_setup(kind, setup)

if tokenizer:
    with errors_shown():
        VIEWS[view](Subject(kind, setup, tokenizer))
else:
    show_load_failure()
