"""Showing a chart, and a colour for each tokenizer. The theme is `assets/web/chart-theme.js`."""

import html
import json
from collections.abc import Callable, Sequence

from tokenizer_lib import catalog
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.figure import Figure
from tokenizer_lib.ui.visitor import current

# Okabe and Ito's colour-blind palette, then Paul Tol's; each reads on white and on near-black.
PALETTE = (
    *("#2f86c9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#8a6fd6", "#999933", "#aa4499", "#44aa99", "#cc6677", "#8c8c8c"),
)
# Settings of the stage outlast a lesson's step.
_COLOURED = "stage.coloured"
_MOST_COLOURED = 200


def tokenizer_colour(spec: str) -> str:
    return tokenizer_colours([spec])[spec]


def tokenizer_colours(specs: Sequence[str]) -> dict[str, str]:
    """The same on every page and after a reload, unless two that are shown together share one."""
    settings = current().settings
    seen = settings.get(_COLOURED)
    if not isinstance(seen, list) or not 0 < len(seen) < _MOST_COLOURED:
        seen = settings[_COLOURED] = [catalog.DEFAULT_SPEC]
    seen += [spec for spec in dict.fromkeys(specs) if spec not in seen]

    def place(spec: str) -> int:
        return int(seen.index(spec) % len(PALETTE))

    for spec in sorted(specs, key=seen.index, reverse=True):
        taken = {place(other) for other in specs if other != spec}
        free = [each for each in range(len(PALETTE)) if each not in taken]
        if place(spec) in taken and free:
            at = seen.index(spec)
            seen[at], seen[free[-1]] = seen[free[-1]], spec
    return {spec: PALETTE[place(spec)] for spec in specs}


def chart_text(text: str) -> str:
    """A user's text for a title, label or hover: Plotly reads HTML, `%{…}` and `$…$` there."""
    escaped = html.escape(text.encode(errors="backslashreplace").decode(), quote=False)
    return escaped.replace("%", "&#37;").replace("$", "&#36;")


def show_chart(
    figure: Figure,
    title: str,
    key: str,
    *,
    subtitle: str = "",
    on_click: Callable[[int], None] | None = None,
) -> None:
    """`title` states the finding; it and `subtitle` are plain text. Downloads are named `key`.

    `on_click` hears which point of its trace was clicked.
    """
    chart = {
        "traces": figure.traces,
        "words": figure.words,
        "layout": figure.layout,
        "isLong": figure.is_long,
        "title": chart_text(title),
        "subtitle": chart_text(subtitle),
        "isClickable": on_click is not None,
    }
    data: dict[str, object] = {"name": key, "label": title, "chart": json.dumps(chart)}
    data |= {"height": figure.height, "leastWidth": figure.least_width}
    mount("chart", key, data, pick=on_click or (lambda _: None))
