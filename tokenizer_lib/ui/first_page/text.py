"""Text mode: type, and see the tokens."""

import json
from typing import Any

import streamlit as st

from tokenizer_lib.document import Document
from tokenizer_lib.drawing.pictures import PICTURE_TOKENS, encoding_html
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.exports import csv_bytes
from tokenizer_lib.setups import Setup
from tokenizer_lib.snippets import OUTPUTS, text_snippet
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls, navigation
from tokenizer_lib.ui.doctor.line import show_doctor_line
from tokenizer_lib.ui.export_panel import copy_as_python, download, picture_buttons, save_setup
from tokenizer_lib.ui.notices import caption
from tokenizer_lib.ui.token_view import TokenView, chosen_style, live_tokens, text_box
from tokenizer_lib.ui.visitor import current


def show(tokenizer: Tokenizer | None) -> None:
    text_box()
    if tokenizer is None:
        return
    live_tokens("tokens", TokenView(tokenizer, *_call().values()), _explain)
    with st.container(key="findings"):
        setup = current().setup("text")
        if remarks := f"{_changes(setup)} {tokenizer.card.note}".strip():
            caption(remarks)
        show_doctor_line(setup)


def options(tokenizer: Tokenizer) -> None:
    store = current().draft("text").call
    if any(tokenizer.wrapping):
        label = "Add special tokens `add_special_tokens`"
        controls.toggle(label, "text.add_special_tokens", True, store=store)
    if tokenizer.card.special_tokens and tokenizer.card.library != "SentencePiece":
        label = "Read typed special tokens as plain text `split_special_tokens`"
        controls.toggle(label, "text.split_special_tokens", tokenizer.splits_special, store=store)
    elif not tokenizer.card.load_options:
        caption("This tokenizer has no options.")


def export(tokenizer: Tokenizer) -> None:
    visitor, call = current(), _call()
    setup = visitor.setup("text")
    outputs = OUTPUTS if tokenizer.has_ids else OUTPUTS[:1]
    copy_as_python(lambda output: text_snippet(tokenizer, setup, output), outputs)
    text = visitor.text
    document = Document(tokenizer, text, **call)

    def as_json() -> str:
        result = {"setup": setup.to_dict(), "ids": document.ids, "tokens": list(document.records())}
        return json.dumps(result, ensure_ascii=False)

    with st.container(horizontal=True):
        download("JSON", as_json, "tokens.json")
        download("CSV", lambda: csv_bytes(document.records()), "tokens.csv")
        save_setup("text")
    style = chosen_style()
    with_ids = controls.toggle("IDs beneath the tokens", "export.ids")
    html = encoding_html(
        _opening(document),
        label=style.label,
        whitespace=style.whitespace,
        with_ids=with_ids,
        total=len(document),
    )
    cut = f", of the first {PICTURE_TOKENS:,} tokens" * (len(document) > PICTURE_TOKENS)
    picture_buttons(html, "tokens", f"A picture for slides{cut}:")


def _changes(setup: Setup) -> str:
    """Options outlast the panel that set them, and the count depends on them."""
    changes = [f"{name}={value!r}"[:80] for name, value in (setup.load | setup.call).items()]
    changes += ["added tokens"] * bool(setup.add_tokens)
    changes += ["tokenizer.json run as written"] * (setup.loader == "file")
    return f"Counted with {', '.join(changes[:8])}." if changes else ""


def _opening(document: Document) -> Encoding:
    """Enough of the text for a picture, ending at a safe cut."""
    if len(document.pieces) == 1:
        return document.pieces[0].encoding
    end = len(document.text)
    if len(document) > 2 * PICTURE_TOKENS:
        end = document.character_starts[document.locate(2 * PICTURE_TOKENS)[0] + 1]
    return document.tokenizer.encode_each([document.text[:end]], **_call())[0]


def _call() -> dict[str, Any]:
    return current().draft("text").encode_options()


def _explain(position: int) -> None:
    settings = current().settings
    for key in ("explain.view", "explain.step"):
        settings.pop(key, None)
    settings["explain.at"] = position
    navigation.go_to("explain")
