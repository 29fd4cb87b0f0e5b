"""How a visit starts: from a link, from what the tab held before a reload, or from the address."""

import json
from typing import Any

import streamlit as st

from tokenizer_lib import links
from tokenizer_lib.errors import PlaygroundError
from tokenizer_lib.limits import MAX_STATE_BYTES, check_text
from tokenizer_lib.text_files import parse_json
from tokenizer_lib.ui import launch
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.notices import notice
from tokenizer_lib.ui.picker import spec_of
from tokenizer_lib.ui.stage import presenter
from tokenizer_lib.ui.visitor import current


def has_arrived() -> bool:
    """Connect the tab. False until it has said what it brings, so that no default flashes by."""
    visitor = current()
    arrived = "arrived" in st.session_state
    data: dict[str, Any] = {"handle": visitor.handle, "revision": visitor.text_revision}
    data["launched"] = launch.first_spec
    if arrived:
        state = json.dumps(visitor.state(with_text=False).to_dict(), default=str)
        data["state"] = state if len(state) <= MAX_STATE_BYTES else "{}"
        data["stage"] = presenter.look()
    with st.container(key="arrival"):
        mount("tab", "tab", data, arrive=_arrive, wake=lambda _: None)
        if problem := st.session_state.pop("arrival-problem", None):
            notice(problem, "error")
    return arrived


def _arrive(brought: dict[str, Any]) -> None:
    visitor = current()
    is_new = "arrived" not in st.session_state and not brought.get("state")
    st.session_state["arrived"] = True
    asked = {name: st.query_params.pop(name, None) for name in ("tokenizer", "text")}
    try:
        if isinstance(brought.get("text"), str):
            visitor.replace_text(brought["text"])
        if brought.get("state") and (state := parse_json(brought["state"], "The tab's state")):
            visitor.restore(links.State.from_dict(state))
        # A tab left open from an earlier command must not hide what this one names.
        if launch.first_spec and brought.get("launched") != launch.first_spec:
            visitor.choose(launch.first_spec)
        if brought.get("link"):
            visitor.restore(links.unpack(str(brought["link"])))
        if asked["tokenizer"]:
            visitor.choose(spec_of(asked["tokenizer"]))
        if asked["text"] is not None:
            check_text(asked["text"])
            visitor.replace_text(asked["text"])
    except PlaygroundError as error:
        st.session_state["arrival-problem"] = str(error)
    if st.query_params.get("present") == "1":
        visitor.settings[presenter.ON] = True
    if launch.deck and is_new and not brought.get("link") and not any(asked.values()):
        st.session_state["open-deck"] = True
