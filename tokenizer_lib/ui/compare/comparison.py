"""One visitor's text under several tokenizers, shared by the page and the live route."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from tokenizer_lib.analysis.measures import Measures
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.limits import check_text
from tokenizer_lib.ui.compare.entries import Entry

Measured = dict[Entry, Measures]


class _Attempt(NamedTuple):
    asked: tuple[str, bool]
    measures: Measures | None
    failure: str = ""


class Comparison:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: dict[Entry, _Attempt] = {}

    def measure(
        self, entries: Sequence[Entry], text: str, add_special: bool
    ) -> tuple[Measured, list[str]]:
        """The measures of those that can encode the text, and a sentence on each of the others."""
        check_text(text)
        with self._lock:
            last = self._last = {each: self._attempt(each, text, add_special) for each in entries}
        measured = {entry: each.measures for entry, each in last.items() if each.measures}
        return measured, [each.failure for each in last.values() if each.failure]

    def _attempt(self, entry: Entry, text: str, add_special: bool) -> _Attempt:
        asked, last = (text, add_special), self._last.get(entry)
        if last and last.asked == asked:
            return last
        previous = last.measures if last else None
        try:
            found = Measures(
                entry.tokenizer, text, add_special_tokens=add_special, previous=previous
            )
        except PlaygroundError as error:
            return _Attempt(asked, None, f"{entry.name} is left out. {error}")
        return _Attempt(asked, found)


def comparison() -> Comparison:
    found: Comparison = st.session_state.setdefault("comparison", Comparison())
    return found
