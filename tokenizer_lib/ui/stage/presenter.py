"""Presenter mode: large type, and the controls tucked away."""

import streamlit as st

from tokenizer_lib.ui import controls
from tokenizer_lib.ui.visitor import current

ON, SIZE, CONTROLS = "stage.present", "stage.size", "stage.controls"
_SMALLEST, _LARGEST = 60, 200


def is_presenting() -> bool:
    return current().settings.get(ON) is True


def switches() -> None:
    if controls.toggle("Present", ON):
        controls.toggle("Controls", CONTROLS)
        with st.popover("Size", type="tertiary"):
            controls.slider(
                "Type size", SIZE, 100, _SMALLEST, _LARGEST, step=10, format="%d%%", width=240
            )


def apply() -> None:
    """Size the page. Everything is in `rem`, so the root's size is the one thing to change."""
    visitor = current()
    size = visitor.settings.get(SIZE)
    percent = size if type(size) is int and _SMALLEST <= size <= _LARGEST else 100
    width, height = visitor.window
    fitting = max(1.25, min(width / 1060, height / 600))
    scale = round(fitting * percent / 100, 2) if is_presenting() else 1.0
    rules = [f"html {{ font-size: {16 * scale}px !important; --scale: {scale} }}"]
    if is_presenting():
        rules.append("html { --presenting: 1 }")
        if visitor.settings.get(CONTROLS) is not True:
            tucked = '[data-testid="stLayoutWrapper"]:has(> [class*="st-key-tucked-"])'
            bars = ".text-box .bar, .token-view .bar, .chart-buttons, .inspector:has(.hint) .hint"
            rules.append(f"{tucked}, {bars} {{ display: none !important }}")
    st.html(f"<style>{' '.join(rules)}</style>")
    if is_presenting() != (st.query_params.get("present") == "1"):
        st.query_params.update(present="1") if is_presenting() else st.query_params.pop("present")
