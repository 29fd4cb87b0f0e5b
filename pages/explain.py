"""Why the visitor's text splits as it does, and what the vocabulary holds."""

from tokenizer_lib.ui import controls
from tokenizer_lib.ui.explain.view import show_explanation
from tokenizer_lib.ui.picker import chosen_tokenizer, pick_tokenizer
from tokenizer_lib.ui.token_view import text_box

VIEWS = ["Steps", "Pipeline", "Vocabulary"]

with controls.tucked("explain", horizontal=True, vertical_alignment="bottom"):
    pick_tokenizer()
    view = controls.segments("View", "explain.view", VIEWS, label_visibility="collapsed")

tokenizer = chosen_tokenizer()

if view != "Vocabulary":
    text_box(rows=2)
    if tokenizer:
        show_explanation(tokenizer, as_pipeline=view == "Pipeline")
elif tokenizer:
    # pandas takes half a second to import, and only this view needs it.
    from tokenizer_lib.ui.explain.entries import show_vocabulary

    show_vocabulary(tokenizer)
