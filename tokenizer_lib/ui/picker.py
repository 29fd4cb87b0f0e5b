"""Choosing tokenizers, and opening them with progress."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from cachetools.func import ttl_cache

from tokenizer_lib import catalog
from tokenizer_lib.downloads import Progress
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.loading import is_offline_ready, is_open
from tokenizer_lib.recipes import Files, Recipe
from tokenizer_lib.setups import Setup
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls, launch
from tokenizer_lib.ui.notices import caption, code_span, errors_shown, notice
from tokenizer_lib.ui.visitor import current

_READY = "  ✓ offline"
_PLACEHOLDER = "Search, or type any Hub ID"
_MODEL_PREFIXES = ("gpt-3", "gpt-4", "gpt-5", "chatgpt", "o1", "o3", "o4", "text-")


def pick_tokenizer(**options: Any) -> None:
    """The picker of the tokenizer that follows the visitor. `chosen_tokenizer` opens it."""
    visitor = current()
    spec = controls.showable(visitor.choice.tokenizer)

    controls.synced(
        st.selectbox,
        "Tokenizer",
        "picker",
        spec,
        lambda typed: visitor.choose(spec_of(typed or spec)),
        options=_choices([spec]),
        format_func=_long_label,
        accept_new_options=True,
        placeholder=_PLACEHOLDER,
        filter_mode="contains",
        **{"label_visibility": "collapsed"} | options,
    )


def pick_one(label: str, key: str, default: str, **options: Any) -> str:
    """A bound picker of a further tokenizer's spec."""
    settings = current().settings
    spec = settings.get(key)
    spec = settings[key] = spec_of(spec) if spec and controls.is_showable(spec) else default
    options |= {"options": _choices([spec]), "format_func": _long_label}
    controls.bound(st.selectbox, label, key, default, bool, accept_new_options=True, **options)
    return spec


def pick_many(label: str, key: str, default: Sequence[str], most: int = 8) -> list[str]:
    """A bound picker of several specs."""
    settings = current().settings

    def as_specs(names: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(map(spec_of, names)))[:most]

    opening, stored = as_specs(default), settings.get(key)
    is_valid = isinstance(stored, list) and all(map(controls.is_showable, stored))
    specs = as_specs(settings[key]) if is_valid else opening
    if key in settings:
        settings[key] = specs
    labels = catalog.distinct_labels(_choices(specs))
    controls.bound(
        st.multiselect,
        label,
        key,
        opening,
        lambda _: True,
        options=list(labels),
        # Streamlit finds an option by its label, so two with one label would turn into one.
        format_func=lambda spec: labels.get(spec, spec),
        accept_new_options=True,
        max_selections=most,
        placeholder=_PLACEHOLDER,
        select_all=False,
    )
    return specs


def with_chosen(specs: Sequence[str], usual: str) -> list[str]:
    """A page's opening tokenizers, with the visitor's own in the place of the `usual` subword."""
    chosen = controls.showable(current().choice.tokenizer)
    if chosen in specs:
        return list(specs)
    preset = catalog.presets().get(chosen)
    if preset and preset.group != "Subword":
        return [*specs, chosen]
    return [chosen if spec == usual else spec for spec in specs]


def open_with_progress(recipe: Recipe) -> Tokenizer:
    visitor = current()
    if is_open(recipe):
        return visitor.open(recipe)
    place = st.empty()

    def show(progress: Progress) -> None:
        share = min(progress.done / progress.total, 1.0) if progress.total else 0.0
        size = f" ({progress.done / 1e6:.1f} MB)" if progress.done else ""
        place.progress(share, f"Downloading {code_span(progress.name)}{size}")

    try:
        with st.spinner(f"Loading {code_span(catalog.label(recipe.spec))}"):
            return visitor.open(recipe, show)
    finally:
        place.empty()


def open_specs(specs: Sequence[str]) -> dict[str, Tokenizer]:
    """Those that load, with their default options. Each of the others is named in a message."""
    opened = {}
    for spec in specs:
        try:
            opened[spec] = open_with_progress(current().source(spec))
        except PlaygroundError as error:
            notice(f"{catalog.label(spec)} is left out. {error}", "warning")
    return opened


def chosen_tokenizer() -> Tokenizer | None:
    """The visitor's tokenizer, or None after a message that says why not."""
    visitor = current()
    # One element whatever happens in it, so that what follows keeps its place and its focus.
    with st.container(key="loading"):
        if not visitor.has_chosen and (why := st.session_state.get("why-builtin")):
            notice(f"Showing the built-in demo tokenizer instead of GPT-2. {why}", "warning")
        try:
            return open_with_progress(visitor.recipe())
        except PlaygroundError as error:
            if not visitor.has_chosen and error.code in ("unreachable", "refused"):
                st.session_state["why-builtin"] = str(error)
                visitor.choice.tokenizer = catalog.OFFLINE_SPEC
                st.rerun()
            notice(str(error), "error")
            if visitor.choice != Setup(visitor.choice.tokenizer):
                st.button("Back to its defaults", on_click=visitor.reset_options)
    return None


def upload_tokenizer() -> None:
    """Files in, and a tokenizer of the visitor's own is chosen."""
    visitor = current()
    uploads = st.file_uploader(
        "Your tokenizer's files", accept_multiple_files=True, key="tokenizer-files"
    )
    caption(
        "tokenizer.json, with or without its config files; vocab.txt; vocab.json with merges.txt; "
        "a SentencePiece .model; or a download from Build. They stay in this visit alone."
    )
    batch = tuple(upload.file_id for upload in uploads)
    if not uploads or batch == st.session_state.get("tokenizer-files-seen"):
        return
    with errors_shown():
        files = Files({upload.name: upload.getvalue() for upload in uploads})
        name = max(uploads, key=lambda upload: upload.size).name
        with st.spinner("Reading the files"):
            spec = visitor.add_own(name, files)
        visitor.choose(spec)
        st.session_state["tokenizer-files-seen"] = batch
        st.rerun()


def _choices(also: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*current().own, *launch.tokenizer_paths, *catalog.presets(), *also]))


@ttl_cache(maxsize=1, ttl=20)
def _ready_presets() -> frozenset[str]:
    return frozenset(filter(is_offline_ready, catalog.presets()))


def _plain_label(spec: str) -> str:
    preset = catalog.presets().get(spec)
    if preset is None:
        return spec
    detail = ", ".join(filter(None, [spec if "/" in spec else "", preset.also]))
    return f"{preset.label} · {detail or preset.group.lower() + ' tokens'}"


def _long_label(spec: str) -> str:
    return _plain_label(spec) + _READY * (spec in _ready_presets())


def spec_of(typed: str) -> str:
    """What was typed or picked, as a spec: a label, a Hub address and `gpt-4o` all do."""
    typed = typed.removesuffix(_READY).strip().removeprefix("https://huggingface.co/")
    # The owner's folder `bert` must not turn into the preset of that name.
    if typed in _choices([]):
        return typed
    for spec in launch.tokenizer_paths:
        if Path(spec) == Path(typed):
            return spec
    wanted = typed.lower()
    for spec, preset in catalog.presets().items():
        is_whole = wanted in (_plain_label(spec).lower(), spec.rpartition("/")[2].lower())
        if is_whole or f"{preset.label.lower()} ".startswith(f"{wanted} "):
            return spec
    begun = [spec for spec in catalog.presets() if f"/{wanted}-" in spec.lower()]
    if len(begun) == 1:
        return begun[0]
    is_openai_model = "/" not in typed and typed.lower().startswith(_MODEL_PREFIXES)
    return f"tiktoken:{typed.lower()}" if is_openai_model else typed
