"""The folded panels beside the picker: the tokenizer's card, its load options, and uploading."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st

from tokenizer_lib.drawing.text import text_html
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.notices import caption, errors_shown, escape
from tokenizer_lib.ui.visitor import current

_MOST_SPECIAL_TOKENS = 300
_ROLES = {
    "bos": "start of sequence",
    "eos": "end of sequence",
    "unk": "unknown",
    "sep": "separator",
    "pad": "padding",
    "cls": "classification",
    "mask": "masked word",
}
_LOAD_OPTIONS = {
    "do_lower_case": "Lowercase the text",
    "strip_accents": "Strip accents",
    "tokenize_chinese_chars": "Split Chinese into characters",
    "add_prefix_space": "Put a space before the text",
    "add_bos_token": "Start with BOS",
    "add_eos_token": "End with EOS",
}


@contextmanager
def panel(label: str, icon: str) -> Iterator[bool]:
    """A popover, and whether it is open: a closed one need not be filled."""
    popover = st.popover(label, icon=f":material/{icon}:", key=f"{label}-panel", on_change="rerun")
    with popover, errors_shown():
        yield bool(popover.open)


def about_panel(tokenizer: Tokenizer | None) -> None:
    with panel("About", "info") as is_open:
        if is_open and tokenizer:
            _show_card(tokenizer)


def _show_card(tokenizer: Tokenizer) -> None:
    card = tokenizer.card
    facts = {
        "Tokenizer": tokenizer.spec,
        "Algorithm": card.algorithm,
        "Run by": card.library,
        "Vocabulary": f"{card.vocabulary_size:,} entries"
        if tokenizer.has_ids
        else "none, so no IDs",
        "Maximum length": f"{card.max_length:,} tokens" if card.max_length else "not set",
    }
    rows = "".join(
        f"<tr><th>{name}</th><td>{escape(fact)}</td></tr>" for name, fact in facts.items()
    )
    st.html(f'<table class="facts" data-testid="card">{rows}</table>')
    if card.note:
        caption(card.note)
    if not card.special_tokens:
        return
    listed = sorted(card.special_tokens, key=lambda token: not token.roles)[:_MOST_SPECIAL_TOKENS]
    rows = "".join(
        f'<tr><td class="tokens"><span class="t special">{text_html(token.piece)}</span></td>'
        f"<td>{token.id}</td>"
        f"<td>{escape(', '.join(_ROLES.get(r, r) for r in token.roles))}</td></tr>"
        for token in listed
    )
    if more := len(card.special_tokens) - len(listed):
        rows += f'<tr><td colspan="3">… and {more:,} more</td></tr>'
    st.html(
        '<div class="scrolls" tabindex="0"><table class="facts" data-testid="special-tokens">'
        f"<tr><th>Special token</th><th>ID</th><th>Role</th></tr>{rows}</table></div>"
    )


def load_options(tokenizer: Tokenizer) -> None:
    """Only those that have an effect on this tokenizer."""
    choice = current().choice
    for name, value in tokenizer.card.load_options.items():
        label = f"{_LOAD_OPTIONS[name]} `{name}`"
        controls.synced(
            st.toggle, label, f"load.{name}", value, partial(choice.load.__setitem__, name)
        )
    chosen: dict[str, Any] = choice.to_dict()
    if changes := {k: v for k, v in chosen.items() if k not in ("version", "tokenizer")}:
        caption(f"Loaded with {changes}"[:600])
        st.button("Back to its defaults", on_click=current().reset_options)
