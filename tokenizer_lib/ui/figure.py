"""A Plotly figure as plain data. Plotly's own objects check each value, at 40 ms a chart."""

from typing import Any, Self


class Figure:
    """Names are those of plotly.js, with no shorthand. The browser tests check them."""

    def __init__(self, height: int, **layout: Any) -> None:
        self.height = height
        """In pixels, as margins and `least_width` are; presenter mode scales them."""
        self.least_width = 0
        """Where there is less room, as on a phone, the chart scrolls sideways."""
        self.is_long = False
        """Only the rows near the view are then drawn. Each list in a trace is one item a point."""
        self.traces: list[dict[str, Any]] = []
        self.words: list[tuple[float, float, str, str, str, bool]] = []
        self.layout = layout

    def add(self, kind: str, **trace: Any) -> Self:
        self.traces.append({"type": kind, **trace})
        return self

    def write(
        self, x: float, y: float, text: str, anchor: str, style: str, is_always_drawn: bool = False
    ) -> None:
        """Plain text at a point. `anchor` and `style` are SVG's."""
        self.words.append((x, y, text, anchor, style, is_always_drawn))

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
