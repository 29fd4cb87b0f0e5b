"""A Plotly figure as plain data. Plotly's own objects check each value, at 40 ms a chart."""

from collections.abc import Sequence
from typing import Any, Self


class Figure:
    """Names are those of plotly.js, with no shorthand. The browser tests check them."""

    def __init__(self, height: int, **layout: Any) -> None:
        self.height = height
        """In pixels, as margins are; presenter mode scales both."""
        self.least_width = 0
        """Where there is less room, as on a phone, the chart scrolls sideways."""
        self.traces: list[dict[str, Any]] = []
        self.layout = layout

    def add(self, kind: str, **trace: Any) -> Self:
        self.traces.append({"type": kind, **trace})
        return self

    def texts(
        self, x: Sequence[float], y: Sequence[float], texts: Sequence[str], side: str, **font: Any
    ) -> Self:
        """Words at points. Plotly measures each tick and each bar's label, but none of these."""
        options = {"mode": "text", "cliponaxis": False, "hoverinfo": "skip"}
        return self.add(
            "scatter", x=x, y=y, text=texts, textposition=side, textfont=font, **options
        )

    def update(self, **layout: Any) -> Self:
        self.layout = _merged(self.layout, layout)
        return self

    def axis(self, name: str, title: str = "", **settings: Any) -> Self:
        titled = {"title": {"text": title}} if title else {}
        return self.update(**{f"{name}axis": titled | settings})

    def rule(self, axis: str, at: float, **line: Any) -> Self:
        """A line across the whole plot, at a value of the axis `x` or `y`."""
        other = "y" if axis == "x" else "x"
        ends = {f"{axis}0": at, f"{axis}1": at, f"{other}0": 0, f"{other}1": 1}
        shape = {"type": "line", f"{other}ref": "paper", "layer": "below", "line": line, **ends}
        self.layout.setdefault("shapes", []).append(shape)
        return self

    def annotate(self, text: str, **place: Any) -> Self:
        self.layout.setdefault("annotations", []).append(
            {"text": text, "showarrow": False, **place}
        )
        return self


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {name: _merged(old.get(name), value) for name, value in new.items()}
