"""Building as a page does it: once for each set of choices, with progress and a way to cancel."""

import time
from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tokenizer_lib.ui.notices import escape, notice
from tokenizer_lib.ui.visitor import current

T = TypeVar("T")

_REDRAW_SECONDS = 0.3


class Progress:
    """Call it while waiting. Drawing is also where Streamlit stops a run that was cancelled."""

    def __init__(self, label: str, cancel: Callable[[], None]) -> None:
        self.label, self.cancel = label, cancel
        self.place = st.empty()
        self.bar: DeltaGenerator | None = None
        self.started = self.drawn = time.monotonic()

    def __call__(self, done: int | None = None, total: int = 1) -> None:
        now = time.monotonic()
        if now - self.drawn < _REDRAW_SECONDS:
            return
        self.drawn = now
        if self.bar is None:
            row = self.place.container(horizontal=True, vertical_alignment="center")
            self.bar = row.empty()
            row.button("Cancel", key=f"cancel-{self.label}", on_click=self.cancel)
        value = "" if done is None else f' value="{done}" max="{total}"'
        part = "" if done is None else f", {done + 1} of {total}"
        self.bar.html(
            f'<label class="working">{escape(self.label)}{part}: {now - self.started:.0f} s'
            f"<progress{value}></progress></label>"
        )


def cancellable(
    slot: str, key: Hashable, label: str, work: Callable[[Progress], T], *, ask_first: bool = False
) -> T | None:
    """The work's result, or None while it waits for the visitor to start it."""
    # For the newest choices alone: whether they were started, or cancelled.
    decisions: dict[str, bool] = current().remember(f"build.{slot}.decision", key, dict)

    def decide(go: bool) -> None:
        decisions["go"] = go

    if not decisions.get("go", not ask_first):
        was_cancelled = "go" in decisions
        # One element, which the progress then replaces.
        with st.container():
            notice("Training was cancelled." if was_cancelled else "Set the options, then train.")
            st.button("Train", key=f"start-{slot}", type="primary", on_click=decide, args=(True,))
        return None
    progress = Progress(label, lambda: decide(False))
    try:
        return current().remember_outcome(f"build.{slot}", key, lambda: work(progress))
    finally:
        progress.place.empty()
