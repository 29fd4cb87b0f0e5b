"""Decode mode: paste IDs, and see the text."""

import streamlit as st

from tokenizer_lib.drawing.decoded import IGNORED_LABEL, ids_html
from tokenizer_lib.drawing.pictures import PICTURE_TOKENS
from tokenizer_lib.id_lists import parse_id_rows
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.export_panel import download
from tokenizer_lib.ui.notices import caption, escape, figures, notice
from tokenizer_lib.ui.visitor import current

_SHOWN_ROWS = 20
_SHOWN_CHARACTERS = 100_000


def show(tokenizer: Tokenizer | None) -> None:
    if tokenizer is None:
        return None
    if not tokenizer.has_ids:
        return notice(f"{tokenizer.spec} has no vocabulary, so it has no IDs. Pick another.")
    example = str(tokenizer.encode("Paste your own IDs here.").ids)
    label = "IDs: a Python list, a tensor print-out or plain numbers"
    rows = parse_id_rows(controls.text(label, "decode.ids", example, lines=True))
    if not rows:
        return caption("Paste some IDs, and their text appears here.")
    known = [[each for each in row if tokenizer.piece(each) is not None] for row in rows]
    total, ignored = sum(map(len, rows)), sum(row.count(IGNORED_LABEL) for row in rows)
    outside = total - ignored - sum(map(len, known))
    figures(
        (f"{total:,}", "IDs"),
        *[(f"{ignored:,}", "with -100, the label that the loss ignores")] * bool(ignored),
        *[(f"{outside:,}", "not in the vocabulary")] * bool(outside),
    )
    texts = [tokenizer.decode(row, **current().draft("text").decode) for row in known]
    limit = PICTURE_TOKENS // min(len(rows), _SHOWN_ROWS)
    for row, text in zip(rows[:_SHOWN_ROWS], texts, strict=False):
        shown = escape(text[:_SHOWN_CHARACTERS])
        st.html(f'<div class="decoded scrolls" data-testid="decoded" tabindex="0">{shown}</div>')
        st.html(ids_html(tokenizer, row[:limit]))
    if ignored or outside:
        caption("The marked IDs have no text, so they are left out before the library decodes.")
    if len(rows) > _SHOWN_ROWS or any(len(row) > limit for row in rows):
        caption("Only the beginning is drawn. The download holds all of the text.")
        download("The text", lambda: "\n".join(texts), "decoded.txt")
    return None


def options(tokenizer: Tokenizer) -> None:
    label = "Leave out special tokens `skip_special_tokens`"
    controls.toggle(label, "decode.skip_special_tokens", store=current().draft("text").decode)
