"""Adapting a tokenizer, with before and after side by side."""

from typing import Any, NamedTuple

import streamlit as st

from tokenizer_lib import catalog
from tokenizer_lib.encoding import Encoding
from tokenizer_lib.errors import InputError
from tokenizer_lib.phrases import counted
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.training.added_tokens import with_tokens
from tokenizer_lib.training.spacy_rules import PRESETS, with_rules
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.build.keeping import keep, open_built, pick_sample
from tokenizer_lib.ui.notices import figures, notice
from tokenizer_lib.ui.picker import open_with_progress, pick_one
from tokenizer_lib.ui.token_view import show_tokens
from tokenizer_lib.ui.visitor import current

_FLAGS = {
    "single_word": "Match only where no letter or digit touches it.",
    "lstrip": "Take in the whitespace to its left.",
    "rstrip": "Take in the whitespace to its right.",
    "normalized": "Match in the normalized text, not in the text as typed.",
    "special": "Leave it out when decoding with skip_special_tokens.",
}
_SPACY_SAMPLE = "Gimme the $1.2B, due 2024-02-29, for Llama-3.1-8B (s3://my-data/a.txt)."


class NewTokens(NamedTuple):
    base: str
    tokens: list[dict[str, Any]]


class NewRules(NamedTuple):
    base: str
    presets: list[str]
    patterns: list[str]
    special_cases: list[list[str]]


def pick_new_tokens() -> NewTokens:
    base = pick_one("Start from", "build.base", "google-bert/bert-base-chinese")
    contents = _lines("Tokens to add, one a line", "build.tokens", "新冠肺炎")
    with st.expander("Flags"):
        flags = {
            flag: controls.toggle(f"`{flag}`", f"build.{flag}", flag == "normalized", help=meaning)
            for flag, meaning in _FLAGS.items()
        }
    return NewTokens(base, [{"content": content, **flags} for content in contents])


def pick_new_rules() -> NewRules:
    base = pick_one("Start from", "build.spacy_base", "spacy:en")
    presets = controls.multiselect("Keep together", "build.presets", list(PRESETS), list(PRESETS))
    patterns = _lines(
        "Your own patterns, one a line",
        "build.patterns",
        placeholder=r"#\w+",
        help="Python regular expressions. A word that matches one whole is never split. spaCy "
        "cuts at whitespace first, so a pattern cannot span a space.",
    )
    cases = _lines(
        "Special cases, one a line",
        "build.special_cases",
        "Gim|me",
        help="An exact text, with `|` where it splits. With none it stays whole, spaces too.",
    )
    cut = [case.strip().split("|") for case in cases]
    return NewRules(base, presets, [each.strip() for each in patterns], cut)


def show_new_tokens(wanted: NewTokens, name: str) -> None:
    before = _open_base(wanted.base, name)
    sample = pick_sample("Text", "build.tokens_text", "新冠肺炎")
    with st.spinner("Adding the tokens"):
        key = (before.recipe.key, repr(wanted))
        files = current().remember_outcome(
            "build.tokens", key, lambda: with_tokens(before, wanted.tokens)
        )
    after = open_built(name, files)
    _side_by_side(before.encode(sample), after.encode(sample))
    old, new = (each.card.vocabulary_size or 0 for each in (before, after))
    if new > old:
        notice(
            f"The vocabulary grows from {old:,} to {new:,} entries, so the model's embeddings need "
            "resizing: model.resize_token_embeddings(len(tokenizer)). A new token means nothing "
            "to the model until it is trained.",
            "warning",
        )
    if known := len({token["content"] for token in wanted.tokens}) - (new - old):
        notice(f"{counted(known, 'token')} kept the ID that the vocabulary already had for it.")
    keep(after, files, wanted.base)


def show_new_rules(wanted: NewRules, name: str) -> None:
    before = _open_base(wanted.base, name)
    sample = pick_sample("Text", "build.spacy_text", _SPACY_SAMPLE)
    rules = {field: value for field, value in wanted._asdict().items() if field != "base"}
    with st.spinner("Trying the rules"):
        key = (before.recipe.key, repr(wanted))
        files = current().remember_outcome("build.rules", key, lambda: with_rules(before, **rules))
        after = open_built(name, files)
        encodings = current().remember_outcome(
            "build.rules.tried",
            (key, name, sample),
            lambda: [each.encode_each([sample])[0] for each in (before, after)],
        )
    _side_by_side(*encodings)
    keep(after, files, wanted.base)


def _lines(label: str, key: str, default: str = "", **options: Any) -> list[str]:
    text = controls.text(label, key, default, lines=True, height=68, **options)
    return [line for line in text.split("\n") if line.strip()]


def _open_base(spec: str, name: str) -> Tokenizer:
    if spec == catalog.OWN + name:
        raise InputError("The result would replace the tokenizer it starts from. Change its name.")
    return open_with_progress(current().source(spec))


def _side_by_side(before: Encoding, after: Encoding) -> None:
    for column, word, encoding in zip(
        st.columns(2, border=True), ("before", "after"), (before, after), strict=True
    ):
        with column, st.container(key=f"build-{word}"):
            inserted = sum(encoding.inserted)
            own = len(encoding) - inserted
            label = f"token{'s' * (own != 1)} {word}"
            extra = [(f"+{inserted}", "special")] if inserted else []
            figures((f"{own:,}", label), *extra, ("", catalog.label(encoding.tokenizer.spec)))
            show_tokens(encoding, label="pieces" if encoding.ids is None else "text", with_ids=True)
