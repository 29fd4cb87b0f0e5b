"""The options of a batch, under the names that transformers gives them."""

from functools import partial
from typing import Any

import streamlit as st

from tokenizer_lib.limits import MAX_BATCH_CELLS
from tokenizer_lib.setups import Setup
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.batch.inputs import split_into_words
from tokenizer_lib.ui.notices import caption, code_span, notice
from tokenizer_lib.ui.visitor import current

_PADDING = {"do_not_pad": False, "longest": True, "max_length": "max_length"}
_TRUNCATION = {"not set": None, "do_not_truncate": False, "longest_first": True} | {
    name: name for name in ("only_first", "only_second")
}
_SIDES = ("right", "left")
_WIDTH = 165


def main_options(call: dict[str, Any]) -> None:
    _strategy(call, "padding", _PADDING)
    _strategy(call, "truncation", _TRUNCATION)
    _count(call, "max_length", 1)
    _count(call, "stride", 0)
    controls.toggle("`return_overflowing_tokens`", "batch.return_overflowing_tokens", store=call)


def more_options(tokenizer: Tokenizer, draft: Setup) -> None:
    call, load = draft.call, current().choice.load
    controls.toggle("`add_special_tokens`", "batch.add_special_tokens", True, store=call)
    controls.toggle(
        "`split_special_tokens`", "batch.split_special_tokens", tokenizer.splits_special, store=call
    )
    as_words = bool(call.get("is_split_into_words"))
    label = "`is_split_into_words` (rows are split at spaces)"
    controls.synced(st.toggle, label, "batch.words", as_words, partial(split_into_words, draft))
    _count(call, "pad_to_multiple_of", 1)
    own_side = tokenizer.card.padding_side
    controls.segments("`padding_side`", "batch.padding_side", _SIDES, own_side, store=call)
    # A call ignores this one, so it is set where it works.
    controls.synced(
        st.segmented_control,
        "`truncation_side`, set on loading",
        "batch.truncation_side",
        tokenizer.card.truncation_side,
        partial(load.__setitem__, "truncation_side"),
        options=_SIDES,
        required=True,
    )


def offer_pad_token(tokenizer: Tokenizer) -> None:
    """Each way to get a pad token has a cost, so the choice is the visitor's."""
    notice("This tokenizer has no pad token, so the rows below are not padded yet.", "warning")
    load, card = current().choice.load, tokenizer.card
    is_transformers = card.library == "transformers"
    eos, size = card.special("eos"), card.vocabulary_size
    reuse, add = st.columns(2)
    if eos:
        with reuse:
            option = {"pad_token": eos.piece} if is_transformers else {"pad_token_id": eos.id}
            st.button(f"Reuse EOS {code_span(eos.piece)}", on_click=load.update, args=(option,))
            caption(
                "The model needs no change. But code that masks labels by the pad ID masks every "
                "real EOS too, and the model never learns to stop."
            )
    with add if eos else reuse:
        if is_transformers:
            st.button("Add `[PAD]`", on_click=load.update, args=({"pad_token": "[PAD]"},))
        else:
            controls.synced(
                st.number_input,
                "Pad with this ID",
                "batch.pad-id",
                None,
                partial(load.__setitem__, "pad_token_id"),
                value=None,
                min_value=0,
                max_value=2**31 - 1,
            )
        caption(
            f"Padding stays apart from EOS. But a new ID, {size}, has no embedding until the "
            f"model is resized{' with resize_token_embeddings' * is_transformers}."
        )


def say_chosen_pad_token(tokenizer: Tokenizer) -> None:
    load = current().choice.load
    for name in {"pad_token", "pad_token_id"} & load.keys():
        label = f"Padding with ID {tokenizer.card.pad_id}, as you chose. Undo"
        st.button(label, key=f"undo-{name}", type="tertiary", on_click=load.pop, args=(name,))


def _strategy(call: dict[str, Any], name: str, choices: dict[str, Any]) -> None:
    """transformers takes both a strategy's name and True or False; a setup may hold either."""
    given = call.get(name)
    first = next(iter(choices))
    shown = next((label for label, value in choices.items() if given in (label, value)), first)

    def save(label: str) -> None:
        call[name] = choices[label]
        if label == first:
            del call[name]

    controls.synced(
        st.selectbox, f"`{name}`", f"batch.{name}", shown, save, options=list(choices), width=_WIDTH
    )


def _count(call: dict[str, Any], name: str, least: int) -> None:
    options = {"store": call, "placeholder": "not set", "width": _WIDTH}
    controls.number(f"`{name}`", f"batch.{name}", None, least, 100 * MAX_BATCH_CELLS, **options)
