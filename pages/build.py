"""Build a tokenizer from a corpus, or adapt one."""

import streamlit as st

from tokenizer_lib.ui import controls
from tokenizer_lib.ui.build import adapting, subwords, words
from tokenizer_lib.ui.build.corpus import pick_corpus
from tokenizer_lib.ui.build.keeping import pick_name
from tokenizer_lib.ui.notices import errors_shown, notice

BUILDERS = ["Word vocabulary", "Train subwords", "Add tokens", "spaCy rules"]

with controls.tucked("builder"):
    builder = controls.segments("Build", "build.mode", BUILDERS, label_visibility="collapsed")

with st.container(key="build", horizontal=True, gap="medium"):
    options = controls.tucked("build", width=320)
    result = st.container(key="build-result")

if builder == "Word vocabulary":
    with options:
        corpus = pick_corpus()
        version, splitting = words.pick_word_options()
        name = pick_name("words", "my-words")
    with result, errors_shown():
        if corpus.text:
            words.show_words(corpus.text, version, splitting, name)
        else:
            notice(corpus.advice)

elif builder == "Train subwords":
    with options:
        corpus = pick_corpus()
        plan = subwords.pick_plan()
        name = pick_name("subwords", "my-subwords")
    with result, errors_shown():
        if corpus.text:
            subwords.show_subwords(corpus.text, plan, name)
        else:
            notice(corpus.advice)

elif builder == "Add tokens":
    with options:
        tokens = adapting.pick_new_tokens()
        name = pick_name("tokens", "my-added-tokens")
    with result, errors_shown():
        adapting.show_new_tokens(tokens, name)

else:
    with options:
        rules = adapting.pick_new_rules()
        name = pick_name("spacy", "my-spacy")
    with result, errors_shown():
        adapting.show_new_rules(rules, name)
