"""Presenter mode: large type, and the controls tucked away."""

import streamlit as st

from tokenizer_lib.ui import controls
from tokenizer_lib.ui.visitor import current

ON, SIZE, CONTROLS = "stage.present", "stage.size", "stage.controls"
_SMALLEST, _LARGEST = 60, 200


def is_presenting() -> bool:
    return current().settings.get(ON) is True


def switches() -> None:
    # These come first, so that the switch stays under the pointer that turned it on.
    with st.container(key="stage", horizontal=True, vertical_alignment="center", width="content"):
        if is_presenting():
            with st.popover("Size", type="tertiary"):
                controls.slider(
                    "Type size", SIZE, 100, _SMALLEST, _LARGEST, step=10, format="%d%%", width=240
                )
            controls.toggle("Controls", CONTROLS)
    controls.toggle("Present", ON)


def look() -> dict[str, object]:
    """For `assets/web/presenter.js`, which knows the window and so sizes the page."""
    settings = current().settings
    size = settings.get(SIZE)
    return {
        "isOn": is_presenting(),
        "percent": size if type(size) is int and _SMALLEST <= size <= _LARGEST else 100,
        "showsControls": settings.get(CONTROLS) is True,
    }


def keep_in_address() -> None:
    is_on, given = is_presenting(), st.query_params.to_dict()
    is_there = given.pop("present", None) == "1"
    # A quick second click comes with the address from before the first one changed it.
    if not is_on == is_there == st.session_state.get("present-written", False):
        st.query_params.from_dict(given | {"present": "1"} if is_on else given)
        st.session_state["present-written"] = is_on
