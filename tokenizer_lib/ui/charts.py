"""One theme for every chart, and a colour for each tokenizer."""

import html
import textwrap
from typing import Any

import streamlit as st

from tokenizer_lib import catalog
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.visitor import current

# Okabe and Ito's colour-blind palette, then Paul Tol's; each reads on white and on near-black.
PALETTE = (
    *("#2f86c9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#8a6fd6", "#999933", "#aa4499", "#44aa99", "#cc6677", "#8c8c8c"),
)


def tokenizer_colour(spec: str) -> str:
    """The same on every page of a visit, and unlike the others' for the first twelve."""
    colours: dict[str, str] = st.session_state.setdefault(
        "tokenizer-colours", {catalog.DEFAULT_SPEC: PALETTE[0]}
    )
    return colours.setdefault(spec, PALETTE[len(colours) % len(PALETTE)])


def chart_text(text: str) -> str:
    """A user's text for a title, label or hover: Plotly reads HTML, `%{…}` and `$…$` there."""
    escaped = html.escape(text.encode(errors="backslashreplace").decode(), quote=False)
    return escaped.replace("%", "&#37;").replace("$", "&#36;")


def show_chart(figure: Any, title: str, key: str, *, subtitle: str = "", **options: Any) -> Any:
    """`title` states the finding; it and `subtitle` are plain text. Options go to Streamlit.

    Buttons beneath it download it as PNG or SVG, named after `key`.
    """
    scale = current().text_scale
    size = round(14 * scale)
    # Plotly never wraps a title.
    room = min(current().window[0] / scale, 1760) / 1280
    width = max(28, round(options.pop("title_characters", 90) * room))
    lines, small_lines = _wrapped(title, width), _wrapped(subtitle, round(width * 1.35))
    heading = round(size * (1.65 * len(lines) + 1.4 * len(small_lines)))
    font = {"size": size}
    axis = {"tickfont": font, "title": {"font": font}, "automargin": True}
    plain = figure.to_dict()
    layout = plain["layout"]
    theme = {
        "title": {
            "text": "<br>".join(lines),
            "subtitle": {"text": "<br>".join(small_lines), "font": {"size": size - 1}},
            "font": {"size": round(size * 1.25)},
            "yref": "container",
            "yanchor": "top",
            "y": 1,
            "pad": {"t": round(size * 1.5)},
        },
        "margin": {"t": heading + layout.get("margin", {}).get("t", 0) + 2 * size},
        "font": font,
        "legend": {"font": font},
        "hoverlabel": {"font": font},
    }
    axes = {"xaxis", "yaxis", *(name for name in layout if name[1:5] == "axis")}
    plain["layout"] = _merged(layout, theme | dict.fromkeys(axes, axis))
    # `update_layout` would check all of this again, which costs more than building the chart.
    figure = type(figure)(plain, _validate=False)
    config = {"displayModeBar": False}
    with st.container(key=f"chart-{key}", gap=None):
        event = st.plotly_chart(figure, key=key, config=config, alt=title, **options)
        mount("chart-buttons", f"{key}-buttons", {"name": key})
    return event


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {name: _merged(old.get(name), value) for name, value in new.items()}


def _wrapped(text: str, width: int) -> list[str]:
    return [chart_text(line) for line in textwrap.wrap(text, width)]
