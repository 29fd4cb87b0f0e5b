"""Several tokenizers on one text, or on a corpus."""

import streamlit as st

from tokenizer_lib.catalog import DEFAULT_SPEC
from tokenizer_lib.limits import MAX_COMPARED_TOKENIZERS
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.compare.corpus_view import show_corpus
from tokenizer_lib.ui.compare.entries import open_entries
from tokenizer_lib.ui.compare.text_view import show_text_comparison
from tokenizer_lib.ui.notices import notice
from tokenizer_lib.ui.picker import pick_many, with_chosen
from tokenizer_lib.ui.token_view import text_box
from tokenizer_lib.ui.visitor import current, samples

GRANULARITIES = with_chosen(["regex", DEFAULT_SPEC, "chars", "bytes"], DEFAULT_SPEC)
LIBRARIES = ["nltk", "spacy:en", "google-bert/bert-base-uncased"]
LIBRARY_SENTENCE = "I don't think the iPhone15ProMax earned $1.2B in the U.S. — it's unbelievable!"


def use(specs: list[str]) -> None:
    visitor = current()
    visitor.settings["compare.tokenizers"] = list(specs)
    # The visitor's own text is never replaced.
    if specs == LIBRARIES and visitor.text in ("", samples()["Prose"]):
        visitor.replace_text(LIBRARY_SENTENCE)


with controls.tucked("compare", horizontal=True, vertical_alignment="bottom"):
    mode = controls.segments("Compare on", "compare.mode", ["One text", "A corpus"])
    specs = pick_many("Tokenizers", "compare.tokenizers", GRANULARITIES, MAX_COMPARED_TOKENIZERS)
    if specs != GRANULARITIES:
        st.button("Words to bytes", on_click=use, args=(GRANULARITIES,))
    if specs != LIBRARIES:
        st.button("NLTK, spaCy and BERT", on_click=use, args=(LIBRARIES,))

with st.container(key="loading"):
    entries = open_entries(specs)
    if len(specs) < 2:
        notice(f"Pick 2 to {MAX_COMPARED_TOKENIZERS} tokenizers to compare.")

if mode == "One text":
    text_box()
    if entries:
        show_text_comparison(entries)
elif entries:
    show_corpus(entries)
