"""What every builder ends in: a name, a place in the pickers, and a download."""

import streamlit as st

from tokenizer_lib.catalog import DEFAULT_SPEC, OWN
from tokenizer_lib.errors import LimitError
from tokenizer_lib.limits import MAX_SAMPLE_CHARACTERS
from tokenizer_lib.recipes import Files, Recipe
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.training.files import download
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.navigation import go_to
from tokenizer_lib.ui.notices import caption, notice
from tokenizer_lib.ui.picker import open_with_progress
from tokenizer_lib.ui.visitor import current


def pick_name(builder: str, default: str) -> str:
    hint = "Building again replaces the tokenizer of this name. Change the name to keep both."
    name = controls.text("Name", f"build.{builder}_name", default, max_chars=40, help=hint)
    return name.strip()[:40] or default


def pick_sample(label: str, key: str, default: str) -> str:
    limit = MAX_SAMPLE_CHARACTERS
    return controls.text(label, key, default, max_chars=limit)[:limit]


def open_built(name: str, files: Files) -> Tokenizer:
    return open_with_progress(Recipe(OWN + name, files))


def keep(tokenizer: Tokenizer, files: Files, rival: str = DEFAULT_SPEC) -> None:
    """Put it in the visitor's pickers, and offer it as a download and on the other pages."""
    visitor, spec = current(), tokenizer.spec
    name = spec.removeprefix(OWN)

    def use(page: str) -> None:
        if page == "compare":
            visitor.settings["compare.tokenizers"] = [spec, rival]
        else:
            visitor.choose(spec)
        go_to(page)

    saved = current().remember_outcome(
        "build.download", tokenizer.recipe.key, lambda: download(files, name)
    )
    with controls.tucked("keep", horizontal=True, vertical_alignment="center"):
        st.download_button("Download", saved.data, saved.name, on_click="ignore", type="primary")
        with st.popover("Load in Python"):
            st.code(saved.code, "python")
        try:
            visitor.add_own(name, files)
        except LimitError as error:
            notice(f"It is not in the pickers. {error} Use the name of one to replace.", "warning")
            return
        for page, label in (("tokens", "Use it"), ("explain", "Explain"), ("compare", "Compare")):
            st.button(label, on_click=use, args=(page,))
        caption(f"In your pickers as {spec}")
