"""Seeing and changing the whole setup on the doctor's page."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tokenizer_lib.doctor.findings import quote
from tokenizer_lib.doctor.passages import sources
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.phrases import counted
from tokenizer_lib.setups import LOADERS, Setup
from tokenizer_lib.text_files import decode_text
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.doctor.subject import PROBES, take_over
from tokenizer_lib.ui.export_panel import download
from tokenizer_lib.ui.notices import caption, escape, notice
from tokenizer_lib.ui.picker import upload_tokenizer
from tokenizer_lib.ui.visitor import current

_LARGEST = 50_000
_LOADER_LABELS = {"auto": "AutoTokenizer", "file": "tokenizer.json as written"}
_BERT, _GPT2 = "google-bert/bert-base-uncased", "openai-community/gpt2"
_EXAMPLES = {
    "Padding with GPT-2": Setup(_GPT2, call={"padding": True}, texts=["Hi", "Hi there, friend"]),
    "max_length that does not cut": Setup(
        _BERT,
        call={"padding": "max_length", "max_length": 6},
        texts=["one two three four five six seven"],
    ),
    "A misspelt option": Setup(_BERT, call={"paddding": True}, texts=["Hi", "Hi there, friend"]),
    "An added token inside words": Setup(
        _BERT, add_tokens=[{"content": "ndo"}], texts=["a random window"]
    ),
    "Two loaders, two answers": Setup(
        "HuggingFaceTB/SmolLM2-135M-Instruct", texts=["Steps:\n\n1. Mix"]
    ),
    "Invisible characters": Setup(_GPT2, texts=["\ufeffsun\u200blight", "cafe\u0301"]),
}


def describe(kind: str, setup: Setup) -> None:
    """What is examined, where no text box shows it."""
    if kind == PROBES:
        caption("With no text of yours, a built-in set of probes is used.")
        return
    rows = (
        counted(len(setup.messages), "message")
        if setup.messages
        else counted(len(setup.texts), "text")
    )
    firsts = [quote(source.text, 40) for source, _ in zip(sources(setup), range(3), strict=False)]
    options = {**setup.load, **setup.chat, **setup.call}
    spelt = ", ".join(f"{name}={value!r:.40}" for name, value in options.items())
    st.html(
        f'<p class="doctor-subject"><b>{rows}</b> <bdi>{escape(" ".join(firsts))}</bdi> '
        f"<code>{escape(spelt or 'no options')}</code></p>"
    )


def pick_example() -> None:
    take = controls.with_value("doctor-example", lambda name: take_over(_EXAMPLES[name], "batch"))
    explanation = "Faults that people meet. Each takes the place of your batch."
    st.menu_button(
        "Examples", list(_EXAMPLES), key="doctor-example", help=explanation, on_click=take
    )


def pick_loader() -> None:
    controls.synced(
        st.segmented_control,
        "Load with",
        "doctor-loader",
        current().choice.loader,
        lambda loader: setattr(current().choice, "loader", loader),
        options=LOADERS,
        format_func=_LOADER_LABELS.__getitem__,
        required=True,
        label_visibility="collapsed",
    )


def edit_setup(kind: str, setup: Setup) -> None:
    """Every option at once, as the JSON that `check` and `diagnose` read."""
    left, right = controls.tucked("doctor-files", border=True).columns([3, 2], gap="medium")
    with left:
        if sum(len(source.text) for source in sources(setup)) > _LARGEST:
            caption("The texts are too long to show here. Download the setup to edit it.")
        else:
            _setup_box(kind, setup.to_json())
        if problem := st.session_state.pop("doctor-setup-problem", None):
            notice(problem, "error")
        download("Download the setup", setup.to_json, "setup.json")
    with right:
        read = controls.with_value("doctor-setup-file", _read_upload)
        st.file_uploader("A setup file", ["json"], key="doctor-setup-file", on_change=read)
        upload_tokenizer()


def _setup_box(kind: str, written: str) -> None:
    state = st.session_state
    # What was typed stays while it does not parse.
    if "doctor-setup" not in state or state.get("doctor-setup-shown") != written:
        state["doctor-setup"] = state["doctor-setup-shown"] = written
    st.text_area(
        "The setup, as JSON. Press Ctrl+Enter to apply it.",
        key="doctor-setup",
        height=260,
        on_change=controls.with_value(
            "doctor-setup", lambda new: _read_setup(new, "The setup", kind)
        ),
    )


def _read_upload(upload: UploadedFile | None) -> None:
    if upload:
        _read_setup(upload.getvalue(), upload.name, "")


def _read_setup(content: str | bytes, name: str, kind: str) -> None:
    try:
        text = content if isinstance(content, str) else decode_text(content, name)[0]
        take_over(Setup.from_json(text, name), kind)
    except PlaygroundError as error:
        st.session_state["doctor-setup-problem"] = str(error)
