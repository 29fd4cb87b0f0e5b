"""Lessons: a step's words above its live page, and the making of decks."""

import copy
import re
import threading
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.isolation import start_worker
from tokenizer_lib.lessons import Deck, Step, shipped_deck, with_figures
from tokenizer_lib.limits import MAX_DECK_STEPS, check_limit
from tokenizer_lib.links import State
from tokenizer_lib.loading import open_tokenizer
from tokenizer_lib.recipes import Recipe
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls, launch, navigation
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.export_panel import download
from tokenizer_lib.ui.notices import caption, errors_shown, escape
from tokenizer_lib.ui.picker import open_with_progress
from tokenizer_lib.ui.stage.sharing import shareable_state
from tokenizer_lib.ui.visitor import current

_STEP, _BEFORE = "stage.step", "stage.before"
_LOADED_AHEAD = 14


def deck() -> Deck:
    found: Deck = st.session_state.get("deck") or launch.deck or shipped_deck()
    return found


def step_number() -> int | None:
    number = current().settings.get(_STEP)
    return number if type(number) is int and 0 <= number < len(deck().steps) else None


def go_to_step(number: int) -> None:
    visitor = current()
    if step_number() is None:
        # Among the settings, so that it outlasts a reload.
        visitor.settings[_BEFORE] = copy.deepcopy(visitor.state().to_dict())
    number = max(0, min(number, len(deck().steps) - 1))
    step = deck().steps[number]
    stage = {key: value for key, value in visitor.settings.items() if key.startswith("stage.")}
    visitor.restore(replace(step.state, settings=step.state.settings | stage | {_STEP: number}))
    navigation.go_to(step.page)
    st.session_state["lessons-panel"] = False


def leave() -> None:
    """Give back the text and options that the visitor had before."""
    visitor = current()
    before = visitor.settings.pop(_BEFORE, None)
    stage = {k: v for k, v in visitor.settings.items() if k.startswith("stage.") and k != _STEP}
    with suppress(PlaygroundError):
        visitor.restore(State.from_dict(before))
    own = {k: v for k, v in visitor.settings.items() if not k.startswith("stage.")}
    visitor.settings = own | stage


def show_step(page: str) -> None:
    number = step_number()
    if number is None:
        return
    steps = deck().steps
    load_ahead()
    with st.container(key="lesson", horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(), errors_shown():
            words = re.sub("`([^`]+)`", r"<code>\1</code>", escape(_words(steps[number], page)))
            st.html(
                f'<div class="lesson" data-testid="lesson"><h2>{escape(steps[number].title)} '
                f"<small>{number + 1} of {len(steps)}</small></h2><p>{words}</p></div>"
            )
        data = {"number": number, "count": len(steps), "isOnItsPage": steps[number].page == page}
        with st.container(width="content"):
            mount(
                "lesson-keys",
                "lesson-keys",
                data,
                step=lambda to: go_to_step(int(to["number"])),
                leave=lambda _: leave(),
            )


def lessons_menu(page: str) -> None:
    popover = st.popover(
        "Lessons", icon=":material/school:", type="tertiary", key="lessons-panel", on_change="rerun"
    )
    if not popover.open:
        return
    load_ahead()
    with popover, st.container(width=420):
        st.button("Start the tour", type="primary", on_click=go_to_step, args=(0,))
        caption(
            "Step with the arrow keys or a clicker. Every step is a live page that you can edit."
        )
        st.selectbox(
            "Go to a step",
            range(len(deck().steps)),
            None,
            format_func=lambda number: (
                f"{number + 1}. {controls.showable(deck().steps[number].title)}"
            ),
            key="step-choice",
            on_change=controls.with_value("step-choice", lambda number: go_to_step(number or 0)),
        )
        with st.expander("Make your own deck"), errors_shown():
            _edit_deck(page)


def _edit_deck(page: str) -> None:
    with st.form("new-step", border=False):
        title = st.text_input("Title")
        words = st.text_area(
            "Words", help="{tokens}, {characters}, {words} and {bytes} are computed."
        )
        anew = st.checkbox("Start a new deck with it")
        if st.form_submit_button("Save this page as a step"):
            steps = [] if anew else list(deck().steps)
            check_limit(len(steps) + 1, MAX_DECK_STEPS, "The deck", "steps")
            at = len(steps) if anew or (number := step_number()) is None else number + 1
            steps.insert(at, Step(title, words, page, copy.deepcopy(shareable_state(page))))
            st.session_state["deck"] = Deck(tuple(steps))
            caption(f"Saved as step {at + 1} of {len(steps)}. Download the deck to keep it.")
    download("Download the deck", deck().to_json, "deck.json")
    upload = st.file_uploader("Open a deck", type="json", key="deck-file")
    if upload and upload.file_id != st.session_state.get("deck-file-seen"):
        st.session_state["deck"] = Deck.from_json(upload.getvalue(), upload.name)
        st.session_state["deck-file-seen"] = upload.file_id
        st.session_state["open-deck"] = True
        st.rerun()


def _words(step: Step, page: str) -> str:
    if page != step.page:
        return f"This step is on {navigation.TITLES[step.page]}. The arrows go on with the tour."
    visitor = current()

    def open_spec(spec: str | None) -> Tokenizer:
        return open_with_progress(visitor.source(spec) if spec else visitor.recipe())

    setup = visitor.setup("text")
    key = (step.words, repr(setup))
    return visitor.remember("lesson", key, lambda: with_figures(step.words, setup, open_spec))


def load_ahead() -> None:
    """Ready what the deck needs in the background, so that no step waits for it."""
    if st.session_state.get("loaded-ahead") is (wanted := deck()):
        return
    st.session_state["loaded-ahead"] = wanted

    def load_all() -> None:
        for spec in wanted.specs()[:_LOADED_AHEAD]:
            # The step itself will say why.
            with suppress(PlaygroundError):
                open_tokenizer(Recipe(spec))
        if any(step.page == "build" for step in wanted.steps):
            start_worker("tokenizer_lib.training.subwords")

    threading.Thread(target=load_all, daemon=True).start()
