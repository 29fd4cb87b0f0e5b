"""One theme for every chart, and a colour for each tokenizer."""

import html
import re
import textwrap
from typing import Any

import streamlit as st

from tokenizer_lib import catalog
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.figure import Figure
from tokenizer_lib.ui.visitor import current

# Okabe and Ito's colour-blind palette, then Paul Tol's; each reads on white and on near-black.
PALETTE = (
    *("#2f86c9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#8a6fd6", "#999933", "#aa4499", "#44aa99", "#cc6677", "#8c8c8c"),
)
_TAG = re.compile("<[^>]*>")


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


def show_chart(figure: Figure, title: str, key: str, *, subtitle: str = "", **options: Any) -> Any:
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
        "margin": _margins(figure, size, heading),
        "font": font,
        "legend": {"font": font},
        "hoverlabel": {"font": font},
    }
    drawn = figure.update(xaxis=axis, yaxis=axis, **theme).to_plotly()
    config = {"displayModeBar": False}
    with st.container(key=f"chart-{key}", gap=None):
        event = st.plotly_chart(drawn, key=key, config=config, alt=title, **options)
        mount("chart-buttons", f"{key}-buttons", {"name": key})
    return event


def _margins(figure: Figure, size: int, heading: int) -> dict[str, int]:
    """Room for the axes' words. Plotly would find it too, but by drawing the chart twice."""
    given, x, y = (figure.layout.get(name, {}) for name in ("margin", "xaxis", "yaxis"))
    lines = (line for label in y.get("ticktext", ()) for line in label.split("<br>"))
    longest = max((len(html.unescape(_TAG.sub("", line))) for line in lines), default=0)
    left = size * (0.55 * longest + 0.8) if longest else 0
    bottom = 4.8 * size if "title" in x and x.get("side") != "top" else 0
    return {
        "t": given.get("t", 0) + heading + 2 * size,
        "l": max(given.get("l", 0), round(left)),
        "b": max(given.get("b", 0), round(bottom)),
    }


def _wrapped(text: str, width: int) -> list[str]:
    return [chart_text(line) for line in textwrap.wrap(text, width)]
