"""A word vocabulary in three visible steps."""

from itertools import pairwise
from typing import Any

import streamlit as st

from tokenizer_lib.backends.splits import splits_by_stage
from tokenizer_lib.backends.strict_words import StrictWords
from tokenizer_lib.drawing.text import text_html
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.explain.records import Piece
from tokenizer_lib.phrases import counted
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.training.words import END, SEPARATORS, Splitting, join_documents, word_files
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.build.keeping import keep, open_built, pick_sample
from tokenizer_lib.ui.explain import marks
from tokenizer_lib.ui.notices import notice
from tokenizer_lib.ui.token_view import show_tokens
from tokenizer_lib.ui.visitor import current

_VERSIONS = {1: "1: words only", 2: "2: with unknown"}
_SHOWN_WORDS = 14
_FIRST_ENTRIES, _LAST_ENTRIES = 6, 3


def pick_word_options() -> tuple[int, Splitting]:
    version = controls.segments(
        "Version", "build.version", list(_VERSIONS), 2, format_func=_VERSIONS.get
    )
    with st.expander("Splitting"):
        separators = controls.text(
            "Split on whitespace and each of",
            "build.separators",
            " ".join(SEPARATORS),
            max_chars=200,
        )
        keeps = controls.toggle("Keep these as words", "build.keep_separators", True)
        lowercase = controls.toggle("Lowercase", "build.lowercase")
    return version, Splitting(tuple(separators.split()), keeps, lowercase)


def show_words(corpus: str, version: int, splitting: Splitting, name: str) -> None:
    with st.spinner("Collecting the words"):
        key = (corpus, version, splitting)
        files = current().remember_outcome(
            "build.words", key, lambda: word_files(corpus, version, splitting)
        )
    tokenizer = open_built(name, files)
    _step(
        1,
        "Split",
        f"the corpus of {len(corpus):,} characters into words.",
        _split(tokenizer, corpus),
    )
    size = tokenizer.card.vocabulary_size or 0
    count = counted(size - len(tokenizer.kinds), "different word")
    extra = ", then append two special tokens." if version == 2 else "."
    _step(2, "Sort and number", f"its <b>{count}</b>{extra}", _numbered(tokenizer, size))
    _step(3, "Encode and decode", "any text, by looking up each word.")
    with st.container(horizontal=True):
        documents = [pick_sample("Text", "build.text", "Everyone has the right to tea.")]
        if version == 2:
            label = f"A second document, joined with `{END}`"
            documents.append(pick_sample(label, "build.second_text", "Education shall be free."))
    _round_trip(tokenizer, join_documents(list(filter(None, documents))))
    keep(tokenizer, files)


def _step(number: int, title: str, rest: str, picture: str = "") -> None:
    heading = f'<p class="build-step"><i>{number}</i><b>{title}</b> {rest}</p>'
    st.html(f'<div class="explain">{heading}<div>{picture}</div></div>')


def _split(tokenizer: Any, corpus: str) -> str:
    start = corpus[:2000]
    words = [Piece(each.text, None) for each in splits_by_stage(tokenizer, start)[-1]]
    has_more = len(words) > _SHOWN_WORDS or start != corpus
    return marks.chips(tokenizer, words[:_SHOWN_WORDS]) + " …" * has_more


def _numbered(tokenizer: Tokenizer, size: int) -> str:
    ids = range(size)
    ends = [ids[:_FIRST_ENTRIES], ids[-_LAST_ENTRIES:]]
    return " … ".join(
        marks.chips(tokenizer, (Piece(tokenizer.piece(n) or "", n) for n in run), with_ids=True)
        for run in (ends if size > _FIRST_ENTRIES + _LAST_ENTRIES else [ids])
    )


def _round_trip(tokenizer: Tokenizer, text: str) -> None:
    try:
        encoding = tokenizer.encode(text)
    except PlaygroundError as error:
        if isinstance(tokenizer, StrictWords):
            edges = [0, *(edge for span in tokenizer.unseen(text) for edge in span), len(text)]
            parts = [text_html(text[start:end]) for start, end in pairwise(edges)]
            parts[1::2] = [f'<mark class="t unknown">{word}</mark>' for word in parts[1::2]]
            st.html(f'<div class="tokens build-failed">{"".join(parts)}</div>')
        notice(str(error), "error")
        return
    ids = encoding.ids or []
    show_tokens(encoding, with_ids=True)
    st.html(
        '<div class="build-result"><span>IDs</span>'
        f'<div class="tokens" data-testid="ids">{" ".join(map(str, ids))}</div><span>Decoded</span>'
        f'<div class="tokens" data-testid="decoded">{text_html(tokenizer.decode(ids))}</div></div>'
    )
